"""Convolution, as the product of the filters with a matrix of patches that is never whole.

Each piece of work is a block of the result. It packs a slab of patches at a time, and sweeps that
with the multiplier's kernel. The depth of the slabs follows from the weight's shape alone, so every
element is summed in one order however the blocks are cut.
"""
from libc.stdint cimport int64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport copy_into
from lmmc._core.ops.conv_options cimport slide_of
from lmmc._core.tensor.dtypes cimport KIND_FLOAT, KIND_INTEGER, kind_of, same_bits, size_of
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.shape cimport ceil_div, is_contiguous, round_up
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._cpu.conv.depthwise_pool cimport convolve_planes
from lmmc._cpu.conv.im2col cimport (
    Block, Patches, block_at, find_positions, plan_patches, read_positions, run_at, stage_chunk,
)
from lmmc._cpu.conv.images cimport buffer_bytes, images_of
from lmmc._cpu.conv.kernels cimport CHANNEL_AXIS, ROW_AXIS, images_t, sliders, taps_t, walk_t
from lmmc._cpu.conv.staging cimport list_taps
from lmmc._cpu.kernels cimport PANEL_ROWS, kernels, multiplier_t, panels_t, tile_t
from lmmc._cpu.loop.tile cimport convert_tile, dense_tile, tile_from
from lmmc._cpu.matmul.gemm cimport PARALLEL_PRODUCT
from lmmc._runtime.pool cimport grain_for, pool_run


cdef enum:
    MOST_FILTERS = 86 * PANEL_ROWS  # in a piece, which bounds the sums that have to be staged
    FEWEST_FILTERS = 16 * PANEL_ROWS  # to repay packing the same patches again
    PIECES_PER_THREAD = 4


ctypedef struct Job:
    Patches patches
    const multiplier_t *multiplier
    bint is_pointwise  # the matrix of patches is the input itself
    int64_t piece_filters, filter_pieces
    char *scratch  # for each thread: a slab, staging, and perhaps sums
    int64_t slab_bytes, staging_bytes, scratch_bytes


ctypedef struct Piece:
    Block block
    int64_t first_channel, first_filter, filters
    char *slab
    char *staging
    tile_t sums
    bint stages_sums


cdef bint is_pointwise(const Convolution *convolution) noexcept nogil:
    cdef int side
    for side in range(2):
        if (convolution.slides[side].taps != 1 or convolution.slides[side].stride != 1
                or convolution.slides[side].padding != 0 or convolution.input.dims[ROW_AXIS + side]
                != convolution.output.dims[ROW_AXIS + side]):
            return False
    return True


cdef void pack_slab(const Job *job, const Piece *piece, int64_t channel, int64_t first_tap,
                    panels_t *panels) noexcept nogil:
    cdef const Convolution *convolution = job.patches.convolution
    cdef lmmc_dtype_t compute = convolution.compute
    cdef int64_t width = job.multiplier.panel_columns, size = size_of(compute)
    cdef int64_t count, column = 0, columns = piece.block.columns
    cdef taps_t taps = taps_t(piece.staging, job.patches.offsets + first_tap, panels.depth)
    cdef walk_t walk = piece.block.walk
    cdef tile_t panel
    if job.is_pointwise and piece.filters >= PANEL_ROWS and find_positions(
            &panels.unpacked, compute, &convolution.input, channel, piece.block.first, columns):
        column = columns - columns % width  # the multiplier packs the whole panels itself
    while column < columns:
        count = min(width, columns - column)
        panel = dense_tile(piece.slab + column * panels.depth * size, width, size)
        if count < width:
            memset(panel.data, 0, panels.depth * width * size)
        if job.is_pointwise:
            read_positions(panel, compute, &convolution.input, channel, panels.depth,
                           piece.block.first + column, count)
        else:
            sliders[<int>compute].pack(panel, &taps, &walk, count)
        column += width


