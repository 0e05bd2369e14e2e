from lmmc._core.types cimport lmmc_dims_t, lmmc_dtype_t, lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    lmmc_status_t allocate "lmmc_private_allocate"(
        const char *op, lmmc_dtype_t dtype, lmmc_dims_t dims, bint zeroed,
        lmmc_tensor_t *out) noexcept
