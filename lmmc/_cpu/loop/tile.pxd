from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_dtype_t
from lmmc._cpu.kernels cimport tile_t


cdef enum:
    TILE_BYTES = 16384  # the most that one staging buffer holds; a few fit the first-level cache
    SHORT_RUN = 32  # fewer elements than this do not repay a kernel call
    TINY_TILE = 128  # nor do fewer than this repay the stepping and staging of a tile


cdef extern nogil:
    void convert_tile(tile_t to, lmmc_dtype_t to_dtype, tile_t source, lmmc_dtype_t source_dtype,
                      int64_t rows, int64_t columns) noexcept


cdef inline tile_t dense_tile(char *data, int64_t columns, int64_t size) noexcept nogil:
    return tile_t(data, columns * size, size)


cdef inline tile_t tile_from(tile_t tile, int64_t row, int64_t column) noexcept nogil:
    tile.data += row * tile.row_stride + column * tile.column_stride
    return tile


cdef inline tile_t transposed(tile_t tile) noexcept nogil:
    return tile_t(tile.data, tile.column_stride, tile.row_stride)


cdef inline bint has_adjacent_rows(tile_t tile, int64_t columns, int64_t size) noexcept nogil:
    """Whether the elements of each row lie side by side."""
    return tile.column_stride == size or columns == 1


cdef inline bint is_dense(tile_t tile, int64_t rows, int64_t columns, int64_t size) noexcept nogil:
    return (has_adjacent_rows(tile, columns, size)
            and (tile.row_stride == columns * size or rows == 1))
