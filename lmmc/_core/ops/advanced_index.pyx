"""The shape that an index of tensors and masks gives."""
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from lmmc._core.api cimport *
from lmmc._cpu.index.bounds cimport WORK_BITS, check_mask, refuse_endless
from lmmc._core.tensor.dtypes cimport kind_of, name_of
from lmmc._cpu.kernels cimport KIND_INTEGER, dims_text, fail
from lmmc._cpu.index.picker cimport picker
from lmmc._core.tensor.shape cimport *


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


cdef int64_t count_by_chunks(Selection *selection, const lmmc_tensor_t *mask) noexcept nogil:
    cdef lmmc_iter_t walk
    cdef int64_t chunk, trues = 0
    lmmc_iter_init(&mask, 1, LMMC_ORDER_ROW_MAJOR, &walk)
    cdef int64_t size = max(ceil_div(walk.size, MASK_CHUNKS), SMALLEST_CHUNK)
    selection.chunk_size, selection.chunk_starts[0] = size, 0
    for chunk in range(ceil_div(walk.size, size)):
        lmmc_iter_range(&walk, chunk * size, min((chunk + 1) * size, walk.size))
        while lmmc_iter_next(&walk):
            trues += picker.count_true(walk.data[0], walk.strides[0], walk.count)
        selection.chunk_starts[chunk + 1] = trues
    return trues


cdef lmmc_status_t add_pick(Selection *selection, const lmmc_tensor_t *by, int axis, int width,
                            int64_t *pick_dims) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = selection.tensor
    cdef Pick *pick = &selection.picks[selection.count]
    cdef lmmc_dims_t shape = lmmc_tensor_shape(by)
    cdef lmmc_status_t status
    pick.by, pick.axis = by, axis
    if by.dtype == LMMC_BOOL:
        status = check_mask(selection.op, by, tensor, axis)
        if status:
            return status
        if numel(by) >> WORK_BITS:
            return refuse_endless(selection.op)
        pick.trues = count_by_chunks(selection, by)
        shape = lmmc_dims(&pick.trues, 1)
    elif kind_of(by.dtype) != KIND_INTEGER:
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    "%s: an index must hold integers or bools, not %s",
                    selection.op, name_of(by.dtype))
    if not broadcast_with(&selection.pick_ndim, pick_dims, shape.size, shape.data):
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    "%s: indices of shapes %s and %s do not broadcast", selection.op,
                    dims_text(pick_dims, selection.pick_ndim), dims_text(shape.data, shape.size))
    selection.picked_axes |= ((1u << width) - 1) << axis
    selection.count += 1
    return LMMC_STATUS_OK


cdef lmmc_status_t place_axes(Selection *selection, const int64_t *pick_dims) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = selection.tensor
    cdef int64_t dims[2 * LMMC_MAX_RANK]
    cdef int axis, ndim = 0
    selection.pick_axis = selection.picks[0].axis if selection.count else 0
    cdef uint32_t from_first = selection.picked_axes >> selection.pick_axis
    if from_first & (from_first + 1):  # there is a gap among the picked axes
        selection.pick_axis = 0
    for axis in range(tensor.ndim + 1):
        if axis == selection.pick_axis:
            memcpy(dims + ndim, pick_dims, selection.pick_ndim * sizeof(int64_t))
            ndim += selection.pick_ndim
        if axis < tensor.ndim and not selection.picked_axes >> axis & 1:
            dims[ndim] = tensor.dims[axis]
            ndim += 1
    cdef lmmc_status_t status = check_shape(selection.op, tensor.dtype, lmmc_dims(dims, ndim),
                                            &selection.work)
    if not status and selection.work >> WORK_BITS:
        return refuse_endless(selection.op)
    if not status:
        selection.ndim = ndim
        memcpy(selection.dims, dims, ndim * sizeof(int64_t))
    return status


cdef lmmc_status_t infer_selection(const char *op, const lmmc_tensor_t *tensor,
                                   const lmmc_tensor_t *const *indices, int count,
                                   Selection *out) noexcept nogil:
    cdef int64_t pick_dims[LMMC_MAX_RANK]
    cdef int i, width, axis = 0
    cdef lmmc_status_t status = check_arguments(op, tensor, out)
    if status:
        return status
    if count and indices == NULL:
        return refuse_null(op)
    if not 0 <= count <= LMMC_MAX_RANK:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: takes 0 to %d indices, not %d",
                    op, LMMC_MAX_RANK, count)
    out.op, out.tensor, out.accumulates = op, tensor, False
    out.count = out.pick_ndim = out.picked_axes = 0
    for i in range(count):
        if indices[i] != NULL and not is_valid(indices[i]):
            return refuse_tensor(op, indices[i])
        width = indices[i].ndim if indices[i] != NULL and indices[i].dtype == LMMC_BOOL else 1
        if axis + width > tensor.ndim:
            return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, "%s: too many indices for shape %s",
                        op, shape_text(tensor))
        if indices[i] != NULL:
            status = add_pick(out, indices[i], axis, width, pick_dims)
            if status:
                return status
        axis += width
    out.is_lone_mask = out.count == 1 and out.picks[0].by.dtype == LMMC_BOOL
    status = place_axes(out, pick_dims)
    if not status and out.is_lone_mask:
        out.work = max(out.work, numel(out.picks[0].by))
    return status
