from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    bint may_overlap "lmmc_private_may_overlap"(const lmmc_tensor_t *a,
                                                const lmmc_tensor_t *b) noexcept
    bint coincides "lmmc_private_coincides"(const lmmc_tensor_t *tensor,
                                            const lmmc_tensor_t *out) noexcept
    lmmc_status_t check_distinct_elements "lmmc_private_check_distinct_elements"(
        const char *op, const lmmc_tensor_t *tensor) noexcept
