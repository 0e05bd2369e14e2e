"""The shapes of norms, attention, embeddings and losses."""
from lmmc._core.ops.call cimport optional, saturating_product, set_shape
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.device cimport DEVICE_META
from lmmc._core.tensor.dtypes cimport (
    KIND_BOOL, KIND_FLOAT, KIND_INTEGER, compute_dtype, kind_of, name_of, promote,
)
from lmmc._core.tensor.shape cimport broadcast_with, has_shape, move_descriptor, numel, shape_text
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail


cdef lmmc_status_t check_floating(const Call *call, int position, const char *role) noexcept nogil:
    """Refuses an operand that is neither absent nor floating."""
    if call.numbers >> position & 1 or kind_of(call.inputs[position].dtype) == KIND_FLOAT:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: the %s must be floating, not %s",
                OPS[<int>call.op].name, role, name_of(call.inputs[position].dtype))


cdef lmmc_status_t check_operand(const Call *call, int position, const char *role, int ndim,
                                 const int64_t *dims) noexcept nogil:
    """Refuses an operand that is not floating, or has another shape."""
    if not has_shape(call.inputs[position], ndim, dims):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: the %s must have shape %s, not %s",
                    OPS[<int>call.op].name, role, dims_text(dims, ndim),
                    shape_text(call.inputs[position]))
    return check_floating(call, position, role)


cdef lmmc_status_t check_parameter(const Call *call, int position, const char *role, int ndim,
                                   const int64_t *dims) noexcept nogil:
    if optional(call, position) == NULL:
        return LMMC_STATUS_OK
    return check_operand(call, position, role, ndim, dims)


cdef lmmc_status_t infer_norm(Call *call) noexcept nogil:
    cdef const op_facts_t *facts = &OPS[<int>call.op]
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef int64_t axes = call.attrs.nn.normalized_axes
    if not 1 <= axes <= x.ndim:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: cannot normalise %ld axes of shape %s",
                    facts.name, axes, shape_text(x))
    set_shape(call, x.ndim, x.dims)
    call.work = saturating_product(numel(x), facts.cost)
    cdef const int64_t *dims = &x.dims[x.ndim - axes]
    cdef lmmc_status_t status = check_parameter(call, 1, "weight", axes, dims)
    if status or call.op == LMMC_OP_RMS_NORM:
        return status
    return check_parameter(call, 2, "bias", axes, dims)


cdef lmmc_status_t infer_channel_norm(Call *call) noexcept nogil:
    """Its kernels rely on the range and the digits that float64 has to spare."""
    cdef const op_facts_t *facts = &OPS[<int>call.op]
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef int64_t groups = call.attrs.nn.groups
    cdef int64_t table[LMMC_MAX_RANK]
    if x.dtype == LMMC_FLOAT64 or call.device not in (LMMC_DEVICE_CPU, DEVICE_META):
        return fail(LMMC_STATUS_NOT_IMPLEMENTED, "%s: not defined for float64, or on a GPU",
                    facts.name)
    if x.ndim < 2 or numel(x) == 0 or groups < 0 or x.dims[1] % max(groups, 1):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: cannot normalise shape %s in %ld groups",
                    facts.name, shape_text(x), groups)
    set_shape(call, x.ndim, x.dims)
    call.work = saturating_product(numel(x), facts.cost)
    cdef lmmc_status_t status = check_parameter(call, 1, "weight", 1, &x.dims[1])
    if call.op == LMMC_OP_CHANNEL_NORM:
        return status or check_parameter(call, 2, "bias", 1, &x.dims[1])
    if call.inputs[MOMENTS].dtype != LMMC_FLOAT64:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: the moments must be float64", facts.name)
    channel_table_shape(call, True, table)
    return (status or check_operand(call, GRAD, "gradient", x.ndim, x.dims)
            or check_operand(call, MOMENTS, "moments", x.ndim, table))


cdef const char *infer_attention_shape(Call *call) noexcept nogil:
    """Gives what is wrong, if anything."""
    cdef const lmmc_tensor_t *query = call.inputs[QUERY]
    cdef lmmc_tensor_t ungrouped
    cdef int i
    if min(query.ndim, call.inputs[KEY].ndim, call.inputs[VALUE].ndim) < 2:
        return "each needs at least two axes"
    if size_from_end(query, 0) != size_from_end(call.inputs[KEY], 0):
        return "the query's and the key's last sizes differ"
    if size_from_end(call.inputs[KEY], 1) != size_from_end(call.inputs[VALUE], 1):
        return "the key's and the value's lengths differ"
    set_shape(call, query.ndim - 2, query.dims)
    for i in range(KEY, VALUE + 1):
        move_descriptor(&ungrouped, call.inputs[i])
        if ungrouped.ndim > 2:
            ungrouped.dims[ungrouped.ndim - 3] *= group_size(call, i)
        if not broadcast_with(&call.ndim, call.dims, ungrouped.ndim - 2, ungrouped.dims):
            return "their batch axes do not broadcast"
    call.dims[call.ndim], call.dims[call.ndim + 1] = (size_from_end(query, 1),
                                                      size_from_end(call.inputs[VALUE], 0))
    call.ndim += 2
    return NULL


