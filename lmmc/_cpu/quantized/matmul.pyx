"""Products with a quantized matrix, a band of the input's rows at a time.

The direct method multiplies by the codes, and threads share out the strips. It needs the sum to run
along the groups, and those to hold whole words. The other method dequantizes cache-sized slabs for
the dense kernel. Neither lets the threads decide the order of a sum.
"""
from libc.stdint cimport int64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.ops.quantized cimport STRIP_ROWS, Matrix, matrix_of
from lmmc._core.tensor.dtypes cimport size_of
from lmmc._core.tensor.shape cimport broadcast_stride, ceil_div, itemsize, product, round_up
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._cpu.kernels cimport PANEL_ROWS, kernels, panels_t, tile_t
from lmmc._cpu.loop.tile cimport convert_tile, dense_tile, tile_from, transposed
from lmmc._cpu.quantized.strips cimport (
    CHUNK, CHUNK_FLOATS, INPUT_BLOCK, Widened, expand_weights, input_block_t, inputs_t, read_rows,
    strip_at, strip_height, strip_multipliers, strip_t, write_rows,
)
from lmmc._runtime.builtins cimport counter_write
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run, share_out


cdef enum:
    BAND_ROWS = 64  # the most that are prepared at once
    BAND_BYTES = 192 << 10
    BAND_SUMS = BAND_ROWS * STRIP_ROWS
    FP8_DIRECT_ROWS = 8  # with more, decoding each code once is quicker
    WEIGHTS_PER_WORK = 4  # the direct method does this many in the time of a vector add's element
    SLAB_ROWS = 86 * PANEL_ROWS
    SLAB_COLUMNS = 128
    SLAB_DEPTH = 256


ctypedef struct Job:
    Matrix matrix
    const lmmc_tensor_t *input
    const lmmc_tensor_t *bias
    const lmmc_tensor_t *out
    lmmc_dtype_t compute
    bint along_groups
    int64_t depth, columns
    int64_t row, rows  # the band
    inputs_t inputs
    int64_t unprepared  # whether some row of the band was unfit for the direct method
    char *scratch
    int64_t scratch_bytes  # for each thread
    int threads


cdef void start_sums(const Job *job, tile_t sums, int64_t column, int64_t rows,
                     int64_t columns) noexcept nogil:
    cdef int64_t step = broadcast_stride(job.bias, 0) * itemsize(job.bias)
    convert_tile(sums, job.compute, tile_t(<char *>job.bias.data + column * step, 0, step),
                 job.bias.dtype, rows, columns)


cdef inline inputs_t inputs_from(const Job *job, int64_t row, int64_t column) noexcept nogil:
    cdef inputs_t part = job.inputs
    part.values += row * part.row_stride + column * strip_multipliers[job.matrix.format].value_bytes
    part.blocks = <input_block_t *>(<char *>part.blocks + row * part.row_stride)
    part.blocks += column // part.block_columns
    return part


