"""Runs a reducer over any axes, layout and dtype.

A tile is some outputs by some of their elements. When there are few outputs, the elements are cut
into chunks whose totals are merged in order. Tiles and chunks follow from the layout alone, so the
result has the same bits on any number of threads.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport saturating_product
from lmmc._core.ops.facts cimport OPS, RULE_INDEX
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of, real_dtype, same_bits, size_of
from lmmc._core.tensor.iterator cimport (
    Cursor, cursor_advance, cursor_seek, iter_follow_memory, iter_longest_axis, iter_merge,
    iter_step_by,
)
from lmmc._core.tensor.shape cimport ceil_div, magnitude, product, round_up
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, aligned, storage_new, storage_release
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport (
    SHORT_RUN, TILE_BYTES, TINY_TILE, convert_tile, dense_tile, is_dense, tile_from, transposed,
)
from lmmc._cpu.reduce.reducer cimport batch_t, reducers
from lmmc._cpu.reduce.rescaling cimport (
    OVERFLOWED, UNDERFLOWED, any_lost, possible_losses, rescale, restore, scale_for,
)
from lmmc._runtime.builtins cimport counter_write, multiply_overflows
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run


cdef enum:
    FEW_OUTPUTS = 16  # too few to fill vectors
    COLUMN_DEPTH = 8  # rows that the column kernels add at once
    ENOUGH_PIECES = 64
    SHORT_SOURCE_RUN = 128
    TOTALS_BYTES = 32 << 10  # the most for one tile
    STACK_TOTALS = 4 << 10  # the most that lie on the stack
    PARTIAL_BYTES = 512 << 10


ctypedef struct Job:
    Reduction *reduction  # whose plans step from tile to tile
    Method method
    int output_axis, length_axis
    int64_t outputs, length, tile_outputs, tile_length
    tile_t layouts[3]  # a row per output
    int64_t runs, tile_runs, run_stride  # a lone output stages several short runs, along axis 1
    bint by_rows, staged, weights_staged
    int64_t steps, chunks  # per output
    int64_t plane_bytes  # in a tile's totals
    # Totals for every tile and chunk, if there are several chunks. Otherwise for each thread, or
    # null if they fit its stack.
    char *partials
    int64_t partial_counts[ENOUGH_PIECES]
    char *computed  # for each thread, room for a tile from the source
    int64_t computed_bytes
    int watched  # the losses to look for in the results
    int64_t overflowed, underflowed
    int mended  # the loss that this run makes good, or 0 for the first run
    double scale  # of that run's inputs


cdef inline int64_t outputs_at(const Job *job, const Cursor *kept) noexcept nogil:
    return min(job.tile_outputs, job.outputs - kept.index[job.output_axis] * job.tile_outputs)


cdef void store_totals(Job *job, const Cursor *kept, totals_t totals) noexcept nogil:
    cdef int64_t outputs = outputs_at(job, kept)
    cdef lmmc_dtype_t dtype = job.method.reducer.value_dtype
    cdef tile_t stored = tile_t(kept.data[OUTPUT], 0, job.layouts[OUTPUT].row_stride)
    cdef tile_t spare = dense_tile(totals.value + totals.plane_bytes, outputs, size_of(dtype))
    cdef double *results = <double *>totals.value
    cdef int64_t parts = outputs * size_of(dtype) // sizeof(double)
    finish_totals(job.reduction.op, &job.method, totals, outputs)
    if job.mended:
        convert_tile(spare, dtype, stored, job.reduction.dtypes[OUTPUT], 1, outputs)
        restore(job.reduction.op, results, <double *>spare.data, parts, job.mended, job.scale)
    if job.watched & OVERFLOWED and any_lost(results, parts, OVERFLOWED):
        counter_write(&job.overflowed, True)
    if job.watched & UNDERFLOWED and any_lost(results, parts, UNDERFLOWED):
        counter_write(&job.underflowed, True)
    convert_tile(stored, job.reduction.dtypes[OUTPUT],
                 dense_tile(totals.value, outputs, size_of(dtype)), dtype, 1, outputs)


cdef tile_t take_magnitudes(const Method *method, char *buffer, tile_t tile, int64_t rows,
                            int64_t columns) noexcept nogil:
    cdef tile_t result = dense_tile(buffer, columns, size_of(real_dtype(method.compute)))
    cdef const void *source
    cdef int64_t row
    if tile.row_stride == columns * size_of(method.compute):
        rows, columns = 1, rows * columns
    for row in range(rows):
        source = tile_from(tile, row, 0).data
        method.magnitudes(tile_from(result, row, 0).data, &source, columns)
    return result


cdef tile_t compute_tile(const Job *job, int slot, tile_t tile, int64_t rows,
                         int64_t columns) noexcept nogil:
    cdef const Source *source = job.method.source
    cdef int64_t row, size = size_of(job.reduction.dtypes[INPUT])
    if tile.column_stride != size:
        return transposed(compute_tile(job, slot, transposed(tile), columns, rows))
    cdef tile_t result = dense_tile(job.computed + slot * job.computed_bytes, columns, size)
    if is_dense(tile, rows, columns, size):
        rows, columns = 1, rows * columns
    for row in range(rows):
        source.compute(source, tile_from(result, row, 0).data, tile_from(tile, row, 0).data,
                       columns)
    return result


cdef bint has_long_runs(const Job *job) noexcept nogil:
    cdef tile_t tile = job.layouts[INPUT]
    cdef int64_t size = size_of(job.reduction.dtypes[INPUT])
    cdef int64_t rows = job.tile_outputs, columns = job.tile_length
    if tile.column_stride != size:
        tile, rows, columns = transposed(tile), columns, rows
    if is_dense(tile, rows, columns, size):
        columns *= rows
    return tile.column_stride == size and columns >= SHORT_SOURCE_RUN


cdef totals_t add_tiles(const Job *job, const Cursor *kept, int64_t begin, int64_t end,
                        totals_t totals, int slot) noexcept nogil:
    """Starts one tile's totals, and adds steps `begin` to `end` - 1 of the reduced plan."""
    cdef const Reduction *reduction = job.reduction
    cdef const Iter *iter = &reduction.reduced
    cdef char buffers[2 * TILE_BYTES + ALIGNMENT]
    cdef Cursor cursor
    cdef batch_t batch
    cdef tile_t tile, staging
    cdef int64_t step, rows, columns, start, size = size_of(job.method.compute)
    cdef int i
    cursor_seek(&cursor, iter, begin)
    for i in range(INPUT, iter.operands):
        cursor.data[i] = kept.data[i] + (cursor.data[i] - iter.data[i])
    batch.outputs, batch.weights = outputs_at(job, kept), NULL
    job.method.reducer.start(totals, batch.outputs)
    for step in range(begin, end):
        start = cursor.index[job.length_axis] * job.tile_length
        batch.length = min(job.tile_length, job.length - start)
        if OPS[<int>reduction.op].rule == RULE_INDEX:
            batch.first_index = step // iter.dims[0] * job.length + start

        tile, rows, columns = job.layouts[INPUT], batch.outputs, batch.length
        tile.data = cursor.data[INPUT]
        if job.method.source != NULL:
            tile = compute_tile(job, slot, tile, rows, columns)
        if not job.by_rows:
            tile, rows, columns = transposed(tile), columns, rows
        elif job.tile_runs > 1:
            rows = min(job.tile_runs, job.runs - cursor.index[1] * job.tile_runs)
            tile.row_stride, batch.length = job.run_stride, rows * columns
        if job.staged:
            staging = dense_tile(aligned(buffers), columns, size)
            convert_tile(staging, job.method.compute, tile, reduction.dtypes[INPUT], rows, columns)
            if job.mended:
                rescale(<double *>staging.data, rows * columns * size // sizeof(double), job.scale)
            tile = staging
        if job.method.magnitudes != NULL:
            tile = take_magnitudes(&job.method, aligned(buffers) + TILE_BYTES, tile, rows, columns)
        batch.data, batch.stride = tile.data, tile.row_stride

        if iter.operands > WEIGHTS:
            batch.weights = cursor.data[WEIGHTS]
        if job.weights_staged:
            staging = dense_tile(aligned(buffers) + TILE_BYTES, batch.length, size)
            tile = tile_t(cursor.data[WEIGHTS], 0, job.layouts[WEIGHTS].column_stride)
            convert_tile(staging, job.method.compute, tile, reduction.dtypes[WEIGHTS],
                         1, batch.length)
            if job.mended:
                rescale(<double *>staging.data, batch.length * size // sizeof(double), job.scale)
            batch.weights = staging.data

        if job.by_rows:
            job.method.reducer.add_rows(totals, &batch)
        else:
            job.method.reducer.add_columns(totals, &batch)
        totals.count += batch.length
        cursor_advance(&cursor, iter, 0)
    return totals


cdef inline totals_t totals_at(const Job *job, char *memory, int64_t piece) noexcept nogil:
    memory += piece * job.method.reducer.planes * job.plane_bytes
    return totals_t(memory, job.plane_bytes, 0, job.method.parameter)


cdef void run_tiles(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef Job *job = <Job *>context
    cdef char memory[STACK_TOTALS + ALIGNMENT]
    cdef totals_t totals = (totals_at(job, aligned(memory), 0) if job.partials == NULL
                            else totals_at(job, job.partials, slot))
    cdef Cursor kept
    cdef int64_t _
    cursor_seek(&kept, &job.reduction.kept, begin)
    for _ in range(begin, end):
        store_totals(job, &kept, add_tiles(job, &kept, 0, job.steps, totals, slot))
        cursor_advance(&kept, &job.reduction.kept, 0)


cdef void run_chunks(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef Job *job = <Job *>context
    cdef int64_t piece, first, steps = ceil_div(job.steps, job.chunks)
    cdef totals_t totals
    cdef Cursor kept
    for piece in range(begin, end):
        cursor_seek(&kept, &job.reduction.kept, piece // job.chunks)
        totals = totals_at(job, job.partials, piece)
        first = piece % job.chunks * steps
        totals = add_tiles(job, &kept, first, min(first + steps, job.steps), totals, slot)
        job.partial_counts[piece] = totals.count


cdef void merge_chunks(Job *job, int64_t tiles) noexcept nogil:
    cdef Cursor kept
    cdef totals_t totals, later
    cdef int64_t tile, piece
    for tile in range(tiles):
        cursor_seek(&kept, &job.reduction.kept, tile)
        totals = totals_at(job, job.partials, tile * job.chunks)
        totals.count = job.partial_counts[tile * job.chunks]
        for piece in range(tile * job.chunks + 1, (tile + 1) * job.chunks):
            later = totals_at(job, job.partials, piece)
            later.count = job.partial_counts[piece]
            job.method.reducer.merge(totals, later, outputs_at(job, &kept))
            totals.count += later.count
        store_totals(job, &kept, totals)


cdef void choose_axes(Job *job) noexcept nogil:
    cdef Iter *kept = &job.reduction.kept
    cdef Iter *reduced = &job.reduction.reduced
    cdef bint keeps_order = OPS[<int>job.reduction.op].rule == RULE_INDEX
    cdef int i
    iter_follow_memory(kept, INPUT)
    reduced.data = kept.data
    if not keeps_order:
        iter_follow_memory(reduced, INPUT)
    kept.data = reduced.data  # which has moved to the far end of each reversed axis
    iter_merge(kept)
    iter_merge(reduced)

    job.output_axis = job.length_axis = 0
    if kept.dims[0] * reduced.dims[0] < TINY_TILE and not keeps_order:
        job.length_axis = iter_longest_axis(reduced, 0)
    if kept.dims[0] * reduced.dims[job.length_axis] < TINY_TILE:
        job.output_axis = iter_longest_axis(kept, 0)
    job.outputs, job.length = kept.dims[job.output_axis], reduced.dims[job.length_axis]
    for i in range(kept.operands):
        job.layouts[i] = tile_t(NULL, kept.strides[job.output_axis][i],
                                reduced.strides[job.length_axis][i])


cdef void choose_tiles(Job *job) noexcept nogil:
    cdef Reduction *reduction = job.reduction
    cdef tile_t layout = job.layouts[INPUT]
    cdef int64_t size = size_of(job.method.compute), length = max(job.length, 1)
    cdef int64_t entry_size = job.method.reducer.entry_size
    cdef int64_t room = TOTALS_BYTES // job.method.reducer.planes & -ALIGNMENT
    cdef int64_t outputs = min(job.outputs, min(room, TILE_BYTES) // entry_size)
    cdef bint weighted = reduction.kept.operands > WEIGHTS
    if weighted and job.layouts[WEIGHTS].row_stride != 0:
        outputs = 1  # a tile's outputs share their weights
    cdef bint lies_by_rows = magnitude(layout.column_stride) <= magnitude(layout.row_stride)
    cdef bint alternates = job.method.is_sum and length >= SHORT_RUN and is_dense(
        transposed(layout), length, outputs, size_of(reduction.dtypes[INPUT]))
    job.by_rows = (outputs == 1 or (lies_by_rows and length >= SHORT_RUN)
                   or (outputs < FEW_OUTPUTS and length > outputs and not alternates))
    job.staged = job.mended or not same_bits(reduction.dtypes[INPUT], job.method.compute) or (
        layout.column_stride if job.by_rows else layout.row_stride) != size
    job.weights_staged = weighted and (
        job.mended or not same_bits(reduction.dtypes[WEIGHTS], job.method.compute)
        or job.layouts[WEIGHTS].column_stride != size)

    # The direction in which memory runs gets its fill of the tile first.
    cdef int64_t capacity = UNSTAGED_TILE
    if job.staged or job.weights_staged or job.method.magnitudes != NULL:
        capacity = TILE_BYTES // size
    if lies_by_rows:
        job.tile_length = min(length, capacity)
        job.tile_outputs = min(outputs, capacity // job.tile_length)
    else:
        job.tile_outputs = min(outputs, capacity // min(length, COLUMN_DEPTH))
        job.tile_length = min(length, max(capacity // job.tile_outputs & -COLUMN_DEPTH,
                                          min(length, COLUMN_DEPTH)))
    job.plane_bytes = round_up(job.tile_outputs * entry_size, ALIGNMENT)
    job.runs, job.run_stride = reduction.reduced.dims[1], reduction.reduced.strides[1][INPUT]
    job.tile_runs = 1
    if (job.staged and job.outputs == 1 and job.length_axis == 0 and not weighted
            and OPS[<int>reduction.op].rule != RULE_INDEX):
        job.tile_runs = min(capacity // job.tile_length, max(job.runs, 1))


cdef lmmc_status_t run_job(Job *job, int64_t tiles, int64_t work) noexcept nogil:
    cdef int threads = lmmc_get_num_threads() if work >= PARALLEL_WORK else 1
    cdef int64_t partial_bytes = 0, pieces = tiles * job.chunks
    cdef Storage *scratch = NULL
    cdef int64_t totals_bytes = job.method.reducer.planes * job.plane_bytes
    job.partials = NULL
    if job.chunks > 1:
        partial_bytes = pieces * totals_bytes
    elif totals_bytes > STACK_TOTALS:
        partial_bytes = threads * totals_bytes
    if partial_bytes or job.computed_bytes:
        scratch = storage_new(OPS[<int>job.reduction.op].name,
                              partial_bytes + threads * job.computed_bytes, False)
        if scratch == NULL:
            return LMMC_STATUS_ALLOCATION_FAILED
        job.partials = scratch.begin if partial_bytes else NULL
        job.computed = scratch.begin + partial_bytes
    if job.chunks > 1:
        pool_run(run_chunks, job, pieces, 1, threads)
        merge_chunks(job, tiles)
    elif threads > 1:
        pool_run(run_tiles, job, tiles, grain_for(tiles, work), threads)
    else:
        run_tiles(job, 0, tiles, 0)
    if scratch != NULL:
        storage_release(scratch)
    return LMMC_STATUS_OK


cdef lmmc_status_t tile_and_run(Job *job, int64_t work) noexcept nogil:
    cdef Iter *kept = &job.reduction.kept
    cdef Iter *reduced = &job.reduction.reduced
    choose_tiles(job)
    iter_step_by(kept, job.output_axis, job.tile_outputs)
    iter_step_by(reduced, job.length_axis, job.tile_length)
    iter_step_by(reduced, 1, job.tile_runs)
    job.steps = product(reduced.ndim, reduced.dims)
    cdef int64_t tiles = product(kept.ndim, kept.dims)
    cdef int64_t totals_bytes = job.method.reducer.planes * job.plane_bytes
    cdef int64_t pieces = min(ENOUGH_PIECES, PARTIAL_BYTES // totals_bytes, work // UNSTAGED_TILE)
    job.chunks = min(job.steps, pieces // tiles)
    if job.chunks > 1:
        job.chunks = ceil_div(job.steps, ceil_div(job.steps, job.chunks))  # none left empty
    if job.method.source != NULL:
        if not has_long_runs(job):
            return LMMC_STATUS_NEEDS_COPY
        job.computed_bytes = round_up(
            job.tile_outputs * job.tile_length * size_of(job.reduction.dtypes[INPUT]), ALIGNMENT)
        work = saturating_product(work, job.method.source.cost)
    return run_job(job, tiles, work)


cdef void step_by_elements(Iter *iter, int axis, int64_t extent, int64_t length) noexcept nogil:
    """Undoes `plan_step_by`."""
    cdef int i
    iter.dims[axis] = length
    for i in range(iter.operands):
        iter.strides[axis][i] //= extent


cdef lmmc_status_t run_again(Job *job, int loss, int64_t work) noexcept nogil:
    cdef Reduction *reduction = job.reduction
    cdef lmmc_dtype_t compute = job.method.compute
    step_by_elements(&reduction.kept, job.output_axis, job.tile_outputs, job.outputs)
    step_by_elements(&reduction.reduced, 1, job.tile_runs, job.runs)
    step_by_elements(&reduction.reduced, job.length_axis, job.tile_length, job.length)
    job.mended, job.scale = loss, scale_for(loss, compute)
    job.method.compute = LMMC_COMPLEX128 if kind_of(compute) == KIND_COMPLEX else LMMC_FLOAT64
    job.method.reducer = reducers[<int>reduction.op][<int>job.method.compute]
    return tile_and_run(job, work)


cdef lmmc_status_t reduce_by_method(Reduction *reduction, Method method) noexcept nogil:
    cdef Job job
    job.reduction, job.method, job.computed_bytes = reduction, method, 0
    job.overflowed = job.underflowed = job.mended = 0
    cdef int64_t work, elements = product(reduction.reduced.ndim, reduction.reduced.dims)
    if multiply_overflows(product(reduction.kept.ndim, reduction.kept.dims), max(elements, 1),
                          &work):
        work = PARALLEL_WORK * ENOUGH_PIECES
    job.watched = possible_losses(reduction.op, method.compute) if elements else 0
    choose_axes(&job)
    cdef lmmc_status_t status = tile_and_run(&job, work)
    if not status and job.overflowed:
        status = run_again(&job, OVERFLOWED, work)
    if not status and job.underflowed:
        status = run_again(&job, UNDERFLOWED, work)
    return status


cdef lmmc_status_t reduce_by_iter(Reduction *reduction) noexcept nogil:
    cdef const reducer_t *reducer = reducers[<int>reduction.op][<int>reduction.compute]
    cdef Method method = Method(reducer, reduction.compute, NULL, 0, False, 1, NULL)
    return reduce_by_method(reduction, method)
