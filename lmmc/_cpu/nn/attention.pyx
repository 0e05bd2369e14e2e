"""Scaled dot-product attention, in memory that does not grow with the lengths.

A piece of work is a block of one head's queries, held in panels. It takes the keys a block at a
time, and every panel folds that block into its running softmax, unless it is all hidden. Panels and
blocks of keys start at fixed places, so a result has the same bits on any number of threads.

Each query is a vector lane, so the weights are already the panel that the second product needs.
"""
from libc.math cimport INFINITY, log
from libc.stdint cimport int64_t
from libc.string cimport memcmp, memset

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call, optional
from lmmc._core.ops.nn cimport KEY, MASK, QUERY, VALUE, group_size
from lmmc._core.tensor.dtypes cimport convert, size_of
from lmmc._core.tensor.iterator cimport Cursor, Iter, cursor_seek
from lmmc._core.tensor.shape cimport (
    broadcast_stride, ceil_div, itemsize, product, round_up, shape_text, size_from_end,
)
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._cpu.kernels cimport PANEL_ROWS, kernels, tile_t
from lmmc._cpu.loop.tile cimport (
    convert_tile, dense_tile, has_adjacent_rows, is_dense, tile_from, transposed,
)
from lmmc._cpu.nn.attention_wide cimport LOGSUMEXP, OPERANDS, OUT, Query, attend_widely
from lmmc._cpu.nn.kernels cimport attender_t, attenders, attention_step_t
from lmmc._runtime.error cimport fail
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run


cdef enum:
    KEY_BLOCK = 16 * PANEL_ROWS  # so that a panel's scores stay in the first-level cache
    MOST_QUERIES = 256  # in a block, whose panels stay in the second
    FEWEST_QUERIES = 64  # to repay staging the keys and values again
    PIECES_PER_THREAD = 4
    LONGEST_ROW_BITS = 40  # the scratch for an expanded row any longer could not even be counted


ctypedef struct Job:
    attention_step_t step  # what is the same for every step
    const attender_t *attender
    Iter batch  # axis 0 has the heads
    tile_t matrices[OPERANDS]  # their strides; `batch` has their addresses
    lmmc_dtype_t dtypes[OPERANDS]
    int64_t groups[OPERANDS]  # how many heads share each of the operand's
    lmmc_dtype_t compute
    int64_t queries, keys, panel_queries, block_queries, blocks
    bint is_causal, has_mask, gives_logsumexp
    # For each thread: the scores, the mask, the keys, the values, and then the panels.
    char *scratch
    int64_t score_bytes, key_bytes, value_bytes, panel_bytes, scratch_bytes


cdef inline tile_t panel_rows(const Job *job, const void *panel) noexcept nogil:
    """A panel's array, seen with a row for each query."""
    return transposed(dense_tile(<char *>panel, job.panel_queries, size_of(job.compute)))