cdef void finish_rows(const Job *job, const Piece *piece, int64_t first,
                      int64_t rows) noexcept nogil:
    cdef const Convolution *convolution = job.patches.convolution
    cdef int64_t length, done = 0
    cdef tile_t run
    while done < piece.block.columns:
        length = piece.block.columns - done
        run = run_at(&convolution.output, piece.first_filter + first, piece.block.first + done,
                     &length)
        if piece.stages_sums:
            convert_tile(run, convolution.output.dtype, tile_from(piece.sums, first, done),
                         convolution.compute, rows, length)
        if convolution.epilogue != NULL:
            convolution.epilogue.apply(convolution.epilogue, run.data, rows, run.row_stride, length)
        done += length


cdef void multiply_slab(const Job *job, const Piece *piece, int64_t first_tap,
                        panels_t *panels) noexcept nogil:
    """Adds to the sums what the packed taps give, which start at this one of a filter's."""
    cdef const Convolution *convolution = job.patches.convolution
    cdef int64_t size = size_of(convolution.compute), row = 0
    cdef int64_t depth = job.patches.channels * job.patches.taps
    cdef tile_t weight = dense_tile(<char *>convolution.weight, depth, size)
    cdef tile_t bias = tile_t(<char *>convolution.bias, size, 0)
    cdef bint finishes = (first_tap + panels.depth == depth
                          and (piece.stages_sums or convolution.epilogue != NULL))
    panels.accumulates = first_tap > 0 or bias.data != NULL
    while row < piece.filters:
        panels.rows = min(PANEL_ROWS, piece.filters - row)
        panels.c = tile_from(piece.sums, row, 0)
        panels.a = tile_from(weight, piece.first_filter + row, first_tap)
        if first_tap == 0 and bias.data != NULL:
            kernels.copy_tile(panels.c, tile_from(bias, piece.first_filter + row, 0), panels.rows,
                              panels.columns, size)
        job.multiplier.multiply_panels(panels)
        panels.unpacked.data = NULL
        if finishes:
            finish_rows(job, piece, row, panels.rows)
        row += PANEL_ROWS


cdef void convolve_piece(const Job *job, Piece *piece) noexcept nogil:
    cdef const Patches *patches = &job.patches
    cdef int64_t tap, channels, channel = 0
    cdef panels_t panels
    panels.b, panels.columns = piece.slab, piece.block.columns
    panels.unpacked = tile_t(NULL, 0, 0)
    while channel < patches.channels:
        channels = min(patches.chunk_channels, patches.channels - channel)
        if not job.is_pointwise:
            stage_chunk(patches, piece.staging, &piece.block, piece.first_channel + channel,
                        channels)
        tap = 0
        while tap < channels * patches.taps:
            panels.depth = min(patches.slab_depth, channels * patches.taps - tap)
            pack_slab(job, piece, piece.first_channel + channel, tap, &panels)
            multiply_slab(job, piece, channel * patches.taps + tap, &panels)
            tap += panels.depth
        channel += channels


