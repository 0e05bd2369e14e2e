"""Tensors as batches of images: cutting them into boxes, and copying those between layouts."""
from lmmc._core.tensor.shape cimport ceil_div, itemsize
from lmmc._cpu.conv.kernels cimport slider_t, sliders
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport convert_tile


cdef enum:
    SHORTEST_VECTOR_ROW = 3


cdef images_t images_of(const lmmc_tensor_t *tensor, int64_t channel_axis) noexcept nogil:
    cdef images_t images
    cdef int axis, place
    images.data, images.dtype = <char *>tensor.data, tensor.dtype
    for place in range(IMAGE_RANK):
        images.dims[place], images.strides[place] = 1, 0
    for axis in range(tensor.ndim):
        place = axis + (IMAGE_RANK - tensor.ndim if axis > channel_axis else 1 - channel_axis)
        images.dims[place] = tensor.dims[axis]
        images.strides[place] = tensor.strides[axis] * itemsize(tensor)
    return images


cdef images_t dense_images(char *data, lmmc_dtype_t dtype, const int64_t *dims) noexcept nogil:
    cdef images_t images
    cdef int64_t stride = size_of(dtype)
    cdef int axis
    images.data, images.dtype = data, dtype
    for axis in range(IMAGE_RANK - 1, -1, -1):
        images.dims[axis], images.strides[axis] = dims[axis], stride
        stride = saturating_product(stride, dims[axis])
    return images


cdef int innermost_axis(const int64_t *dims, const int64_t *strides) noexcept nogil:
    cdef int axis, best = COLUMN_AXIS
    for axis in range(COLUMN_AXIS - 1, -1, -1):
        if dims[axis] > 1 and (dims[best] == 1
                               or magnitude(strides[axis]) < magnitude(strides[best])):
            best = axis
    return best


cdef void copy_by_tiles(const images_t *to, const images_t *source) noexcept nogil:
    """A tile spans the innermost axis of each side, or if that is one axis, it and the longest."""
    cdef const int64_t *dims = &source.dims[0]
    cdef int along = innermost_axis(dims, to.strides), across = innermost_axis(dims, source.strides)
    cdef int axis, found = 0
    cdef int others[2]
    cdef int64_t i, j
    if across == along:
        for axis in range(IMAGE_RANK):
            if axis != along and (across == along or dims[axis] >= dims[across]):
                across = axis
    others[0] = others[1] = 0
    for axis in range(IMAGE_RANK):
        if axis != along and axis != across:
            others[found & 1] = axis
            found += 1
    for i in range(dims[others[0]]):
        for j in range(dims[others[1]]):
            convert_tile(
                tile_t(to.data + i * to.strides[others[0]] + j * to.strides[others[1]],
                       to.strides[across], to.strides[along]), to.dtype,
                tile_t(source.data + i * source.strides[others[0]] + j * source.strides[others[1]],
                       source.strides[across], source.strides[along]), source.dtype,
                dims[across], dims[along])


cdef void copy_images(const images_t *to, const images_t *source) noexcept nogil:
    cdef images_t joined = source[0]
    cdef const slider_t *slider = &sliders[<int>to.dtype]
    cdef int64_t size = size_of(to.dtype), step = source.strides[COLUMN_AXIS]
    cdef int64_t row_bytes = source.dims[COLUMN_AXIS] * to.strides[COLUMN_AXIS]
    if has_even_planes(source) and to.strides[ROW_AXIS] == row_bytes:
        joined.dims[COLUMN_AXIS] *= joined.dims[ROW_AXIS]
        joined.dims[ROW_AXIS] = 1
    if (slider.copy != NULL and same_bits(to.dtype, source.dtype)
            and to.strides[COLUMN_AXIS] == size and (step == size or step == 2 * size)
            and joined.dims[COLUMN_AXIS] >= SHORTEST_VECTOR_ROW):
        slider.copy(to, &joined)
    else:
        copy_by_tiles(to, &joined)


cdef Boxes cut_into_boxes(const int64_t *dims, const int64_t *least, int64_t budget) noexcept nogil:
    cdef Boxes boxes
    cdef int64_t pieces
    cdef int axis
    boxes.count = 1
    for axis in range(IMAGE_RANK):
        budget //= min(least[axis], dims[axis])
    for axis in range(IMAGE_RANK - 1, -1, -1):
        budget = max(budget, 1) * min(least[axis], dims[axis])
        boxes.dims[axis] = dims[axis]
        boxes.extents[axis] = min(budget - budget % min(least[axis], dims[axis]), dims[axis])
        pieces = ceil_div(dims[axis], boxes.extents[axis])
        boxes.count *= pieces
        budget //= boxes.extents[axis]
    return boxes


cdef Region box_at(const Boxes *boxes, int64_t index) noexcept nogil:
    cdef Region region
    cdef int64_t pieces
    cdef int axis
    for axis in range(IMAGE_RANK - 1, -1, -1):
        pieces = ceil_div(boxes.dims[axis], boxes.extents[axis])
        region.first[axis] = index % pieces * boxes.extents[axis]
        region.dims[axis] = min(boxes.extents[axis], boxes.dims[axis] - region.first[axis])
        index //= pieces
    return region
