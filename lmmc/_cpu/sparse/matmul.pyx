"""The sparse products.

A walk takes one step for each stored element and one for each row's end. It is cut into pieces of
equal length, so threads share even a single long row. Where a piece stops inside a row, what it has
of that row is a carry, and the carries are added in order. The cuts follow from the operands alone.
"""
from libc.stdint cimport int64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport copy_into
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.dtypes cimport DTYPE_COUNT, KIND_INTEGER, kind_of, promote, size_of
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.shape cimport ceil_div, is_contiguous
from lmmc._cpu.kernels cimport kernels
from lmmc._runtime.builtins cimport counter_read, counter_write
from lmmc._runtime.error cimport fail
from lmmc._runtime.pool cimport GRAIN_WORK, PARALLEL_WORK, pool_run


cdef extern from "_cpu/kernels.h" nogil:
    ctypedef struct sparse_product_t:
        const void *offsets
        const void *indices
        const void *values
        const void *dense
        void *out
        int64_t rows, columns, count, width
        bint is_wide

    ctypedef struct sparse_cursor_t:
        int64_t row, element

    ctypedef bint (*sparse_piece_t)(const sparse_product_t *product, const sparse_cursor_t *piece,
                                    void *carry) noexcept nogil

    ctypedef struct sparse_kernels_t:
        sparse_piece_t multiply, sample
        bint (*scatter)(const sparse_product_t *product) noexcept nogil
        bint (*transpose)(const sparse_product_t *product, int64_t *offsets, int64_t *indices,
                          void *values) noexcept nogil

    const sparse_kernels_t *sparse_kernels "active_kernels->sparse"[DTYPE_COUNT]
    int64_t read_position(const void *positions, int64_t at, bint is_wide) noexcept


cdef enum:
    MOST_CUTS = 256
    SHORTEST_PIECE = 256  # so that the carries take less memory than the operands
    MOST_TEMPORARIES = 9  # four operands, the result, the transpose's three parts, and the carries


ctypedef struct Job:
    const char *op
    sparse_product_t product
    lmmc_dtype_t dtype
    sparse_piece_t kernel
    sparse_cursor_t cuts[MOST_CUTS + 1]
    char *carries
    int64_t carry_bytes, has_failed
    lmmc_tensor_t temporaries[MOST_TEMPORARIES]
    int temporary_count


cdef lmmc_status_t refuse_structure(const Job *job) noexcept nogil:
    return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                "%s: the offsets must rise from 0 to %ld, and each index must be from 0 to %ld",
                job.op, job.product.count, job.product.columns - 1)


cdef lmmc_status_t reserve(Job *job, lmmc_dtype_t dtype, lmmc_dims_t dims, bint zeroed,
                           void **data) noexcept nogil:
    cdef lmmc_tensor_t *temporary = &job.temporaries[job.temporary_count]
    cdef lmmc_status_t status = allocate(job.op, dtype, dims, zeroed, temporary)
    if not status:
        job.temporary_count += 1
        data[0] = temporary.data
    return status


cdef lmmc_status_t stage(Job *job, const lmmc_tensor_t *operand, lmmc_dtype_t dtype,
                         const void **data) noexcept nogil:
    data[0] = operand.data
    if operand.dtype == dtype and is_contiguous(operand):
        return LMMC_STATUS_OK
    return (reserve(job, dtype, lmmc_dims(operand.dims, operand.ndim), False, <void **>data)
            or copy_into(operand, &job.temporaries[job.temporary_count - 1]))


cdef sparse_cursor_t cursor_after(const sparse_product_t *product, int64_t steps) noexcept nogil:
    cdef int64_t middle, low = 0, high = min(product.rows, steps)
    while low < high:
        middle = high - (high - low) // 2
        if read_position(product.offsets, middle, product.is_wide) <= steps - middle:
            low = middle
        else:
            high = middle - 1
    return sparse_cursor_t(low, steps - low)