cdef inline void find_panel(const Job *job, attention_step_t *step, char *scratch,
                            int64_t query) noexcept nogil:
    cdef int64_t row_bytes = job.panel_queries * size_of(job.compute)
    cdef char *panel = (scratch + 2 * job.score_bytes + job.key_bytes + job.value_bytes
                        + query // job.panel_queries * job.panel_bytes)
    step.queries, step.sums = panel, panel + step.depth * row_bytes
    step.peaks = panel + (step.depth + step.width) * row_bytes
    step.totals = <char *>step.peaks + row_bytes


cdef tile_t stage(const Job *job, int which, tile_t source, int64_t rows, int64_t columns,
                  char *buffer) noexcept nogil:
    """Panels of several queries read a block many times, so even a ready one repays a copy."""
    cdef int64_t size = size_of(job.compute)
    cdef tile_t staged = dense_tile(buffer, columns, size)
    if columns == 0 or job.dtypes[which] == job.compute and (
            has_adjacent_rows(source, columns, size) if job.panel_queries == 1
            else is_dense(source, rows, columns, size)):
        return source
    convert_tile(staged, job.compute, source, job.dtypes[which], rows, columns)
    return staged


cdef void stage_block(const Job *job, attention_step_t *step, const tile_t *matrices, int64_t key,
                      int64_t keys, char *buffer) noexcept nogil:
    cdef tile_t values = tile_from(matrices[VALUE], key, 0)
    step.keys = stage(job, KEY, tile_from(matrices[KEY], key, 0), keys, step.depth, buffer)
    buffer += job.key_bytes
    if job.panel_queries == 1:
        step.values = stage(job, VALUE, values, keys, step.width, buffer)
    else:
        step.values = stage(job, VALUE, transposed(values), step.width, keys, buffer)


cdef bint hides_all(const Job *job, tile_t mask, int64_t rows, int64_t keys) noexcept nogil:
    """It looks only at a mask whose keys lie side by side."""
    cdef int64_t row, size = size_of(job.dtypes[MASK])
    cdef double first
    if not has_adjacent_rows(mask, keys, size):
        return False
    convert(&first, LMMC_FLOAT64, mask.data, job.dtypes[MASK], 1)
    if first != (0 if job.step.mask_selects else -INFINITY):
        return False
    for row in range(1, rows):
        if memcmp(mask.data, mask.data + row * mask.row_stride, keys * size):
            return False
    return memcmp(mask.data, mask.data + size, (keys - 1) * size) == 0


cdef void attend_to_block(const Job *job, const tile_t *matrices, int64_t first, int64_t queries,
                          int64_t key, int64_t keys, char *scratch) noexcept nogil:
    cdef attention_step_t step = job.step
    cdef tile_t mask
    cdef int64_t i, rows, query
    cdef bint is_staged = False
    step.scores, step.mask = scratch, scratch + job.score_bytes if job.has_mask else NULL
    for i in range(ceil_div(queries, job.panel_queries)):
        query = i * job.panel_queries
        rows = min(job.panel_queries, queries - query)
        step.horizon = first + query - key if job.is_causal else keys
        step.count = min(keys, step.horizon + rows)
        mask = tile_from(matrices[MASK], first + query, key)
        if step.count <= 0 or job.has_mask and hides_all(job, mask, rows, step.count):
            continue
        if not is_staged:
            stage_block(job, &step, matrices, key, keys, scratch + 2 * job.score_bytes)
            is_staged = True
        if job.has_mask:
            convert_tile(panel_rows(job, step.mask), job.compute, mask, job.dtypes[MASK], rows,
                         step.count)
        find_panel(job, &step, scratch, query)
        if job.panel_queries == 1:
            job.attender.attend_one(&step)
        else:
            job.attender.attend_several(&step)


cdef inline double of_query(const Job *job, const void *panel, int64_t i) noexcept nogil:
    return (<const float *>panel)[i] if job.compute == LMMC_FLOAT32 else (<const double *>panel)[i]


cdef void store_logsumexp(const Job *job, tile_t to, const attention_step_t *step,
                          int64_t queries) noexcept nogil:
    """Of each query's scores, or -inf if it saw no key. Where they overflowed it has no meaning."""
    cdef double value
    cdef int64_t i
    for i in range(queries):
        value = of_query(job, step.peaks, i) + log(of_query(job, step.totals, i))
        convert(to.data + i * to.row_stride, job.compute, &value, LMMC_FLOAT64, 1)


cdef void redo_lost(const Job *job, const tile_t *matrices, const attention_step_t *step,
                    int64_t first, int64_t queries) noexcept nogil:
    """Goes over those of a panel's queries that may have overflowed."""
    cdef Query query = Query(matrices, &job.dtypes[0], 0, job.keys, step.depth, step.width,
                             step.scale, job.has_mask)
    cdef int64_t i
    for i in range(queries):
        if not of_query(job, step.totals, i) > 0:
            query.row = first + i
            query.keys = min(job.keys, query.row + 1) if job.is_causal else job.keys
            attend_widely(&query)


cdef void attend(const Job *job, const tile_t *matrices, int64_t first,
                 char *scratch) noexcept nogil:
    """Computes the block of queries from `first` on."""
    cdef attention_step_t step = job.step
    cdef int64_t queries = min(job.block_queries, job.queries - first)
    cdef int64_t keys = min(job.keys, first + queries) if job.is_causal else job.keys
    cdef int64_t i, query, panels = ceil_div(queries, job.panel_queries)
    for i in range(panels):
        query = i * job.panel_queries
        find_panel(job, &step, scratch, query)
        memset(<void *>step.queries, 0, job.panel_bytes)
        if step.depth:
            convert_tile(panel_rows(job, step.queries), job.compute,
                         tile_from(matrices[QUERY], first + query, 0), job.dtypes[QUERY],
                         min(job.panel_queries, queries - query), step.depth)
    for i in range(ceil_div(keys, KEY_BLOCK)):
        attend_to_block(job, matrices, first, queries, i * KEY_BLOCK,
                        min(KEY_BLOCK, keys - i * KEY_BLOCK), scratch)
    for i in range(panels):
        query = i * job.panel_queries
        find_panel(job, &step, scratch, query)
        if job.gives_logsumexp:
            store_logsumexp(job, tile_from(matrices[LOGSUMEXP], first + query, 0), &step,
                            min(job.panel_queries, queries - query))
        job.attender.finish(&step, job.panel_queries)
        convert_tile(tile_from(matrices[OUT], first + query, 0), job.dtypes[OUT],
                     panel_rows(job, step.sums), job.compute,
                     min(job.panel_queries, queries - query), step.width)
        redo_lost(job, matrices, &step, first + query, min(job.panel_queries, queries - query))


cdef void attend_pieces(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef char *scratch = job.scratch + slot * job.scratch_bytes
    cdef tile_t matrices[OPERANDS]
    cdef Cursor cursor
    cdef int64_t piece, head
    cdef int i
    if job.has_mask:  # a short panel leaves some columns unset
        memset(scratch + job.score_bytes, 0, job.score_bytes)
    for piece in range(begin, end):
        cursor_seek(&cursor, &job.batch, piece // job.blocks)
        for i in range(OPERANDS):
            matrices[i] = job.matrices[i]
            matrices[i].data = cursor.data[i]
            if job.groups[i] > 1:
                head = cursor.index[0]
                matrices[i].data += (head // job.groups[i] - head) * job.batch.strides[0][i]
        attend(job, matrices, piece % job.blocks * job.block_queries, scratch)


cdef void describe(Job *job, const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const lmmc_tensor_t *tensor
    cdef int i, axis
    job.gives_logsumexp = call.result_count > 1
    job.batch.ndim, job.batch.operands = out.ndim - 2, OPERANDS
    for axis in range(job.batch.ndim):
        job.batch.dims[axis] = size_from_end(out, axis + 2)
    for i in range(OPERANDS):
        tensor = &out[i == LOGSUMEXP and job.gives_logsumexp]
        if i < OUT:
            tensor = call.inputs[i]
        job.dtypes[i], job.batch.data[i] = tensor.dtype, <char *>tensor.data
        job.groups[i] = group_size(call, i) if i == KEY or i == VALUE else 1
        job.matrices[i] = tile_t(NULL, broadcast_stride(tensor, 1) * itemsize(tensor),
                                 broadcast_stride(tensor, 0) * itemsize(tensor))
        for axis in range(job.batch.ndim):
            job.batch.strides[axis][i] = broadcast_stride(tensor, axis + 2) * itemsize(tensor)
    job.queries, job.keys = size_from_end(out, 1), size_from_end(call.inputs[KEY], 1)
    job.step.depth, job.step.width = size_from_end(call.inputs[KEY], 0), size_from_end(out, 0)
    job.step.scale, job.step.mask_selects = call.attrs.nn.scale, job.dtypes[MASK] == LMMC_BOOL
    job.is_causal, job.has_mask = call.attrs.nn.is_causal, optional(call, MASK) != NULL
    job.compute, job.attender = call.kernel_dtype, attenders[<int>call.kernel_dtype]


cdef void fold_groups_into_queries(Job *job) noexcept nogil:
    """A group's single queries become one head's several, so that its keys are read once."""
    cdef int64_t group = job.groups[KEY]
    cdef int i
    if job.queries != 1 or job.is_causal or group == 1 or group != job.groups[VALUE]:
        return
    job.queries, job.groups[KEY], job.groups[VALUE] = group, 1, 1
    job.batch.dims[0] //= group
    for i in range(OPERANDS):
        if i != KEY and i != VALUE:
            job.matrices[i].row_stride = job.batch.strides[0][i]
            job.batch.strides[0][i] *= group


cdef void choose_blocks(Job *job, int64_t heads, int threads) noexcept nogil:
    cdef int64_t size = size_of(job.compute), keys = min(job.keys, KEY_BLOCK)
    cdef int64_t columns = kernels.multipliers[<int>job.compute].panel_columns
    cdef int64_t wanted = ceil_div(threads * PIECES_PER_THREAD if threads > 1 else 1, heads)
    job.panel_queries = columns if 2 * job.queries > columns else 1
    job.blocks = max(ceil_div(job.queries, MOST_QUERIES),
                     min(wanted, job.queries // FEWEST_QUERIES))
    job.block_queries = round_up(ceil_div(job.queries, job.blocks), job.panel_queries)
    job.blocks = ceil_div(job.queries, job.block_queries)

    job.score_bytes = round_up(keys * job.panel_queries * size, ALIGNMENT) + ALIGNMENT
    job.key_bytes = round_up(keys * job.step.depth * size, ALIGNMENT)
    job.value_bytes = round_up(keys * job.step.width * size, ALIGNMENT)
    job.panel_bytes = round_up((job.step.depth + job.step.width + 2) * job.panel_queries * size,
                               ALIGNMENT)
    job.scratch_bytes = (2 * job.score_bytes + job.key_bytes + job.value_bytes
                         + job.block_queries // job.panel_queries * job.panel_bytes)


cdef lmmc_status_t run_attention(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef Job job
    cdef int threads = lmmc_get_num_threads() if call.work >= PARALLEL_WORK else 1
    describe(&job, call, out)
    if max(job.step.depth, job.step.width) >> LONGEST_ROW_BITS:
        return fail(LMMC_STATUS_ALLOCATION_FAILED, "attention: a row of shape %s or %s is too long",
                    shape_text(call.inputs[KEY]), shape_text(call.inputs[VALUE]))
    fold_groups_into_queries(&job)
    cdef int64_t heads = product(job.batch.ndim, job.batch.dims)
    choose_blocks(&job, heads, threads)
    cdef int64_t pieces = heads * job.blocks
    threads = min(threads, pieces)
    cdef Storage *scratch = storage_new("attention", threads * job.scratch_bytes, False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.scratch = scratch.begin
    pool_run(attend_pieces, &job, pieces, grain_for(pieces, call.work), threads)
    storage_release(scratch)
    return LMMC_STATUS_OK
