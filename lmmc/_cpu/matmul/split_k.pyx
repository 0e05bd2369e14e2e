"""Products with a long depth, and a result too small to share among threads.

The depth is cut into chunks, by shape alone. They are multiplied as a batch, and then summed.
"""
from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport size_of
from lmmc._core.tensor.iterator cimport Iter, iter_append
from lmmc._core.tensor.shape cimport product as product_of
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._cpu.loop.tile cimport dense_tile
from lmmc._cpu.matmul.gemm cimport A, B, C, multiply_packed, total_dtype
from lmmc._cpu.reduce.tiles cimport INPUT, OUTPUT, Reduction, reduce_by_iter


cdef enum:
    LEAST_DEPTH = 1024  # of a chunk, to repay summing its result
    FEWEST_CHUNKS = 4
    MOST_CHUNKS = 64  # in the whole batch
    MOST_PARTIALS = 1 << 18  # elements in the results of all the chunks


cdef int64_t count_chunks(const Product *product) noexcept nogil:
    cdef int64_t count = product_of(product.batch.ndim, product.batch.dims)
    return min(product.depth // LEAST_DEPTH, MOST_CHUNKS // count,
               MOST_PARTIALS // (count * product.rows * product.columns))


cdef bint splits_k(const Product *product) noexcept nogil:
    return product.depth >= FEWEST_CHUNKS * LEAST_DEPTH and count_chunks(product) >= FEWEST_CHUNKS


cdef int64_t aim_at_partials(Product *chunk) noexcept nogil:
    """Makes C dense and of the dtype that is computed, and gives its size in bytes."""
    cdef int axis
    chunk.dtypes[C] = chunk.compute
    chunk.matrices[C] = dense_tile(NULL, chunk.columns, size_of(chunk.compute))
    cdef int64_t size = chunk.rows * chunk.matrices[C].row_stride
    for axis in range(chunk.batch.ndim):
        chunk.batch.strides[axis][C] = size
        size *= chunk.batch.dims[axis]
    return size


cdef lmmc_status_t multiply_chunks(Product *chunk, int64_t chunks, int64_t depth,
                                   int64_t partial_bytes) noexcept nogil:
    """The depth that does not divide evenly makes one more."""
    cdef Iter *batch = &chunk.batch
    cdef int64_t *strides = iter_append(batch, chunks)
    cdef int i
    chunk.depth = depth // chunks
    strides[C] = partial_bytes
    strides[A] = chunk.depth * chunk.matrices[A].column_stride
    strides[B] = chunk.depth * chunk.matrices[B].row_stride
    cdef lmmc_status_t status = multiply_packed(chunk, NULL)
    batch.ndim -= 1
    if status or depth % chunks == 0:
        return status
    cdef Product rest = chunk[0]
    rest.depth = depth % chunks
    for i in range(3):
        rest.batch.data[i] += chunks * strides[i]
    return multiply_packed(&rest, NULL)


cdef inline void append_axis(Iter *iter, int64_t size, int64_t output_stride,
                             int64_t input_stride) noexcept nogil:
    cdef int64_t *strides = iter_append(iter, size)
    strides[OUTPUT], strides[INPUT] = output_stride, input_stride


cdef lmmc_status_t add_partials(const Product *product, const Product *chunk, int64_t partials,
                                int64_t partial_bytes) noexcept nogil:
    cdef Reduction total
    cdef int axis
    total.op, total.compute = LMMC_OP_SUM, total_dtype(product)
    total.dtypes[OUTPUT], total.dtypes[INPUT] = product.dtypes[C], chunk.dtypes[C]
    total.kept.ndim, total.kept.operands, total.reduced.ndim, total.reduced.operands = 0, 2, 0, 2
    total.kept.data[OUTPUT], total.kept.data[INPUT] = product.batch.data[C], chunk.batch.data[C]
    append_axis(&total.kept, product.columns, product.matrices[C].column_stride,
                chunk.matrices[C].column_stride)
    append_axis(&total.kept, product.rows, product.matrices[C].row_stride,
                chunk.matrices[C].row_stride)
    for axis in range(product.batch.ndim):
        append_axis(&total.kept, product.batch.dims[axis], product.batch.strides[axis][C],
                    chunk.batch.strides[axis][C])
    append_axis(&total.reduced, partials, 0, partial_bytes)
    return reduce_by_iter(&total)


cdef lmmc_status_t multiply_split_k(const Product *product) noexcept nogil:
    cdef Product chunk = product[0]
    cdef int64_t chunks = count_chunks(product), partial_bytes = aim_at_partials(&chunk)
    cdef int64_t partials = chunks + (product.depth % chunks > 0)
    cdef Storage *scratch = storage_new("matmul", partials * partial_bytes, False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    chunk.batch.data[C] = scratch.begin
    cdef lmmc_status_t status = (multiply_chunks(&chunk, chunks, product.depth, partial_bytes)
                                 or add_partials(product, &chunk, partials, partial_bytes))
    storage_release(scratch)
    return status
