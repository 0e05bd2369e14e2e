from lmmc._core.ops.selection cimport Selection
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # `out` is left destroyed or untouched on failure.
    lmmc_status_t execute_gather "lmmc_private_execute_gather"(
        const Selection *selection, lmmc_tensor_t *out) noexcept
    # `out` has the result's shape and dtype, and overlaps nothing.
    lmmc_status_t gather_into(const Selection *selection, const lmmc_tensor_t *out) noexcept
    lmmc_status_t execute_scatter "lmmc_private_execute_scatter"(
        Selection *selection, const lmmc_tensor_t *values) noexcept
