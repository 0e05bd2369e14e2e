"""Indexing by tensors: checks the indices, and moves the elements that they pick."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.selection cimport Pick
from lmmc._core.tensor.dtypes cimport KIND_FLOAT, compute_dtype, kind_of
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.shape cimport (
    ceil_div, expand_to, gcd, itemsize, magnitude, numel, product, set_header,
)
from lmmc._core.tensor.view cimport try_reshape
from lmmc._cpu.index.bounds cimport check_indices, refuse_changed_index
from lmmc._cpu.index.gather_scatter cimport Along
from lmmc._cpu.index.masks cimport list_masked, walk_mask
from lmmc._cpu.index.offsets cimport Index, add_index, move_picked
from lmmc._cpu.index.picker cimport gatherer
from lmmc._cpu.index.scatter_add cimport accumulate_along


cdef enum:
    BLOCK = 512


cdef lmmc_status_t check_bounds(const Selection *selection) noexcept nogil:
    cdef const Pick *pick
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int i
    if product(selection.pick_ndim, selection.dims + selection.pick_axis) == 0:
        return status  # none of them is used
    for i in range(selection.count):
        pick = &selection.picks[i]
        if pick.by.dtype != LMMC_BOOL:
            status = status or check_indices(selection.op, pick.by, selection.tensor, pick.axis,
                                             True)
    return status


cdef lmmc_status_t mask_to_offsets(const Selection *selection, const Pick *pick,
                                   lmmc_tensor_t *out) noexcept nogil:
    cdef int64_t room = pick.trues + BLOCK, found = 0, done
    cdef lmmc_iter_t walk
    cdef lmmc_status_t status = allocate(selection.op, LMMC_INT64, lmmc_dims(&room, 1), True, out)
    if status:
        return status
    walk_mask(selection, pick, &walk)
    while lmmc_iter_next(&walk):
        done = 0
        while done < walk.count and found < pick.trues:
            found += list_masked(selection, &walk, done, min(BLOCK, walk.count - done),
                                 <int64_t *>out.data + found)
            done += BLOCK
    out.dims[0] = pick.trues
    return LMMC_STATUS_OK


cdef lmmc_status_t prepare(const Selection *selection, const Pick *pick,
                           Index *index) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = selection.tensor
    cdef lmmc_status_t status
    index.holds_offsets = pick.by.dtype == LMMC_BOOL
    if index.holds_offsets:
        status = mask_to_offsets(selection, pick, &index.values)
    else:
        status = lmmc_tensor_alias(pick.by, &index.values)
        index.size = tensor.dims[pick.axis]
        index.stride = tensor.strides[pick.axis] * itemsize(tensor)
    if not status:
        expand_to(&index.values, selection.pick_ndim, selection.dims + selection.pick_axis)
    return status


cdef bint merge_picked_axes(const Selection *selection, lmmc_tensor_t *out) noexcept nogil:
    """The tensor with one axis that steps over all the picked ones. True if that has gaps."""
    cdef const lmmc_tensor_t *tensor = selection.tensor
    cdef int64_t step = 0, lowest = 0, reach = 0, places = 1
    cdef int axis, kept = 0
    set_header(out, NULL, NULL, tensor.dtype, selection.ndim - selection.pick_ndim + 1, 0)
    for axis in range(tensor.ndim):
        if not selection.picked_axes >> axis & 1:
            kept += kept == selection.pick_axis
            out.dims[kept], out.strides[kept] = tensor.dims[axis], tensor.strides[axis]
            kept += 1
        elif tensor.dims[axis] > 1:
            step, places = gcd(step, magnitude(tensor.strides[axis])), places * tensor.dims[axis]
            lowest += min(tensor.strides[axis], 0) * (tensor.dims[axis] - 1)
            reach += magnitude(tensor.strides[axis]) * (tensor.dims[axis] - 1)
    step = max(step, 1)
    out.data = <char *>tensor.data + lowest * itemsize(tensor)
    out.dims[selection.pick_axis], out.strides[selection.pick_axis] = reach // step + 1, step
    return reach // step + 1 != places


cdef lmmc_status_t list_places(const Selection *selection, const Index *indices,
                               const lmmc_tensor_t *merged, lmmc_tensor_t *out) noexcept nogil:
    """Where the picks lie on the merged axis. `out` starts as zeros."""
    cdef int64_t block, i, first, count, start = <char *>merged.data - <char *>selection.tensor.data
    cdef double per_byte = 1.0 / (merged.strides[selection.pick_axis] * itemsize(merged))
    cdef int64_t *places
    for block in range(ceil_div(out.dims[0], BLOCK)):
        first = block * BLOCK
        places, count = <int64_t *>out.data + first, min(BLOCK, out.dims[0] - first)
        for i in range(selection.count):
            if not add_index(&indices[i], first, count, places):
                return LMMC_STATUS_INDEX_OUT_OF_BOUNDS
        for i in range(count):  # exact for any offset in memory, and quicker than dividing
            places[i] = <int64_t>((places[i] - start) * per_byte + 0.5)
    return LMMC_STATUS_OK


cdef lmmc_status_t add_along_merged(const Selection *selection, const Index *indices,
                                    const lmmc_tensor_t *values) noexcept nogil:
    """Adds to the picked elements as `scatter_add` does, for the sake of its wide totals."""
    cdef lmmc_tensor_t target, places, index, terms, dense
    cdef bint has_gaps = merge_picked_axes(selection, &target)
    cdef int64_t count = product(selection.pick_ndim, selection.dims + selection.pick_axis)
    cdef int axis
    cdef lmmc_status_t status = allocate(selection.op, LMMC_INT64, lmmc_dims(&count, 1), True,
                                         &places)
    if status:
        return status
    set_header(&index, places.data, NULL, LMMC_INT64, target.ndim, 0)
    for axis in range(index.ndim):
        index.strides[axis] = axis == selection.pick_axis
        index.dims[axis] = count if axis == selection.pick_axis else target.dims[axis]
    dense.data = NULL
    if try_reshape(values, lmmc_tensor_shape(&index), &terms):
        status = (lmmc_tensor_clone(values, &dense)
                  or try_reshape(&dense, lmmc_tensor_shape(&index), &terms))
    cdef Along along = Along(&terms, &index, &target, selection.pick_axis, False, False,
                             gatherer.add[<int>compute_dtype(target.dtype)])
    status = (status or list_places(selection, indices, &target, &places)
              or accumulate_along(selection.op, LMMC_OP_SCATTER_ADD, &along, NULL, has_gaps))
    if dense.data != NULL:
        lmmc_tensor_destroy(&dense)
    lmmc_tensor_destroy(&places)
    return status


cdef lmmc_status_t move(const Selection *selection, const lmmc_tensor_t *even,
                        bint gathers) noexcept nogil:
    cdef Index indices[LMMC_MAX_RANK]
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int i, prepared = 0
    cdef bint widens = selection.accumulates and kind_of(even.dtype) >= KIND_FLOAT and (
        not selection.is_lone_mask or even.dtype != compute_dtype(even.dtype))
    while not status and (widens or not selection.is_lone_mask) and prepared < selection.count:
        status = prepare(selection, &selection.picks[prepared], &indices[prepared])
        prepared += not status
    if not status and widens:
        status = add_along_merged(selection, indices, even)
    elif not status and not move_picked(selection, indices, even, gathers):
        status = LMMC_STATUS_INDEX_OUT_OF_BOUNDS
    if status == LMMC_STATUS_INDEX_OUT_OF_BOUNDS:
        status = check_bounds(selection) or refuse_changed_index(selection.op)
    for i in range(prepared):
        lmmc_tensor_destroy(&indices[i].values)
    return status


cdef lmmc_status_t gather_picked(const Selection *selection,
                                 const lmmc_tensor_t *out) noexcept nogil:
    return move(selection, out, True) if numel(out) else check_bounds(selection)


cdef lmmc_status_t scatter_picked(const Selection *selection,
                                  const lmmc_tensor_t *values) noexcept nogil:
    cdef lmmc_status_t status = check_bounds(selection)
    return status if status or numel(values) == 0 else move(selection, values, False)
