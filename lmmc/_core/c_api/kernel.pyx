"""The C functions that run a user's kernel."""
from libc.stdint cimport int64_t

from lmmc._core.c_api.ops cimport produce
from lmmc._core.execution.calls cimport check_output, execute_and_copy
from lmmc._core.ops.call cimport MAX_INPUTS, Absent, Call, set_optional, start_call
from lmmc._core.ops.infer cimport infer
from lmmc._core.tensor.storage cimport mark_written
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail, refuse_null


cdef lmmc_status_t describe_kernel(Call *call, Absent *absent, const lmmc_kernel_t *kernel,
                                   const lmmc_tensor_t *const *inputs, int count,
                                   int64_t axis) noexcept nogil:
    cdef int i
    if kernel == NULL or kernel.name == NULL or kernel.signature == NULL or inputs == NULL:
        return refuse_null("kernel_run")
    if kernel.reserved[0] | kernel.reserved[1] | kernel.reserved[2] | kernel.reserved[3]:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: `reserved` must be zero", kernel.name)
    start_call(call, LMMC_OP_KERNEL)
    call.attrs.kernel.address, call.attrs.kernel.inputs = <int64_t>kernel, count
    call.attrs.kernel.axis = axis
    for i in range(MAX_INPUTS):
        if i < count:
            call.inputs[i] = inputs[i]
        else:
            set_optional(call, i, NULL, absent)
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_kernel_run(const lmmc_kernel_t *kernel,
                                          const lmmc_tensor_t *const *inputs, int count,
                                          int64_t axis, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Absent absent
    return describe_kernel(&call, &absent, kernel, inputs, count, axis) or produce(&call, out)


cdef extern lmmc_status_t lmmc_kernel_run_into(const lmmc_kernel_t *kernel,
                                               const lmmc_tensor_t *const *inputs, int count,
                                               int64_t axis,
                                               const lmmc_tensor_t *out) noexcept nogil:
    """By way of a new tensor, since a loop may fail part way."""
    cdef Call call
    cdef Absent absent
    cdef lmmc_status_t status = (describe_kernel(&call, &absent, kernel, inputs, count, axis)
                                 or infer(&call) or check_output(&call, out)
                                 or execute_and_copy(&call, out))
    if not status:
        mark_written(out)
    return status
