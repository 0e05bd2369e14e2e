from lmmc._core.ops.selection cimport Selection
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    lmmc_status_t gather_picked(const Selection *selection, const lmmc_tensor_t *out) noexcept
    lmmc_status_t scatter_picked(const Selection *selection, const lmmc_tensor_t *values) noexcept
