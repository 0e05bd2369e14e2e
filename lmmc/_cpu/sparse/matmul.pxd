from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    lmmc_status_t run_sparse(const Call *call, const lmmc_tensor_t *out) noexcept