cdef lmmc_status_t check_attention_mask(const Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *mask = call.inputs[MASK]
    cdef int64_t scores[LMMC_MAX_RANK]
    cdef int axis
    cdef bint fits = mask.ndim <= call.ndim
    if not kind_of(mask.dtype) & (KIND_BOOL | KIND_FLOAT):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    "attention: the mask must be bool or floating, not %s", name_of(mask.dtype))
    for axis in range(call.ndim):
        scores[axis] = (call.dims[axis] if axis < call.ndim - 1
                        else size_from_end(call.inputs[KEY], 1))
        fits = fits and size_from_end(mask, call.ndim - 1 - axis) in (1, scores[axis])
    if fits:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                "attention: a mask of shape %s does not broadcast to the scores' shape %s",
                shape_text(mask), dims_text(scores, call.ndim))


cdef lmmc_status_t infer_attention(Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *key = call.inputs[KEY]
    cdef const lmmc_tensor_t *value = call.inputs[VALUE]
    cdef const char *fault = infer_attention_shape(call)
    cdef int axis
    if fault != NULL:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "attention: cannot use a query %s, a key %s and a value %s: %s",
                    shape_text(call.inputs[QUERY]), shape_text(key), shape_text(value), fault)
    call.result_dtype = promote(call.result_dtype, promote(key.dtype, value.dtype))
    cdef int64_t width = max(size_from_end(key, 0), size_from_end(value, 0))
    call.work = saturating_product(max(size_from_end(key, 1), 1), saturating_product(2, width))
    for axis in range(call.ndim - 1):
        call.work = saturating_product(call.work, call.dims[axis])
    return (check_floating(call, KEY, "key") or check_floating(call, VALUE, "value")
            or check_attention_mask(call))


cdef lmmc_status_t check_integers(const Call *call, const char *role) noexcept nogil:
    if kind_of(call.inputs[1].dtype) == KIND_INTEGER:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: the %s must hold integers, not %s",
                OPS[<int>call.op].name, role, name_of(call.inputs[1].dtype))


cdef lmmc_status_t infer_embedding(Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *weight = call.inputs[0]
    cdef const lmmc_tensor_t *index = call.inputs[1]
    if weight.ndim != 2 or index.ndim == LMMC_MAX_RANK:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "embedding: needs a matrix and an index of rank below %d, not shapes %s and %s",
                    LMMC_MAX_RANK, shape_text(weight), shape_text(index))
    set_shape(call, index.ndim, index.dims)
    call.dims[call.ndim] = weight.dims[1]
    call.ndim += 1
    call.work = saturating_product(numel(index), weight.dims[1])
    return check_integers(call, "index")


cdef lmmc_status_t infer_spread_shape(Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *target = call.inputs[1]
    cdef int axis
    cdef int loss_axes = target.ndim if call.attrs.nn.reduction == NO_REDUCTION else 0
    if target.ndim == LMMC_MAX_RANK or not has_shape(call.inputs[0], loss_axes, target.dims):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "nll_spread: a loss %s does not fit targets %s",
                    shape_text(call.inputs[0]), shape_text(target))
    call.ndim, call.work = target.ndim + 1, saturating_product(numel(target), call.attrs.nn.classes)
    for axis in range(target.ndim):
        call.dims[axis + (axis > 0)] = target.dims[axis]
    call.dims[class_axis(call.ndim)] = call.attrs.nn.classes
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_loss_shape(Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *scores = call.inputs[0]
    cdef const lmmc_tensor_t *target = call.inputs[1]
    cdef int axis
    cdef bint fits = scores.ndim == target.ndim + 1
    for axis in range(target.ndim):
        fits = fits and target.dims[axis] == scores.dims[axis + (axis > 0)]
    if not fits:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "nll_loss: the target (shape %s) must have the shape of the input (shape %s) "
                    "without its axis of classes", shape_text(target), shape_text(scores))
    set_shape(call, target.ndim if call.attrs.nn.reduction == NO_REDUCTION else 0, target.dims)
    call.work = saturating_product(numel(target), OPS[<int>call.op].cost)
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_nll(Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *weight = optional(call, 2)
    cdef bint spreads = call.op == LMMC_OP_NLL_SPREAD
    if not NO_REDUCTION <= call.attrs.nn.reduction <= SUM_REDUCTION:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: %d is no reduction", OPS[<int>call.op].name,
                    call.attrs.nn.reduction)
    cdef lmmc_status_t status = infer_spread_shape(call) if spreads else infer_loss_shape(call)
    if status:
        return status
    cdef int64_t classes = (call.attrs.nn.classes if spreads
                            else call.inputs[0].dims[class_axis(call.inputs[0].ndim)])
    if weight != NULL and not has_shape(weight, 1, &classes):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "%s: needs a weight for each of %ld classes, not shape %s",
                    OPS[<int>call.op].name, classes, shape_text(weight))
    return check_integers(call, "target") or check_floating(call, 2, "weight")


cdef lmmc_status_t infer_nn(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef lmmc_status_t status
    cdef int i
    if not kind_of(call.inputs[0].dtype) & facts.kinds:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s",
                    facts.name, name_of(call.inputs[0].dtype))
    call.result_dtype, call.is_flat = call.inputs[0].dtype, False
    if call.op == LMMC_OP_LAYER_NORM or call.op == LMMC_OP_RMS_NORM:
        status = infer_norm(call)
    elif is_channel_norm(call.op):
        status = infer_channel_norm(call)
    elif call.op == LMMC_OP_ATTENTION:
        status = infer_attention(call)
    else:
        status = infer_embedding(call) if call.op == LMMC_OP_EMBEDDING else infer_nll(call)
    call.kernel_dtype = compute_dtype(call.result_dtype)
    for i in range(facts.arity):
        call.input_dtypes[i] = call.inputs[i].dtype
    return status
