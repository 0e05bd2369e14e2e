"""Gathering and scattering along one axis: their rules, and their C functions."""
from libc.stdint cimport int64_t

from lmmc._cpu.index.scatter_add cimport accumulate_along
from lmmc._cpu.index.gather_scatter cimport Along, move_along
from lmmc._core.api cimport *
from lmmc._cpu.index.bounds cimport check_indices, refuse_changed_index
from lmmc._core.ops.call cimport Call, saturating_product, set_shape
from lmmc._core.tensor.dtypes cimport compute_dtype, kind_of, name_of
from lmmc._core.execution cimport copy_into
from lmmc._cpu.kernels cimport FAMILY_GATHER, KIND_FLOAT, KIND_INTEGER, OPS, fail, op_facts_t
from lmmc._core.c_api.ops cimport describe, is_op, produce, store
from lmmc._core.tensor.overlap cimport coincides
from lmmc._cpu.index.picker cimport gatherer, mover_t, picker
from lmmc._core.tensor.shape cimport *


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
    if axis_length(tensor, call.axis) == 0:
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    "%s: any index is out of bounds for axis %ld of shape %s",
                    facts.name, call.axis, shape_text(tensor))
    cdef lmmc_status_t status = check_index_fits(facts.name, index, "input", tensor, call.axis)
    if status or not facts.updates or call.inputs[2].ndim == 0:
        return status
    return check_index_fits(facts.name, index, "values", call.inputs[2], -1)


cdef lmmc_status_t infer_gather(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    cdef int64_t count = numel(call.inputs[1])
    cdef lmmc_status_t status = wrap_axis(facts.name, &call.axis, tensor.ndim, max(tensor.ndim, 1))
    if status:
        return status
    if not kind_of(tensor.dtype) & facts.kinds:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s",
                    facts.name, name_of(tensor.dtype))
    if facts.updates and call.inputs[2].dtype != tensor.dtype and not call.count & WIDE_VALUES:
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


cdef mover_t find_mover(const Call *call) noexcept nogil:
    if call.op == LMMC_OP_SCATTER_ADD:
        return gatherer.add[<int>call.kernel_dtype]
    if call.op == LMMC_OP_SCATTER_MUL:
        return gatherer.mul[<int>call.kernel_dtype]
    if call.op == LMMC_OP_SCATTER_MIN:
        return gatherer.min[<int>call.kernel_dtype]
    if call.op == LMMC_OP_SCATTER_MAX:
        return gatherer.max[<int>call.kernel_dtype]
    return picker.gather if call.op == LMMC_OP_GATHER else picker.scatter


cdef lmmc_status_t check_all_indices(const Call *call) noexcept nogil:
    return check_indices(OPS[<int>call.op].name, call.inputs[1], call.inputs[0], call.axis,
                         call.count & WRAPS)


cdef bint needs_wider_totals(const Call *call) noexcept nogil:
    if call.op == LMMC_OP_SCATTER_ADD or call.op == LMMC_OP_SCATTER_MUL:
        return kind_of(call.kernel_dtype) >= KIND_FLOAT
    return call.op != LMMC_OP_GATHER and call.kernel_dtype != call.result_dtype


cdef lmmc_status_t move(const Call *call, const lmmc_tensor_t *even, const lmmc_tensor_t *picked,
                        const lmmc_tensor_t *initial) noexcept nogil:
    """`initial` is null, or is first copied to `picked`."""
    cdef const char *name = OPS[<int>call.op].name
    cdef Along along = Along(even, call.inputs[1], picked, call.axis, call.count & WRAPS,
                             call.op == LMMC_OP_GATHER, find_mover(call))
    cdef lmmc_status_t status
    if numel(along.index) and needs_wider_totals(call):
        status = accumulate_along(name, call.op, &along, initial, False)
        if status != LMMC_STATUS_INDEX_OUT_OF_BOUNDS:
            return status
    else:
        if initial != NULL:
            copy_into(initial, picked)
        if numel(along.index) == 0 or move_along(&along):
            return LMMC_STATUS_OK
    return check_all_indices(call) or refuse_changed_index(name)


cdef lmmc_status_t run_gather(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = LMMC_STATUS_OK
    if numel(call.inputs[1]) and not call.count & OUTPUT_IS_NEW:
        status = check_all_indices(call)
    if status or call.op == LMMC_OP_GATHER:
        return status or move(call, out, call.inputs[0], NULL)
    if coincides(call.inputs[0], out):
        return move(call, call.inputs[2], out, NULL)
    return move(call, call.inputs[2], out, call.inputs[0])


cdef lmmc_status_t produce_along(Call *call, int64_t axis, lmmc_tensor_t *out) noexcept nogil:
    call.axis, call.count = axis, WRAPS | OUTPUT_IS_NEW
    return produce(call, out)


cdef lmmc_status_t store_along(Call *call, int64_t axis, const lmmc_tensor_t *out) noexcept nogil:
    call.axis, call.count = axis, WRAPS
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
