# The kernels that slide a window. Their header documents them.
from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport DTYPE_COUNT
from lmmc._core.types cimport lmmc_dtype_t
from lmmc._cpu.kernels cimport tile_t


cdef extern from "_cpu/kernels.h" nogil:
    enum:
        IMAGE_AXIS, CHANNEL_AXIS, ROW_AXIS, COLUMN_AXIS, IMAGE_RANK, OVERRUN_BYTES

    ctypedef struct images_t:
        char *data
        lmmc_dtype_t dtype
        int64_t dims[IMAGE_RANK]
        int64_t strides[IMAGE_RANK]

    ctypedef struct taps_t:
        const char *source
        const int64_t *offsets
        int64_t count

    ctypedef struct walk_t:
        int64_t image, row, column, rows, columns, image_pitch, row_pitch

    ctypedef struct span_t:
        int64_t first, count
        const double *weights
        double divisor

    ctypedef void (*mix_t)(const images_t *to, const images_t *source,
                           const span_t *spans) noexcept nogil

    ctypedef struct slider_t:
        void (*copy)(const images_t *to, const images_t *source) noexcept nogil
        void (*pack)(tile_t to, const taps_t *taps, walk_t *walk, int64_t count) noexcept nogil
        void (*correlate)(void *out, const taps_t *taps, const void *weights, const void *bias,
                          int64_t count) noexcept nogil
        void (*maximum)(void *out, const taps_t *taps, int64_t count,
                        bint finds_taps) noexcept nogil
        void (*add_dots)(void *sums, const void *vector, tile_t matrix, int64_t rows,
                         int64_t length) noexcept nogil
        mix_t mix_rows, mix_columns

    const slider_t sliders "active_kernels->window->sliders"[DTYPE_COUNT]
