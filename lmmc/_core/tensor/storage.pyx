"""Counted blocks of memory, the allocator behind them, and a bounded cache of freed ones.

The system takes large blocks back at once, and faulting their pages in again costs several times
more than an elementwise op on them. The cache spares a chain of ops that cost.
"""
from libc.stdint cimport INT64_MAX, int64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memmove, memset

from lmmc._core.types cimport *
from lmmc._runtime.budget cimport LEAST_BUDGET, thread_budget
from lmmc._runtime.builtins cimport counter_add, counter_read, counter_write
from lmmc._runtime.error cimport fail, refuse_null
from lmmc._runtime.freeing cimport free_shallowly
from lmmc._runtime.isa cimport check_forced_isa
from lmmc._runtime.poison cimport UNDER_ASAN, poison, unpoison
from lmmc._runtime.pool cimport pool_stop, share_out
from lmmc._runtime.system cimport advise_huge_pages, lock_allocator, trim_heap, unlock_allocator


cdef enum:
    SMALLEST_CACHED = 64 << 10
    CACHE_BYTES = 256 << 20
    CACHE_BLOCKS = 32
    HUGE_BLOCK = 4 << 20
    RED_ZONE = UNDER_ASAN * ALIGNMENT  # between a header and its data


# lmmc_allocator_t, less its reserved space.
ctypedef struct Allocator:
    void *(*allocate)(void *context, size_t size) noexcept nogil
    void (*release)(void *context, void *block, size_t size) noexcept nogil
    void *context


cdef int64_t live_bytes
cdef int64_t has_custom_allocator
# The allocator's lock guards the rest.
cdef Allocator custom_allocator
cdef Storage *cache[CACHE_BLOCKS]  # oldest first
cdef int cached_blocks
cdef int64_t cached_bytes


cdef Storage *remove_from_cache(int position) noexcept nogil:
    global cached_blocks, cached_bytes
    cdef Storage *block = cache[position]
    cached_blocks -= 1
    cached_bytes -= block.block_size
    unpoison(block, block.block_size)
    memmove(cache + position, cache + position + 1, (cached_blocks - position) * sizeof(block))
    return block


cdef Storage *take_from_cache(int64_t size) noexcept nogil:
    """The most recently freed block that fits with little waste: it is likeliest to be warm."""
    cdef Storage *block = NULL
    cdef int position
    lock_allocator()
    for position in range(cached_blocks - 1, -1, -1):
        if 0 <= cache[position].block_size - size <= size // 4:
            block = remove_from_cache(position)
            break
    unlock_allocator()
    return block


cdef void put_in_cache(Storage *block) noexcept nogil:
    global cached_blocks, cached_bytes
    lock_allocator()
    while cached_blocks == CACHE_BLOCKS or cached_bytes + block.block_size > CACHE_BYTES:
        free(remove_from_cache(0))
    cache[cached_blocks] = block
    cached_blocks += 1
    cached_bytes += block.block_size
    poison(block, block.block_size)
    unpoison(&block.block_size, sizeof(block.block_size))
    unlock_allocator()


cdef Storage *system_block(int64_t size, bint zeroed) noexcept nogil:
    cdef Storage *block = <Storage *>(calloc(1, size) if zeroed else malloc(size))
    if block == NULL:
        lmmc_empty_cache()
        block = <Storage *>(calloc(1, size) if zeroed else malloc(size))
    if block != NULL and size >= HUGE_BLOCK:
        advise_huge_pages(block, size)
    return block


cdef void clear_lines(void *data, int64_t begin, int64_t end, int _slot) noexcept nogil:
    memset(<char *>data + begin * ALIGNMENT, 0, (end - begin) * ALIGNMENT)


