"""Staging: any tile to any layout and dtype, so that kernels see only adjacent elements."""
from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport same_bits, size_of
from lmmc._core.tensor.storage cimport ALIGNMENT, aligned
from lmmc._core.types cimport lmmc_dtype_t
from lmmc._cpu.kernels cimport kernels, tile_t


cdef void cast_rows(tile_t to, lmmc_dtype_t to_dtype, tile_t source, lmmc_dtype_t source_dtype,
                    int64_t rows, int64_t columns) noexcept nogil:
    cdef int64_t row
    if (is_dense(to, rows, columns, size_of(to_dtype))
            and is_dense(source, rows, columns, size_of(source_dtype))):
        rows, columns = 1, rows * columns
    for row in range(rows):
        kernels.cast(to.data + row * to.row_stride, to_dtype,
                     source.data + row * source.row_stride, source_dtype, columns)


cdef inline bint can_cast_in_place(tile_t tile, int64_t rows, int64_t columns,
                                   int64_t size) noexcept nogil:
    if columns < SHORT_RUN:
        return is_dense(tile, rows, columns, size)
    return has_adjacent_rows(tile, columns, size)


cdef void cast_through_buffers(tile_t to, lmmc_dtype_t to_dtype, bint scatters,
                               tile_t source, lmmc_dtype_t source_dtype, bint gathers,
                               int64_t rows, int64_t columns) noexcept nogil:
    cdef char buffers[TILE_BYTES + 2 * ALIGNMENT]
    cdef char *room = aligned(buffers)
    cdef tile_t before = source, after = to
    if gathers:
        before = dense_tile(room, columns, size_of(source_dtype))
        kernels.copy_tile(before, source, rows, columns, size_of(source_dtype))
        room = aligned(room + rows * before.row_stride)
    if scatters:
        after = dense_tile(room, columns, size_of(to_dtype))
    cast_rows(after, to_dtype, before, source_dtype, rows, columns)
    if scatters:
        kernels.copy_tile(to, after, rows, columns, size_of(to_dtype))


cdef void convert_tile(tile_t to, lmmc_dtype_t to_dtype, tile_t source, lmmc_dtype_t source_dtype,
                       int64_t rows, int64_t columns) noexcept nogil:
    """The two tiles must not overlap."""
    cdef int64_t to_size = size_of(to_dtype), source_size = size_of(source_dtype), half
    if same_bits(to_dtype, source_dtype):
        kernels.copy_tile(to, source, rows, columns, to_size)
        return
    cdef bint gathers = not can_cast_in_place(source, rows, columns, source_size)
    cdef bint scatters = not can_cast_in_place(to, rows, columns, to_size)
    if rows * columns * (gathers * source_size + scatters * to_size) > TILE_BYTES:
        if rows > columns:
            half = rows // 2
            convert_tile(to, to_dtype, source, source_dtype, half, columns)
            convert_tile(tile_from(to, half, 0), to_dtype, tile_from(source, half, 0),
                         source_dtype, rows - half, columns)
        else:
            half = columns // 2
            convert_tile(to, to_dtype, source, source_dtype, rows, half)
            convert_tile(tile_from(to, 0, half), to_dtype, tile_from(source, 0, half),
                         source_dtype, rows, columns - half)
    else:
        cast_through_buffers(to, to_dtype, scatters, source, source_dtype, gathers, rows, columns)
