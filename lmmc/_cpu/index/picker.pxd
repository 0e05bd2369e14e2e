# The kernels that move elements to and from listed places. Their headers document them.
from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport DTYPE_COUNT


cdef extern from "_cpu/kernels.h" nogil:
    ctypedef struct pieces_t:
        char *even
        int64_t step
        char *base
        const int64_t *offsets
        int64_t count, bytes

    ctypedef void (*mover_t)(const pieces_t *pieces) noexcept nogil

    ctypedef struct picker_t:
        mover_t gather, scatter
        bint (*add_offsets)(int64_t *offsets, const int64_t *starts, const int64_t *indices,
                            int64_t count, int64_t size, int64_t wrap,
                            int64_t stride) noexcept nogil
        int64_t (*first_outside)(const int64_t *indices, int64_t count, int64_t lowest,
                                 int64_t size) noexcept nogil
        int64_t (*count_true)(const char *mask, int64_t mask_stride, int64_t count) noexcept nogil
        int64_t (*list_true)(int64_t *offsets, const char *mask, int64_t mask_stride,
                             int64_t count, int64_t first, int64_t stride) noexcept nogil

    ctypedef struct gatherer_t:
        mover_t add[DTYPE_COUNT]
        mover_t mul[DTYPE_COUNT]
        mover_t min[DTYPE_COUNT]
        mover_t max[DTYPE_COUNT]
        void (*split_positions)(int64_t *positions, int64_t *remainders, int64_t count,
                                int64_t size) noexcept nogil

    const picker_t *picker "active_kernels->picker"
    const gatherer_t *gatherer "active_kernels->gatherer"
