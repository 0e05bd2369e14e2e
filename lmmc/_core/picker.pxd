# The kernels that move elements to and from listed places. Their header documents them.
from libc.stdint cimport int64_t


cdef extern from "_kernels/kernels.h" nogil:
    ctypedef struct pieces_t:
        char *even
        int64_t step
        char *base
        const int64_t *offsets
        int64_t count, bytes

    ctypedef struct picker_t:
        void (*gather)(const pieces_t *pieces) noexcept nogil
        void (*scatter)(const pieces_t *pieces) noexcept nogil
        bint (*add_offsets)(int64_t *offsets, const int64_t *indices, int64_t count, int64_t size,
                            int64_t wrap, int64_t stride) noexcept nogil
        int64_t (*count_true)(const char *mask, int64_t mask_stride, int64_t count) noexcept nogil
        int64_t (*list_true)(int64_t *offsets, const char *mask, int64_t mask_stride,
                             int64_t count, int64_t first, int64_t stride) noexcept nogil

    const picker_t *picker "active_kernels->picker"
