"""Reading a quantized matrix, which is stored as strips of interleaved rows."""
from libc.stdint cimport int64_t, uint16_t
from libc.string cimport memset

from lmmc._core.tensor.shape cimport ceil_div, even_run, itemsize
from lmmc._core.types cimport *
from lmmc._cpu.kernels cimport kernels, tile_t
from lmmc._cpu.loop.tile cimport convert_tile, dense_tile, tile_from


cdef void *widen(void *to, void *source, int64_t count, int64_t height,
                 int64_t size) noexcept nogil:
    memset(to, 0, count * STRIP_ROWS * size)
    kernels.copy_tile(dense_tile(<char *>to, STRIP_ROWS, size),
                      dense_tile(<char *>source, height, size), count, height, size)
    return to


cdef strip_t strip_at(const Matrix *matrix, int64_t strip, int64_t column, int64_t columns,
                      Widened *room) noexcept nogil:
    cdef int64_t size = matrix.group_size, height = strip_height(matrix, strip)
    cdef int64_t group = column // size
    cdef strip_t part = strip_t(codes_at(matrix, strip, column // matrix.per_word),
                                scales_at(matrix, strip, group), columns, size,
                                size - column % size)
    if height < STRIP_ROWS:
        part.codes = <char *>widen(room.codes, part.codes, ceil_div(columns, matrix.per_word),
                                   height, WORD_BYTES)
        part.scales = <uint16_t *>widen(room.scales, part.scales,
                                        ceil_div(column + columns, size) - group, height,
                                        SCALE_BYTES)
    return part


cdef void expand_weights(const Matrix *matrix, int64_t row, int64_t column, int64_t rows,
                         int64_t columns, tile_t to, lmmc_dtype_t dtype) noexcept nogil:
    cdef float weights[CHUNK_FLOATS]
    cdef Widened room
    cdef strip_t part
    cdef int64_t strip, top, first, left, end = column + columns
    for strip in range(row // STRIP_ROWS, ceil_div(row + rows, STRIP_ROWS)):
        top, first = max(row, strip * STRIP_ROWS), column - column % matrix.per_word
        while first < end:
            part = strip_at(matrix, strip, first, min(CHUNK, end - first), &room)
            coders[matrix.format].decode(&part, weights)
            left = max(first, column)
            convert_tile(tile_from(to, top - row, left - column), dtype,
                         tile_from(by_columns(weights), top % STRIP_ROWS, left - first),
                         LMMC_FLOAT32, min(row + rows, (strip + 1) * STRIP_ROWS) - top,
                         first + part.columns - left)
            first += CHUNK


cdef void move_rows(const lmmc_tensor_t *tensor, int64_t row, int64_t column, int64_t rows,
                    int64_t columns, tile_t other, lmmc_dtype_t dtype, bint writes) noexcept nogil:
    cdef int last = tensor.ndim - 1
    cdef int64_t stride, count, size = itemsize(tensor), run = even_run(tensor, 0, last, &stride)
    cdef tile_t own = tile_t(NULL, stride * size, tensor.strides[last] * size)
    while rows > 0:
        count = min(rows, run - row % run)
        own.data = address_of(tensor, last, row) + column * own.column_stride
        if writes:
            convert_tile(own, tensor.dtype, other, dtype, count, columns)
        else:
            convert_tile(other, dtype, own, tensor.dtype, count, columns)
        other, row, rows = tile_from(other, count, 0), row + count, rows - count


cdef void read_rows(const lmmc_tensor_t *tensor, int64_t row, int64_t column, int64_t rows,
                    int64_t columns, tile_t to, lmmc_dtype_t dtype) noexcept nogil:
    move_rows(tensor, row, column, rows, columns, to, dtype, False)


cdef void write_rows(const lmmc_tensor_t *tensor, int64_t row, int64_t column, int64_t rows,
                     int64_t columns, tile_t source, lmmc_dtype_t dtype) noexcept nogil:
    move_rows(tensor, row, column, rows, columns, source, dtype, True)