cdef void run_pieces(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef Job *job = <Job *>context
    cdef int64_t piece
    for piece in range(begin, end):
        if not job.kernel(&job.product, &job.cuts[piece], job.carries + piece * job.carry_bytes):
            counter_write(&job.has_failed, True)


cdef void add_carries(const Job *job, int64_t pieces) noexcept nogil:
    cdef const void *terms[2]
    cdef int64_t piece, row
    for piece in range(pieces):
        row = job.cuts[piece + 1].row
        if row < job.product.rows:
            terms[0] = <char *>job.product.out + row * job.carry_bytes
            terms[1] = job.carries + piece * job.carry_bytes
            kernels.loops[<int>LMMC_OP_ADD][<int>job.dtype](<void *>terms[0], terms,
                                                            job.product.width)


cdef lmmc_status_t walk(Job *job, sparse_piece_t kernel, int64_t carry_width) noexcept nogil:
    cdef int64_t steps = job.product.rows + job.product.count, width = max(job.product.width, 1)
    cdef int64_t length = max(ceil_div(steps, MOST_CUTS), GRAIN_WORK // width, SHORTEST_PIECE)
    cdef int64_t piece, pieces = ceil_div(steps, length), carried = pieces * carry_width
    cdef sparse_cursor_t *cuts = job.cuts
    cuts[0] = sparse_cursor_t(0, 0)
    for piece in range(1, pieces + 1):
        cuts[piece] = (cursor_after(&job.product, piece * length) if piece < pieces
                       else sparse_cursor_t(job.product.rows, job.product.count))
        if cuts[piece].row < cuts[piece - 1].row or cuts[piece].element < cuts[piece - 1].element:
            return refuse_structure(job)
    cdef lmmc_status_t status = reserve(job, job.dtype, lmmc_dims(&carried, 1), False,
                                        <void **>&job.carries)
    if status:
        return status
    job.kernel, job.carry_bytes, job.has_failed = kernel, carry_width * size_of(job.dtype), False
    if pieces < 2 or steps < PARALLEL_WORK // width:
        run_pieces(job, 0, pieces, 0)
    else:
        pool_run(run_pieces, job, pieces, 1, lmmc_get_num_threads())
    if counter_read(&job.has_failed):
        return refuse_structure(job)
    if carry_width:
        add_carries(job, pieces)
    return LMMC_STATUS_OK


cdef lmmc_status_t transpose(Job *job) noexcept nogil:
    cdef sparse_product_t *product = &job.product
    cdef int64_t length = product.columns + 2
    cdef void *offsets = NULL
    cdef void *indices = NULL
    cdef void *values = NULL
    cdef lmmc_status_t status = (
        reserve(job, LMMC_INT64, lmmc_dims(&length, 1), True, &offsets)
        or reserve(job, LMMC_INT64, lmmc_dims(&product.count, 1), False, &indices)
        or reserve(job, job.dtype, lmmc_dims(&product.count, 1), False, &values))
    if status:
        return status
    if not sparse_kernels[<int>job.dtype].transpose(product, <int64_t *>offsets,
                                                    <int64_t *>indices, values):
        return refuse_structure(job)
    product.offsets, product.indices, product.values = offsets, indices, values
    product.rows, product.columns, product.is_wide = product.columns, product.rows, True
    return LMMC_STATUS_OK


cdef lmmc_status_t compute(Job *job, const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef sparse_product_t *product = &job.product
    cdef const sparse_kernels_t *table = sparse_kernels[<int>job.dtype]
    cdef bint samples = call.op == LMMC_OP_SAMPLED_MATMUL
    cdef bint scatters = not samples and call.attrs.sparse.transposed and product.width == 1
    cdef lmmc_dtype_t dtype = job.dtype
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef const lmmc_tensor_t *result = out
    if (read_position(product.offsets, 0, product.is_wide) != 0
            or read_position(product.offsets, product.rows, product.is_wide) != product.count):
        return refuse_structure(job)
    if scatters and dtype != LMMC_INT64:
        dtype = promote(dtype, LMMC_FLOAT64)
    product.out = out.data
    if out.dtype != dtype or not is_contiguous(out):
        result = &job.temporaries[job.temporary_count]
        status = reserve(job, dtype, lmmc_dims(out.dims, out.ndim), False, &product.out)
        if status:
            return status
    if samples:
        status = walk(job, table.sample, 0)
    elif scatters:
        memset(product.out, 0, product.columns * size_of(dtype))
        if not table.scatter(product):
            return refuse_structure(job)
    else:
        if call.attrs.sparse.transposed:
            status = transpose(job)
        status = status or walk(job, table.multiply, product.width)
    return status if status or result == out else copy_into(result, out)


cdef lmmc_status_t run_sparse(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const lmmc_tensor_t *dense = call.inputs[3]
    cdef lmmc_dtype_t index_dtype = promote(call.inputs[0].dtype, call.inputs[1].dtype)
    cdef Job job
    cdef sparse_product_t *product = &job.product
    cdef int i
    job.op, job.temporary_count = OPS[<int>call.op].name, 0
    # Integers wrap, so wider arithmetic gives the same low bits.
    job.dtype = LMMC_INT64 if kind_of(call.kernel_dtype) == KIND_INTEGER else call.kernel_dtype
    product.rows, product.count = call.inputs[0].dims[0] - 1, call.inputs[1].dims[0]
    product.columns = (dense.dims[0] if call.op == LMMC_OP_SAMPLED_MATMUL
                       else call.attrs.sparse.columns)
    product.width = dense.dims[1] if dense.ndim == 2 else 1
    product.is_wide = index_dtype == LMMC_INT64
    cdef lmmc_status_t status = (stage(&job, call.inputs[0], index_dtype, &product.offsets)
                                 or stage(&job, call.inputs[1], index_dtype, &product.indices)
                                 or stage(&job, call.inputs[2], job.dtype, &product.values)
                                 or stage(&job, dense, job.dtype, &product.dense)
                                 or compute(&job, call, out))
    for i in range(job.temporary_count):
        lmmc_tensor_destroy(&job.temporaries[i])
    return status
