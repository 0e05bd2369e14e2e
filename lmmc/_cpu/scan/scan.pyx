"""Runs a scan along one axis, for any layout and dtype.

A band is some neighbouring lines. It belongs to one thread, which takes it stretch by stretch, once
for each of the scan's passes. A line's stretches follow from the layout alone, so the result has
the same bits on any number of threads.

A line is never divided among threads, so one long vector uses only one.
"""
from libc.math cimport isfinite, isnan
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport execute_and_copy
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.dtypes cimport real_dtype, same_bits, size_of
from lmmc._core.tensor.iterator cimport (
    Cursor, Iter, cursor_advance, cursor_seek, iter_broadcast, iter_follow_memory,
    iter_longest_axis, iter_merge, iter_step_by,
)
from lmmc._core.tensor.shape cimport ceil_div, magnitude, product, round_up
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, aligned, storage_new, storage_release
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport (
    TILE_BYTES, TINY_TILE, convert_tile, dense_tile, has_adjacent_rows, tile_from, transposed,
)
from lmmc._cpu.reduce.rescaling cimport OVERFLOWED, scale_for
from lmmc._cpu.scan.scanner cimport MOST_LINES, SCAN_STATE_BYTES, pass_t, scan_t, scans, stretch_t
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run


cdef enum:
    OUT, IN
    FEW_LINES = 8  # too few to fill vectors
    ROW_GROUP = 4  # lines that the running kernels take at once
    SIDE = 64  # elements that a transpose, or a thread, needs to use whole cache lines
    STACK_STAGING = 8192  # bytes, which the stack can spare beside a scan's state


ctypedef struct Operand:
    lmmc_dtype_t stored, wanted
    tile_t layout  # as the passes have it
    bint staged


ctypedef struct Job:
    const scan_t *scan
    Iter bands
    Operand operands[2]
    lmmc_dtype_t rounded  # a dtype that the input passes through, if any
    int line_axis
    int64_t lines, length, band_lines, stretch_length
    bint by_rows
    int64_t buffer_bytes  # a thread has one buffer for the input, and then one for the output
    char *buffers  # every thread's, or null if they fit its stack
    bint may_overflow  # on the way to an ordinary result, as only a sum of doubles can


cdef inline tile_t stored_stretch(const Job *job, const Cursor *band, int i,
                                  int64_t first) noexcept nogil:
    cdef tile_t tile = job.operands[i].layout
    tile.data = band.data[i]
    return tile_from(tile, 0, first) if job.by_rows else tile_from(tile, first, 0)


cdef void stage_input(const Job *job, tile_t to, tile_t source, int64_t rows, int64_t columns,
                      char *spare) noexcept nogil:
    cdef lmmc_dtype_t dtype = job.operands[IN].stored
    cdef tile_t halfway
    if job.rounded:
        halfway = dense_tile(spare, columns, size_of(job.rounded))
        convert_tile(halfway, job.rounded, source, dtype, rows, columns)
        source, dtype = halfway, job.rounded
    convert_tile(to, job.operands[IN].wanted, source, dtype, rows, columns)


cdef void run_pass(const Job *job, const Cursor *band, int number, stretch_t *stretch,
                   char *buffers) noexcept nogil:
    cdef const Operand *input = &job.operands[IN]
    cdef const Operand *output = &job.operands[OUT]
    cdef pass_t kernel = job.scan.by_rows[number] if job.by_rows else job.scan.by_columns[number]
    cdef char *second = buffers + job.buffer_bytes  # holds nothing whenever the input is staged
    cdef tile_t source, target
    cdef int64_t rows, columns
    stretch.first = 0
    while stretch.first < job.length:
        stretch.length = min(job.stretch_length, job.length - stretch.first)
        rows, columns = stretch.lines, stretch.length
        if not job.by_rows:
            rows, columns = columns, rows
        stretch.input = source = stored_stretch(job, band, IN, stretch.first)
        stretch.out = target = stored_stretch(job, band, OUT, stretch.first)
        if input.staged:
            stretch.input = dense_tile(buffers, columns, size_of(input.wanted))
            if number == 0 or stretch.length < job.length:
                stage_input(job, stretch.input, source, rows, columns, second)
        if output.staged:
            stretch.out = dense_tile(second, columns, size_of(output.wanted))
        kernel(stretch)
        if output.staged and number == job.scan.passes - 1:
            convert_tile(target, output.stored, stretch.out, output.wanted, rows, columns)
        stretch.first += stretch.length


