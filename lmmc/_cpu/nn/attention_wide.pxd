from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_dtype_t
from lmmc._cpu.kernels cimport tile_t


# The results, which follow the inputs.
cdef enum:
    OUT = 4
    LOGSUMEXP, OPERANDS


# One query of one head, and the keys that come up to its horizon.
ctypedef struct Query:
    const tile_t *matrices
    const lmmc_dtype_t *dtypes
    int64_t row, keys, depth, width
    double scale
    bint has_mask


cdef extern nogil:
    # Leaves the result as it is, if the query sees no key or sees a NaN or an infinity.
    void attend_widely(const Query *query) noexcept
