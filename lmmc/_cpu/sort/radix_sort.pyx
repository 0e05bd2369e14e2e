"""Sorts a list of keys. A long one is first dealt into buckets, which fit a cache and a thread."""
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memset

from lmmc._cpu.sort.kernels cimport SORT_BUCKETS, keys_t, sorter
from lmmc._runtime.pool cimport pool_run


cdef enum:
    MOST_CHUNKS = 64
    LEAST_CHUNK = 16384  # keys, to repay a table of counts
    BUCKET_GRAIN = 8


ctypedef struct Sort:
    keys_t keys
    int64_t *order
    int64_t chunks
    keys_t chunk_keys[MOST_CHUNKS]
    uint32_t *tables  # for each chunk, the counts and then the next places of the buckets
    int64_t *spare  # as long as the keys
    int64_t *warm_spares  # LONG_SORT for each thread, which stay in its cache


cdef inline int64_t chunks_for(int64_t count, int threads) noexcept nogil:
    return min(2 * threads, count // LEAST_CHUNK, MOST_CHUNKS)


cdef inline int64_t chunk_start(const Sort *sort, int64_t chunk) noexcept nogil:
    return sort.keys.count * chunk // sort.chunks


cdef void bound_chunks(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef Sort *sort = <Sort *>context
    cdef int64_t chunk, start
    for chunk in range(begin, end):
        start = chunk_start(sort, chunk)
        sort.chunk_keys[chunk] = sorter.bound_keys(sort.keys.data + start,
                                                   chunk_start(sort, chunk + 1) - start)


cdef void count_chunks(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Sort *sort = <const Sort *>context
    cdef int64_t chunk
    for chunk in range(begin, end):
        memset(sort.tables + chunk * SORT_BUCKETS, 0, SORT_BUCKETS * sizeof(uint32_t))
        sorter.count_buckets(sort.tables + chunk * SORT_BUCKETS, &sort.keys,
                             chunk_start(sort, chunk), chunk_start(sort, chunk + 1))


cdef void place_buckets(const Sort *sort) noexcept nogil:
    """Turns counts into places. In each bucket the chunks are in order, so the sort is stable."""
    cdef uint32_t total = 0
    cdef uint32_t *entry
    cdef int64_t bucket, chunk
    for bucket in range(SORT_BUCKETS):
        for chunk in range(sort.chunks):
            entry = sort.tables + chunk * SORT_BUCKETS + bucket
            entry[0], total = total, total + entry[0]


cdef void deal_chunks(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Sort *sort = <const Sort *>context
    cdef int64_t chunk
    for chunk in range(begin, end):
        sorter.fill_buckets(sort.order, sort.tables + chunk * SORT_BUCKETS, &sort.keys,
                            chunk_start(sort, chunk), chunk_start(sort, chunk + 1))


cdef void sort_buckets(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Sort *sort = <const Sort *>context
    cdef const uint32_t *ends = sort.tables + (sort.chunks - 1) * SORT_BUCKETS
    cdef int64_t *warm_spare = sort.warm_spares + slot * LONG_SORT
    cdef int64_t bucket, start, count
    for bucket in range(begin, end):
        start = ends[bucket - 1] if bucket else 0
        count = ends[bucket] - start
        if count:
            sorter.sort_bucket(sort.order + start, count, &sort.keys,
                               warm_spare if count <= LONG_SORT else sort.spare + start)


cdef int64_t sort_scratch(int64_t count, int threads) noexcept nogil:
    if count < LONG_SORT:
        return count
    return count + threads * LONG_SORT + chunks_for(count, threads) * SORT_BUCKETS // 2


cdef void sort_keys(int64_t *order, const int64_t *keys, int64_t count, int64_t *scratch,
                    int threads) noexcept nogil:
    if count < LONG_SORT:
        sorter.argsort(order, keys, count, scratch)
        return
    cdef Sort sort
    cdef int64_t chunk
    sort.keys = keys_t(keys, count, keys[0], keys[0])
    sort.order, sort.chunks = order, chunks_for(count, threads)
    sort.spare, sort.warm_spares = scratch, scratch + count
    sort.tables = <uint32_t *>(sort.warm_spares + threads * LONG_SORT)
    pool_run(bound_chunks, &sort, sort.chunks, 1, threads)
    for chunk in range(sort.chunks):
        sort.keys.least = min(sort.keys.least, sort.chunk_keys[chunk].least)
        sort.keys.greatest = max(sort.keys.greatest, sort.chunk_keys[chunk].greatest)
    pool_run(count_chunks, &sort, sort.chunks, 1, threads)
    place_buckets(&sort)
    pool_run(deal_chunks, &sort, sort.chunks, 1, threads)
    pool_run(sort_buckets, &sort, SORT_BUCKETS, BUCKET_GRAIN, threads)
