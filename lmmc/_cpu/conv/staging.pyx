"""Stages input so that each tap, over a row of windows, is a run of adjacent elements.

A subimage holds every stride-th row and column from one starting point, with its padding.
Taps that fall on the same inputs share a subimage: stride 1 needs only one, and stride 2 four.
So no kernel deals with borders, strides, dilation, layout or dtype.
"""
from lmmc._core.ops.call cimport saturating_product
from lmmc._core.tensor.dtypes cimport size_of
from lmmc._core.tensor.shape cimport ceil_div, gcd
from lmmc._cpu.conv.images cimport buffer_bytes, copy_images, dense_images
from lmmc._cpu.conv.kernels cimport CHANNEL_AXIS, COLUMN_AXIS, IMAGE_AXIS, IMAGE_RANK, ROW_AXIS
from lmmc._cpu.kernels cimport kernels, tile_t
from lmmc._cpu.loop.tile cimport dense_tile


cdef Phases phases_of(Slide slide) noexcept nogil:
    cdef int64_t divisor = gcd(slide.stride, slide.dilation)
    return Phases(min(slide.stride // divisor, slide.taps), slide.dilation // divisor)


cdef inline int64_t halo_of(const Staging *staging, int side) noexcept nogil:
    """How much longer a subimage is than the run of windows that it serves."""
    cdef Phases phases = staging.phases[side]
    return (staging.slides[side].taps - 1) // phases.period * phases.shift


cdef Staging plan_staging(const Slide *slides, lmmc_dtype_t dtype,
                          const int64_t *extents) noexcept nogil:
    cdef Staging staging
    cdef int64_t dims[IMAGE_RANK]
    cdef int64_t windows
    cdef int side
    dims[IMAGE_AXIS], dims[CHANNEL_AXIS] = extents[IMAGE_AXIS], extents[CHANNEL_AXIS]
    for side in range(2):
        windows = extents[ROW_AXIS + side]
        staging.slides[side], staging.phases[side] = slides[side], phases_of(slides[side])
        if staging.phases[side].shift > windows:  # taps so far apart have no input in common
            staging.phases[side].period = slides[side].taps
        dims[ROW_AXIS + side] = windows + halo_of(&staging, side)
    staging.padding.unsigned_integer = 0
    staging.layout = dense_images(NULL, dtype, dims)
    staging.subimage_bytes = saturating_product(dims[IMAGE_AXIS],
                                                staging.layout.strides[IMAGE_AXIS])
    staging.bytes = buffer_bytes(staging.phases[0].period * staging.phases[1].period,
                                 staging.subimage_bytes)
    return staging


cdef void list_taps(const Staging *staging, int64_t channels, int64_t *offsets) noexcept nogil:
    cdef Phases down = staging.phases[0], across = staging.phases[1]
    cdef const int64_t *strides = &staging.layout.strides[0]
    cdef int64_t size = strides[COLUMN_AXIS], channel_pitch = strides[CHANNEL_AXIS] // size
    cdef int64_t i, j, subimage, taps = 0
    for i in range(staging.slides[0].taps):
        for j in range(staging.slides[1].taps):
            subimage = i % down.period * across.period + j % across.period
            offsets[taps] = (subimage * staging.subimage_bytes + i // down.period * down.shift
                             * strides[ROW_AXIS]) // size + j // across.period * across.shift
            taps += 1
    for i in range(taps, channels * taps):
        offsets[i] = offsets[i - taps] + channel_pitch


cdef bint narrow_to_subimage(const Staging *staging, int side, int64_t tap, const Region *windows,
                             images_t *to, images_t *source) noexcept nogil:
    """Keeps the part of a tap's subimage that lies in the input. Gives whether that is all."""
    cdef Slide slide = staging.slides[side]
    cdef int axis = ROW_AXIS + side
    cdef int64_t length = windows.dims[axis] + halo_of(staging, side)
    cdef int64_t start = windows.first[axis] * slide.stride + tap * slide.dilation - slide.padding
    cdef int64_t begin = ceil_div(max(-start, 0), slide.stride)
    cdef int64_t end = min(ceil_div(max(source.dims[axis] - start, 0), slide.stride), length)
    source.dims[axis] = max(end - begin, 0)
    if begin < end:
        to.data += begin * to.strides[axis]
        source.data += (start + begin * slide.stride) * source.strides[axis]
        source.strides[axis] *= slide.stride
    return source.dims[axis] == length


cdef void stage_input(const Staging *staging, char *buffer, const images_t *input,
                      const Region *windows) noexcept nogil:
    cdef images_t to, source
    cdef int64_t i, j, size = size_of(staging.layout.dtype), count = staging.subimage_bytes // size
    cdef int axis, whole_sides
    for i in range(staging.phases[0].period):
        for j in range(staging.phases[1].period):
            to, source = staging.layout, input[0]
            to.data = buffer
            for axis in range(ROW_AXIS):
                source.data += windows.first[axis] * source.strides[axis]
                source.dims[axis] = windows.dims[axis]
            whole_sides = narrow_to_subimage(staging, 0, i, windows, &to, &source)
            whole_sides += narrow_to_subimage(staging, 1, j, windows, &to, &source)
            if whole_sides < 2:
                kernels.copy_tile(dense_tile(buffer, count, size),
                                  tile_t(<char *>&staging.padding, 0, 0), 1, count, size)
            if source.dims[ROW_AXIS] and source.dims[COLUMN_AXIS]:
                copy_images(&to, &source)
            buffer += staging.subimage_bytes
