"""Stages input so that each tap, over a row of windows, is a run of adjacent elements.

A strip holds every stride-th row and column from one starting point, with the padding written out.
Taps that fall on the same inputs share a strip: stride 1 needs only one, and stride 2 four.
So no kernel deals with borders, strides, dilation, layout or dtype.
"""
from lmmc._core.ops.call cimport saturating_product
from lmmc._core.tensor.dtypes cimport size_of
from lmmc._cpu.kernels cimport kernels, tile_t
from lmmc._core.tensor.shape cimport ceil_div, gcd
from lmmc._cpu.loop.tile cimport dense_tile
from lmmc._cpu.conv.images cimport *
from lmmc._cpu.conv.kernels cimport *


cdef Phases phases_of(Slide slide) noexcept nogil:
    cdef int64_t divisor = gcd(slide.stride, slide.dilation)
    return Phases(min(slide.stride // divisor, slide.taps), slide.dilation // divisor)


cdef inline int64_t halo_of(const Strips *strips, int side) noexcept nogil:
    """How much longer a strip is than the run of windows that it serves."""
    return (strips.slides[side].taps - 1) // strips.phases[side].period * strips.phases[side].shift


cdef Strips plan_strips(const Slide *slides, lmmc_dtype_t dtype,
                        const int64_t *extents) noexcept nogil:
    cdef Strips strips
    cdef int64_t dims[IMAGE_RANK]
    cdef int64_t windows
    cdef int side
    dims[IMAGE_AXIS], dims[CHANNEL_AXIS] = extents[IMAGE_AXIS], extents[CHANNEL_AXIS]
    for side in range(2):
        windows = extents[ROW_AXIS + side]
        strips.slides[side], strips.phases[side] = slides[side], phases_of(slides[side])
        if strips.phases[side].shift > windows:  # taps so far apart have no input in common
            strips.phases[side].period = slides[side].taps
        dims[ROW_AXIS + side] = windows + halo_of(&strips, side)
    strips.padding.unsigned_integer = 0
    strips.layout = dense_images(NULL, dtype, dims)
    strips.strip_bytes = saturating_product(dims[IMAGE_AXIS], strips.layout.strides[IMAGE_AXIS])
    strips.bytes = buffer_bytes(strips.phases[0].period * strips.phases[1].period,
                                strips.strip_bytes)
    return strips


cdef void list_taps(const Strips *strips, int64_t channels, int64_t *offsets) noexcept nogil:
    cdef Phases down = strips.phases[0], across = strips.phases[1]
    cdef const int64_t *strides = &strips.layout.strides[0]
    cdef int64_t size = strides[COLUMN_AXIS], channel_pitch = strides[CHANNEL_AXIS] // size
    cdef int64_t i, j, strip, taps = 0
    for i in range(strips.slides[0].taps):
        for j in range(strips.slides[1].taps):
            strip = i % down.period * across.period + j % across.period
            offsets[taps] = (strip * strips.strip_bytes + i // down.period * down.shift
                             * strides[ROW_AXIS]) // size + j // across.period * across.shift
            taps += 1
    for i in range(taps, channels * taps):
        offsets[i] = offsets[i - taps] + channel_pitch


cdef bint narrow_to_strip(const Strips *strips, int side, int64_t tap, const Region *windows,
                          images_t *to, images_t *source) noexcept nogil:
    """Keeps the part of a tap's strip that lies in the input. Gives whether that is all of it."""
    cdef Slide slide = strips.slides[side]
    cdef int axis = ROW_AXIS + side
    cdef int64_t length = windows.dims[axis] + halo_of(strips, side)
    cdef int64_t start = windows.first[axis] * slide.stride + tap * slide.dilation - slide.padding
    cdef int64_t begin = ceil_div(max(-start, 0), slide.stride)
    cdef int64_t end = min(ceil_div(max(source.dims[axis] - start, 0), slide.stride), length)
    source.dims[axis] = max(end - begin, 0)
    if begin < end:
        to.data += begin * to.strides[axis]
        source.data += (start + begin * slide.stride) * source.strides[axis]
        source.strides[axis] *= slide.stride
    return source.dims[axis] == length


cdef void stage_strips(const Strips *strips, char *buffer, const images_t *input,
                       const Region *windows) noexcept nogil:
    cdef images_t to, source
    cdef int64_t i, j, size = size_of(strips.layout.dtype), count = strips.strip_bytes // size
    cdef int axis, whole_sides
    for i in range(strips.phases[0].period):
        for j in range(strips.phases[1].period):
            to, source = strips.layout, input[0]
            to.data = buffer
            for axis in range(ROW_AXIS):
                source.data += windows.first[axis] * source.strides[axis]
                source.dims[axis] = windows.dims[axis]
            whole_sides = narrow_to_strip(strips, 0, i, windows, &to, &source)
            whole_sides += narrow_to_strip(strips, 1, j, windows, &to, &source)
            if whole_sides < 2:
                kernels.copy_tile(dense_tile(buffer, count, size),
                                  tile_t(<char *>&strips.padding, 0, 0), 1, count, size)
            if source.dims[ROW_AXIS] and source.dims[COLUMN_AXIS]:
                copy_images(&to, &source)
            buffer += strips.strip_bytes
