from lmmc._core.ops.call cimport Call
from lmmc._cpu.kernels cimport op_facts_t
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


# The options of a gather or scatter: bits in its call's `count`.
cdef enum:
    WRAPS = 1  # negative indices count from the end; otherwise they are refused
    OUTPUT_IS_NEW = 2  # so a refusal may come after some writes, which spares a pass
    WIDE_VALUES = 4  # those added to a half type may be float32


cdef extern nogil:
    lmmc_status_t infer_gather(Call *call, const op_facts_t *facts) noexcept
    # The output is not empty and has the result's dtype. It overlaps no input, except that it may
    # coincide with a scatter's first.
    lmmc_status_t run_gather(const Call *call, const lmmc_tensor_t *out) noexcept
