from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport Scalar
from lmmc._core.types cimport lmmc_dtype_t, lmmc_tensor_t


# Element i is start + i * step, up to `turn`. From there it counts back from `end`, so that both
# ends are exact. `source` says which field of each Scalar is in use.
ctypedef struct Sequence:
    lmmc_dtype_t source
    Scalar start, step, end
    int64_t turn


cdef extern nogil:
    # `out` is a contiguous vector on the host.
    void fill_sequence "lmmc_private_fill_sequence"(const Sequence *sequence,
                                                    const lmmc_tensor_t *out) noexcept
