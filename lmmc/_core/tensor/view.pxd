from lmmc._core.types cimport lmmc_dims_t, lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # lmmc_tensor_reshape, but LMMC_STATUS_NEEDS_COPY costs no message.
    lmmc_status_t try_reshape "lmmc_private_try_reshape"(
        const lmmc_tensor_t *tensor, lmmc_dims_t dims, lmmc_tensor_t *out) noexcept
