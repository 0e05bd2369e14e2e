"""The iterator, which broadcasts, reorders and merges axes, and the public walk over one."""
from libc.stdint cimport int64_t

from lmmc._core.tensor.device cimport refuse_to_read
from lmmc._core.tensor.shape cimport (
    broadcast_stride, broadcast_with, check_shape, is_valid, itemsize, refuse_tensor, shape_text,
)
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail, refuse_null


cdef void iter_broadcast(Iter *iter, int ndim, const int64_t *dims,
                         const lmmc_tensor_t *const *operands, int count) noexcept nogil:
    """A row-major walk over a shape to which every operand broadcasts."""
    cdef int axis, i
    iter.ndim, iter.operands = ndim, count
    for axis in range(ndim):
        iter.dims[axis] = dims[ndim - 1 - axis]
    for i in range(count):
        iter.data[i] = <char *>operands[i].data
        for axis in range(ndim):
            iter.strides[axis][i] = broadcast_stride(operands[i], axis) * itemsize(operands[i])


cdef inline bint belongs_inside(int64_t stride, int64_t other) noexcept nogil:
    """Axes that repeat go outermost, where they interrupt no run."""
    return stride != 0 and (other == 0 or stride < other)


cdef void iter_follow_memory(Iter *iter, int leader) noexcept nogil:
    """Reorders and reverses axes so that one operand is walked in address order."""
    cdef int axis, i
    for axis in range(iter.ndim):
        if iter.strides[axis][leader] < 0 and iter.dims[axis]:
            for i in range(iter.operands):
                iter.data[i] += iter.strides[axis][i] * (iter.dims[axis] - 1)
                iter.strides[axis][i] = -iter.strides[axis][i]
        i = axis
        while i > 0 and belongs_inside(iter.strides[i][leader], iter.strides[i - 1][leader]):
            swap_axes(iter, i, i - 1)
            i -= 1


cdef inline bint continues(const Iter *iter, int inner, int outer) noexcept nogil:
    cdef int i
    for i in range(iter.operands):
        if iter.strides[outer][i] != iter.strides[inner][i] * iter.dims[inner]:
            return False
    return True


cdef void iter_merge(Iter *iter) noexcept nogil:
    """Leaves the fewest axes that make the same walk, padded to two so that it has tiles."""
    cdef int axis, i, kept = 0
    cdef int64_t *strides
    for axis in range(iter.ndim):
        if iter.dims[axis] == 1:
            continue
        if kept and continues(iter, kept - 1, axis):
            iter.dims[kept - 1] *= iter.dims[axis]
        else:
            swap_axes(iter, kept, axis)
            kept += 1
    iter.ndim = kept
    while iter.ndim < 2:
        strides = iter_append(iter, 1)
        for i in range(iter.operands):
            strides[i] = 0


cdef int iter_longest_axis(const Iter *iter, int first) noexcept nogil:
    cdef int axis, longest = first
    for axis in range(first + 1, iter.ndim):
        if iter.dims[axis] > iter.dims[longest]:
            longest = axis
    return longest


cdef void iter_step_by(Iter *iter, int axis, int64_t extent) noexcept nogil:
    """Makes an axis count tiles of `extent` elements, the last of which may be short."""
    cdef int i
    cdef int64_t size = iter.dims[axis]  # beside an empty axis, too large even to round up
    if size:
        iter.dims[axis] = 1 if extent >= size else (size - 1) // extent + 1
    for i in range(iter.operands):
        iter.strides[axis][i] *= extent


cdef void cursor_seek(Cursor *cursor, const Iter *iter, int64_t position) noexcept nogil:
    cdef int axis, i
    for i in range(iter.operands):
        cursor.data[i] = iter.data[i]
    for axis in range(iter.ndim):
        cursor.index[axis] = 0
        if position:
            cursor.index[axis] = position % iter.dims[axis]
            position //= iter.dims[axis]
            for i in range(iter.operands):
                cursor.data[i] += cursor.index[axis] * iter.strides[axis][i]


# What lmmc_iter_t.opaque holds.
ctypedef struct Walk:
    Iter iter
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
        if operands[i].device != LMMC_DEVICE_CPU:
            return refuse_to_read("iter", operands[i].device)
        if not broadcast_with(&ndim, dims, operands[i].ndim, operands[i].dims):
            return fail(LMMC_STATUS_DIMENSION_MISMATCH, "iter: shapes %s and %s do not broadcast",
                        dims_text(dims, ndim), shape_text(operands[i]))
    cdef lmmc_status_t status = check_shape("iter", LMMC_BOOL, lmmc_dims(dims, ndim), &size)
    if status:
        return status

    ASSERT_FITS(sizeof(Walk), sizeof(out.opaque))
    cdef Iter *iter = &(<Walk *>out.opaque).iter
    iter_broadcast(iter, ndim, dims, operands, count)
    if order == LMMC_ORDER_MEMORY:
        iter_follow_memory(iter, 0)
    iter_merge(iter)
    for i in range(count):
        out.strides[i] = iter.strides[0][i]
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
    cursor_seek(&walk.next_run, &walk.iter, begin)
    walk.remaining = end - begin
    iter.count = 0
    return LMMC_STATUS_OK


cdef extern int lmmc_iter_next(lmmc_iter_t *iter) noexcept nogil:
    if iter == NULL:
        return False
    cdef Walk *walk = <Walk *>iter.opaque
    cdef Cursor *cursor = &walk.next_run
    cdef int i
    iter.count = min(walk.iter.dims[0] - cursor.index[0], walk.remaining)
    if iter.count == 0:
        return False
    walk.remaining -= iter.count
    for i in range(walk.iter.operands):
        iter.data[i] = cursor.data[i]
        cursor.data[i] -= cursor.index[0] * walk.iter.strides[0][i]
    cursor.index[0] = 0
    cursor_advance(cursor, &walk.iter, 1)
    return True