cdef void prepare_rows(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef Job *job = <Job *>context
    cdef float values[CHUNK_FLOATS]
    cdef inputs_t part
    cdef int64_t row, chunk, column, columns, padded
    for row in range(begin, end):
        for chunk in range(ceil_div(job.depth, CHUNK_FLOATS)):
            column = chunk * CHUNK_FLOATS
            columns = min(CHUNK_FLOATS, job.depth - column)
            padded = round_up(columns, INPUT_BLOCK)
            read_rows(job.input, job.row + row, column, 1, columns,
                      dense_tile(<char *>values, columns, sizeof(float)), LMMC_FLOAT32)
            memset(values + columns, 0, (padded - columns) * sizeof(float))
            part = inputs_from(job, row, column)
            if not strip_multipliers[job.matrix.format].prepare(&part, values, padded):
                counter_write(&job.unprepared, True)


cdef void multiply_strip(const Job *job, int64_t strip, float *sums) noexcept nogil:
    cdef Widened room
    cdef strip_t part
    cdef inputs_t inputs
    cdef int64_t column = 0
    cdef int64_t most = job.depth if strip_height(&job.matrix, strip) == STRIP_ROWS else CHUNK
    while column < job.depth:
        part = strip_at(&job.matrix, strip, column, min(most, job.depth - column), &room)
        inputs = inputs_from(job, 0, column)
        strip_multipliers[job.matrix.format].multiply(&part, &inputs, sums)
        column += most


cdef void multiply_strips(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef float sums[BAND_SUMS]
    cdef tile_t tile = dense_tile(<char *>sums, STRIP_ROWS, sizeof(float))
    # The sums of a single row run on from strip to strip, so many are moved at once.
    cdef int64_t strip, last, column, columns, together = BAND_ROWS if job.rows == 1 else 1
    while begin < end:
        last, column = min(begin + together, end), begin * STRIP_ROWS
        columns = min(last * STRIP_ROWS, job.columns) - column
        if columns % STRIP_ROWS:
            memset(sums, 0, sizeof(sums))
        start_sums(job, tile, column, job.rows, columns)
        for strip in range(begin, last):
            multiply_strip(job, strip, sums + (strip - begin) * STRIP_ROWS)
        write_rows(job.out, job.row, column, job.rows, columns, tile, LMMC_FLOAT32)
        begin = last


cdef void expand_slab(const Job *job, char *slab, int64_t k, int64_t column, int64_t depth,
                      int64_t columns) noexcept nogil:
    cdef int64_t width = kernels.multipliers[<int>job.compute].panel_columns
    cdef int64_t panel, first, count, size = size_of(job.compute)
    cdef tile_t to
    for panel in range(ceil_div(columns, width)):
        first, count = column + panel * width, min(width, columns - panel * width)
        to = dense_tile(slab + panel * depth * width * size, width, size)
        if count < width:
            memset(to.data, 0, depth * width * size)
        if job.along_groups:
            expand_weights(&job.matrix, first, k, count, depth, transposed(to), job.compute)
        else:
            expand_weights(&job.matrix, k, first, depth, count, to, job.compute)


cdef void multiply_slabs(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef int64_t piece, column, row, rows, k, done, size = size_of(job.compute)
    cdef int64_t across = ceil_div(job.columns, SLAB_COLUMNS)
    cdef char *slab = job.scratch + slot * job.scratch_bytes
    cdef panels_t panels
    panels.b, panels.unpacked.data, panels.accumulates = slab, NULL, True
    panels.a = dense_tile(slab + SLAB_DEPTH * SLAB_COLUMNS * size, SLAB_DEPTH, size)
    cdef tile_t sums = dense_tile(tile_from(panels.a, PANEL_ROWS, 0).data, SLAB_COLUMNS, size)
    for piece in range(begin, end):
        row, column = piece // across * SLAB_ROWS, piece % across * SLAB_COLUMNS
        rows, panels.columns = min(SLAB_ROWS, job.rows - row), min(SLAB_COLUMNS,
                                                                   job.columns - column)
        start_sums(job, sums, column, rows, panels.columns)
        k = 0
        while k < job.depth:
            panels.depth, done = min(SLAB_DEPTH, job.depth - k), 0
            expand_slab(job, slab, k, column, panels.depth, panels.columns)
            while done < rows:
                panels.c, panels.rows = tile_from(sums, done, 0), min(PANEL_ROWS, rows - done)
                read_rows(job.input, job.row + row + done, k, panels.rows, panels.depth, panels.a,
                          job.compute)
                kernels.multipliers[<int>job.compute].multiply_panels(&panels)
                done += PANEL_ROWS
            k += SLAB_DEPTH
        write_rows(job.out, job.row + row, column, rows, panels.columns, sums, job.compute)


cdef inline int64_t count_slabs(const Job *job) noexcept nogil:
    return ceil_div(job.rows, SLAB_ROWS) * ceil_div(job.columns, SLAB_COLUMNS)


cdef Storage *reserve_slabs(Job *job) noexcept nogil:
    """Scratch for this band, and for any smaller one."""
    cdef bint is_large = job.rows * job.columns * job.depth >= PARALLEL_WORK
    job.threads = min(lmmc_get_num_threads(), count_slabs(job)) if is_large else 1
    job.scratch_bytes = size_of(job.compute) * (SLAB_DEPTH * (SLAB_COLUMNS + PANEL_ROWS)
                                                + min(job.rows, SLAB_ROWS) * SLAB_COLUMNS)
    return storage_new("matmul", job.threads * job.scratch_bytes, False)


cdef void multiply_by_slabs(Job *job, const Storage *slabs) noexcept nogil:
    cdef int64_t pieces = count_slabs(job), work = job.rows * job.columns * job.depth
    job.scratch = slabs.begin
    pool_run(multiply_slabs, job, pieces, grain_for(pieces, work), job.threads)


cdef lmmc_status_t multiply_directly(Job *job) noexcept nogil:
    cdef int64_t rows = job.rows, padded = round_up(job.depth, INPUT_BLOCK)
    cdef int64_t value_bytes = padded * strip_multipliers[job.matrix.format].value_bytes
    cdef int64_t block_bytes = padded // job.inputs.block_columns * sizeof(input_block_t)
    job.inputs.row_stride = round_up(value_bytes + block_bytes, ALIGNMENT)
    cdef int64_t band = min(rows, BAND_ROWS, max(BAND_BYTES // job.inputs.row_stride & ~3, 4))
    cdef Storage *scratch = storage_new("linear", band * job.inputs.row_stride, False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.inputs.values = scratch.begin
    job.inputs.blocks = <input_block_t *>(scratch.begin + value_bytes)
    cdef Storage *slabs = NULL
    while job.row < rows:
        job.rows = job.inputs.rows = min(band, rows - job.row)
        job.unprepared = False
        share_out(prepare_rows, job, job.rows, 2 * job.rows * job.depth)
        # A later band may need them, and a failure then would leave the output half written.
        if slabs == NULL and (job.unprepared or band < rows):
            slabs = reserve_slabs(job)
            if slabs == NULL:
                storage_release(scratch)
                return LMMC_STATUS_ALLOCATION_FAILED
        if job.unprepared:
            multiply_by_slabs(job, slabs)
        else:
            share_out(multiply_strips, job, ceil_div(job.columns, STRIP_ROWS),
                      job.rows * job.columns * job.depth // WEIGHTS_PER_WORK)
        job.row += band
    if slabs != NULL:
        storage_release(slabs)
    storage_release(scratch)
    return LMMC_STATUS_OK


cdef lmmc_status_t multiply_quantized(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef Job job
    job.matrix = matrix_of(call, call.inputs[1].data, call.inputs[2].data)
    job.input, job.bias, job.out = call.inputs[0], call.inputs[3], out
    job.compute, job.along_groups = call.kernel_dtype, call.op == LMMC_OP_QUANTIZED_LINEAR
    job.depth, job.columns = job.input.dims[job.input.ndim - 1], out.dims[out.ndim - 1]
    job.row, job.rows = 0, product(out.ndim - 1, out.dims)
    if job.matrix.groups == 1:
        job.matrix.group_size = round_up(job.matrix.group_size, INPUT_BLOCK)
    job.inputs.block_columns = min(job.matrix.group_size & -job.matrix.group_size, INPUT_BLOCK)
    if (job.along_groups and job.compute == LMMC_FLOAT32
            and job.inputs.block_columns >= job.matrix.per_word
            and (job.matrix.format != LMMC_QUANTIZED_FP8 or job.rows <= FP8_DIRECT_ROWS)):
        return multiply_directly(&job)
    cdef Storage *slabs = reserve_slabs(&job)
    if slabs == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    multiply_by_slabs(&job, slabs)
    storage_release(slabs)
    return LMMC_STATUS_OK
