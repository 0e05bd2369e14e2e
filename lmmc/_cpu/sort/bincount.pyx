"""Counts or weighs numbers into bins.

The numbers are cut into chunks, whose totals are added in order. The sizes alone decide the chunks,
so the result has the same bits on any number of threads.
"""
from libc.math cimport isnan
from libc.stdint cimport INT64_MAX, int64_t

from lmmc._core.ops.call cimport Call, saturating_product
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.dtypes cimport same_bits
from lmmc._core.tensor.shape cimport ceil_div, itemsize, round_up
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._cpu.kernels cimport kernels, tile_t
from lmmc._cpu.loop.tile cimport convert_tile, dense_tile
from lmmc._cpu.sort.kernels cimport orderer
from lmmc._runtime.pool cimport GRAIN_WORK, MOST_PIECES, share_out


cdef enum:
    BLOCK = 1024
    ITEM_BYTES = 8  # of a number, a weight and a total
    NUMBERS_PER_TOTAL = 8  # to repay clearing a chunk's totals and adding them up


ctypedef struct Bincount:
    const Call *call
    int64_t chunks
    char *totals
    int64_t totals_bytes  # for each chunk


cdef const void *block_of(const Call *call, int position, int64_t first, int64_t count,
                          void *buffer) noexcept nogil:
    """Some of an input, side by side and in the kernel's dtype."""
    cdef const lmmc_tensor_t *vector = call.inputs[position]
    cdef int64_t stride = vector.strides[0] * itemsize(vector)
    cdef tile_t source = tile_t(<char *>vector.data + first * stride, 0, stride)
    if stride == ITEM_BYTES and same_bits(vector.dtype, call.input_dtypes[position]):
        return source.data
    convert_tile(dense_tile(<char *>buffer, count, ITEM_BYTES), call.input_dtypes[position],
                 source, vector.dtype, 1, count)
    return buffer


cdef void count_chunks(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Bincount *bincount = <const Bincount *>context
    cdef const Call *call = bincount.call
    cdef int64_t number_buffer[BLOCK]
    cdef double weight_buffer[BLOCK]
    cdef const void *numbers
    cdef const void *weights = NULL
    cdef int64_t chunk, first, last, count, length = call.inputs[0].dims[0]
    cdef int64_t chunk_length = ceil_div(length, bincount.chunks)
    for chunk in range(begin, end):
        first, last = chunk * chunk_length, min((chunk + 1) * chunk_length, length)
        while first < last:
            count = min(last - first, BLOCK)
            numbers = block_of(call, 0, first, count, number_buffer)
            if call.op == LMMC_OP_WEIGHTED_BINCOUNT:
                weights = block_of(call, 1, first, count, weight_buffer)
            orderer.bincount(bincount.totals + chunk * bincount.totals_bytes, call.attrs.sort.bins,
                             <const int64_t *>numbers, <const double *>weights, count)
            first += count


cdef lmmc_status_t run_bincount(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef int64_t chunk, bins = call.attrs.sort.bins, length = call.inputs[0].dims[0]
    cdef Bincount bincount
    cdef bint is_weighted = call.op == LMMC_OP_WEIGHTED_BINCOUNT  # then each total has an error too
    cdef int64_t items = (bins + 1) << is_weighted
    bincount.call = call
    bincount.totals_bytes = round_up(min(items, INT64_MAX // 2 // ITEM_BYTES) * ITEM_BYTES,
                                     ALIGNMENT)
    bincount.chunks = max(min(length // GRAIN_WORK, length // bins // NUMBERS_PER_TOTAL,
                              MOST_PIECES),
                          1)
    cdef Storage *storage = storage_new(OPS[<int>call.op].name,
                                        saturating_product(bincount.chunks, bincount.totals_bytes),
                                        True)
    if storage == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    bincount.totals = storage.begin
    share_out(count_chunks, &bincount, bincount.chunks, call.work)

    cdef const void *terms[2]
    for chunk in range(1, bincount.chunks):
        terms[0], terms[1] = bincount.totals, bincount.totals + chunk * bincount.totals_bytes
        kernels.loops[<int>LMMC_OP_ADD][<int>call.kernel_dtype](bincount.totals, terms, items)
    cdef double *sums = <double *>bincount.totals
    cdef int64_t i
    for i in range(bins if is_weighted else 0):
        if not isnan(sums[bins + 1 + i]):
            sums[i] += sums[bins + 1 + i]
    convert_tile(tile_t(<char *>out.data, 0, out.strides[0] * itemsize(out)), out.dtype,
                 dense_tile(bincount.totals, bins, ITEM_BYTES), call.kernel_dtype, 1, bins)
    storage_release(storage)
    return LMMC_STATUS_OK
