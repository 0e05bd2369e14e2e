from libc.stdint cimport int64_t, uintptr_t

from lmmc._core.types cimport lmmc_deleter_t, lmmc_device_t, lmmc_tensor_t
from lmmc._runtime.builtins cimport counter_read, counter_write


cdef enum:
    ALIGNMENT = 64  # a cache line, and the widest vector


# What an lmmc_storage_t points at. It heads its own block, and allocated data follows it there.
ctypedef struct Storage:
    int64_t count
    int64_t version  # changes with every write that the engine makes
    short marks  # for the Python door, which says by them that ops on this need watching
    char is_reused  # from the cache, so its pages are in place before the first write
    lmmc_device_t device
    int64_t symbol  # by which a trace knows a storage that was made under it
    char *begin
    char *end
    lmmc_deleter_t deleter
    void *deleter_context
    int64_t block_size
    void (*release)(void *context, void *block, size_t size) noexcept nogil  # null for free()
    void *release_context


cdef extern nogil:
    # Null, with the error set, if there is no memory.
    Storage *storage_new(const char *op, int64_t size, bint zeroed) noexcept
    void storage_release(Storage *storage) noexcept


cdef inline char *aligned(char *address) noexcept nogil:
    return address + (-<uintptr_t>address & (ALIGNMENT - 1))


cdef inline void mark_written(const lmmc_tensor_t *tensor) noexcept nogil:
    # Not an atomic increment: racing writers may share a step, but the version still moves.
    cdef Storage *storage = <Storage *>tensor.storage
    if storage != NULL:
        counter_write(&storage.version, counter_read(&storage.version) + 1)