cdef void mend_sums(const char *terms, int64_t step, char *sums, int64_t sums_step,
                    int64_t length) noexcept nogil:
    """Works out again, scaled down, those of a line's running sums that are not finite."""
    cdef double term, taken, total = 0, error = 0, scale = scale_for(OVERFLOWED, LMMC_FLOAT64)
    cdef double *result
    cdef int64_t i
    for i in range(length):
        term = (<const double *>(terms + i * step))[0] * scale
        result = <double *>(sums + i * sums_step)
        taken = (total + term) - total
        error += (total - ((total + term) - taken)) + (term - taken)
        total += term
        if isnan(total):
            return
        if not isfinite(result[0]):
            result[0] = (total + error if isfinite(error) else total) / scale


cdef void mend_band(const Job *job, const Cursor *band, int64_t lines) noexcept nogil:
    """An overflow shows in the last sum of its line."""
    cdef tile_t terms = stored_stretch(job, band, IN, 0), sums = stored_stretch(job, band, OUT, 0)
    cdef int64_t line, part
    if not job.by_rows:
        terms, sums = transposed(terms), transposed(sums)
    for part in range(size_of(job.operands[IN].stored) // <int64_t>sizeof(double)):
        for line in range(lines):
            if not isfinite((<double *>tile_from(sums, line, job.length - 1).data)[part]):
                mend_sums(tile_from(terms, line, 0).data + part * sizeof(double),
                          terms.column_stride,
                          tile_from(sums, line, 0).data + part * sizeof(double),
                          sums.column_stride, job.length)


cdef void run_bands(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef char memory[SCAN_STATE_BYTES + STACK_STAGING + ALIGNMENT]
    cdef char *buffers = aligned(memory) + SCAN_STATE_BYTES
    cdef stretch_t stretch
    cdef Cursor band
    cdef int64_t _
    cdef int number
    if job.buffers != NULL:
        buffers = job.buffers + slot * 2 * job.buffer_bytes
    stretch.state = aligned(memory)
    stretch.keeps = not job.operands[OUT].staged or job.stretch_length == job.length
    cursor_seek(&band, &job.bands, begin)
    for _ in range(begin, end):
        stretch.lines = min(job.band_lines, job.lines - band.index[job.line_axis] * job.band_lines)
        for number in range(job.scan.passes):
            run_pass(job, &band, number, &stretch, buffers)
        if job.may_overflow:
            mend_band(job, &band, stretch.lines)
        cursor_advance(&band, &job.bands, 0)


cdef void choose_direction(Job *job, const int64_t *steps) noexcept nogil:
    """Settles whether the kernels' rows are lines, and so what must be staged."""
    cdef Iter *iter = &job.bands
    cdef Operand *operand
    cdef int i
    job.line_axis = iter_longest_axis(iter, 0) if iter.dims[0] * job.length < TINY_TILE else 0
    job.lines = iter.dims[job.line_axis]
    cdef const int64_t *spacings = iter.strides[job.line_axis]
    cdef bint lies_by_rows = spacings[IN] == 0 or 0 < magnitude(steps[IN]) <= spacings[IN]
    job.by_rows = ((lies_by_rows and job.length >= job.scan.shortest_row)
                   or job.lines < min(FEW_LINES, job.length))
    for i in range(2):
        operand = &job.operands[i]
        operand.layout = tile_t(NULL, spacings[i], steps[i])
        if not job.by_rows:
            operand.layout = transposed(operand.layout)
        operand.staged = not (same_bits(operand.stored, operand.wanted) and has_adjacent_rows(
            operand.layout, job.length if job.by_rows else job.lines, size_of(operand.stored)))
    if job.rounded:
        job.operands[IN].staged = True


cdef inline bint lies_across(const Operand *operand) noexcept nogil:
    return 0 < magnitude(operand.layout.row_stride) < magnitude(operand.layout.column_stride)


cdef void choose_stretches(Job *job) noexcept nogil:
    cdef const Operand *input = &job.operands[IN]
    cdef const Operand *output = &job.operands[OUT]
    cdef int64_t capacity = TILE_BYTES // max(size_of(input.wanted), size_of(output.wanted))
    cdef int64_t most_lines = min(MOST_LINES, capacity // 2)
    cdef int64_t rows = job.lines if job.by_rows else job.length
    cdef int64_t columns = job.length if job.by_rows else min(job.lines, most_lines)
    if input.staged or output.staged:
        if lies_across(input) or lies_across(output):
            columns = min(columns, max(capacity // rows // SIDE, 1) * SIDE)
        columns = min(columns, capacity)
        rows = min(rows, capacity // columns)
    elif job.by_rows:  # few enough that a later pass finds them in the cache
        rows = min(rows, max(capacity // 2 // columns, 1 if job.scan.passes > 1 else ROW_GROUP))
    job.band_lines = min(rows, most_lines) if job.by_rows else columns
    job.stretch_length = columns if job.by_rows else rows


cdef void balance_bands(Job *job, int threads) noexcept nogil:
    """Narrows the bands so that they come out even, and every thread has one."""
    cdef int64_t others = product(job.bands.ndim, job.bands.dims) // job.lines
    cdef int64_t bands = round_up(ceil_div(job.lines, job.band_lines), ceil_div(threads, others))
    cdef int64_t unit = 1 if job.by_rows and not lies_across(&job.operands[OUT]) else SIDE
    job.band_lines = min(job.band_lines, round_up(ceil_div(job.lines, bands), unit))


cdef lmmc_status_t run_job(Job *job, const Call *call, int threads) noexcept nogil:
    cdef int64_t bands = product(job.bands.ndim, job.bands.dims)
    cdef int64_t widest = max(size_of(job.operands[IN].wanted), size_of(job.operands[OUT].wanted))
    cdef Storage *scratch = NULL
    job.buffers, job.buffer_bytes = NULL, 0
    if job.operands[IN].staged or job.operands[OUT].staged:
        job.buffer_bytes = round_up(job.band_lines * job.stretch_length * widest, ALIGNMENT)
    if 2 * job.buffer_bytes > STACK_STAGING:
        scratch = storage_new(OPS[<int>call.op].name, threads * 2 * job.buffer_bytes, False)
        if scratch == NULL:
            return LMMC_STATUS_ALLOCATION_FAILED
        job.buffers = scratch.begin
    if threads > 1:
        pool_run(run_bands, job, bands, grain_for(bands, call.work), threads)
    else:
        run_bands(job, 0, bands, 0)
    if scratch != NULL:
        storage_release(scratch)
    return LMMC_STATUS_OK


cdef lmmc_status_t run_scan(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const lmmc_tensor_t *tensors[2]
    cdef int64_t steps[2]
    cdef Job job
    cdef int i, threads = 1, axis = out.ndim - 1 - call.attrs.scan.axis  # from the innermost
    tensors[OUT], tensors[IN] = out, call.inputs[0]
    job.may_overflow = (call.op == LMMC_OP_CUMSUM and tensors[IN].dtype == out.dtype
                        and real_dtype(out.dtype) == LMMC_FLOAT64)
    if job.may_overflow and tensors[IN].data == out.data:  # the terms may be needed again
        return execute_and_copy(call, out)
    job.scan = scans[<int>call.op][<int>call.input_dtypes[0]]
    job.operands[OUT].wanted, job.operands[IN].wanted = call.kernel_dtype, call.input_dtypes[0]
    job.rounded = LMMC_DTYPE_NONE
    if call.requested not in (LMMC_DTYPE_NONE, tensors[IN].dtype, call.input_dtypes[0]):
        job.rounded = call.requested

    iter_broadcast(&job.bands, out.ndim, out.dims, tensors, 2)
    job.length = 1
    if out.ndim:
        job.length, job.bands.dims[axis] = job.bands.dims[axis], 1
    for i in range(2):
        job.operands[i].stored = tensors[i].dtype
        steps[i] = job.bands.strides[axis][i] if out.ndim else 0
    iter_follow_memory(&job.bands, IN)
    iter_merge(&job.bands)

    choose_direction(&job, steps)
    choose_stretches(&job)
    if call.work >= PARALLEL_WORK:
        threads = lmmc_get_num_threads()
        balance_bands(&job, threads)
    iter_step_by(&job.bands, job.line_axis, job.band_lines)
    return run_job(&job, call, threads)
