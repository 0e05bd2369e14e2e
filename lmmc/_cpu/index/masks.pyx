"""Counting and walking the masks of an index."""
from libc.string cimport memcpy

from lmmc._core.api cimport *
from lmmc._core.ops.selection cimport MASK_CHUNKS
from lmmc._core.tensor.shape cimport ceil_div, set_header


cdef enum:
    SMALLEST_CHUNK = 8192


cdef void axes_of(const lmmc_tensor_t *tensor, int first, int count,
                  lmmc_tensor_t *out) noexcept nogil:
    """The view of some adjacent axes, at index 0 on the others."""
    set_header(out, tensor.data, NULL, tensor.dtype, count, 0)
    memcpy(out.dims, tensor.dims + first, count * sizeof(int64_t))
    memcpy(out.strides, tensor.strides + first, count * sizeof(int64_t))


cdef void walk_mask(const Selection *selection, const Pick *pick, lmmc_iter_t *walk) noexcept nogil:
    cdef lmmc_tensor_t masked
    cdef const lmmc_tensor_t *operands[2]
    cdef int axis
    axes_of(selection.tensor, pick.axis, pick.by.ndim, &masked)
    for axis in range(masked.ndim):  # the mask may have size 0 where the tensor does not
        masked.dims[axis] = pick.by.dims[axis]
    operands[0], operands[1] = pick.by, &masked
    lmmc_iter_init(operands, 2, LMMC_ORDER_ROW_MAJOR, walk)


cdef lmmc_status_t count_mask(Selection *selection, Pick *pick) noexcept nogil:
    cdef lmmc_iter_t walk
    cdef int64_t chunk, trues = 0
    lmmc_iter_init(&pick.by, 1, LMMC_ORDER_ROW_MAJOR, &walk)
    cdef int64_t size = max(ceil_div(walk.size, MASK_CHUNKS), SMALLEST_CHUNK)
    selection.chunk_size, selection.chunk_starts[0] = size, 0
    for chunk in range(ceil_div(walk.size, size)):
        lmmc_iter_range(&walk, chunk * size, min((chunk + 1) * size, walk.size))
        while lmmc_iter_next(&walk):
            trues += picker.count_true(walk.data[0], walk.strides[0], walk.count)
        selection.chunk_starts[chunk + 1] = trues
    pick.trues = trues
    return LMMC_STATUS_OK