cdef inline void clear(char *data, int64_t size) noexcept nogil:
    cdef int64_t lines = size // ALIGNMENT if size >= SMALLEST_CACHED else 0
    if lines:
        share_out(clear_lines, data, lines, size // 16)
    memset(data + lines * ALIGNMENT, 0, size - lines * ALIGNMENT)


cdef Storage *storage_new(const char *op, int64_t size, bint zeroed) noexcept nogil:
    cdef int64_t overhead = sizeof(Storage) + RED_ZONE + ALIGNMENT
    cdef int64_t block_size = min(size, INT64_MAX // 2) + overhead
    cdef Allocator allocator = Allocator(NULL, NULL, NULL)
    cdef Storage *block = NULL
    cdef bint is_reused = False
    if size > LEAST_BUDGET and 0 < thread_budget() < size:
        fail(LMMC_STATUS_ALLOCATION_FAILED, "%s: could not allocate %ld bytes, which is over the "
             "limit of %ld for this saved graph", op, size, thread_budget())
        return NULL
    if counter_read(&has_custom_allocator):
        lock_allocator()
        allocator = custom_allocator
        unlock_allocator()

    if allocator.allocate != NULL:
        block = <Storage *>allocator.allocate(allocator.context, block_size)
    else:
        if block_size >= SMALLEST_CACHED:
            block = take_from_cache(block_size)
        if block != NULL:
            block_size, is_reused = block.block_size, True
        elif zeroed and block_size >= HUGE_BLOCK:
            block = system_block(block_size, True)  # fresh pages are zero without being touched
            zeroed = False
        else:
            block = system_block(block_size, False)
    if block == NULL:
        fail(LMMC_STATUS_ALLOCATION_FAILED, "%s: could not allocate %ld bytes", op, size)
        return NULL

    cdef char *data = aligned(<char *>(block + 1) + RED_ZONE)
    block[0] = Storage(count=1, version=0, marks=0, is_reused=is_reused, device=LMMC_DEVICE_CPU,
                       symbol=0, begin=data, end=data + size, deleter=NULL, deleter_context=NULL,
                       block_size=block_size, release=allocator.release,
                       release_context=allocator.context)
    poison(block + 1, data - <char *>(block + 1))
    poison(data + size, <char *>block + block_size - (data + size))
    if zeroed:
        clear(data, size)
    counter_add(&live_bytes, block_size)
    return block


cdef inline void free_block(Storage *storage) noexcept nogil:
    counter_add(&live_bytes, -storage.block_size)
    if storage.release != NULL:
        unpoison(storage, storage.block_size)
        storage.release(storage.release_context, storage, storage.block_size)
    elif SMALLEST_CACHED <= storage.block_size <= CACHE_BYTES:
        put_in_cache(storage)
    else:
        free(storage)


cdef void free_adopted(void *storage) noexcept nogil:
    (<Storage *>storage).deleter((<Storage *>storage).deleter_context)
    free_block(<Storage *>storage)


cdef void storage_release(Storage *storage) noexcept nogil:
    # The last owner has nobody to race with, and can skip the atomic.
    if counter_read(&storage.count) > 1 and counter_add(&storage.count, -1) > 0:
        return
    if storage.deleter == NULL:
        free_block(storage)
    else:  # which may release another storage, and so on
        free_shallowly(storage, <void **>&storage.begin, free_adopted)


cdef extern lmmc_status_t lmmc_set_allocator(const lmmc_allocator_t *allocator) noexcept nogil:
    global custom_allocator
    cdef size_t i
    if allocator != NULL:
        if allocator.allocate == NULL or allocator.release == NULL:
            return refuse_null("set_allocator")
        for i in range(sizeof(allocator.reserved) // sizeof(allocator.reserved[0])):
            if allocator.reserved[i]:  # so that a later release can give them a meaning
                return fail(LMMC_STATUS_INVALID_ARGUMENT,
                            "set_allocator: the reserved fields must be zero")
    lock_allocator()
    if allocator != NULL:
        custom_allocator = Allocator(allocator.allocate, allocator.release, allocator.context)
    else:
        custom_allocator = Allocator(NULL, NULL, NULL)
    counter_write(&has_custom_allocator, allocator != NULL)
    unlock_allocator()
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_memory_stats(lmmc_memory_stats_t *out) noexcept nogil:
    if out == NULL:
        return refuse_null("memory_stats")
    memset(out, 0, sizeof(out[0]))
    out.live_bytes = counter_read(&live_bytes)
    lock_allocator()
    out.cached_bytes = cached_bytes
    unlock_allocator()
    return LMMC_STATUS_OK


cdef extern void lmmc_empty_cache() noexcept nogil:
    lock_allocator()
    while cached_blocks:
        free(remove_from_cache(cached_blocks - 1))
    unlock_allocator()
    trim_heap()


cdef extern lmmc_status_t lmmc_init() noexcept nogil:
    return check_forced_isa()


cdef extern lmmc_status_t lmmc_deinit() noexcept nogil:
    pool_stop()
    lmmc_empty_cache()
    return LMMC_STATUS_OK
