from lmmc._core.ops.call cimport Call
from lmmc._cpu.elementwise.chain cimport Chain
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


# `operands` are the chain's: its output, which is not empty, and then its inputs.
cdef extern nogil:
    lmmc_status_t execute_chain(const Chain *chain, const lmmc_tensor_t **operands) noexcept
    # The output is dense and fresh. The call's result fills it, and is among the chain's inputs.
    lmmc_status_t execute_then_chain(Call *call, const lmmc_tensor_t *result, const Chain *chain,
                                     const lmmc_tensor_t **operands) noexcept
    # The output is dense, and has no memory. The reduction's input is some view of all of it.
    lmmc_status_t execute_chain_then_reduce(const Chain *chain, const lmmc_tensor_t **operands,
                                            Call *call, const lmmc_tensor_t *out) noexcept
