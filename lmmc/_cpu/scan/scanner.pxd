# The kernels that run along one axis. Their header documents them.
from libc.stdint cimport int64_t

from lmmc._core.ops.facts cimport OP_COUNT
from lmmc._core.tensor.dtypes cimport DTYPE_COUNT
from lmmc._cpu.kernels cimport tile_t


cdef extern from "_cpu/kernels.h" nogil:
    enum:
        MOST_LINES, MOST_PASSES, SCAN_STATE_BYTES

    ctypedef struct stretch_t:
        tile_t input "in"
        tile_t out
        int64_t lines, first, length
        void *state
        bint keeps

    ctypedef void (*pass_t)(const stretch_t *stretch) noexcept nogil

    ctypedef struct scan_t:
        int passes
        int64_t shortest_row
        pass_t by_rows[MOST_PASSES]
        pass_t by_columns[MOST_PASSES]

    const scan_t *scans "active_kernels->scanner->scans"[OP_COUNT][DTYPE_COUNT]
