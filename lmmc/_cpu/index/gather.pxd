from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # The output may coincide with a scatter's first input.
    lmmc_status_t run_gather(const Call *call, const lmmc_tensor_t *out) noexcept
