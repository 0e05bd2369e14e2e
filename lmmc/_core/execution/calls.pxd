from lmmc._core.api cimport lmmc_tensor_destroy
from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_dims_t, lmmc_dtype_t, lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # Each takes an inferred call. The first two leave `out` destroyed or untouched on failure.
    # For a call with several results, the last two take an array of new or unshared tensors.
    lmmc_status_t allocate_result "lmmc_private_allocate_result"(
        const Call *call, lmmc_tensor_t *out) noexcept
    lmmc_status_t execute "lmmc_private_execute"(const Call *call, lmmc_tensor_t *out) noexcept
    lmmc_status_t execute_into "lmmc_private_execute_into"(
        const Call *call, const lmmc_tensor_t *out) noexcept
    # The two parts of those that a trace needs: the result's strides, and the checks on `out`.
    void order_like_inputs "lmmc_private_order_like_inputs"(
        const Call *call, lmmc_tensor_t *out) noexcept
    lmmc_status_t check_output "lmmc_private_check_output"(
        const Call *call, const lmmc_tensor_t *out) noexcept
    # Converts and broadcasts `source`, which does not overlap `out`.
    lmmc_status_t copy_into(const lmmc_tensor_t *source, const lmmc_tensor_t *out) noexcept
    # Whether `out` can take a result of this dtype and shape.
    lmmc_status_t check_output_fits "lmmc_private_check_output_fits"(
        const char *op, lmmc_dtype_t dtype, lmmc_dims_t dims, const lmmc_tensor_t *out) noexcept


cdef inline lmmc_status_t move_into(lmmc_tensor_t *temporary,
                                    const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = copy_into(temporary, out)
    lmmc_tensor_destroy(temporary)
    return status


cdef inline lmmc_status_t execute_and_copy(const Call *call,
                                           const lmmc_tensor_t *out) noexcept nogil:
    """For an output that a runner cannot write directly."""
    cdef lmmc_tensor_t result
    return execute(call, &result) or move_into(&result, out)
