"""The shapes of gathers and scatters along one axis."""
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call, saturating_product, set_shape
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, compute_dtype, kind_of, name_of
from lmmc._core.tensor.shape cimport axis_length, numel, shape_text, wrap_axis
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


cdef lmmc_status_t check_index_fits(const char *op, const lmmc_tensor_t *index, const char *role,
                                    const lmmc_tensor_t *tensor, int64_t free_axis) noexcept nogil:
    cdef int axis, ndim = max(index.ndim, 1)
    if ndim != max(tensor.ndim, 1):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "%s: the index (shape %s) must have the rank of the %s (shape %s)",
                    op, shape_text(index), role, shape_text(tensor))
    for axis in range(ndim):
        if axis != free_axis and axis_length(index, axis) > axis_length(tensor, axis):
            return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                        "%s: the index (shape %s) is larger than the %s (shape %s) on axis %d",
                        op, shape_text(index), role, shape_text(tensor), axis)
    return LMMC_STATUS_OK


cdef lmmc_status_t check_index(const Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    cdef const lmmc_tensor_t *index = call.inputs[1]
    if kind_of(index.dtype) != KIND_INTEGER:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: an index must hold integers, not %s",
                    facts.name, name_of(index.dtype))
    if axis_length(tensor, call.attrs.gather.axis) == 0:
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    "%s: any index is out of bounds for axis %ld of shape %s",
                    facts.name, call.attrs.gather.axis, shape_text(tensor))
    cdef lmmc_status_t status = check_index_fits(facts.name, index, "input", tensor,
                                                 call.attrs.gather.axis)
    if status or not facts.updates or call.inputs[2].ndim == 0:
        return status
    return check_index_fits(facts.name, index, "values", call.inputs[2], -1)


cdef lmmc_status_t infer_gather(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    cdef int64_t count = numel(call.inputs[1])
    cdef lmmc_status_t status = wrap_axis(facts.name, &call.attrs.gather.axis, tensor.ndim,
                                          max(tensor.ndim, 1))
    if status:
        return status
    if not kind_of(tensor.dtype) & facts.kinds:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s",
                    facts.name, name_of(tensor.dtype))
    if facts.updates and call.inputs[2].dtype != tensor.dtype and not (
            call.attrs.gather.wide_values and call.op == LMMC_OP_SCATTER_ADD
            and call.inputs[2].dtype == compute_dtype(tensor.dtype)):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: the values must be %s, not %s",
                    facts.name, name_of(tensor.dtype), name_of(call.inputs[2].dtype))
    cdef const lmmc_tensor_t *shaped = call.inputs[0 if facts.updates else 1]
    set_shape(call, shaped.ndim, shaped.dims)
    call.result_dtype = call.kernel_dtype = tensor.dtype
    if call.op != LMMC_OP_GATHER and call.op != LMMC_OP_SCATTER:
        call.kernel_dtype = compute_dtype(tensor.dtype)
    call.is_flat = False
    call.work = max(saturating_product(count, facts.cost), numel(shaped))
    # As in PyTorch, an index without elements may have any shape and dtype.
    return check_index(call, facts) if count else LMMC_STATUS_OK
