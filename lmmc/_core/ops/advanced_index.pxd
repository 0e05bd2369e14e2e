from lmmc._core.ops.selection cimport Selection
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # Reads masks, since the shape depends on them, but not integer indices.
    lmmc_status_t infer_selection "lmmc_private_infer_selection"(
        const char *op, const lmmc_tensor_t *tensor, const lmmc_tensor_t *const *indices, int count,
        Selection *out) noexcept
    # Refuses a mask that does not match the tensor's axes from `axis` on.
    lmmc_status_t check_mask "lmmc_private_check_mask"(
        const char *op, const lmmc_tensor_t *mask, const lmmc_tensor_t *tensor, int axis) noexcept
