"""The shapes of matrix products and contractions."""
from libc.stdint cimport uint32_t

from lmmc._core.ops.call cimport saturating_product, set_shape
from lmmc._core.ops.promotion cimport infer_dtypes
from lmmc._core.tensor.shape cimport (
    axes_to_mask, broadcast_with, check_arguments, check_list, check_shape, shape_text,
)
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail


cdef lmmc_status_t order_axes(const char *op, const lmmc_tensor_t *tensor, lmmc_dims_t paired,
                              int64_t *paired_order, int64_t *free_order) noexcept nogil:
    cdef uint32_t mask = 0
    cdef int64_t i
    cdef lmmc_status_t status = LMMC_STATUS_OK
    if paired.size:
        status = axes_to_mask(op, paired, tensor.ndim, &mask)
    if status:
        return status
    for i in range(paired.size):
        paired_order[i] = paired.data[i] + tensor.ndim if paired.data[i] < 0 else paired.data[i]
    for i in range(tensor.ndim):
        if not mask >> i & 1:
            free_order[0] = i
            free_order += 1
    return LMMC_STATUS_OK


cdef lmmc_status_t refuse_pairs(const char *op, const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                lmmc_dims_t axes_a, lmmc_dims_t axes_b,
                                const char *fault) noexcept nogil:
    return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                "%s: cannot pair axes %s of shape %s with axes %s of shape %s: %s",
                op, dims_text(axes_a.data, axes_a.size), shape_text(a),
                dims_text(axes_b.data, axes_b.size), shape_text(b), fault)


cdef lmmc_status_t group_paired_axes(const char *op, const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                     lmmc_dims_t axes_a, lmmc_dims_t axes_b,
                                     Grouping *out) noexcept nogil:
    cdef int64_t i, ours, theirs, pairs = axes_a.size
    cdef lmmc_status_t status = (check_arguments(op, a, out) or check_arguments(op, b, out)
                                 or check_list(op, axes_a) or check_list(op, axes_b))
    if status:
        return status
    if axes_b.size != pairs:
        return refuse_pairs(op, a, b, axes_a, axes_b, "the lists differ in length")
    if pairs > min(a.ndim, b.ndim):
        return refuse_pairs(op, a, b, axes_a, axes_b, "there are not so many axes")
    status = (order_axes(op, a, axes_a, &out.a[a.ndim - pairs], &out.a[0])
              or order_axes(op, b, axes_b, &out.b[0], &out.b[pairs]))
    if status:
        return status
    for i in range(pairs):
        ours, theirs = a.dims[out.a[a.ndim - pairs + i]], b.dims[out.b[i]]
        if ours != theirs and ours != 1 and theirs != 1:
            return refuse_pairs(op, a, b, axes_a, axes_b, "their sizes differ")
    return LMMC_STATUS_OK


cdef bint broadcast_depth(const Call *call, int64_t *dims) noexcept nogil:
    cdef const lmmc_tensor_t *a = call.inputs[0]
    cdef int64_t batch_axes = call.attrs.product.batch_axes
    cdef int ndim = 0, depth_axes = call.attrs.product.depth_axes
    return (broadcast_with(&ndim, dims, depth_axes, &a.dims[a.ndim - depth_axes])
            and broadcast_with(&ndim, dims, depth_axes, &call.inputs[1].dims[batch_axes]))


cdef lmmc_status_t infer_contraction(Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *a = call.inputs[0]
    cdef const lmmc_tensor_t *b = call.inputs[1]
    cdef int64_t depth[LMMC_MAX_RANK]
    cdef int64_t batch_axes = call.attrs.product.batch_axes
    cdef int64_t depth_axes = call.attrs.product.depth_axes
    cdef bint fits = (0 <= batch_axes < LMMC_MAX_RANK
                      and 0 <= depth_axes <= min(a.ndim, b.ndim) - batch_axes)
    if fits:
        set_shape(call, batch_axes, a.dims)
        fits = (broadcast_with(&call.ndim, call.dims, batch_axes, b.dims)
                and broadcast_depth(call, depth))
    if not fits:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "contract: shapes %s and %s do not share %ld batch and %ld summed axes",
                    shape_text(a), shape_text(b), batch_axes, depth_axes)
    cdef int64_t axis, rank = a.ndim + b.ndim - batch_axes - 2 * depth_axes
    if rank > LMMC_MAX_RANK:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "contract: the result's rank of %ld is above the limit of %d",
                    rank, LMMC_MAX_RANK)
    cdef lmmc_status_t status = check_shape("contract", call.kernel_dtype,
                                            lmmc_dims(depth, depth_axes), &call.work)
    if status:
        return status
    call.ndim, call.work = rank, max(call.work, 1)
    for axis in range(batch_axes, rank):
        call.dims[axis] = (a.dims[axis] if axis < a.ndim - depth_axes
                           else b.dims[axis + b.ndim - rank])
    for axis in range(rank):
        call.work = saturating_product(call.work, call.dims[axis])
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_product(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *a = call.inputs[0]
    cdef const lmmc_tensor_t *b = call.inputs[1]
    cdef const char *fault = NULL
    cdef int axis
    cdef lmmc_status_t status = infer_dtypes(call, facts)
    if status:
        return status
    if call.op == LMMC_OP_CONTRACT:
        return infer_contraction(call)
    set_shape(call, max(a.ndim - 2, 0), a.dims)
    if call.op == LMMC_OP_DOT and (a.ndim != 1 or b.ndim != 1):
        fault = "both must be vectors"
    elif a.ndim == 0 or b.ndim == 0:
        fault = "both need at least one axis"
    elif a.dims[a.ndim - 1] != b.dims[max(b.ndim - 2, 0)]:
        fault = "their inner sizes differ"
    elif not broadcast_with(&call.ndim, call.dims, max(b.ndim - 2, 0), b.dims):
        fault = "their batch axes do not broadcast"
    if fault != NULL:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: cannot multiply shapes %s and %s: %s",
                    facts.name, shape_text(a), shape_text(b), fault)
    if a.ndim > 1:
        call.dims[call.ndim] = a.dims[a.ndim - 2]
        call.ndim += 1
    if b.ndim > 1:
        call.dims[call.ndim] = b.dims[b.ndim - 1]
        call.ndim += 1
    call.work = max(a.dims[a.ndim - 1], 1)
    for axis in range(call.ndim):
        call.work = saturating_product(call.work, call.dims[axis])
    return LMMC_STATUS_OK
