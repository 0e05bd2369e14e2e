"""The iterator: plans that broadcast, reorder and merge axes, and the public walk over one."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._cpu.kernels cimport dims_text, fail
from lmmc._core.tensor.shape cimport *


cdef void plan_broadcast(Plan *plan, int ndim, const int64_t *dims,
                         const lmmc_tensor_t *const *operands, int count) noexcept nogil:
    """A row-major walk over a shape to which every operand broadcasts."""
    cdef int axis, i
    plan.ndim, plan.operands = ndim, count
    for axis in range(ndim):
        plan.dims[axis] = dims[ndim - 1 - axis]
    for i in range(count):
        plan.data[i] = <char *>operands[i].data
        for axis in range(ndim):
            plan.strides[axis][i] = broadcast_stride(operands[i], axis) * itemsize(operands[i])


cdef inline bint belongs_inside(int64_t stride, int64_t other) noexcept nogil:
    """Axes that repeat go outermost, where they interrupt no run."""
    return stride != 0 and (other == 0 or stride < other)


cdef void plan_follow_memory(Plan *plan, int leader) noexcept nogil:
    """Reorders and reverses axes so that one operand is walked in address order."""
    cdef int axis, i
    for axis in range(plan.ndim):
        if plan.strides[axis][leader] < 0 and plan.dims[axis]:
            for i in range(plan.operands):
                plan.data[i] += plan.strides[axis][i] * (plan.dims[axis] - 1)
                plan.strides[axis][i] = -plan.strides[axis][i]
        i = axis
        while i > 0 and belongs_inside(plan.strides[i][leader], plan.strides[i - 1][leader]):
            swap_axes(plan, i, i - 1)
            i -= 1


cdef inline bint continues(const Plan *plan, int inner, int outer) noexcept nogil:
    cdef int i
    for i in range(plan.operands):
        if plan.strides[outer][i] != plan.strides[inner][i] * plan.dims[inner]:
            return False
    return True


cdef void plan_merge(Plan *plan) noexcept nogil:
    """Leaves the fewest axes that make the same walk, padded to two so that it has tiles."""
    cdef int axis, i, kept = 0
    cdef int64_t *strides
    for axis in range(plan.ndim):
        if plan.dims[axis] == 1:
            continue
        if kept and continues(plan, kept - 1, axis):
            plan.dims[kept - 1] *= plan.dims[axis]
        else:
            swap_axes(plan, kept, axis)
            kept += 1
    plan.ndim = kept
    while plan.ndim < 2:
        strides = plan_append(plan, 1)
        for i in range(plan.operands):
            strides[i] = 0


cdef int plan_longest_axis(const Plan *plan, int first) noexcept nogil:
    cdef int axis, longest = first
    for axis in range(first + 1, plan.ndim):
        if plan.dims[axis] > plan.dims[longest]:
            longest = axis
    return longest


cdef void plan_step_by(Plan *plan, int axis, int64_t extent) noexcept nogil:
    """Makes an axis count tiles of `extent` elements, the last of which may be short."""
    cdef int i
    cdef int64_t size = plan.dims[axis]  # beside an empty axis, too large even to round up
    if size:
        plan.dims[axis] = 1 if extent >= size else (size - 1) // extent + 1
    for i in range(plan.operands):
        plan.strides[axis][i] *= extent


cdef void cursor_seek(Cursor *cursor, const Plan *plan, int64_t position) noexcept nogil:
    cdef int axis, i
    for i in range(plan.operands):
        cursor.data[i] = plan.data[i]
    for axis in range(plan.ndim):
        cursor.index[axis] = 0
        if position:
            cursor.index[axis] = position % plan.dims[axis]
            position //= plan.dims[axis]
            for i in range(plan.operands):
                cursor.data[i] += cursor.index[axis] * plan.strides[axis][i]


# What lmmc_iter_t.opaque holds.
ctypedef struct Walk:
    Plan plan
    Cursor next_run
    int64_t remaining


cdef extern from *:
    """
    #define ASSERT_FITS(inner, outer) _Static_assert(inner <= outer, "the walk must fit the struct")
    """
    void ASSERT_FITS(size_t inner, size_t outer) noexcept nogil


cdef extern lmmc_status_t lmmc_iter_init(const lmmc_tensor_t *const *operands, int count,
                                         lmmc_order_t order, lmmc_iter_t *out) noexcept nogil:
    cdef int64_t dims[LMMC_MAX_RANK]
    cdef int64_t size
    cdef int i, ndim = 0
    if operands == NULL or out == NULL:
        return refuse_null("iter")
    if not 1 <= count <= LMMC_MAX_OPERANDS:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "iter: takes 1 to %d operands, not %d",
                    LMMC_MAX_OPERANDS, count)
    if order != LMMC_ORDER_ROW_MAJOR and order != LMMC_ORDER_MEMORY:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "iter: %d is not an order", order)
    for i in range(count):
        if not is_valid(operands[i]):
            return refuse_tensor("iter", operands[i])
        if not broadcast_with(&ndim, dims, operands[i].ndim, operands[i].dims):
            return fail(LMMC_STATUS_DIMENSION_MISMATCH, "iter: shapes %s and %s do not broadcast",
                        dims_text(dims, ndim), shape_text(operands[i]))
    cdef lmmc_status_t status = check_shape("iter", LMMC_BOOL, lmmc_dims(dims, ndim), &size)
    if status:
        return status

    ASSERT_FITS(sizeof(Walk), sizeof(out.opaque))
    cdef Plan *plan = &(<Walk *>out.opaque).plan
    plan_broadcast(plan, ndim, dims, operands, count)
    if order == LMMC_ORDER_MEMORY:
        plan_follow_memory(plan, 0)
    plan_merge(plan)
    for i in range(count):
        out.strides[i] = plan.strides[0][i]
    out.size = size
    return lmmc_iter_range(out, 0, size)


cdef extern lmmc_status_t lmmc_iter_range(lmmc_iter_t *iter, int64_t begin,
                                          int64_t end) noexcept nogil:
    if iter == NULL:
        return refuse_null("iter_range")
    if not 0 <= begin <= end <= iter.size:
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    "iter_range: %ld to %ld is not a range of %ld elements", begin, end, iter.size)
    cdef Walk *walk = <Walk *>iter.opaque
    cursor_seek(&walk.next_run, &walk.plan, begin)
    walk.remaining = end - begin
    iter.count = 0
    return LMMC_STATUS_OK


cdef extern int lmmc_iter_next(lmmc_iter_t *iter) noexcept nogil:
    if iter == NULL:
        return False
    cdef Walk *walk = <Walk *>iter.opaque
    cdef Cursor *cursor = &walk.next_run
    cdef int i
    iter.count = min(walk.plan.dims[0] - cursor.index[0], walk.remaining)
    if iter.count == 0:
        return False
    walk.remaining -= iter.count
    for i in range(walk.plan.operands):
        iter.data[i] = cursor.data[i]
        cursor.data[i] -= cursor.index[0] * walk.plan.strides[0][i]
    cursor.index[0] = 0
    cursor_advance(cursor, &walk.plan, 1)
    return True
