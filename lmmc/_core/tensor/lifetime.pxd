from lmmc._core.types cimport (
    LMMC_DEVICE_CPU, lmmc_device_t, lmmc_dims_t, lmmc_dtype_t, lmmc_status_t, lmmc_tensor_t,
)


cdef extern nogil:
    lmmc_status_t allocate_on "lmmc_private_allocate_on"(
        const char *op, lmmc_device_t device, lmmc_dtype_t dtype, lmmc_dims_t dims, bint zeroed,
        lmmc_tensor_t *out) noexcept


cdef inline lmmc_status_t allocate(const char *op, lmmc_dtype_t dtype, lmmc_dims_t dims,
                                   bint zeroed, lmmc_tensor_t *out) noexcept nogil:
    return allocate_on(op, LMMC_DEVICE_CPU, dtype, dims, zeroed, out)
