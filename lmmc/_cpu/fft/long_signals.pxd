from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_dtype_t, lmmc_status_t, lmmc_tensor_t
from lmmc._cpu.fft.short_signals cimport Transform


cdef extern nogil:
    # Of complex rows of any length. `out` may be the input.
    lmmc_status_t transform_complex(const lmmc_tensor_t *input, const lmmc_tensor_t *out,
                                    Transform transform) noexcept
    # New tensors: a row of the first powers of a root of unity; rows for the same batch as another
    # tensor; and a copy whose rows are cut or padded with zeros.
    lmmc_status_t list_roots_of(lmmc_dtype_t dtype, int64_t order, int64_t count,
                                lmmc_tensor_t *out) noexcept
    lmmc_status_t new_rows(const lmmc_tensor_t *like, lmmc_dtype_t dtype, int64_t length,
                           bint zeroed, lmmc_tensor_t *out) noexcept
    lmmc_status_t resized(const lmmc_tensor_t *input, lmmc_dtype_t dtype, int64_t length,
                          lmmc_tensor_t *out) noexcept
    # A view of the start of each row, or of all of a shorter one.
    const lmmc_tensor_t *first_columns(const lmmc_tensor_t *rows, int64_t count,
                                       lmmc_tensor_t *out) noexcept
