"""Chooses a reducer for each reduction, and lays its axes out."""
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call, start_call
from lmmc._core.ops.reduce cimport tests_truth
from lmmc._core.tensor.dtypes cimport (
    KIND_COMPLEX, KIND_FLOAT, KIND_INTEGER, Scalar, kind_of, real_dtype, size_of,
)
from lmmc._core.tensor.iterator cimport iter_append
from lmmc._core.tensor.shape cimport is_contiguous, itemsize, numel
from lmmc._cpu.index.gather cimport run_gather
from lmmc._cpu.kernels cimport kernels
from lmmc._cpu.reduce.reducer cimport MOST_PLANES, batch_t, reducers, totals_t
from lmmc._cpu.reduce.rescaling cimport OVERFLOWED, UNDERFLOWED, any_lost, possible_losses
from lmmc._cpu.reduce.tiles cimport (
    INPUT, OUTPUT, UNSTAGED_TILE, Method, Reduction, finish_totals, reduce_by_method,
)


cdef enum:
    GLANCE = 256  # elements that `all` and `any` look at first


cdef Method choose_method(const Call *call) noexcept nogil:
    """Several ops, or orders of a norm, come down to another's reducer."""
    cdef lmmc_op_t op = call.op
    cdef lmmc_dtype_t stored = call.inputs[0].dtype, terms = call.input_dtypes[0]
    cdef Method method = Method(NULL, terms, NULL, 0, False, 1, NULL)
    if op == LMMC_OP_VAR or op == LMMC_OP_STD:
        method.parameter = call.attrs.reduction.correction
    elif op == LMMC_OP_VECTOR_NORM:
        method.parameter = call.attrs.reduction.order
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
        is_reduced = call.attrs.reduction.axes >> axis & 1
        out_axis -= call.attrs.reduction.keepdim or not is_reduced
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


cdef lmmc_status_t run_extremes(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    """The values are those that the indices name, so a zero has its sign and a NaN its bits."""
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    cdef lmmc_tensor_t indices, values
    cdef Call gather
    cdef int64_t axis = 0
    while call.attrs.reduction.axes >> axis > 1:
        axis += 1
    lmmc_tensor_alias(&out[0], &indices)
    lmmc_tensor_alias(&out[1], &values)
    if out.ndim < tensor.ndim:
        lmmc_tensor_unsqueeze(&indices, axis, &indices)
        lmmc_tensor_unsqueeze(&values, axis, &values)
    start_call(&gather, LMMC_OP_GATHER)
    gather.inputs[0], gather.inputs[1] = tensor, &indices
    gather.attrs.gather.axis, gather.attrs.gather.checks_late = axis, True
    gather.kernel_dtype = gather.result_dtype = tensor.dtype
    return run_reduction(call, out) or run_gather(&gather, &values)
