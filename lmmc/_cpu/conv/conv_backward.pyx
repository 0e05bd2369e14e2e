"""The two adjoints of a convolution, which give the gradients of its input and its weight.

The transposed convolution is an ordinary one, at stride 1, for each set of taps that reach the same
inputs. So it multiplies no inserted zeros, and writes each element once.

The weight's is the product of the output with the transposed patches. If the weight is too small to
share among threads, the windows are cut into parts, by shape alone, whose sums are added in order.
"""
from libc.stdint cimport int64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport copy_into
from lmmc._core.ops.conv_options cimport Slide
from lmmc._core.tensor.dtypes cimport same_bits, size_of
from lmmc._core.tensor.shape cimport (
    ceil_div, is_contiguous, itemsize, numel, round_up, set_header, set_row_major_strides,
)
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._cpu.conv.conv cimport convolve, dense_form, describe_convolution
from lmmc._cpu.conv.im2col cimport (
    Block, Convolution, Patches, block_at, find_positions, plan_patches, read_positions,
    stage_chunk,
)
from lmmc._cpu.conv.images cimport buffer_bytes, images_of
from lmmc._cpu.conv.kernels cimport (
    IMAGE_RANK, ROW_AXIS, images_t, slider_t, sliders, taps_t, walk_t,
)
from lmmc._cpu.conv.staging cimport Phases, list_taps, phases_of
from lmmc._cpu.kernels cimport PANEL_ROWS, kernels, multiplier_t, panels_t, tile_t
from lmmc._cpu.loop.tile cimport dense_tile, tile_from, transposed
from lmmc._cpu.matmul.gemm cimport PARALLEL_PRODUCT
from lmmc._runtime.pool cimport grain_for, pool_run


cdef enum:
    WANTED_PIECES = 16
    MOST_PARTIAL_SUMS = 1 << 19


cdef bint keep_phase(Convolution *adjoint, lmmc_tensor_t *filters, int side, Slide slide,
                     int64_t tap) noexcept nogil:
    """Keeps a tap's set, last tap first, and the inputs that it reaches, if there are any."""
    cdef Phases phases = phases_of(slide)
    cdef images_t *result = &adjoint.output
    cdef int axis = ROW_AXIS + side
    cdef int64_t taps = ceil_div(slide.taps - tap, phases.period)
    cdef int64_t start = tap * slide.dilation - slide.padding
    cdef int64_t first = (start % slide.stride + slide.stride) % slide.stride
    if first >= result.dims[axis]:
        return False
    result.data += first * result.strides[axis]
    result.dims[axis] = ceil_div(result.dims[axis] - first, slide.stride)
    result.strides[axis] *= slide.stride
    adjoint.slides[side] = Slide(1, (start - first) // slide.stride + (taps - 1) * phases.shift,
                                 phases.shift, taps)
    axis = filters.ndim - 2 + side
    filters.data = (<char *>filters.data + (tap + (taps - 1) * phases.period)
                    * filters.strides[axis] * itemsize(filters))
    filters.dims[axis] = taps
    filters.strides[axis] *= -phases.period
    return True


cdef lmmc_tensor_t swapped_filters(const lmmc_tensor_t *weight, int64_t groups) noexcept nogil:
    """A view with the axes (group, channel, filter, row, column)."""
    cdef images_t filters = images_of(weight, 1)
    cdef lmmc_tensor_t view
    cdef int axis
    set_header(&view, weight.data, weight.storage, weight.dtype, 1 + IMAGE_RANK, LMMC_READONLY)
    for axis in range(ROW_AXIS, IMAGE_RANK):
        view.dims[1 + axis] = filters.dims[axis]
        view.strides[1 + axis] = filters.strides[axis] // itemsize(weight)
    view.dims[2], view.strides[2] = weight.dims[0] // groups, weight.strides[0]
    view.dims[1], view.strides[1] = weight.dims[1], weight.strides[1]
    view.dims[0], view.strides[0] = groups, view.dims[2] * weight.strides[0]
    return view


