# The table of kernels. Its header documents it.
from libc.stdint cimport int64_t

from lmmc._core.ops.facts cimport OP_COUNT
from lmmc._core.tensor.dtypes cimport DTYPE_COUNT
from lmmc._core.types cimport lmmc_dtype_t


cdef extern from "_cpu/kernels.h" nogil:
    enum:
        PANEL_ROWS, TINY_MATRIX

    ctypedef struct tile_t:
        char *data
        int64_t row_stride, column_stride

    ctypedef void (*loop_t)(void *out, const void *const *inputs, int64_t count) noexcept nogil

    ctypedef struct panels_t:
        tile_t c, a
        void *b
        tile_t unpacked
        int64_t rows, columns, depth
        bint accumulates

    ctypedef struct multiplier_t:
        int64_t panel_columns
        void (*multiply_panels)(const panels_t *panels) noexcept nogil
        void (*multiply_tiny)(tile_t c, tile_t a, tile_t b, int64_t rows, int64_t columns,
                              int64_t depth, int64_t count, const int64_t *steps) noexcept nogil
        void (*multiply_dots)(const panels_t *panels) noexcept nogil
        int64_t lanes

    ctypedef struct kernels_t:
        loop_t loops[OP_COUNT][DTYPE_COUNT]
        loop_t mixed_sign_loops[OP_COUNT][2]
        const multiplier_t *multipliers[DTYPE_COUNT]
        void (*cast)(void *to, lmmc_dtype_t to_dtype, const void *source,
                     lmmc_dtype_t source_dtype, int64_t count) noexcept nogil
        void (*copy_tile)(tile_t to, tile_t source, int64_t rows, int64_t columns,
                          int64_t size) noexcept nogil

    const kernels_t *kernels "active_kernels"
