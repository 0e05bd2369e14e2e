"""Cuts the patches of a convolution into slabs that fit the second-level cache."""
from lmmc._core.tensor.dtypes cimport same_bits, size_of
from lmmc._core.tensor.shape cimport ceil_div, round_up
from lmmc._cpu.conv.images cimport buffer_bytes, has_even_planes
from lmmc._cpu.conv.kernels cimport CHANNEL_AXIS, COLUMN_AXIS, IMAGE_AXIS, IMAGE_RANK, ROW_AXIS
from lmmc._cpu.conv.staging cimport plan_staging, stage_input
from lmmc._cpu.loop.tile cimport convert_tile, has_adjacent_rows, tile_from


cdef enum:
    SLAB_DEPTH = 256
    SLAB_BYTES = 256 << 10
    WIDEST_BLOCK = 1024
    SMALL_IMAGE = 512  # fewer windows than this would leave too much of their last panel empty


cdef inline int64_t most_spanned(int64_t count, int64_t length, int64_t limit) noexcept nogil:
    """How many runs of `length` some `count` consecutive items can touch."""
    return min((count + length - 2) // length + 1, limit)


cdef Patches plan_patches(const Convolution *convolution, int64_t panel_columns) noexcept nogil:
    cdef const int64_t *dims = &convolution.output.dims[0]
    cdef int64_t extents[IMAGE_RANK]
    cdef int64_t width = dims[COLUMN_AXIS], area = dims[ROW_AXIS] * width
    cdef int64_t total = dims[IMAGE_AXIS] * area
    cdef Patches p
    p.convolution, p.offsets = convolution, NULL
    p.channels = convolution.input.dims[CHANNEL_AXIS] // convolution.groups
    p.filters = dims[CHANNEL_AXIS] // convolution.groups
    p.taps = convolution.slides[0].taps * convolution.slides[1].taps
    p.chunk_channels = min(max(SLAB_DEPTH // p.taps, 1), p.channels)
    p.slab_depth = min(p.chunk_channels * p.taps, SLAB_DEPTH)
    p.offsets_bytes = buffer_bytes(p.chunk_channels * p.taps, sizeof(int64_t))

    cdef int64_t widest = min(SLAB_BYTES // (p.slab_depth * size_of(convolution.compute)),
                              WIDEST_BLOCK) // panel_columns * panel_columns
    p.stretch = total if area < SMALL_IMAGE else area if width < SMALL_IMAGE else width
    p.block_columns = round_up(ceil_div(p.stretch, ceil_div(p.stretch, widest)), panel_columns)
    p.stretch_blocks = ceil_div(p.stretch, p.block_columns)
    p.blocks = total // p.stretch * p.stretch_blocks

    extents[IMAGE_AXIS] = most_spanned(p.block_columns, area, ceil_div(p.stretch, area))
    extents[CHANNEL_AXIS] = p.chunk_channels
    extents[ROW_AXIS] = (dims[ROW_AXIS] if extents[IMAGE_AXIS] > 1
                         else most_spanned(p.block_columns, width, p.stretch // width))
    extents[COLUMN_AXIS] = width if extents[ROW_AXIS] > 1 else min(p.block_columns, width)
    if extents[IMAGE_AXIS] > 1:
        extents[COLUMN_AXIS] = width
    p.staging = plan_staging(convolution.slides, convolution.compute, extents)
    return p


cdef Block block_at(const Patches *patches, int64_t index) noexcept nogil:
    cdef const int64_t *dims = &patches.convolution.output.dims[0]
    cdef const int64_t *strides = &patches.staging.layout.strides[0]
    cdef int64_t width = dims[COLUMN_AXIS], area = dims[ROW_AXIS] * width
    cdef int64_t start = index % patches.stretch_blocks * patches.block_columns
    cdef Block block
    block.first = index // patches.stretch_blocks * patches.stretch + start
    block.columns = min(patches.block_columns, patches.stretch - start)

    cdef int64_t last = block.first + block.columns - 1
    cdef int64_t image = block.first // area, row = block.first % area // width
    cdef int64_t column = block.first % width
    cdef Region *box = &block.windows
    box.first[IMAGE_AXIS], box.dims[IMAGE_AXIS] = image, last // area - image + 1
    box.first[CHANNEL_AXIS] = box.dims[CHANNEL_AXIS] = 0  # until a chunk is staged
    box.first[ROW_AXIS], box.dims[ROW_AXIS] = 0, dims[ROW_AXIS]
    box.first[COLUMN_AXIS], box.dims[COLUMN_AXIS] = 0, width
    if box.dims[IMAGE_AXIS] == 1:
        box.first[ROW_AXIS], box.dims[ROW_AXIS] = row, last % area // width - row + 1
        if box.dims[ROW_AXIS] == 1:
            box.first[COLUMN_AXIS], box.dims[COLUMN_AXIS] = column, block.columns
    block.walk = walk_t(0, row - box.first[ROW_AXIS], column - box.first[COLUMN_AXIS],
                        box.dims[ROW_AXIS], box.dims[COLUMN_AXIS],
                        strides[IMAGE_AXIS] // strides[COLUMN_AXIS],
                        strides[ROW_AXIS] // strides[COLUMN_AXIS])
    return block


cdef void stage_chunk(const Patches *patches, char *buffer, Block *block, int64_t first_channel,
                      int64_t channels) noexcept nogil:
    block.windows.first[CHANNEL_AXIS], block.windows.dims[CHANNEL_AXIS] = first_channel, channels
    stage_input(&patches.staging, buffer, &patches.convolution.input, &block.windows)


cdef tile_t run_at(const images_t *images, int64_t channel, int64_t position,
                   int64_t *count) noexcept nogil:
    cdef const int64_t *strides = &images.strides[0]
    cdef int64_t width = images.dims[COLUMN_AXIS], area = images.dims[ROW_AXIS] * width
    cdef int64_t place = position % area, column = place % width
    count[0] = min(count[0], area - place if has_even_planes(images) else width - column)
    return tile_t(images.data + position // area * strides[IMAGE_AXIS]
                  + channel * strides[CHANNEL_AXIS] + place // width * strides[ROW_AXIS]
                  + column * strides[COLUMN_AXIS], strides[CHANNEL_AXIS], strides[COLUMN_AXIS])


cdef void read_positions(tile_t to, lmmc_dtype_t dtype, const images_t *images, int64_t channel,
                         int64_t channels, int64_t position, int64_t count) noexcept nogil:
    cdef int64_t length, done = 0
    cdef tile_t run
    while done < count:
        length = count - done
        run = run_at(images, channel, position + done, &length)
        convert_tile(tile_from(to, 0, done), dtype, run, images.dtype, channels, length)
        done += length


cdef bint find_positions(tile_t *tile, lmmc_dtype_t dtype, const images_t *images, int64_t channel,
                         int64_t position, int64_t count) noexcept nogil:
    cdef int64_t length = count
    cdef tile_t run = run_at(images, channel, position, &length)
    if (length < count or not same_bits(images.dtype, dtype)
            or not has_adjacent_rows(run, count, size_of(dtype))):
        return False
    tile[0] = run
    return True
