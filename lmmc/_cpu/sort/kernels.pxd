# The kernels that rank, search and count. Their header documents them.
from libc.stdint cimport int64_t, uint32_t

from lmmc._core.tensor.dtypes cimport DTYPE_COUNT


cdef extern from "_cpu/kernels.h" nogil:
    enum:
        SORT_BUCKETS

    ctypedef struct keys_t:
        const int64_t *data
        int64_t count, least, greatest

    ctypedef struct sorter_t:
        keys_t (*bound_keys)(const int64_t *keys, int64_t count) noexcept nogil
        void (*argsort)(int64_t *order, const int64_t *keys, int64_t count,
                        int64_t *spare) noexcept nogil
        void (*count_buckets)(uint32_t *counts, const keys_t *keys, int64_t begin,
                              int64_t end) noexcept nogil
        void (*fill_buckets)(int64_t *order, uint32_t *next, const keys_t *keys, int64_t begin,
                             int64_t end) noexcept nogil
        void (*sort_bucket)(int64_t *bucket, int64_t count, const keys_t *keys,
                            int64_t *spare) noexcept nogil
        int64_t (*select)(const int64_t *keys, int64_t count, int64_t *rank,
                          int64_t *spare) noexcept nogil

    ctypedef struct orderer_t:
        void (*make_keys[DTYPE_COUNT])(int64_t *keys, const void *source, int64_t count,
                                       int64_t flip) noexcept nogil
        int64_t nan_keys[DTYPE_COUNT]
        int64_t (*count_equal)(const int64_t *keys, int64_t count, int64_t key) noexcept nogil
        int64_t (*find_equal)(const int64_t *keys, int64_t count, int64_t key,
                              int64_t earlier) noexcept nogil
        int64_t (*list_below)(int64_t *listed, int64_t *indices, const int64_t *keys, int64_t count,
                              int64_t first, int64_t bound) noexcept nogil
        void (*advance_searches)(int64_t *positions, int64_t *offsets, const int64_t *probes,
                                 const int64_t *keys, int64_t count, int64_t step, int64_t stride,
                                 bint passes_equal) noexcept nogil
        void (*search_keys)(int64_t *positions, const int64_t *row, int64_t length,
                            const int64_t *keys, int64_t count, bint passes_equal) noexcept nogil
        void (*bincount)(void *totals, int64_t bins, const int64_t *numbers, const double *weights,
                         int64_t count) noexcept nogil

    const orderer_t *orderer "active_kernels->orderer"
    const sorter_t *sorter "active_kernels->orderer->sorter"
