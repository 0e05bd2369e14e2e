"""Products of tiny matrices. The kernel takes a run of them, and runs are staged whole."""
from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of, same_bits, size_of
from lmmc._core.tensor.iterator cimport Cursor, cursor_seek
from lmmc._core.tensor.shape cimport product as product_of
from lmmc._core.types cimport lmmc_dtype_t
from lmmc._cpu.kernels cimport TINY_MATRIX, kernels, tile_t
from lmmc._cpu.loop.tile cimport convert_tile, dense_tile, has_adjacent_rows, tile_from
from lmmc._cpu.matmul.gemm cimport A, B, C, matrix_at
from lmmc._runtime.pool cimport share_out


cdef enum:
    STAGED_ELEMENTS = 1024  # of each operand


# Matrices that lie `step` bytes apart.
ctypedef struct Stack:
    tile_t first
    int64_t step
    lmmc_dtype_t dtype


cdef bint is_tiny(const Product *product) noexcept nogil:
    return (product.columns <= TINY_MATRIX and product.depth <= TINY_DEPTH
            and product.rows <= FEW_FACTORS and product.rows * product.depth <= FEW_FACTORS
            and kind_of(product.compute) != KIND_COMPLEX)


cdef inline tile_t same_row(Stack stack, int64_t row) noexcept nogil:
    return tile_t(tile_from(stack.first, row, 0).data, stack.step, stack.first.column_stride)


cdef void convert_stack(Stack to, Stack source, int64_t count, int64_t rows,
                        int64_t columns) noexcept nogil:
    cdef int64_t row
    if count == 1 or (to.step == rows * to.first.row_stride
                      and source.step == rows * source.first.row_stride):
        convert_tile(to.first, to.dtype, source.first, source.dtype, count * rows, columns)
        return
    for row in range(rows):
        convert_tile(same_row(to, row), to.dtype, same_row(source, row), source.dtype, count,
                     columns)


cdef void run_tiny(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Product *product = <const Product *>context
    cdef double buffers[3][STAGED_ELEMENTS]
    cdef int64_t rows[3]
    cdef int64_t columns[3]
    cdef int64_t steps[3]
    cdef bint stages[3]
    cdef Stack stored[3]
    cdef Stack used[3]
    cdef Cursor cursor
    cdef int64_t count, longest = end - begin, size = size_of(product.compute)
    cdef int i
    rows[C], rows[A], rows[B] = product.rows, product.rows, product.depth
    columns[C], columns[A], columns[B] = product.columns, product.depth, product.columns
    for i in range(3):
        stages[i] = not (same_bits(product.dtypes[i], product.compute)
                         and (i == A or has_adjacent_rows(product.matrices[i], columns[i], size)))
        steps[i] = product.batch.strides[0][i]
        if stages[i]:
            longest = min(longest, STAGED_ELEMENTS // (rows[i] * columns[i]))
            if steps[i]:
                steps[i] = rows[i] * columns[i] * size
            used[i].first = dense_tile(<char *>buffers[i], columns[i], size)
            used[i].step, used[i].dtype = steps[i], product.compute
    while begin < end:
        cursor_seek(&cursor, &product.batch, begin)
        count = min(end - begin, product.batch.dims[0] - cursor.index[0], longest)
        for i in range(3):
            stored[i].first = matrix_at(product, cursor.data, i)
            stored[i].step, stored[i].dtype = product.batch.strides[0][i], product.dtypes[i]
            if not stages[i]:
                used[i] = stored[i]
            elif i != C:
                convert_stack(used[i], stored[i], count if steps[i] else 1, rows[i], columns[i])
        kernels.multipliers[<int>product.compute].multiply_tiny(
            used[C].first, used[A].first, used[B].first, product.rows, product.columns,
            product.depth, count, steps)
        if stages[C]:
            convert_stack(stored[C], used[C], count, rows[C], columns[C])
        begin += count


cdef void multiply_tiny(const Product *product, int64_t work) noexcept nogil:
    share_out(run_tiny, <void *>product, product_of(product.batch.ndim, product.batch.dims), work)
