"""The C functions that concatenate and stack."""
from libc.stdint cimport int64_t

from lmmc._core.execution.concat cimport execute_join, execute_join_into
from lmmc._core.ops.concat cimport Join, infer_join, start_join
from lmmc._core.tensor.shape cimport check_not_owning_input, move_descriptor
from lmmc._core.types cimport *
from lmmc._runtime.error cimport refuse_null


cdef lmmc_status_t produce_joined(Join *join, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t result
    cdef lmmc_status_t status = infer_join(join) if out != NULL else refuse_null(join.op)
    cdef int64_t i
    for i in range(0 if status else join.count):
        status = status or check_not_owning_input(join.op, join.inputs[i], out)
    status = status or execute_join(join, &result)
    if not status:
        move_descriptor(out, &result)
    return status


cdef extern lmmc_status_t lmmc_concatenate(const lmmc_tensor_t *const *tensors, int64_t count,
                                           int64_t axis, lmmc_tensor_t *out) noexcept nogil:
    cdef Join join
    start_join(&join, "concatenate", tensors, count, axis, False)
    return produce_joined(&join, out)


cdef extern lmmc_status_t lmmc_concatenate_into(const lmmc_tensor_t *const *tensors, int64_t count,
                                                int64_t axis,
                                                const lmmc_tensor_t *out) noexcept nogil:
    cdef Join join
    start_join(&join, "concatenate", tensors, count, axis, False)
    return infer_join(&join) or execute_join_into(&join, out)


cdef extern lmmc_status_t lmmc_stack(const lmmc_tensor_t *const *tensors, int64_t count,
                                     int64_t axis, lmmc_tensor_t *out) noexcept nogil:
    cdef Join join
    start_join(&join, "stack", tensors, count, axis, True)
    return produce_joined(&join, out)


cdef extern lmmc_status_t lmmc_stack_into(const lmmc_tensor_t *const *tensors, int64_t count,
                                          int64_t axis, const lmmc_tensor_t *out) noexcept nogil:
    cdef Join join
    start_join(&join, "stack", tensors, count, axis, True)
    return infer_join(&join) or execute_join_into(&join, out)
