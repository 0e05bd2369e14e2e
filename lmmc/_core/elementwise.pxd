from lmmc._core.call cimport Call
from lmmc._core.types cimport lmmc_tensor_t


cdef extern nogil:
    # `out` is not empty, and each input either coincides with it or does not overlap it.
    void run_elementwise(const Call *call, const lmmc_tensor_t *out) noexcept
