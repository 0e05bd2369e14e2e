"""The shapes of the ops that rank, search and count."""
from libc.stdint cimport UINT32_MAX, int64_t

from lmmc._core.ops.call cimport Call, saturating_product, set_shape
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, compute_dtype, kind_of, name_of, promote
from lmmc._core.tensor.shape cimport axis_length, has_shape, numel, shape_text, wrap_axis
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


cdef lmmc_status_t infer_ranking(Call *call, const char *op) noexcept nogil:
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef lmmc_status_t status = wrap_axis(op, &call.attrs.sort.axis, x.ndim, max(x.ndim, 1))
    if status:
        return status
    cdef int64_t axis = call.attrs.sort.axis, k = call.attrs.sort.k, length = axis_length(x, axis)
    if length > <int64_t>UINT32_MAX and call.device == LMMC_DEVICE_CPU:
        return fail(LMMC_STATUS_NOT_IMPLEMENTED, "%s: axis %ld of shape %s is too long to rank",
                    op, axis, shape_text(x))
    set_shape(call, x.ndim, x.dims)
    if call.op == LMMC_OP_ARGSORT:
        return LMMC_STATUS_OK

    cdef bint is_topk = call.op == LMMC_OP_TOPK
    if length == 0 and not is_topk:
        return fail(LMMC_STATUS_EMPTY_INPUT, "%s: axis %ld of shape %s has no elements",
                    op, axis, shape_text(x))
    if (is_topk or call.op == LMMC_OP_KTHVALUE) and not 1 - is_topk <= k <= length:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "%s: k = %ld is out of range for axis %ld of shape %s",
                    op, k, axis, shape_text(x))
    call.dims[axis] = k if is_topk else 1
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
    cdef int64_t bins = call.attrs.sort.bins
    if x.ndim != 1:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: expected a vector, not shape %s",
                    op, shape_text(x))
    if bins < 0:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: there cannot be %ld bins", op, bins)
    call.input_dtypes[0] = LMMC_INT64
    if call.op == LMMC_OP_WEIGHTED_BINCOUNT:
        weights = call.inputs[1]
        if not has_shape(weights, 1, x.dims):
            return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: the weights have shape %s, not %s",
                        op, shape_text(weights), shape_text(x))
        call.input_dtypes[1] = call.kernel_dtype = LMMC_FLOAT64
        call.result_dtype = LMMC_FLOAT32 if weights.dtype == LMMC_FLOAT32 else LMMC_FLOAT64
    set_shape(call, 1, &bins)
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_sort(Call *call, const op_facts_t *facts) noexcept nogil:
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
    if call.op in (LMMC_OP_BINCOUNT, LMMC_OP_WEIGHTED_BINCOUNT):
        return infer_bincount(call, facts.name)
    return infer_ranking(call, facts.name)
