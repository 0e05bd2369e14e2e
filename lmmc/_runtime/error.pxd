from libc.stdint cimport int64_t

from lmmc._core.types cimport LMMC_STATUS_INVALID_ARGUMENT, lmmc_status_t


cdef extern from "_runtime/error.h" nogil:
    lmmc_status_t fail "lmmc_private_fail"(lmmc_status_t status, const char *format, ...) noexcept
    lmmc_status_t in_context(lmmc_status_t status, const char *format, ...) noexcept
    lmmc_status_t system_error() noexcept
    const char *dims_text(const int64_t *dims, int64_t size) noexcept


# It returns a constant, so that a caller's compiler sees it end there and saves no registers.
cdef inline lmmc_status_t refuse_null(const char *op) noexcept nogil:
    fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: a pointer argument is null", op)
    return LMMC_STATUS_INVALID_ARGUMENT
