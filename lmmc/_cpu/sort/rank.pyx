"""Runs the ops that rank the elements along an axis, a row at a time.

Each element is read once, as a key, so a thread that writes it meanwhile cannot upset the counts.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.dtypes cimport size_of
from lmmc._core.tensor.iterator cimport (
    Cursor, Iter, cursor_advance, cursor_seek, iter_broadcast, iter_follow_memory, iter_merge,
)
from lmmc._core.tensor.shape cimport axis_length, product, round_up
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._cpu.index.picker cimport picker, pieces_t
from lmmc._cpu.kernels cimport kernels, tile_t
from lmmc._cpu.loop.tile cimport dense_tile
from lmmc._cpu.sort.kernels cimport orderer, sorter
from lmmc._cpu.sort.radix_sort cimport LONG_SORT, sort_keys, sort_scratch
from lmmc._runtime.pool cimport GRAIN_WORK, PARALLEL_WORK, grain_for, pool_run


cdef enum:
    OUTPUT, INPUT, VALUES


cdef enum:
    KEY_BLOCK = 1024
    SHORT_ROW = 32  # sorting this many keys is as quick as selecting from them
    FIRST_CANDIDATES = 128
    STACK_SCRATCH = 2048  # int64s
    LINE = 8  # int64s


ctypedef struct Ranking:
    lmmc_op_t op
    lmmc_dtype_t dtype
    Iter rows
    int64_t length, stride  # of a row of the input; strides are in bytes
    int64_t results, result_stride, value_stride  # and of the outputs
    bint gives_values
    int64_t k, flip
    bint sorts  # each whole row
    int row_threads  # that share one row
    int64_t held  # the most keys that a row needs at once
    int64_t *scratch
    int64_t scratch_size  # for each thread that takes rows


# One row, and the arrays of `held` items in which it is ranked.
ctypedef struct Row:
    const Ranking *ranking
    char *data
    char *out
    char *values
    int64_t *keys
    int64_t *order
    int64_t *indices
    int64_t *spare  # followed by the rest of what a sort needs


cdef void read_keys(const Row *row, int64_t *keys, int64_t first, int64_t count) noexcept nogil:
    cdef const Ranking *ranking = row.ranking
    cdef int64_t staged[KEY_BLOCK]
    cdef int64_t block, size = size_of(ranking.dtype)
    cdef char *source = row.data + first * ranking.stride
    if ranking.stride == size:
        orderer.make_keys[<int>ranking.dtype](keys, source, count, ranking.flip)
        return
    while count:
        block = min(count, KEY_BLOCK)
        kernels.copy_tile(dense_tile(<char *>staged, block, size),
                          tile_t(source, 0, ranking.stride), 1, block, size)
        orderer.make_keys[<int>ranking.dtype](keys, staged, block, ranking.flip)
        keys, source, count = keys + block, source + block * ranking.stride, count - block


cdef void read_part(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Row *row = <const Row *>context
    read_keys(row, row.keys + begin, begin, end - begin)


cdef void sort_row(Row *row) noexcept nogil:
    cdef const Ranking *ranking = row.ranking
    if ranking.row_threads == 1:
        read_keys(row, row.keys, 0, ranking.length)
    else:
        pool_run(read_part, row, ranking.length, GRAIN_WORK, ranking.row_threads)
    sort_keys(row.order, row.keys, ranking.length, row.spare, ranking.row_threads)


cdef int64_t keep_least(const Row *row, int64_t count) noexcept nogil:
    """Leaves the k least of `count` candidates in their order, and gives the greatest of those."""
    cdef int64_t *keys = row.keys
    cdef int64_t *indices = row.indices
    cdef int64_t i, key, kept = 0, ties = row.ranking.k - 1
    cdef int64_t bound = sorter.select(keys, count, &ties, row.spare)
    for i in range(count):
        key = keys[i]
        keys[kept], indices[kept] = key, indices[i]
        kept += (key < bound) | ((key == bound) & (ties >= 0))
        ties -= key == bound
    return bound


cdef inline int64_t most_candidates(int64_t k) noexcept nogil:
    return max(2 * k, FIRST_CANDIDATES)


cdef void sort_least(const Row *row) noexcept nogil:
    """Keeps as candidates the keys below the k-th least so far, and thins them as they pile up."""
    cdef const Ranking *ranking = row.ranking
    cdef int64_t block[KEY_BLOCK]
    cdef int64_t i, size, k = ranking.k, seen = min(most_candidates(k), ranking.length)
    read_keys(row, row.keys, 0, seen)
    for i in range(seen):
        row.indices[i] = i
    cdef int64_t bound = keep_least(row, seen), count = k
    while seen < ranking.length:
        size = min(ranking.length - seen, seen, KEY_BLOCK)
        read_keys(row, block, seen, size)
        count += orderer.list_below(row.keys + count, row.indices + count, block, size, seen, bound)
        seen += size
        if count >= most_candidates(k) or (seen == ranking.length and count > k):
            bound, count = keep_least(row, count), k
    sort_keys(row.order, row.keys, k, row.spare, ranking.row_threads)
    for i in range(k):
        row.order[i] = row.indices[row.order[i]]


cdef int64_t wanted_rank(const Row *row) noexcept nogil:
    cdef const Ranking *ranking = row.ranking
    if ranking.op == LMMC_OP_KTHVALUE:
        return ranking.k - 1
    cdef int64_t numbers = ranking.length, nan = orderer.nan_keys[<int>ranking.dtype]
    if nan:
        numbers -= orderer.count_equal(row.keys, ranking.length, nan)
    if ranking.op == LMMC_OP_MEDIAN and numbers < ranking.length:
        return numbers  # the first NaN
    return max(numbers - 1, 0) // 2


cdef int64_t select_index(const Row *row) noexcept nogil:
    cdef int64_t length = row.ranking.length
    read_keys(row, row.keys, 0, length)
    cdef int64_t rank = wanted_rank(row), key = sorter.select(row.keys, length, &rank, row.spare)
    return orderer.find_equal(row.keys, length, key, rank)


cdef int64_t commonest_index(const Row *row) noexcept nogil:
    """Of a sorted row. A NaN equals nothing, so it wins only where there is no number."""
    cdef int64_t nan = orderer.nan_keys[<int>row.ranking.dtype]
    cdef int64_t i, key, previous = 0, run = 0, longest = 0, best = 0
    for i in range(row.ranking.length):
        key = row.keys[row.order[i]]
        if nan and key == nan:
            break
        run, previous = run * (key == previous) + 1, key
        if run > longest:
            longest, best = run, i
    return row.order[best]


cdef void rank_row(Row *row, int64_t *out) noexcept nogil:
    cdef const Ranking *ranking = row.ranking
    cdef int64_t size = sizeof(int64_t)
    if ranking.sorts:
        sort_row(row)
    elif ranking.op == LMMC_OP_TOPK:
        sort_least(row)

    if ranking.op == LMMC_OP_MODE:
        out[0] = commonest_index(row)
    elif ranking.op != LMMC_OP_ARGSORT and ranking.op != LMMC_OP_TOPK:
        out[0] = row.order[wanted_rank(row)] if ranking.sorts else select_index(row)
    elif row.order != out:
        kernels.copy_tile(tile_t(<char *>out, 0, ranking.result_stride),
                          dense_tile(<char *>row.order, ranking.results, size),
                          1, ranking.results, size)


cdef void copy_values(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    """From the row itself, while that is in the cache. A key has lost a zero's sign."""
    cdef const Row *row = <const Row *>context
    cdef const Ranking *ranking = row.ranking
    cdef int64_t offsets[KEY_BLOCK]
    cdef pieces_t pieces = pieces_t(NULL, ranking.value_stride, row.data, &offsets[0], 0,
                                    size_of(ranking.dtype))
    cdef int64_t i, index
    while begin < end:
        pieces.even, pieces.count = row.values + begin * pieces.step, min(end - begin, KEY_BLOCK)
        for i in range(pieces.count):
            index = (<int64_t *>(row.out + (begin + i) * ranking.result_stride))[0]
            offsets[i] = index * ranking.stride
        picker.gather(&pieces)
        begin += pieces.count


