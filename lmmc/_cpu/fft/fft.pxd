from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # A new tensor: `scale` times the plain sums, for signals that are cut or padded to `length`. If
    # they are real, their spectrum is its first `length` / 2 + 1 frequencies.
    lmmc_status_t fourier_transform "lmmc_private_fourier_transform"(
        const char *op, const lmmc_tensor_t *input, int64_t axis, int64_t length, bint is_real,
        bint is_inverse, double scale, lmmc_tensor_t *out) noexcept
