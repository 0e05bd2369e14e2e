"""The shape that an index of tensors and masks gives."""
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from lmmc._core.api cimport *
from lmmc._core.backend cimport backend_of
from lmmc._core.ops.call cimport WORK_BITS, refuse_endless
from lmmc._core.ops.selection cimport Pick
from lmmc._core.tensor.device cimport refuse_devices
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, kind_of, name_of
from lmmc._core.tensor.shape cimport (
    broadcast_with, check_arguments, check_shape, is_valid, numel, refuse_tensor, shape_text,
)
from lmmc._runtime.error cimport dims_text, fail, refuse_null


cdef lmmc_status_t check_mask(const char *op, const lmmc_tensor_t *mask,
                              const lmmc_tensor_t *tensor, int axis) noexcept nogil:
    """As in the Array API standard and NumPy, a size of 0 fits any axis."""
    cdef int i, fitting = 0
    for i in range(mask.ndim):
        fitting += mask.dims[i] == 0 or mask.dims[i] == tensor.dims[axis + i]
    if fitting == mask.ndim:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                "%s: a mask of shape %s does not match shape %s from axis %d",
                op, shape_text(mask), shape_text(tensor), axis)


cdef lmmc_status_t add_pick(Selection *selection, const lmmc_tensor_t *by, int axis, int width,
                            int64_t *pick_dims) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = selection.tensor
    cdef Pick *pick = &selection.picks[selection.count]
    cdef lmmc_dims_t shape = lmmc_tensor_shape(by)
    cdef lmmc_status_t status
    pick.by, pick.axis = by, axis
    if by.device != tensor.device and by.device != LMMC_DEVICE_CPU:
        return refuse_devices(selection.op, tensor.device, by.device)
    if by.dtype == LMMC_BOOL:
        status = check_mask(selection.op, by, tensor, axis)
        if status:
            return status
        if numel(by) >> WORK_BITS:
            return refuse_endless(selection.op)
        status = backend_of(by.device).count_mask(selection, pick)
        if status:
            return status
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
    out.op, out.tensor, out.accumulates, out.is_uncounted = op, tensor, False, False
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
