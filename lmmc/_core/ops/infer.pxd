from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_dtype_t, lmmc_status_t


cdef extern nogil:
    lmmc_status_t infer "lmmc_private_infer"(Call *call) noexcept
    # Of an inferred call's second result, which has the rank of its first. It gives the dtype.
    lmmc_dtype_t shape_of_extra "lmmc_private_shape_of_extra"(
        const Call *call, int64_t *dims) noexcept
