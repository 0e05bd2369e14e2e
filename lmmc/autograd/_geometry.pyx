"""Which elements of a tensor a view takes, worked out from their descriptors. No memory is read."""
from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport real_dtype, size_of
from lmmc._core.tensor.shape cimport byte_span, has_shape, itemsize, move_descriptor
from lmmc._core.types cimport LMMC_MAX_RANK, lmmc_tensor_t
from lmmc._tensor.layouts cimport axes_by_stride, is_nested


# An axis of a tensor, or several that run on evenly. Steps are in bytes, and `step` is positive.
ctypedef struct Run:
    int64_t length, step, image_step


# A tensor and its image, as runs with the innermost first. Complex parts are a run of their own.
ctypedef struct Runs:
    char *start
    char *image_start
    int count
    Run items[LMMC_MAX_RANK + 1]


cdef bint same_elements(const lmmc_tensor_t *a, const lmmc_tensor_t *b) noexcept:
    cdef int axis
    if a.data != b.data or a.dtype != b.dtype or not has_shape(a, b.ndim, b.dims):
        return False
    for axis in range(a.ndim):
        if a.dims[axis] > 1 and a.strides[axis] != b.strides[axis]:
            return False
    return True


cdef void add_run(Runs *runs, int64_t length, int64_t step, int64_t image_step) noexcept:
    cdef Run *inner
    if step < 0:
        runs.start += step * (length - 1)
        runs.image_start += image_step * (length - 1)
        step, image_step = -step, -image_step
    if runs.count:
        inner = &runs.items[runs.count - 1]
        if step == inner.step * inner.length and image_step == inner.image_step * inner.length:
            inner.length *= length
            return
    runs.items[runs.count] = Run(length, step, image_step)
    runs.count += 1


cdef void list_runs(const lmmc_tensor_t *whole, const lmmc_tensor_t *image, Runs *runs) noexcept:
    cdef int order[LMMC_MAX_RANK]
    cdef int i
    cdef int64_t size = itemsize(whole), part_size = size_of(real_dtype(whole.dtype))
    runs.start, runs.image_start, runs.count = <char *>whole.data, <char *>image.data, 0
    if part_size != size:
        add_run(runs, 2, part_size, part_size)
    for i in range(axes_by_stride(whole, order)):
        add_run(runs, whole.dims[order[i]], whole.strides[order[i]] * size,
                image.strides[order[i]] * size)


cdef bint locate(const Runs *runs, int64_t offset, int64_t *index) noexcept:
    """The position along each run of the element at this many bytes from the start, if any."""
    cdef int i
    for i in range(runs.count - 1, -1, -1):
        index[i] = offset // runs.items[i].step
        if offset < 0 or index[i] >= runs.items[i].length:
            return False
        offset -= index[i] * runs.items[i].step
    return offset == 0


cdef bint find_image(const lmmc_tensor_t *part, const lmmc_tensor_t *whole,
                     const lmmc_tensor_t *image, lmmc_tensor_t *out) noexcept:
    cdef Runs runs
    cdef int64_t first[LMMC_MAX_RANK + 1]
    cdef int64_t second[LMMC_MAX_RANK + 1]
    cdef int64_t least[LMMC_MAX_RANK + 1]
    cdef int64_t most[LMMC_MAX_RANK + 1]
    cdef int64_t size = itemsize(part), part_size = size_of(real_dtype(part.dtype))
    cdef int64_t length, step, image_step, change
    cdef int axis, i
    if not is_nested(whole):
        return False
    list_runs(whole, image, &runs)
    cdef int64_t offset = <char *>part.data - runs.start
    if not locate(&runs, offset, first):
        return False
    move_descriptor(out, part)
    out.data = runs.image_start
    for i in range(runs.count):
        least[i] = most[i] = first[i]
        out.data = <char *>out.data + first[i] * runs.items[i].image_step
    # One step along an axis tells them all, provided that no index then leaves its run.
    for axis in range(part.ndim + (part_size != size)):
        length = part.dims[axis] if axis < part.ndim else 2
        step = part.strides[axis] * size if axis < part.ndim else part_size
        if length == 1:
            continue
        if not locate(&runs, offset + step, second):
            return False
        image_step = 0
        for i in range(runs.count):
            change = second[i] - first[i]
            image_step += change * runs.items[i].image_step
            least[i] += min(change, 0) * (length - 1)
            most[i] += max(change, 0) * (length - 1)
            if least[i] < 0 or most[i] >= runs.items[i].length:
                return False
        if image_step % size if axis < part.ndim else image_step != part_size:
            return False
        if axis < part.ndim:
            out.strides[axis] = image_step // size
    return True


cdef void cover(const lmmc_tensor_t *tensor, char **low, char **high) noexcept:
    cdef int64_t first, end
    byte_span(tensor.ndim, tensor.dims, tensor.strides, itemsize(tensor), &first, &end)
    low[0] = min(low[0], <char *>tensor.data + first)
    high[0] = max(high[0], <char *>tensor.data + end)
