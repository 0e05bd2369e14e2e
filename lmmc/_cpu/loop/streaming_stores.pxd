# A result that is too large for the cache is computed into a small buffer, and sent on to memory.
from libc.stdint cimport int64_t, uintptr_t

from lmmc._core.tensor.shape cimport itemsize, numel
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, aligned
from lmmc._core.types cimport lmmc_tensor_t
from lmmc._runtime.builtins cimport counter_read


cdef extern from "_cpu/loop/streaming_stores.h" nogil:
    const bint HAS_STREAMING_STORES
    void stream_copy(char *to, const char *source, int64_t size) noexcept
    void finish_streaming() noexcept

cdef enum:
    UNCACHED_BYTES = 32 << 20  # fixed, since virtual machines misreport their share of the cache
    STREAM_STRETCH = 1024  # bytes; few enough that the CPU overlaps the reads and the writes

# Computes `count` elements, from the `first` on, into `out`.
ctypedef void (*Producer)(const void *job, char *out, int64_t first, int64_t count) noexcept nogil


cdef inline bint should_stream(const lmmc_tensor_t *out, const lmmc_tensor_t *const *inputs,
                               int arity) noexcept nogil:
    cdef Storage *storage = <Storage *>out.storage
    cdef int i
    if not HAS_STREAMING_STORES or numel(out) * itemsize(out) < UNCACHED_BYTES:
        return False
    # The lines are in the cache anyway if they are an input, or if the system has to clear them.
    for i in range(arity):
        if inputs[i].data == out.data:
            return False
    return storage == NULL or storage.is_reused or counter_read(&storage.version) > 0


cdef inline void produce_streamed(Producer produce, const void *job, char *out, int64_t size,
                                  int64_t first, int64_t end) noexcept nogil:
    """Fills the elements of `out` from `first` to `end`. `finish_streaming` must follow."""
    cdef char buffer[STREAM_STRETCH + ALIGNMENT]
    cdef int64_t count, to_next_line
    while first < end:
        to_next_line = -<uintptr_t>(out + first * size) % ALIGNMENT
        count = min((to_next_line if to_next_line and to_next_line % size == 0
                     else STREAM_STRETCH) // size, end - first)
        produce(job, aligned(buffer), first, count)
        stream_copy(out + first * size, aligned(buffer), count * size)
        first += count
