from libc.stdint cimport int64_t

from lmmc._core.types cimport LMMC_INT64, lmmc_dtype_t, lmmc_status_t, lmmc_tensor_t
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport convert_tile, dense_tile


cdef extern nogil:
    # Refuses an index that lies outside the tensor's axis. With `wraps`, negative ones count from
    # the end. A 0-d tensor counts as a vector of one element. It passes indices on other devices.
    lmmc_status_t check_indices "lmmc_private_check_indices"(
        const char *op, const lmmc_tensor_t *indices, const lmmc_tensor_t *tensor, int axis,
        bint wraps) noexcept
    # For when a walk met a bad index that a check afterwards does not find.
    lmmc_status_t refuse_changed_index(const char *op) noexcept


cdef inline const int64_t *read_indices(char *data, int64_t stride, lmmc_dtype_t dtype,
                                        int64_t count, int64_t *buffer) noexcept nogil:
    """A run of indices as adjacent int64s: where they lie if they are so, else in the buffer."""
    if dtype == LMMC_INT64 and stride == sizeof(int64_t):
        return <const int64_t *>data
    convert_tile(dense_tile(<char *>buffer, count, sizeof(int64_t)), LMMC_INT64,
                 tile_t(data, 0, stride), dtype, 1, count)
    return buffer