cdef lmmc_status_t run_transposed_convolution(const Call *call,
                                              const lmmc_tensor_t *out) noexcept nogil:
    cdef Convolution adjoint, forward = describe_convolution(call, out, call.inputs[1],
                                                             call.inputs[0])
    cdef int64_t down = phases_of(forward.slides[0]).period
    cdef int64_t phase, across = phases_of(forward.slides[1]).period
    cdef lmmc_tensor_t filters, weight
    cdef lmmc_status_t status
    if down < forward.slides[0].stride or across < forward.slides[1].stride:
        lmmc_tensor_fill(out, 0)  # some inputs are in no window
    for phase in range(down * across):
        adjoint, filters = forward, swapped_filters(call.inputs[1], call.attrs.conv.groups)
        adjoint.input, adjoint.output = forward.output, forward.input
        adjoint.work = call.work // (down * across)
        if (keep_phase(&adjoint, &filters, 0, forward.slides[0], phase // across)
                and keep_phase(&adjoint, &filters, 1, forward.slides[1], phase % across)):
            status = dense_form(&filters, adjoint.compute, &weight)
            if status:
                return status
            adjoint.weight = <const char *>weight.data
            status = convolve(&adjoint)
            lmmc_tensor_destroy(&weight)
            if status:
                return status
    return LMMC_STATUS_OK


ctypedef struct Job:
    Patches patches
    const multiplier_t *multiplier
    int64_t chunks, parts
    char *sums  # a dense weight for each part
    int64_t weight_bytes
    char *scratch  # for each thread: staging, some rows of patches and of the output, and a slab
    int64_t row_bytes, rows_bytes, scratch_bytes


cdef void add_products(const Job *job, tile_t sums, const taps_t *taps, const Block *block,
                       int64_t first_filter, char *buffers) noexcept nogil:
    """Adds to each filter's sums, for these taps, what one block of windows gives."""
    cdef const Convolution *convolution = job.patches.convolution
    cdef lmmc_dtype_t compute = convolution.compute
    cdef const slider_t *slider = &sliders[<int>compute]
    cdef int64_t width = job.multiplier.panel_columns, size = size_of(compute)
    cdef int64_t filters = job.patches.filters, row = 0, tap = 0
    cdef tile_t rows = tile_t(buffers, job.row_bytes, size), output = rows, panel
    cdef taps_t some = taps[0]
    cdef walk_t walk
    cdef panels_t panels
    panels.b, panels.unpacked = buffers + 2 * job.rows_bytes, tile_t(NULL, 0, 0)
    panels.columns, panels.depth, panels.accumulates = taps.count, block.columns, True
    output.data += job.rows_bytes
    cdef bint stages_output = not find_positions(&output, compute, &convolution.output,
                                                 first_filter, block.first, block.columns)
    cdef bint takes_dots = filters < PANEL_ROWS  # too few to repay transposing the patches
    if takes_dots and stages_output:
        read_positions(output, compute, &convolution.output, first_filter, filters, block.first,
                       block.columns)
    while tap < taps.count:
        some.offsets, some.count = taps.offsets + tap, min(width, taps.count - tap)
        walk = block.walk
        slider.pack(rows, &some, &walk, block.columns)
        if takes_dots:
            for row in range(filters):
                slider.add_dots(tile_from(sums, row, tap).data, tile_from(output, row, 0).data,
                                rows, some.count, block.columns)
        else:
            panel = dense_tile(<char *>panels.b + tap * block.columns * size, width, size)
            if some.count < width:
                memset(panel.data, 0, block.columns * width * size)
            kernels.copy_tile(panel, transposed(rows), block.columns, some.count, size)
        tap += width
    while row < filters and not takes_dots:
        panels.rows, panels.c = min(PANEL_ROWS, filters - row), tile_from(sums, row, 0)
        panels.a = output if stages_output else tile_from(output, row, 0)
        if stages_output:
            read_positions(output, compute, &convolution.output, first_filter + row, panels.rows,
                           block.first, block.columns)
        job.multiplier.multiply_panels(&panels)
        row += PANEL_ROWS


cdef void sum_chunk(const Job *job, int64_t part, int64_t group, int64_t channel,
                    char *staging) noexcept nogil:
    cdef const Patches *patches = &job.patches
    cdef int64_t channels = min(patches.chunk_channels, patches.channels - channel)
    cdef int64_t index, tap, first_filter = group * patches.filters
    cdef tile_t sums = dense_tile(job.sums + part * job.weight_bytes,
                                  patches.channels * patches.taps,
                                  size_of(patches.convolution.compute))
    cdef Block block
    cdef taps_t taps
    for index in range(part * patches.blocks // job.parts,
                       (part + 1) * patches.blocks // job.parts):
        block, tap = block_at(patches, index), 0
        stage_chunk(patches, staging, &block, group * patches.channels + channel, channels)
        while tap < channels * patches.taps:
            taps = taps_t(staging, patches.offsets + tap,
                          min(patches.slab_depth, channels * patches.taps - tap))
            add_products(job, tile_from(sums, first_filter, channel * patches.taps + tap), &taps,
                         &block, first_filter, staging + patches.staging.bytes)
            tap += taps.count


cdef void run_chunks(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef int64_t index, groups = job.patches.convolution.groups
    for index in range(begin, end):
        sum_chunk(job, index // job.chunks // groups, index // job.chunks % groups,
                  index % job.chunks * job.patches.chunk_channels,
                  job.scratch + slot * job.scratch_bytes)


cdef void merge_parts(const Job *job, const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t total = out[0]
    cdef const void *terms[2]
    cdef int64_t part
    set_header(&total, job.sums, NULL, job.patches.convolution.compute, out.ndim, 0)
    set_row_major_strides(&total)
    for part in range(1, job.parts):
        terms[0], terms[1] = job.sums, job.sums + part * job.weight_bytes
        kernels.loops[<int>LMMC_OP_ADD][<int>total.dtype](job.sums, terms, numel(out))
    copy_into(&total, out)


cdef lmmc_status_t run_weight_convolution(const Call *call,
                                          const lmmc_tensor_t *out) noexcept nogil:
    if numel(call.inputs[1]) == 0:
        return lmmc_tensor_fill(out, 0)
    cdef Convolution convolution = describe_convolution(call, call.inputs[0], out, call.inputs[1])
    cdef int64_t size = size_of(convolution.compute)
    cdef Job job
    cdef Patches *patches = &job.patches
    job.multiplier = kernels.multipliers[<int>convolution.compute]
    cdef int64_t width = job.multiplier.panel_columns
    job.patches = plan_patches(&convolution, width)
    job.chunks = ceil_div(patches.channels, patches.chunk_channels)
    job.parts = max(min(ceil_div(WANTED_PIECES, call.attrs.conv.groups * job.chunks),
                        patches.blocks,
                        call.work // PARALLEL_PRODUCT, MOST_PARTIAL_SUMS // numel(out)), 1)
    job.weight_bytes = numel(out) * size
    job.row_bytes = patches.block_columns * size + ALIGNMENT  # for the overrun of packing a row
    job.rows_bytes = buffer_bytes(max(min(width, patches.slab_depth), PANEL_ROWS), job.row_bytes)
    job.scratch_bytes = (patches.staging.bytes + 2 * job.rows_bytes
                         + buffer_bytes(round_up(patches.slab_depth, width), job.row_bytes))

    cdef int64_t pieces = job.parts * call.attrs.conv.groups * job.chunks
    cdef int threads = min(lmmc_get_num_threads(), pieces) if call.work >= PARALLEL_PRODUCT else 1
    cdef int64_t working_bytes = patches.offsets_bytes + threads * job.scratch_bytes
    cdef bint is_direct = (job.parts == 1 and same_bits(out.dtype, convolution.compute)
                           and is_contiguous(out))
    cdef Storage *scratch = storage_new(
        "conv", working_bytes + (0 if is_direct else job.parts * job.weight_bytes), False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    patches.offsets, job.scratch = <int64_t *>scratch.begin, scratch.begin + patches.offsets_bytes
    job.sums = <char *>out.data if is_direct else scratch.begin + working_bytes
    memset(job.sums, 0, job.parts * job.weight_bytes)
    list_taps(&patches.staging, patches.chunk_channels, patches.offsets)
    pool_run(run_chunks, &job, pieces, grain_for(pieces, call.work), threads)
    if not is_direct:
        merge_parts(&job, out)
    storage_release(scratch)
    return LMMC_STATUS_OK
