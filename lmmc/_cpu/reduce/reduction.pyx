"""The reductions: their results, and which reducer serves each."""
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.dtypes cimport Scalar, kind_of, name_of, real_dtype, size_of
from lmmc._core.ops.infer cimport infer_dtypes
from lmmc._cpu.kernels cimport *
from lmmc._cpu.loop.iterator cimport *
from lmmc._cpu.reduce.reducer cimport *
from lmmc._cpu.reduce.tiles cimport *
from lmmc._cpu.reduce.rescaling cimport OVERFLOWED, UNDERFLOWED, any_lost, possible_losses
from lmmc._core.tensor.shape cimport *
from lmmc._core.types cimport *


cdef enum:
    GLANCE = 256  # elements that `all` and `any` look at first


cdef inline bint tests_truth(lmmc_op_t op) noexcept nogil:
    return op == LMMC_OP_ALL or op == LMMC_OP_ANY or op == LMMC_OP_COUNT_NONZERO


cdef lmmc_status_t infer_reduction(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    cdef int axis
    cdef bint reduced, nonempty = facts.nonempty
    cdef lmmc_status_t status = infer_dtypes(call, facts)
    if status:
        return status
    if facts.rule == RULE_REAL and kind_of(tensor.dtype) < KIND_FLOAT:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s",
                    facts.name, name_of(tensor.dtype))
    if tests_truth(call.op):
        call.result_dtype = LMMC_INT64 if call.op == LMMC_OP_COUNT_NONZERO else LMMC_BOOL
    elif call.op == LMMC_OP_VECTOR_NORM:
        nonempty = call.parameter < 0 or call.parameter == INFINITY
    call.ndim, call.work = 0, 1
    for axis in range(tensor.ndim):
        reduced = call.axes >> axis & 1
        if reduced and nonempty and tensor.dims[axis] == 0:
            return fail(LMMC_STATUS_EMPTY_INPUT, "%s: axis %d of shape %s has no elements",
                        facts.name, axis, shape_text(tensor))
        if call.keepdim or not reduced:
            call.dims[call.ndim] = 1 if reduced else tensor.dims[axis]
            call.ndim += 1
        call.work *= max(tensor.dims[axis], 1)
    return LMMC_STATUS_OK


cdef Method choose_method(const Call *call) noexcept nogil:
    """Several ops, or orders of a norm, come down to another's reducer."""
    cdef lmmc_op_t op = call.op
    cdef lmmc_dtype_t stored = call.inputs[0].dtype, terms = call.input_dtypes[0]
    cdef Method method = Method(NULL, terms, NULL, 0, False, 1, NULL)
    if op == LMMC_OP_VAR or op == LMMC_OP_STD or op == LMMC_OP_VECTOR_NORM:
        method.parameter = call.parameter
    if (op == LMMC_OP_SUM or op == LMMC_OP_NANSUM) and kind_of(terms) == KIND_INTEGER:
        op = LMMC_OP_COUNT_NONZERO if stored == LMMC_BOOL else LMMC_OP_SUM
    elif op == LMMC_OP_VECTOR_NORM and method.parameter == 0:
        op = LMMC_OP_COUNT_NONZERO
    elif op == LMMC_OP_VECTOR_NORM:
        terms = real_dtype(terms)
        if method.parameter == 2 and call.inputs[0].ndim < LMMC_MAX_RANK:
            method.compute = terms  # a complex number's parts lie along one more axis
        else:
            method.magnitudes = kernels.loops[<int>LMMC_OP_ABS][<int>method.compute]
        if method.parameter == 1:
            op = LMMC_OP_SUM
        elif abs(method.parameter) == INFINITY:
            op = LMMC_OP_AMAX if method.parameter > 0 else LMMC_OP_AMIN
    if tests_truth(op) and stored == LMMC_BOOL:  # any non-zero byte is true, as it stands
        method.compute, terms = LMMC_BOOL, LMMC_UINT8
    method.reducer = reducers[<int>op][<int>terms]
    method.is_sum = op == LMMC_OP_SUM or op == LMMC_OP_NANSUM or op == LMMC_OP_MEAN
    return method


