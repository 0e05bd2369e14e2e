"""matmul and dot, and the choice of a method for any product: tiny, few rows, split-k or gemm."""
from libc.math cimport isfinite
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, convert, kind_of, size_of
from lmmc._core.tensor.iterator cimport Iter, iter_append, iter_merge
from lmmc._core.tensor.shape cimport broadcast_stride, itemsize
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport transposed
from lmmc._cpu.matmul.contraction cimport run_contraction
from lmmc._cpu.matmul.few_rows cimport has_few_rows, multiply_few_rows
from lmmc._cpu.matmul.gemm cimport A, B, C, multiply_packed, panel_cost, suits_dots, total_dtype
from lmmc._cpu.matmul.split_k cimport multiply_split_k, splits_k
from lmmc._cpu.matmul.tiny cimport FEW_FACTORS, TINY_DEPTH, is_tiny, multiply_tiny
from lmmc._cpu.reduce.tiles cimport Reduction, reduce_by_iter


cdef void describe(Product *product, const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    """Reads the operands as batches of matrices, a vector being one row of A or column of B."""
    cdef const lmmc_tensor_t *a = call.inputs[0]
    cdef const lmmc_tensor_t *b = call.inputs[1]
    cdef const lmmc_tensor_t *tensors[3]
    cdef int matrix_axes[3]
    cdef bint has_rows = a.ndim > 1, has_columns = b.ndim > 1
    tensors[C], tensors[A], tensors[B] = out, a, b
    matrix_axes[C], matrix_axes[A], matrix_axes[B] = (has_rows + has_columns, has_rows + 1,
                                                      has_columns + 1)
    product.rows = a.dims[a.ndim - 2] if has_rows else 1
    product.columns = b.dims[b.ndim - 1] if has_columns else 1
    product.depth = a.dims[a.ndim - 1]
    product.matrices[C] = tile_t(NULL, has_rows * broadcast_stride(out, has_columns),
                                 has_columns * broadcast_stride(out, 0))
    product.matrices[A] = tile_t(NULL, broadcast_stride(a, 1), broadcast_stride(a, 0))
    product.matrices[B] = tile_t(NULL, broadcast_stride(b, has_columns),
                                 has_columns * broadcast_stride(b, 0))

    cdef Iter *batch = &product.batch
    cdef int axis, i
    batch.ndim, batch.operands = out.ndim - matrix_axes[C], 3
    for axis in range(batch.ndim):
        batch.dims[axis] = out.dims[batch.ndim - 1 - axis]
    for i in range(3):
        product.dtypes[i] = tensors[i].dtype
        product.matrices[i].row_stride *= itemsize(tensors[i])
        product.matrices[i].column_stride *= itemsize(tensors[i])
        batch.data[i] = <char *>tensors[i].data
        for axis in range(batch.ndim):
            batch.strides[axis][i] = (broadcast_stride(tensors[i], matrix_axes[i] + axis)
                                      * itemsize(tensors[i]))


cdef void fold_batch_into_rows(Product *product) noexcept nogil:
    """A stack of matrices times one matrix is one taller product, if its rows run on evenly."""
    cdef int64_t *steps = product.batch.strides[0]
    cdef int i
    if steps[B] != 0 or product.batch.dims[0] == 1:
        return
    for i in range(C, A + 1):
        if product.rows == 1:
            product.matrices[i].row_stride = steps[i]
        elif steps[i] != product.rows * product.matrices[i].row_stride:
            return
    product.rows *= product.batch.dims[0]
    product.batch.dims[0] = 1


cdef void transpose(Product *product) noexcept nogil:
    """Restates C = A @ B as C' = B' @ A'."""
    cdef Iter *batch = &product.batch
    cdef tile_t a = product.matrices[A]
    cdef int axis
    product.rows, product.columns = product.columns, product.rows
    product.matrices[C] = transposed(product.matrices[C])
    product.matrices[A] = transposed(product.matrices[B])
    product.matrices[B] = transposed(a)
    product.dtypes[A], product.dtypes[B] = product.dtypes[B], product.dtypes[A]
    batch.data[A], batch.data[B] = batch.data[B], batch.data[A]
    for axis in range(batch.ndim):
        batch.strides[axis][A], batch.strides[axis][B] = (batch.strides[axis][B],
                                                          batch.strides[axis][A])


cdef bint suits_reduction(const Product *product) noexcept nogil:
    """A vector times a matrix, unless that has many sums and they are short."""
    return product.rows == 1 and (product.depth > TINY_DEPTH
                                  or product.columns <= FEW_FACTORS // product.depth)


cdef lmmc_status_t multiply_by_vector(const Product *product) noexcept nogil:
    """One column of B. It is bound by memory, and is a sum of A's rows weighted by B."""
    cdef Reduction reduction
    cdef int i
    reduction.op = LMMC_OP_DOT
    reduction.compute = total_dtype(product)
    reduction.kept = product.batch
    cdef int64_t *strides = iter_append(&reduction.kept, product.rows)
    strides[C], strides[A], strides[B] = (product.matrices[C].row_stride,
                                          product.matrices[A].row_stride, 0)
    reduction.reduced.ndim, reduction.reduced.operands = 0, 3
    strides = iter_append(&reduction.reduced, product.depth)
    strides[C], strides[A], strides[B] = (0, product.matrices[A].column_stride,
                                          product.matrices[B].row_stride)
    for i in range(3):
        reduction.dtypes[i] = product.dtypes[i]
    return reduce_by_iter(&reduction)


cdef void orient(Product *product) noexcept nogil:
    """Transposes a wide product, if it is packed more cheaply as a tall one."""
    cdef double cost = panel_cost(product)
    transpose(product)
    if not suits_dots(product) and cost < panel_cost(product):
        transpose(product)


cdef bint is_lost_dot(const Product *product) noexcept nogil:
    """Whether the product is one number, and came out infinite or NaN. A reduction may mend it."""
    cdef double result
    if max(product.rows, product.columns, product.batch.dims[0]) > 1:
        return False
    convert(&result, LMMC_FLOAT64, product.batch.data[C], product.dtypes[C], 1)
    return not isfinite(result)


cdef lmmc_status_t multiply(Product *product, const Call *call) noexcept nogil:
    # Integers wrap, so wider unsigned arithmetic gives the same low bits.
    product.compute = call.kernel_dtype
    if kind_of(product.compute) == KIND_INTEGER:
        product.compute = LMMC_UINT64 if size_of(product.compute) == 8 else LMMC_UINT32
    iter_merge(&product.batch)
    fold_batch_into_rows(product)
    if is_tiny(product):
        multiply_tiny(product, call.work)
        return multiply_by_vector(product) if is_lost_dot(product) else LMMC_STATUS_OK
    if product.rows > product.columns:
        transpose(product)
    if has_few_rows(product):
        return multiply_few_rows(product, call.work)
    if suits_reduction(product):
        transpose(product)
        return multiply_by_vector(product)
    orient(product)
    return multiply_split_k(product) if splits_k(product) else multiply_packed(product,
                                                                               call.epilogue)


cdef lmmc_status_t run_product(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef Product product
    if call.op == LMMC_OP_CONTRACT:
        return run_contraction(call, out)
    describe(&product, call, out)
    return multiply(&product, call) if product.depth else lmmc_tensor_fill(out, 0)
