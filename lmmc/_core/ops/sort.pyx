"""The ops that rank, search and count: their inference, and their C functions."""
from libc.stdint cimport UINT32_MAX, int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call, saturating_product, set_shape
from lmmc._core.tensor.dtypes cimport compute_dtype, kind_of, name_of, promote
from lmmc._cpu.kernels cimport *
from lmmc._core.c_api.ops cimport describe, produce, store
from lmmc._cpu.sort.rank cimport run_ranking
from lmmc._cpu.sort.searchsorted cimport run_search
from lmmc._core.tensor.shape cimport *
from lmmc._cpu.sort.bincount cimport run_bincount


cdef lmmc_status_t infer_ranking(Call *call, const char *op) noexcept nogil:
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef lmmc_status_t status = wrap_axis(op, &call.axis, x.ndim, max(x.ndim, 1))
    if status:
        return status
    cdef int64_t length = axis_length(x, call.axis)
    if length > <int64_t>UINT32_MAX:
        return fail(LMMC_STATUS_NOT_IMPLEMENTED, "%s: axis %ld of shape %s is too long to rank",
                    op, call.axis, shape_text(x))
    set_shape(call, x.ndim, x.dims)
    if call.op == LMMC_OP_ARGSORT:
        return LMMC_STATUS_OK

    cdef bint is_topk = call.op == LMMC_OP_TOPK
    if length == 0 and not is_topk:
        return fail(LMMC_STATUS_EMPTY_INPUT, "%s: axis %ld of shape %s has no elements",
                    op, call.axis, shape_text(x))
    if (is_topk or call.op == LMMC_OP_KTHVALUE) and not 1 - is_topk <= call.count <= length:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "%s: k = %ld is out of range for axis %ld of shape %s",
                    op, call.count, call.axis, shape_text(x))
    call.dims[call.axis] = call.count if is_topk else 1
    return LMMC_STATUS_OK


cdef bint has_rows_for(const lmmc_tensor_t *sequence, const lmmc_tensor_t *values) noexcept nogil:
    cdef int axis
    if sequence.ndim != values.ndim or sequence.ndim == 0:
        return sequence.ndim == 1
    for axis in range(sequence.ndim - 1):
        if sequence.dims[axis] != values.dims[axis]:
            return False
    return True


cdef lmmc_status_t infer_search(Call *call, const char *op) noexcept nogil:
    cdef const lmmc_tensor_t *sequence = call.inputs[0]
    cdef const lmmc_tensor_t *values = call.inputs[1]
    if not has_rows_for(sequence, values):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "%s: a sequence of shape %s is neither one row, nor one for each in shape %s",
                    op, shape_text(sequence), shape_text(values))
    if sequence.dtype != values.dtype:
        call.input_dtypes[0] = compute_dtype(promote(sequence.dtype, values.dtype))
    call.input_dtypes[1] = call.input_dtypes[0]
    set_shape(call, values.ndim, values.dims)
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_bincount(Call *call, const char *op) noexcept nogil:
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef const lmmc_tensor_t *weights
    if x.ndim != 1:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: expected a vector, not shape %s",
                    op, shape_text(x))
    if call.count < 0:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: there cannot be %ld bins", op, call.count)
    call.input_dtypes[0] = LMMC_INT64
    if call.op == LMMC_OP_WEIGHTED_BINCOUNT:
        weights = call.inputs[1]
        if not has_shape(weights, 1, x.dims):
            return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: the weights have shape %s, not %s",
                        op, shape_text(weights), shape_text(x))
        call.input_dtypes[1] = call.kernel_dtype = LMMC_FLOAT64
        call.result_dtype = LMMC_FLOAT32 if weights.dtype == LMMC_FLOAT32 else LMMC_FLOAT64
    set_shape(call, 1, &call.count)
    return LMMC_STATUS_OK


cdef inline bint is_bincount(lmmc_op_t op) noexcept nogil:
    return op == LMMC_OP_BINCOUNT or op == LMMC_OP_WEIGHTED_BINCOUNT


cdef lmmc_status_t infer_order(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef lmmc_dtype_t dtype
    cdef int i
    for i in range(facts.arity):
        dtype = call.input_dtypes[i] = call.inputs[i].dtype
        if not kind_of(dtype) & (facts.kinds if i == 0 else ~KIND_COMPLEX):
            return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s",
                        facts.name, name_of(dtype))
    call.kernel_dtype = call.result_dtype = LMMC_INT64
    call.work = saturating_product(numel(call.inputs[facts.arity - 1]), facts.cost)
    if call.op == LMMC_OP_SEARCHSORTED:
        return infer_search(call, facts.name)
    return infer_bincount(call, facts.name) if is_bincount(call.op) else infer_ranking(call,
                                                                                       facts.name)


