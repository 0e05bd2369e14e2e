"""Binary searches, a block at a time and in step: none branches, and their cache misses overlap."""
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.shape cimport broadcast_stride, itemsize, move_descriptor, numel
from lmmc._cpu.index.picker cimport picker, pieces_t
from lmmc._cpu.kernels cimport kernels
from lmmc._cpu.sort.kernels cimport orderer
from lmmc._runtime.pool cimport share_out


cdef enum:
    VALUES, OUTPUT, ROWS


cdef enum:
    BLOCK = 256


ctypedef struct Search:
    const Call *call
    const lmmc_tensor_t *out
    lmmc_tensor_t rows  # the sequence's first column
    int64_t length, stride  # of a row; the stride is in bytes
    bint has_row_keys  # there is one short row, whose keys are made once
    int64_t row_keys[BLOCK]


cdef void keys_at(int64_t *keys, const lmmc_tensor_t *tensor, int64_t shift, const int64_t *offsets,
                  int64_t count, lmmc_dtype_t dtype) noexcept nogil:
    """Of the elements at `shift` plus each offset, in bytes, as if they had the given dtype."""
    cdef int64_t picked[BLOCK]
    cdef int64_t converted[BLOCK]
    cdef int64_t *elements = picked
    cdef pieces_t pieces = pieces_t(<char *>elements, itemsize(tensor), <char *>tensor.data + shift,
                                    offsets, count, itemsize(tensor))
    picker.gather(&pieces)
    if tensor.dtype != dtype:
        kernels.cast(converted, dtype, picked, tensor.dtype, count)
        elements = converted
    orderer.make_keys[<int>dtype](keys, elements, count, 0)


cdef void search_elements(const Search *search, int64_t *positions, int64_t *row_offsets,
                          const int64_t *keys, int64_t count) noexcept nogil:
    """Makes keys of only those elements that are probed."""
    cdef const Call *call = search.call
    cdef int64_t probes[BLOCK]
    cdef int64_t step
    cdef uint64_t places = <uint64_t>search.length + 1
    while places > 1:
        step = places // 2
        keys_at(probes, call.inputs[0], (step - 1) * search.stride, row_offsets, count,
                call.input_dtypes[0])
        orderer.advance_searches(positions, row_offsets, probes, keys, count, step, search.stride,
                                 call.attrs.sort.right)
        places -= step


cdef void search_block(const Search *search, int64_t (*offsets)[BLOCK],
                       int64_t count) noexcept nogil:
    """`offsets` has, for each operand, where each search finds its element."""
    cdef const Call *call = search.call
    cdef int64_t keys[BLOCK]
    cdef int64_t positions[BLOCK]
    cdef int64_t size = sizeof(int64_t)
    keys_at(keys, call.inputs[1], 0, offsets[VALUES], count, call.input_dtypes[1])
    memset(positions, 0, count * size)
    if search.has_row_keys:
        orderer.search_keys(positions, search.row_keys, search.length, keys, count,
                            call.attrs.sort.right)
    else:
        search_elements(search, positions, offsets[ROWS], keys, count)
    cdef pieces_t pieces = pieces_t(<char *>positions, size, <char *>search.out.data,
                                    &offsets[OUTPUT][0], count, size)
    picker.scatter(&pieces)


cdef void search_range(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Search *search = <const Search *>context
    cdef const lmmc_tensor_t *operands[3]
    cdef int64_t offsets[3][BLOCK]
    cdef lmmc_iter_t walk
    cdef int64_t i, offset, stride, count
    cdef int operand
    operands[VALUES], operands[OUTPUT] = search.call.inputs[1], search.out
    operands[ROWS] = &search.rows
    lmmc_iter_init(operands, 3, LMMC_ORDER_ROW_MAJOR, &walk)
    while begin < end:
        lmmc_iter_range(&walk, begin, min(begin + BLOCK, end))
        count = 0
        while lmmc_iter_next(&walk):
            for operand in range(ROWS if search.has_row_keys else ROWS + 1):
                offset = walk.data[operand] - <char *>operands[operand].data
                stride = walk.strides[operand]
                for i in range(count, count + walk.count):
                    offsets[operand][i] = offset
                    offset += stride
            count += walk.count
        search_block(search, offsets, count)
        begin += count


cdef lmmc_status_t run_search(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const lmmc_tensor_t *sequence = call.inputs[0]
    cdef int64_t offsets[BLOCK]
    cdef int64_t i
    cdef Search search
    search.call, search.out = call, out
    search.length = sequence.dims[sequence.ndim - 1]
    search.stride = broadcast_stride(sequence, 0) * itemsize(sequence)
    move_descriptor(&search.rows, sequence)
    search.rows.dims[sequence.ndim - 1] = 1
    search.has_row_keys = sequence.ndim == 1 and search.length <= BLOCK
    if search.has_row_keys:
        for i in range(search.length):
            offsets[i] = i * search.stride
        keys_at(search.row_keys, sequence, 0, offsets, search.length, call.input_dtypes[0])
    share_out(search_range, &search, numel(out), call.work)
    return LMMC_STATUS_OK
