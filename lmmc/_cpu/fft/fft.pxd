from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # Of each row, into a new tensor. The dtypes say whether the signal is real. If the lengths or
    # the batch do not suit the kernels, it does nothing and gives LMMC_STATUS_NOT_IMPLEMENTED.
    # It clears `is_finite` if a result is not.
    lmmc_status_t transform_rows "lmmc_private_transform_rows"(
        const lmmc_tensor_t *input, const lmmc_tensor_t *out, int64_t length, bint is_inverse,
        double scale, bint *is_finite) noexcept
