"""The C functions that gather, scatter and index."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.backend cimport backend_of
from lmmc._core.c_api.ops cimport describe, is_op, produce, store
from lmmc._core.execution.advanced_index cimport execute_gather, execute_scatter
from lmmc._core.ops.advanced_index cimport infer_selection
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport FAMILY_GATHER, OPS
from lmmc._core.ops.selection cimport Selection
from lmmc._core.tensor.shape cimport check_arguments, check_not_owning_input, move_descriptor
from lmmc._runtime.error cimport fail


cdef lmmc_status_t produce_along(Call *call, int64_t axis, lmmc_tensor_t *out) noexcept nogil:
    call.attrs.gather.axis = axis
    call.attrs.gather.wraps = call.attrs.gather.checks_late = True
    return produce(call, out)


cdef lmmc_status_t store_along(Call *call, int64_t axis, const lmmc_tensor_t *out) noexcept nogil:
    call.attrs.gather.axis, call.attrs.gather.wraps = axis, True
    return store(call, out)


cdef lmmc_status_t check_is_scatter(lmmc_op_t op) noexcept nogil:
    if is_op(op) and OPS[<int>op].family == FAMILY_GATHER and OPS[<int>op].updates:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_INVALID_ARGUMENT, "op %d (%s) is not a scatter", op, lmmc_op_name(op))


cdef extern lmmc_status_t lmmc_gather(const lmmc_tensor_t *tensor, int64_t axis,
                                      const lmmc_tensor_t *index,
                                      lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe(&call, LMMC_OP_GATHER, tensor, index, NULL) or produce_along(&call, axis, out)


cdef extern lmmc_status_t lmmc_gather_into(const lmmc_tensor_t *tensor, int64_t axis,
                                           const lmmc_tensor_t *index,
                                           const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe(&call, LMMC_OP_GATHER, tensor, index, NULL) or store_along(&call, axis, out)


cdef extern lmmc_status_t lmmc_scatter(lmmc_op_t op, const lmmc_tensor_t *tensor, int64_t axis,
                                       const lmmc_tensor_t *index, const lmmc_tensor_t *values,
                                       lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return (check_is_scatter(op) or describe(&call, op, tensor, index, values)
            or produce_along(&call, axis, out))


cdef extern lmmc_status_t lmmc_scatter_into(lmmc_op_t op, const lmmc_tensor_t *tensor, int64_t axis,
                                            const lmmc_tensor_t *index, const lmmc_tensor_t *values,
                                            const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return (check_is_scatter(op) or describe(&call, op, tensor, index, values)
            or store_along(&call, axis, out))


cdef extern lmmc_status_t lmmc_index(const lmmc_tensor_t *tensor,
                                     const lmmc_tensor_t *const *indices, int count,
                                     lmmc_tensor_t *out) noexcept nogil:
    cdef Selection selection
    cdef lmmc_tensor_t result
    cdef int i
    cdef lmmc_status_t status = (check_arguments("index", tensor, out)
                                 or infer_selection("index", tensor, indices, count, &selection)
                                 or check_not_owning_input("index", tensor, out))
    for i in range(count):
        status = status or check_not_owning_input("index", indices[i], out)
    status = status or execute_gather(&selection, &result)
    if not status:
        move_descriptor(out, &result)
    return status


cdef extern lmmc_status_t lmmc_index_put(const lmmc_tensor_t *tensor,
                                         const lmmc_tensor_t *const *indices, int count,
                                         const lmmc_tensor_t *values) noexcept nogil:
    cdef Selection selection
    return (infer_selection("index_put", tensor, indices, count, &selection)
            or execute_scatter(&selection, values))


cdef extern lmmc_status_t lmmc_nonzero(const lmmc_tensor_t *tensor,
                                       lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t result
    cdef lmmc_status_t status = (check_arguments("nonzero", tensor, out)
                                 or check_not_owning_input("nonzero", tensor, out)
                                 or backend_of(tensor.device).nonzero(tensor, &result))
    if not status:
        move_descriptor(out, &result)
    return status
