"""Whether tensors share memory, with each other or with themselves."""
from libc.stdint cimport int64_t

from lmmc._core.tensor.iterator cimport (
    Cursor, Iter, cursor_advance, cursor_seek, iter_broadcast, iter_follow_memory,
)
from lmmc._core.tensor.shape cimport (
    broadcast_stride, byte_span, gcd, is_contiguous, itemsize, magnitude, product, shape_text,
)
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail


cdef int64_t common_step(const lmmc_tensor_t *tensor, int64_t step) noexcept nogil:
    """The greatest common divisor of `step` and the tensor's byte strides."""
    cdef int axis
    for axis in range(tensor.ndim):
        step = gcd(step, magnitude(broadcast_stride(tensor, axis)) * itemsize(tensor))
    return step


cdef bint may_overlap(const lmmc_tensor_t *a, const lmmc_tensor_t *b) noexcept nogil:
    """Errs toward yes. It compares addresses, since two storages can adopt the same memory."""
    cdef int64_t a_low, a_high, b_low, b_high, distance = <char *>b.data - <char *>a.data
    byte_span(a.ndim, a.dims, a.strides, itemsize(a), &a_low, &a_high)
    byte_span(b.ndim, b.dims, b.strides, itemsize(b), &b_low, &b_high)
    if max(a_low, distance + b_low) >= min(a_high, distance + b_high):
        return False
    # Two columns of one matrix interleave without touching.
    cdef int64_t step = common_step(a, common_step(b, 0))
    if step == 0:
        return True
    cdef int64_t phase = (distance % step + step) % step
    return phase < itemsize(a) or step - phase < itemsize(b)


cdef bint coincides(const lmmc_tensor_t *tensor, const lmmc_tensor_t *out) noexcept nogil:
    """Whether each element, once broadcast, is the very element of `out` that it gives rise to."""
    cdef int axis
    if tensor.data != out.data or itemsize(tensor) != itemsize(out):
        return False
    for axis in range(out.ndim):
        if broadcast_stride(tensor, axis) != broadcast_stride(out, axis):
            return False
    return True


cdef lmmc_status_t visit_every_element(const char *op, const Iter *iter, int64_t size,
                                       int64_t reach) noexcept nogil:
    """The exact test, for interwoven axes that only as_strided can make."""
    cdef Storage *seen = storage_new(op, reach // size // 8 + 1, True)
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef Cursor cursor
    cdef int64_t _, position
    if seen == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    cursor_seek(&cursor, iter, 0)
    for _ in range(product(iter.ndim, iter.dims)):
        position = (cursor.data[0] - iter.data[0]) // size
        if seen.begin[position // 8] >> position % 8 & 1:
            status = LMMC_STATUS_OVERLAP
            break
        seen.begin[position // 8] |= 1 << position % 8
        cursor_advance(&cursor, iter, 0)
    storage_release(seen)
    return status


cdef lmmc_status_t check_distinct_elements(const char *op,
                                           const lmmc_tensor_t *tensor) noexcept nogil:
    if is_contiguous(tensor):
        return LMMC_STATUS_OK
    cdef Iter iter
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t reach = 0
    cdef bint nested = True  # each axis steps past everything inside it
    cdef int axis
    iter_broadcast(&iter, tensor.ndim, tensor.dims, &tensor, 1)
    iter_follow_memory(&iter, 0)
    for axis in range(iter.ndim):
        if iter.dims[axis] > 1:
            if iter.strides[axis][0] == 0:
                status = LMMC_STATUS_OVERLAP
            nested = nested and iter.strides[axis][0] > reach
            reach += iter.strides[axis][0] * (iter.dims[axis] - 1)
    if not status and not nested:
        status = visit_every_element(op, &iter, itemsize(tensor), reach)
    if status == LMMC_STATUS_OVERLAP:
        fail(status, "%s: the output (shape %s, strides %s) overlaps itself; clone it first",
             op, shape_text(tensor), dims_text(tensor.strides, tensor.ndim))
    return status