cdef inline bint sorts_in_output(const Ranking *ranking) noexcept nogil:
    return ranking.op == LMMC_OP_ARGSORT and ranking.result_stride == sizeof(int64_t)


cdef int64_t lay_out(const Ranking *ranking, int64_t *scratch, Row *row) noexcept nogil:
    """Gives a row those arrays that the op uses, and tells how much scratch they take."""
    cdef bint keeps_candidates = ranking.op == LMMC_OP_TOPK and not ranking.sorts
    cdef bint has_order = keeps_candidates or (ranking.sorts and not sorts_in_output(ranking))
    cdef int64_t order = ranking.held, indices = order + has_order * ranking.held
    cdef int64_t spare = indices + keeps_candidates * ranking.held
    if scratch != NULL:
        row[0] = Row(ranking, NULL, NULL, NULL, scratch, scratch + order, scratch + indices,
                     scratch + spare)
    return round_up(spare + sort_scratch(ranking.held, ranking.row_threads), LINE)


cdef void rank_rows(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Ranking *ranking = <const Ranking *>context
    cdef Cursor cursor
    cdef Row row
    cdef int64_t _
    lay_out(ranking, ranking.scratch + slot * ranking.scratch_size, &row)
    cursor_seek(&cursor, &ranking.rows, begin)
    for _ in range(begin, end):
        row.data, row.out, row.values = cursor.data[INPUT], cursor.data[OUTPUT], cursor.data[VALUES]
        if sorts_in_output(ranking):
            row.order = <int64_t *>row.out
        rank_row(&row, <int64_t *>row.out)
        if ranking.gives_values and ranking.row_threads == 1:
            copy_values(&row, 0, ranking.results, 0)
        elif ranking.gives_values:
            pool_run(copy_values, &row, ranking.results, GRAIN_WORK, ranking.row_threads)
        cursor_advance(&cursor, &ranking.rows, 0)


cdef void plan_rows(Ranking *ranking, const lmmc_tensor_t *x, const lmmc_tensor_t *out,
                    int64_t axis) noexcept nogil:
    cdef const lmmc_tensor_t *operands[3]
    cdef Iter *rows = &ranking.rows
    cdef int64_t from_end = x.ndim - 1 - axis
    operands[OUTPUT], operands[INPUT], operands[VALUES] = out, x, &out[ranking.gives_values]
    iter_broadcast(rows, x.ndim, x.dims, operands, 3)
    ranking.length, ranking.results = axis_length(x, axis), axis_length(out, axis)
    ranking.stride = ranking.result_stride = ranking.value_stride = 0
    if x.ndim:
        ranking.stride = rows.strides[from_end][INPUT]
        ranking.result_stride = rows.strides[from_end][OUTPUT]
        ranking.value_stride = rows.strides[from_end][VALUES]
        rows.dims[from_end] = 1
    iter_follow_memory(rows, INPUT)
    iter_merge(rows)


cdef lmmc_status_t run_ranking(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef Ranking ranking
    ranking.op, ranking.dtype = call.op, call.inputs[0].dtype
    ranking.gives_values = call.result_count > 1
    ranking.k, ranking.flip = call.attrs.sort.k, -call.attrs.sort.descending
    plan_rows(&ranking, call.inputs[0], out, call.attrs.sort.axis)
    ranking.sorts = (call.op == LMMC_OP_ARGSORT or call.op == LMMC_OP_MODE
                     or ranking.length <= SHORT_ROW
                     or (call.op == LMMC_OP_TOPK and 2 * ranking.k >= ranking.length))
    ranking.held = ranking.length
    if call.op == LMMC_OP_TOPK:
        ranking.held = min(ranking.length, most_candidates(ranking.k) + KEY_BLOCK)

    cdef int64_t rows = product(ranking.rows.ndim, ranking.rows.dims)
    cdef int threads = lmmc_get_num_threads() if call.work >= PARALLEL_WORK else 1
    ranking.row_threads = 1
    if rows < threads and (ranking.length if ranking.sorts else ranking.results) >= LONG_SORT:
        ranking.row_threads, threads = threads, 1
    threads = min(threads, rows)

    cdef int64_t stack[STACK_SCRATCH]
    cdef Storage *storage = NULL
    ranking.scratch, ranking.scratch_size = stack, lay_out(&ranking, NULL, NULL)
    if threads * ranking.scratch_size > STACK_SCRATCH:
        storage = storage_new(OPS[<int>call.op].name,
                              threads * ranking.scratch_size * sizeof(int64_t), False)
        if storage == NULL:
            return LMMC_STATUS_ALLOCATION_FAILED
        ranking.scratch = <int64_t *>storage.begin
    pool_run(rank_rows, &ranking, rows, grain_for(rows, call.work), threads)
    if storage != NULL:
        storage_release(storage)
    return LMMC_STATUS_OK
