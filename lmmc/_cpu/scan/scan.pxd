from lmmc._core.ops.call cimport Call
from lmmc._cpu.kernels cimport op_facts_t
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    lmmc_status_t infer_scan(Call *call, const op_facts_t *facts) noexcept
    # `out` is not empty, has the result's dtype, and coincides with the input or avoids it.
    lmmc_status_t run_scan(const Call *call, const lmmc_tensor_t *out) noexcept
