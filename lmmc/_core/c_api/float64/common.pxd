from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


# The three-axis tensor and the matrix are checked and converted in the form of the general struct.
cdef extern nogil:
    lmmc_status_t check_sizes "nd_check_sizes"(
        const char *op, size_t ndim, const size_t *dims, size_t *byte_count) noexcept
    lmmc_status_t check_descriptor "nd_check_descriptor"(
        const char *op, const lmmc_tensor_nd_t *tensor) noexcept
    # Refuses a null output, and one that is the struct of an owning input.
    lmmc_status_t check_result "nd_check_result"(
        const char *op, const void *out, const void *input, bint owns_data) noexcept
    lmmc_tensor_nd_t row_major "nd_row_major"(
        size_t ndim, const size_t *dims, double *data, bint owns_data) noexcept
    lmmc_status_t create "nd_create"(
        const char *op, size_t ndim, const size_t *dims, lmmc_tensor_nd_t *out) noexcept
    lmmc_status_t get_element "nd_get_element"(
        const char *op, const lmmc_tensor_nd_t *tensor, const size_t *index, double *out) noexcept
    lmmc_status_t set_element "nd_set_element"(
        const char *op, const lmmc_tensor_nd_t *tensor, const size_t *index, double value) noexcept
    lmmc_status_t to_engine "nd_to_engine"(
        const char *op, const lmmc_tensor_nd_t *tensor, lmmc_tensor_t *out) noexcept
    # An `ndim` of 0 accepts any rank that the struct can hold.
    lmmc_status_t from_engine "nd_from_engine"(
        const char *op, const lmmc_tensor_t *tensor, int ndim, lmmc_tensor_nd_t *out) noexcept
    # These take null, and give a form that `check_descriptor` refuses.
    lmmc_tensor_nd_t tensor3_as_nd(const lmmc_tensor3_t *tensor) noexcept
    lmmc_tensor_nd_t mat_as_nd(const lmmc_mat_t *mat) noexcept


cdef inline lmmc_status_t refuse(const char *op, const char *cause) noexcept nogil:
    return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: %s", op, cause)


cdef inline lmmc_status_t narrowed(lmmc_status_t status) noexcept nogil:
    """The engine's status in this interface, which has no name for most causes."""
    if status == LMMC_STATUS_OK or status == LMMC_STATUS_ALLOCATION_FAILED:
        return status
    return LMMC_STATUS_INVALID_ARGUMENT


cdef inline size_t count_of(const lmmc_tensor_nd_t *tensor) noexcept nogil:
    cdef size_t axis, count = 1
    for axis in range(tensor.ndim):
        count *= tensor.dims[axis]
    return count
