from lmmc._core.ops.call cimport Call
from lmmc._cpu.kernels cimport op_facts_t
from lmmc._core.types cimport lmmc_status_t


cdef extern nogil:
    lmmc_status_t infer "lmmc_private_infer"(Call *call) noexcept
    # For each family's own inference: promotes all inputs, and applies the op's rule.
    lmmc_status_t infer_dtypes(Call *call, const op_facts_t *facts) noexcept
