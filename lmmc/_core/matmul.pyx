"""matmul and dot, and the choice of a method for any product: small, thin, by vector or packed."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.call cimport Call, saturating_product, set_shape
from lmmc._core.contraction cimport infer_contraction, run_contraction
from lmmc._core.dtypes cimport kind_of, same_bits, size_of
from lmmc._core.gemm cimport *
from lmmc._core.inference cimport infer_dtypes
from lmmc._core.native cimport *
from lmmc._core.plan cimport *
from lmmc._core.reduction cimport Reduction, reduce_by_plan
from lmmc._core.shape cimport broadcast_stride, broadcast_with, itemsize, magnitude, shape_text
from lmmc._core.shape cimport product as product_of
from lmmc._core.thin cimport is_thin, multiply_thin
from lmmc._core.tile cimport *


cdef enum:
    SMALL_DEPTH = 32
    TALL = 64  # a small product with more rows than this is shared out by rows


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

    cdef Plan *batch = &product.batch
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
    cdef Plan *batch = &product.batch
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


cdef inline void append_rows(Plan *plan, const Product *product) noexcept nogil:
    cdef int64_t *strides = plan_append(plan, product.rows)
    strides[C], strides[A], strides[B] = (product.matrices[C].row_stride,
                                          product.matrices[A].row_stride, 0)


cdef lmmc_status_t multiply_by_vector(const Product *product) noexcept nogil:
    """One column of B. It is bound by memory, and is a sum of A's rows weighted by B."""
    cdef Reduction reduction
    cdef int i
    reduction.op = LMMC_OP_DOT
    reduction.compute = LMMC_UINT64 if product.compute == LMMC_UINT32 else product.compute
    reduction.kept = product.batch
    append_rows(&reduction.kept, product)
    reduction.reduced.ndim, reduction.reduced.operands = 0, 3
    cdef int64_t *strides = plan_append(&reduction.reduced, product.depth)
    strides[C], strides[A], strides[B] = (0, product.matrices[A].column_stride,
                                          product.matrices[B].row_stride)
    for i in range(3):
        reduction.dtypes[i], reduction.reduced.data[i] = product.dtypes[i], NULL
    return reduce_by_plan(&reduction)


cdef inline bint is_ready(const Product *product, int which) noexcept nogil:
    return same_bits(product.dtypes[which], product.compute) and (
        which == A
        or has_adjacent_rows(product.matrices[which], product.columns, size_of(product.compute)))


cdef void run_small(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Product *product = <const Product *>context
    cdef const Plan *batch = &product.batch
    cdef double buffer[SMALL_DEPTH * SMALL_MATRIX]
    cdef bint stages_b = not is_ready(product, B)
    cdef Cursor cursor
    cdef tile_t b
    cdef int64_t count
    while begin < end:
        cursor_seek(&cursor, batch, begin)
        count = min(end - begin, batch.dims[0] - cursor.index[0])
        b = matrix_at(product, cursor.data, B)
        if stages_b:
            b = dense_tile(<char *>buffer, product.columns, size_of(product.compute))
            convert_tile(b, product.compute, matrix_at(product, cursor.data, B), product.dtypes[B],
                         product.depth, product.columns)
            if batch.strides[0][B] != 0:
                count = 1
        kernels.multipliers[<int>product.compute].multiply_small(
            matrix_at(product, cursor.data, C), matrix_at(product, cursor.data, A), b,
            product.rows, product.columns, product.depth, count, batch.strides[0])
        begin += count


cdef void multiply_small(Product *product, int64_t work) noexcept nogil:
    cdef Plan *batch = &product.batch
    if product.rows > TALL:
        append_rows(batch, product)
        product.rows = 1
        plan_follow_memory(batch, C)
        plan_merge(batch)
    share_out(run_small, product, product_of(batch.ndim, batch.dims), work)


cdef lmmc_status_t infer_product(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *a = call.inputs[0]
    cdef const lmmc_tensor_t *b = call.inputs[1]
    cdef const char *fault = NULL
    cdef int axis
    cdef lmmc_status_t status = infer_dtypes(call, facts)
    if status:
        return status
    if call.op == LMMC_OP_CONTRACT:
        return infer_contraction(call)
    set_shape(call, max(a.ndim - 2, 0), a.dims)
    if call.op == LMMC_OP_DOT and (a.ndim != 1 or b.ndim != 1):
        fault = "both must be vectors"
    elif a.ndim == 0 or b.ndim == 0:
        fault = "both need at least one axis"
    elif a.dims[a.ndim - 1] != b.dims[max(b.ndim - 2, 0)]:
        fault = "their inner sizes differ"
    elif not broadcast_with(&call.ndim, call.dims, max(b.ndim - 2, 0), b.dims):
        fault = "their batch axes do not broadcast"
    if fault != NULL:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: cannot multiply shapes %s and %s: %s",
                    facts.name, shape_text(a), shape_text(b), fault)
    if a.ndim > 1:
        call.dims[call.ndim] = a.dims[a.ndim - 2]
        call.ndim += 1
    if b.ndim > 1:
        call.dims[call.ndim] = b.dims[b.ndim - 1]
        call.ndim += 1
    call.work = max(a.dims[a.ndim - 1], 1)
    for axis in range(call.ndim):
        call.work = saturating_product(call.work, call.dims[axis])
    return LMMC_STATUS_OK


cdef lmmc_status_t multiply(Product *product, const Call *call) noexcept nogil:
    # Integers wrap, so wider unsigned arithmetic gives the same low bits.
    product.compute = call.kernel_dtype
    if kind_of(product.compute) == KIND_INTEGER:
        product.compute = LMMC_UINT64 if size_of(product.compute) == 8 else LMMC_UINT32
    plan_merge(&product.batch)
    fold_batch_into_rows(product)
    cdef bint is_real = kind_of(product.compute) != KIND_COMPLEX
    if (is_real and product.columns <= SMALL_MATRIX and product.depth <= SMALL_DEPTH
            and is_ready(product, A) and is_ready(product, C)):
        multiply_small(product, call.work)
        return LMMC_STATUS_OK
    cdef bint is_tall = product.rows > product.columns
    if is_tall:
        transpose(product)
    if is_thin(product):
        return multiply_thin(product, call.work)
    if is_tall:
        transpose(product)
    if product.rows == 1 or product.columns == 1:
        if product.columns != 1:
            transpose(product)
        return multiply_by_vector(product)
    if 0 < magnitude(product.matrices[C].row_stride) < magnitude(product.matrices[C].column_stride):
        transpose(product)
    return multiply_packed(product, call)


cdef lmmc_status_t run_product(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef Product product
    if call.op == LMMC_OP_CONTRACT:
        return run_contraction(call, out)
    describe(&product, call, out)
    return multiply(&product, call) if product.depth else lmmc_tensor_fill(out, 0)
