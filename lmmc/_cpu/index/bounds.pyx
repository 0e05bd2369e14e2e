"""Whether indices fit the axes that they pick from."""
from libc.stdint cimport int64_t, uint64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport is_signed
from lmmc._core.tensor.shape cimport axis_length, shape_text
from lmmc._cpu.index.picker cimport picker
from lmmc._runtime.builtins cimport counter_read, counter_write
from lmmc._runtime.error cimport fail
from lmmc._runtime.pool cimport share_out


cdef enum:
    BLOCK = 1024


ctypedef struct Search:
    const lmmc_tensor_t *indices
    int64_t lowest, size
    int64_t found, culprit


cdef void search_range(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef Search *search = <Search *>context
    cdef int64_t buffer[BLOCK]
    cdef const int64_t *values
    cdef int64_t done, count, position
    cdef lmmc_iter_t walk
    lmmc_iter_init(&search.indices, 1, LMMC_ORDER_MEMORY, &walk)
    lmmc_iter_range(&walk, begin, end)
    while lmmc_iter_next(&walk):
        done = 0
        while done < walk.count:
            count = min(BLOCK, walk.count - done)
            values = read_indices(walk.data[0] + done * walk.strides[0], walk.strides[0],
                                  search.indices.dtype, count, buffer)
            position = picker.first_outside(values, count, search.lowest, search.size)
            if position < count:
                counter_write(&search.culprit, values[position])
                counter_write(&search.found, True)
                return
            done += count


cdef lmmc_status_t check_indices(const char *op, const lmmc_tensor_t *indices,
                                 const lmmc_tensor_t *tensor, int axis, bint wraps) noexcept nogil:
    cdef lmmc_tensor_t distinct
    cdef int i
    if indices.device != LMMC_DEVICE_CPU:
        return LMMC_STATUS_OK
    lmmc_tensor_alias(indices, &distinct)
    for i in range(distinct.ndim):
        if distinct.strides[i] == 0:
            distinct.dims[i] = min(distinct.dims[i], 1)
    cdef int64_t count = lmmc_tensor_numel(&distinct)
    cdef int64_t size = axis_length(tensor, axis)
    cdef bint has_sign = is_signed(indices.dtype)
    cdef Search search = Search(&distinct, -size if wraps and has_sign else 0, size, False, 0)
    share_out(search_range, &search, count, count)
    if not counter_read(&search.found):
        return LMMC_STATUS_OK
    search_range(&search, 0, count, 0)  # so that the message names the same one on any threads
    cdef bint is_negative = has_sign and search.culprit < 0
    return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                "%s: index %s%lu is out of bounds for axis %d of shape %s", op,
                <const char *>"-" if is_negative else <const char *>"",
                -<uint64_t>search.culprit if is_negative else <uint64_t>search.culprit, axis,
                shape_text(tensor))


cdef lmmc_status_t refuse_changed_index(const char *op) noexcept nogil:
    return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, "%s: an index changed while in use", op)
