# The kernels of norms and attention. Their header documents them.
from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport DTYPE_COUNT
from lmmc._cpu.kernels cimport tile_t


cdef extern from "_cpu/kernels.h" nogil:
    ctypedef struct norm_rows_t:
        tile_t input "in"
        tile_t out
        const void *weight
        const void *bias
        char *deviations
        int64_t deviation_stride, rows, length
        double eps
        bint centres

    ctypedef struct channel_block_t:
        tile_t x, grad, out
        int64_t rows, channels, length
        const double *centres
        double *sums
        double *products
        const double *slopes
        const double *shifts
        const double *gains

    ctypedef struct attention_step_t:
        const void *queries
        const void *mask
        void *scores
        void *peaks
        void *totals
        void *sums
        tile_t keys, values
        int64_t count, depth, width, horizon
        double scale
        bint mask_selects

    ctypedef struct attender_t:
        void (*attend_one)(const attention_step_t *step) noexcept nogil
        void (*attend_several)(const attention_step_t *step) noexcept nogil
        void (*finish)(const attention_step_t *step, int64_t queries) noexcept nogil

    ctypedef void (*normalizer_t)(const norm_rows_t *rows) noexcept nogil

    normalizer_t normalizers "active_kernels->layer->normalize"[DTYPE_COUNT]
    void sum_channels "active_kernels->layer->sum_channels"(const channel_block_t *block) noexcept
    void map_channels "active_kernels->layer->map_channels"(const channel_block_t *block) noexcept
    const attender_t *attenders "active_kernels->layer->attenders"[DTYPE_COUNT]