cdef bint reduce_one_run(const Call *call, const Method *method, int64_t length,
                         const lmmc_tensor_t *out) noexcept nogil:
    """False if the result may have left the range on the way."""
    cdef Scalar planes[MOST_PLANES]
    cdef totals_t totals = totals_t(<char *>planes, sizeof(Scalar), 0, method.parameter)
    cdef batch_t batch  # by fields: a constructor's copy would wait for its own stores
    batch.data, batch.outputs, batch.length = <char *>call.inputs[0].data, 1, length
    batch.stride, batch.first_index, batch.weights = 0, 0, NULL
    method.reducer.start(totals, 1)
    method.reducer.add_rows(totals, &batch)
    totals.count = batch.length
    finish_totals(call.op, method, totals, 1)
    kernels.cast(out.data, out.dtype, planes, method.reducer.value_dtype, 1)
    cdef int losses = possible_losses(call.op, method.compute)
    cdef const double *result = <double *>planes
    cdef int64_t parts = size_of(method.reducer.value_dtype) // sizeof(double)
    return not (losses & OVERFLOWED and any_lost(result, parts, OVERFLOWED)
                or losses & UNDERFLOWED and any_lost(result, parts, UNDERFLOWED))


cdef lmmc_status_t reduce_axes(const Call *call, Method method,
                               const lmmc_tensor_t *out) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    cdef Reduction reduction
    cdef int64_t *strides
    cdef int axis, out_axis = out.ndim
    cdef bint is_reduced
    reduction.op = call.op
    reduction.dtypes[OUTPUT], reduction.dtypes[INPUT] = out.dtype, tensor.dtype
    reduction.kept.ndim = reduction.reduced.ndim = 0
    reduction.kept.operands = reduction.reduced.operands = 2
    reduction.kept.data[OUTPUT], reduction.kept.data[INPUT] = <char *>out.data, <char *>tensor.data
    if kind_of(tensor.dtype) == KIND_COMPLEX and kind_of(method.compute) == KIND_FLOAT:
        reduction.dtypes[INPUT] = real_dtype(tensor.dtype)
        strides = iter_append(&reduction.reduced, 2)
        strides[OUTPUT], strides[INPUT] = 0, size_of(reduction.dtypes[INPUT])
    for axis in range(tensor.ndim - 1, -1, -1):
        is_reduced = call.axes >> axis & 1
        out_axis -= call.keepdim or not is_reduced
        if is_reduced and method.is_sum and tensor.strides[axis] == 0 and tensor.dims[axis]:
            method.repeats *= tensor.dims[axis]
            continue
        strides = iter_append(&reduction.reduced if is_reduced else &reduction.kept,
                              tensor.dims[axis])
        strides[OUTPUT] = 0 if is_reduced else out.strides[out_axis] * itemsize(out)
        strides[INPUT] = tensor.strides[axis] * itemsize(tensor)
    return reduce_by_method(&reduction, method)


cdef lmmc_status_t run_reduction(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    cdef Method method = choose_method(call)
    if (numel(out) == 1 and tensor.dtype == method.compute and method.magnitudes == NULL
            and is_contiguous(tensor)):
        if call.work <= UNSTAGED_TILE and reduce_one_run(call, &method, numel(tensor), out):
            return LMMC_STATUS_OK
        if call.op == LMMC_OP_ALL or call.op == LMMC_OP_ANY:  # the first few often settle it
            reduce_one_run(call, &method, min(numel(tensor), GLANCE), out)
            if (<char *>out.data)[0] == (call.op == LMMC_OP_ANY):
                return LMMC_STATUS_OK
    return reduce_axes(call, method, out)


cdef lmmc_status_t reduce_from(const Call *call, const Source *source,
                               const lmmc_tensor_t *out) noexcept nogil:
    cdef Method method = choose_method(call)
    cdef bint splits_parts = (kind_of(call.inputs[0].dtype) == KIND_COMPLEX
                              and kind_of(method.compute) == KIND_FLOAT)
    if call.work <= UNSTAGED_TILE or splits_parts:
        return LMMC_STATUS_NEEDS_COPY
    method.source = source
    return reduce_axes(call, method, out)