cdef lmmc_status_t run_order(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    if call.op == LMMC_OP_SEARCHSORTED:
        return run_search(call, out)
    return run_bincount(call, out) if is_bincount(call.op) else run_ranking(call, out)


cdef lmmc_status_t ordering(Call *call, lmmc_op_t op, const lmmc_tensor_t *a,
                            const lmmc_tensor_t *b, int64_t axis, int64_t count,
                            int from_top) noexcept nogil:
    describe(call, op, a, b, NULL)
    set_ordering(call, axis, count, from_top != 0)
    return LMMC_STATUS_OK


cdef lmmc_status_t statistic(Call *call, lmmc_op_t op, const lmmc_tensor_t *x, int64_t k,
                             int64_t axis) noexcept nogil:
    if op not in (LMMC_OP_KTHVALUE, LMMC_OP_MEDIAN, LMMC_OP_NANMEDIAN, LMMC_OP_MODE):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "op %d (%s) is not an order statistic",
                    op, lmmc_op_name(op))
    return ordering(call, op, x, NULL, axis, k, False)


cdef lmmc_status_t counting(Call *call, const lmmc_tensor_t *x, const lmmc_tensor_t *weights,
                            int64_t bins) noexcept nogil:
    cdef lmmc_op_t op = LMMC_OP_BINCOUNT if weights == NULL else LMMC_OP_WEIGHTED_BINCOUNT
    return ordering(call, op, x, weights, 0, bins, False)


cdef extern lmmc_status_t lmmc_argsort(const lmmc_tensor_t *x, int64_t axis, int descending,
                                       lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return ordering(&call, LMMC_OP_ARGSORT, x, NULL, axis, 0, descending) or produce(&call, out)


cdef extern lmmc_status_t lmmc_argsort_into(const lmmc_tensor_t *x, int64_t axis, int descending,
                                            const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return ordering(&call, LMMC_OP_ARGSORT, x, NULL, axis, 0, descending) or store(&call, out)


cdef extern lmmc_status_t lmmc_topk(const lmmc_tensor_t *x, int64_t k, int64_t axis, int largest,
                                    lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return ordering(&call, LMMC_OP_TOPK, x, NULL, axis, k, largest) or produce(&call, out)


cdef extern lmmc_status_t lmmc_topk_into(const lmmc_tensor_t *x, int64_t k, int64_t axis,
                                         int largest, const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return ordering(&call, LMMC_OP_TOPK, x, NULL, axis, k, largest) or store(&call, out)


cdef extern lmmc_status_t lmmc_order_statistic(lmmc_op_t op, const lmmc_tensor_t *x, int64_t k,
                                               int64_t axis, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return statistic(&call, op, x, k, axis) or produce(&call, out)


cdef extern lmmc_status_t lmmc_order_statistic_into(lmmc_op_t op, const lmmc_tensor_t *x, int64_t k,
                                                    int64_t axis,
                                                    const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return statistic(&call, op, x, k, axis) or store(&call, out)


cdef extern lmmc_status_t lmmc_searchsorted(const lmmc_tensor_t *sequence,
                                            const lmmc_tensor_t *values, int right,
                                            lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return (ordering(&call, LMMC_OP_SEARCHSORTED, sequence, values, 0, 0, right)
            or produce(&call, out))


cdef extern lmmc_status_t lmmc_searchsorted_into(const lmmc_tensor_t *sequence,
                                                 const lmmc_tensor_t *values, int right,
                                                 const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return ordering(&call, LMMC_OP_SEARCHSORTED, sequence, values, 0, 0, right) or store(&call, out)


cdef extern lmmc_status_t lmmc_bincount(const lmmc_tensor_t *x, const lmmc_tensor_t *weights,
                                        int64_t bins, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return counting(&call, x, weights, bins) or produce(&call, out)


cdef extern lmmc_status_t lmmc_bincount_into(const lmmc_tensor_t *x, const lmmc_tensor_t *weights,
                                             int64_t bins, const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return counting(&call, x, weights, bins) or store(&call, out)