cdef void run_pieces(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef const Patches *patches = &job.patches
    cdef const Convolution *convolution = patches.convolution
    cdef int64_t index, group, first
    cdef Piece piece
    piece.slab = job.scratch + slot * job.scratch_bytes
    piece.staging = piece.slab + job.slab_bytes
    for index in range(begin, end):
        first = index // patches.blocks % job.filter_pieces * job.piece_filters
        group = index // patches.blocks // job.filter_pieces
        piece.block = block_at(patches, index % patches.blocks)
        piece.first_channel = group * patches.channels
        piece.first_filter = group * patches.filters + first
        piece.filters = min(job.piece_filters, patches.filters - first)
        piece.sums = dense_tile(piece.staging + job.staging_bytes, patches.block_columns,
                                size_of(convolution.compute))
        piece.stages_sums = not find_positions(
            &piece.sums, convolution.compute, &convolution.output, piece.first_filter,
            piece.block.first, piece.block.columns)
        convolve_piece(job, &piece)


cdef int64_t divide_filters(Job *job, int threads) noexcept nogil:
    """Gives the number of pieces."""
    cdef int64_t filters = job.patches.filters
    cdef int64_t count = job.patches.convolution.groups * job.patches.blocks
    cdef int64_t parts = ceil_div(threads * PIECES_PER_THREAD if threads > 1 else 1, count)
    parts = max(min(parts, filters // FEWEST_FILTERS), ceil_div(filters, MOST_FILTERS))
    if count < threads:
        parts = round_up(parts, ceil_div(threads, count))
    job.piece_filters = round_up(ceil_div(filters, parts), PANEL_ROWS)
    job.filter_pieces = ceil_div(filters, job.piece_filters)
    return count * job.filter_pieces


cdef lmmc_status_t convolve(const Convolution *convolution) noexcept nogil:
    if (convolution.input.dims[CHANNEL_AXIS] == convolution.groups
            and convolution.output.dims[CHANNEL_AXIS] < PANEL_ROWS * convolution.groups
            and kind_of(convolution.compute) == KIND_FLOAT):
        return convolve_planes(convolution)
    cdef int threads = lmmc_get_num_threads() if convolution.work >= PARALLEL_PRODUCT else 1
    cdef Job job
    cdef Patches *patches = &job.patches
    job.multiplier = kernels.multipliers[<int>convolution.compute]
    job.patches = plan_patches(convolution, job.multiplier.panel_columns)
    job.is_pointwise = is_pointwise(convolution)
    cdef int64_t pieces = divide_filters(&job, threads)
    cdef int64_t row_bytes = patches.block_columns * size_of(convolution.compute)
    job.slab_bytes = buffer_bytes(patches.slab_depth, row_bytes)
    job.staging_bytes = 0 if job.is_pointwise else patches.staging.bytes
    job.scratch_bytes = (job.slab_bytes + job.staging_bytes
                         + buffer_bytes(job.piece_filters, row_bytes))

    threads = min(threads, pieces)
    cdef Storage *scratch = storage_new(
        "conv", patches.offsets_bytes + threads * job.scratch_bytes, False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    patches.offsets, job.scratch = <int64_t *>scratch.begin, scratch.begin + patches.offsets_bytes
    list_taps(&patches.staging, patches.chunk_channels, patches.offsets)
    pool_run(run_pieces, &job, pieces, grain_for(pieces, convolution.work), threads)
    storage_release(scratch)
    return LMMC_STATUS_OK


cdef Convolution describe_convolution(const Call *call, const lmmc_tensor_t *input,
                                      const lmmc_tensor_t *weight,
                                      const lmmc_tensor_t *output) noexcept nogil:
    cdef images_t filters = images_of(weight, 1)
    cdef Convolution convolution
    cdef int side
    convolution.input = images_of(input, call.attrs.conv.channel_axis)
    convolution.output = images_of(output, call.attrs.conv.channel_axis)
    for side in range(2):
        convolution.slides[side] = slide_of(call, side, filters.dims[ROW_AXIS + side])
    convolution.groups, convolution.work = call.attrs.conv.groups, call.work
    convolution.compute = call.kernel_dtype
    if kind_of(call.kernel_dtype) == KIND_INTEGER:  # wider unsigned sums have the same low bits
        convolution.compute = LMMC_UINT64 if size_of(call.kernel_dtype) == 8 else LMMC_UINT32
    convolution.weight, convolution.bias, convolution.epilogue = NULL, NULL, NULL
    return convolution


cdef lmmc_status_t dense_form(const lmmc_tensor_t *tensor, lmmc_dtype_t dtype,
                              lmmc_tensor_t *dense) noexcept nogil:
    if same_bits(tensor.dtype, dtype) and is_contiguous(tensor):
        return lmmc_tensor_alias(tensor, dense)
    return (allocate("conv", dtype, lmmc_tensor_shape(tensor), False, dense)
            or copy_into(tensor, dense))


cdef lmmc_status_t run_convolution(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef Convolution convolution = describe_convolution(call, call.inputs[0], call.inputs[1], out)
    cdef lmmc_tensor_t weight, bias
    cdef lmmc_status_t status = dense_form(call.inputs[1], convolution.compute, &weight)
    if status:
        return status
    convolution.weight, convolution.epilogue = <const char *>weight.data, call.epilogue
    if call.numbers:
        status = convolve(&convolution)
    else:
        status = dense_form(call.inputs[2], convolution.compute, &bias)
        if not status:
            convolution.bias = <const char *>bias.data
            status = convolve(&convolution)
            lmmc_tensor_destroy(&bias)
    lmmc_tensor_destroy(&weight)
    if call.epilogue != NULL:
        call.epilogue.is_applied = True
    return status
