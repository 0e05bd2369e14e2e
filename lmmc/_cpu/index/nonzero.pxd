from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    lmmc_status_t run_nonzero(const lmmc_tensor_t *tensor, lmmc_tensor_t *out) noexcept
