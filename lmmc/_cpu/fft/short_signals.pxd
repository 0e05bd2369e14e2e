from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport DTYPE_COUNT
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t
from lmmc._cpu.kernels cimport tile_t


# The header documents these.
cdef extern from "_cpu/fft/fft_table.h" nogil:
    enum:
        GREATEST_PRIME

    ctypedef struct transforms_t:
        tile_t to
        tile_t source "from"
        int64_t count, length, given
        bint is_real, is_inverse
        double scale
        const void *roots
        void *scratch
        bint *is_finite

    ctypedef struct powers_t:
        void *to
        int64_t order, rows, columns
        bint squares, is_inverse
        int shift
        void *scratch

    ctypedef struct fft_table_t:
        int64_t lanes
        void (*list_roots)(void *roots, int64_t length) noexcept nogil
        void (*transform)(const transforms_t *transforms) noexcept nogil
        void (*list_powers)(const powers_t *powers) noexcept nogil
        void (*untangle_row)(void *row, int64_t half, const void *roots,
                             bint is_inverse) noexcept nogil

    const fft_table_t *fft_tables "active_kernels->fft_tables"[DTYPE_COUNT]


# `scale` times the plain sums, for signals that are cut or padded to `length`.
ctypedef struct Transform:
    int64_t length
    bint is_inverse
    double scale
    bint *is_finite  # cleared if a result is not


cdef extern nogil:
    # Of each row. The dtypes say whether the signal is real, and `out` may be a complex input. If
    # the rows do not suit the kernels, it does nothing and gives LMMC_STATUS_NOT_IMPLEMENTED.
    lmmc_status_t transform_short(const lmmc_tensor_t *input, const lmmc_tensor_t *out,
                                  Transform transform) noexcept


cdef inline bint is_smooth(int64_t length, int greatest_prime) noexcept nogil:
    cdef int factor = 2
    while length > 1 and factor <= greatest_prime:
        if length % factor:
            factor += 1
        else:
            length //= factor
    return length == 1
