"""Views. Each function allows `out` to be `tensor`, and its lists to point into either."""
from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from lmmc._core.tensor.dtypes cimport is_dtype, name_of, real_dtype, size_of
from lmmc._core.tensor.shape cimport (
    axes_to_mask, byte_span, check_arguments, check_list, check_shape, copy_axes, is_contiguous,
    itemsize, magnitude, numel, set_header, set_row_major_strides, shape_text, wrap_axis,
)
from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport *
from lmmc._runtime.builtins cimport add_overflows, multiply_overflows
from lmmc._runtime.error cimport dims_text, fail


cdef inline lmmc_status_t finish(const lmmc_tensor_t *tensor, int ndim, int64_t offset,
                                 lmmc_tensor_t *out) noexcept nogil:
    """Completes a view whose axes are in place already."""
    cdef uint32_t flags = tensor.flags if out == tensor else tensor.flags & ~LMMC_OWNS_DATA
    set_header(out, <char *>tensor.data + offset * itemsize(tensor), tensor.storage, tensor.dtype,
               ndim, flags)
    return LMMC_STATUS_OK


cdef inline lmmc_status_t finish_as(const lmmc_tensor_t *tensor, const lmmc_tensor_t *layout,
                                    int64_t offset, lmmc_tensor_t *out) noexcept nogil:
    copy_axes(out, layout)
    return finish(tensor, layout.ndim, offset, out)


cdef extern lmmc_status_t lmmc_tensor_alias(const lmmc_tensor_t *tensor,
                                            lmmc_tensor_t *out) noexcept nogil:
    return check_arguments("alias", tensor, out) or finish_as(tensor, tensor, 0, out)


cdef lmmc_status_t resolve_shape(const lmmc_tensor_t *tensor, lmmc_dims_t dims,
                                 lmmc_tensor_t *layout) noexcept nogil:
    """Fills in the size given as -1, and checks the element count."""
    cdef int64_t count, total = numel(tensor)
    cdef int axis, unknown = -1
    layout.ndim = dims.size
    for axis in range(layout.ndim):
        layout.dims[axis] = dims.data[axis]
        if dims.data[axis] == -1:
            if unknown >= 0:
                return fail(LMMC_STATUS_INVALID_ARGUMENT, "reshape: shape %s has more than one -1",
                            dims_text(dims.data, dims.size))
            unknown = axis
            layout.dims[axis] = 1
    cdef lmmc_status_t status = check_shape("reshape", tensor.dtype,
                                            lmmc_dims(layout.dims, layout.ndim), &count)
    if status:
        return status
    if unknown >= 0 and count and total % count == 0:
        layout.dims[unknown] = total // count
    elif unknown >= 0 or count != total:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "reshape: the %ld elements of shape %s do not make shape %s",
                    total, shape_text(tensor), dims_text(dims.data, dims.size))
    return LMMC_STATUS_OK


cdef bint find_strides(const lmmc_tensor_t *tensor, lmmc_tensor_t *layout) noexcept nogil:
    """Cuts the new axes, last first, from runs of old axes that step evenly through memory."""
    cdef int axis, old = tensor.ndim - 1
    cdef int64_t stride = 1, available = 1
    for axis in range(layout.ndim - 1, -1, -1):
        while available % layout.dims[axis]:
            if available == 1:
                stride = tensor.strides[old]
            elif tensor.dims[old] != 1 and tensor.strides[old] != stride * available:
                return False
            available *= tensor.dims[old]
            old -= 1
        layout.strides[axis] = stride
        stride *= layout.dims[axis]
        available //= layout.dims[axis]
    return True


cdef lmmc_status_t try_reshape(const lmmc_tensor_t *tensor, lmmc_dims_t dims,
                               lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t layout
    cdef lmmc_status_t status = (check_arguments("reshape", tensor, out)
                                 or check_list("reshape", dims)
                                 or resolve_shape(tensor, dims, &layout))
    if status:
        return status
    if is_contiguous(tensor):
        set_row_major_strides(&layout)
    elif not find_strides(tensor, &layout):
        return LMMC_STATUS_NEEDS_COPY
    return finish_as(tensor, &layout, 0, out)


cdef extern lmmc_status_t lmmc_tensor_reshape(const lmmc_tensor_t *tensor, lmmc_dims_t dims,
                                              lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = try_reshape(tensor, dims, out)
    if status == LMMC_STATUS_NEEDS_COPY:
        fail(status, "reshape: shape %s with strides %s cannot be viewed as %s; copy it first",
             shape_text(tensor), dims_text(tensor.strides, tensor.ndim),
             dims_text(dims.data, dims.size))
    return status


cdef extern lmmc_status_t lmmc_tensor_permute(const lmmc_tensor_t *tensor, lmmc_dims_t axes,
                                              lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t layout
    cdef uint32_t mask
    cdef int64_t i, axis
    cdef lmmc_status_t status = (check_arguments("permute", tensor, out)
                                 or axes_to_mask("permute", axes, tensor.ndim, &mask))
    if status:
        return status
    if axes.size != tensor.ndim:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "permute: %s does not list every axis of %s",
                    dims_text(axes.data, axes.size), shape_text(tensor))
    layout.ndim = tensor.ndim
    for i in range(axes.size):
        axis = axes.data[i] + tensor.ndim if axes.data[i] < 0 else axes.data[i]
        layout.dims[i] = tensor.dims[axis]
        layout.strides[i] = tensor.strides[axis]
    return finish_as(tensor, &layout, 0, out)


cdef extern lmmc_status_t lmmc_tensor_transpose(const lmmc_tensor_t *tensor, int64_t axis0,
                                                int64_t axis1, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = (
        check_arguments("transpose", tensor, out)
        or wrap_axis("transpose", &axis0, tensor.ndim, max(tensor.ndim, 1))
        or wrap_axis("transpose", &axis1, tensor.ndim, max(tensor.ndim, 1)))
    if status:
        return status
    copy_axes(out, tensor)
    if axis0 != axis1:
        out.dims[axis0], out.dims[axis1] = out.dims[axis1], out.dims[axis0]
        out.strides[axis0], out.strides[axis1] = out.strides[axis1], out.strides[axis0]
    return finish(tensor, tensor.ndim, 0, out)


cdef inline int64_t clamp_bound(int64_t bound, int64_t size, int64_t step) noexcept nogil:
    if bound < 0:
        return max(bound + size, -1 if step < 0 else 0)
    return min(bound, size - 1 if step < 0 else size)


cdef extern lmmc_status_t lmmc_tensor_slice(const lmmc_tensor_t *tensor, int64_t axis,
                                            int64_t start, int64_t stop, int64_t step,
                                            lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = (check_arguments("slice", tensor, out)
                                 or wrap_axis("slice", &axis, tensor.ndim, tensor.ndim))
    if status:
        return status
    if step == 0:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "slice: the step cannot be zero")
    start = clamp_bound(start, tensor.dims[axis], step)
    stop = clamp_bound(stop, tensor.dims[axis], step)
    cdef int64_t stride = tensor.strides[axis]
    cdef int64_t length = max(stop - start if step > 0 else start - stop, 0)
    if length and step != 1:
        length = (length - 1) // magnitude(max(step, -INT64_MAX)) + 1
    copy_axes(out, tensor)
    out.dims[axis] = length
    if length > 1:  # a shorter axis never steps, and its product could overflow
        out.strides[axis] = stride * step
    return finish(tensor, tensor.ndim, start * stride if length else 0, out)


cdef extern lmmc_status_t lmmc_tensor_select(const lmmc_tensor_t *tensor, int64_t axis,
                                             int64_t index, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = (check_arguments("select", tensor, out)
                                 or wrap_axis("select", &axis, tensor.ndim, tensor.ndim))
    if status:
        return status
    cdef int64_t i, position = index + tensor.dims[axis] if index < 0 else index
    if <uint64_t>position >= <uint64_t>tensor.dims[axis]:
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    "select: index %ld is out of bounds for axis %ld of shape %s",
                    index, axis, shape_text(tensor))
    cdef int64_t offset = position * tensor.strides[axis]
    cdef int ndim = tensor.ndim - 1
    for i in range(ndim):
        out.dims[i] = tensor.dims[i + (i >= axis)]
        out.strides[i] = tensor.strides[i + (i >= axis)]
    return finish(tensor, ndim, offset, out)


cdef extern lmmc_status_t lmmc_tensor_expand(const lmmc_tensor_t *tensor, lmmc_dims_t dims,
                                             lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t layout
    cdef int64_t axis, old, count
    cdef lmmc_status_t status = check_arguments("expand", tensor, out) or check_list("expand", dims)
    if status:
        return status
    cdef bint fits = dims.size >= tensor.ndim
    layout.ndim = dims.size
    for axis in range(dims.size):
        old = axis - (dims.size - tensor.ndim)
        if old >= 0 and dims.data[axis] in (-1, tensor.dims[old]):
            layout.dims[axis], layout.strides[axis] = tensor.dims[old], tensor.strides[old]
        else:
            layout.dims[axis], layout.strides[axis] = dims.data[axis], 0
            fits = fits and (old < 0 or tensor.dims[old] == 1)
    if not fits:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "expand: shape %s does not broadcast to %s",
                    shape_text(tensor), dims_text(dims.data, dims.size))
    return (check_shape("expand", tensor.dtype, lmmc_dims(layout.dims, layout.ndim), &count)
            or finish_as(tensor, &layout, 0, out))


cdef extern lmmc_status_t lmmc_tensor_squeeze(const lmmc_tensor_t *tensor, lmmc_dims_t axes,
                                              lmmc_tensor_t *out) noexcept nogil:
    cdef uint32_t mask
    cdef int axis, kept = 0
    cdef lmmc_status_t status = (check_arguments("squeeze", tensor, out)
                                 or axes_to_mask("squeeze", axes, tensor.ndim, &mask))
    if status:
        return status
    for axis in range(tensor.ndim):
        if tensor.dims[axis] != 1 or not mask >> axis & 1:
            out.dims[kept], out.strides[kept] = tensor.dims[axis], tensor.strides[axis]
            kept += 1
    return finish(tensor, kept, 0, out)


cdef extern lmmc_status_t lmmc_tensor_unsqueeze(const lmmc_tensor_t *tensor, int64_t axis,
                                                lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = (check_arguments("unsqueeze", tensor, out)
                                 or wrap_axis("unsqueeze", &axis, tensor.ndim, tensor.ndim + 1))
    if status:
        return status
    if tensor.ndim == LMMC_MAX_RANK:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "unsqueeze: rank %d is above the limit of %d",
                    LMMC_MAX_RANK + 1, LMMC_MAX_RANK)
    cdef int64_t i, stride = tensor.dims[axis] * tensor.strides[axis] if axis < tensor.ndim else 1
    for i in range(tensor.ndim - 1, -1, -1):
        out.dims[i + (i >= axis)] = tensor.dims[i]
        out.strides[i + (i >= axis)] = tensor.strides[i]
    out.dims[axis], out.strides[axis] = 1, stride
    return finish(tensor, tensor.ndim + 1, 0, out)


cdef bint resize_elements(const lmmc_tensor_t *tensor, int64_t size,
                          lmmc_tensor_t *layout) noexcept nogil:
    cdef int64_t old_size = itemsize(tensor)
    cdef int axis, last = tensor.ndim - 1
    if last < 0 or (tensor.strides[last] != 1 and tensor.dims[last] > 1):
        return False
    for axis in range(last):
        if tensor.strides[axis] * old_size % size and tensor.dims[axis] > 1:
            return False
        layout.strides[axis] = tensor.strides[axis] * old_size // size
    layout.dims[last], layout.strides[last] = tensor.dims[last] * old_size // size, 1
    return tensor.dims[last] * old_size % size == 0


cdef extern lmmc_status_t lmmc_tensor_reinterpret(const lmmc_tensor_t *tensor, lmmc_dtype_t dtype,
                                                  lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = check_arguments("view", tensor, out)
    if status:
        return status
    if not is_dtype(dtype):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "view: %d is not a dtype", dtype)
    cdef lmmc_tensor_t layout = tensor[0]
    if size_of(dtype) != itemsize(tensor) and not resize_elements(tensor, size_of(dtype), &layout):
        return fail(LMMC_STATUS_NEEDS_COPY,
                    "view: the rows of %s with shape %s and strides %s are not whole runs of %s",
                    name_of(tensor.dtype), shape_text(tensor),
                    dims_text(tensor.strides, tensor.ndim), name_of(dtype))
    if numel(tensor) and <size_t>tensor.data % size_of(real_dtype(dtype)):
        return fail(LMMC_STATUS_NEEDS_COPY, "view: the memory is misaligned for %s", name_of(dtype))
    finish_as(tensor, &layout, 0, out)
    out.dtype = dtype
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_tensor_as_strided(const lmmc_tensor_t *tensor, lmmc_dims_t dims,
                                                 lmmc_dims_t strides, int64_t offset,
                                                 lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t layout
    cdef int64_t axis, count, floor, ceiling, low, high, start
    cdef lmmc_status_t status = (check_arguments("as_strided", tensor, out)
                                 or check_shape("as_strided", tensor.dtype, dims, &count)
                                 or check_list("as_strided", strides))
    if status:
        return status
    if strides.size != dims.size:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "as_strided: strides %s do not match shape %s",
                    dims_text(strides.data, strides.size), dims_text(dims.data, dims.size))
    cdef Storage *storage = <Storage *>tensor.storage
    cdef int64_t size = itemsize(tensor)
    if storage != NULL:
        floor, ceiling = storage.begin - <char *>tensor.data, storage.end - <char *>tensor.data
    else:
        byte_span(tensor.ndim, tensor.dims, tensor.strides, size, &floor, &ceiling)
    if (not byte_span(dims.size, dims.data, strides.data, size, &low, &high)
            or multiply_overflows(offset, size, &start)
            or add_overflows(low, start, &low) or add_overflows(high, start, &high)
            or (count and (low < floor or high > ceiling))):
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    "as_strided: shape %s with strides %s, from element %ld, reaches outside a "
                    "storage of %ld elements", dims_text(dims.data, dims.size),
                    dims_text(strides.data, strides.size), <size_t>offset - floor // size,
                    (ceiling - floor) // size)
    layout.ndim = dims.size
    for axis in range(dims.size):
        layout.dims[axis], layout.strides[axis] = dims.data[axis], strides.data[axis]
    return finish_as(tensor, &layout, offset if count else 0, out)


cdef extern lmmc_tensor_t lmmc_tensor_sliced(const lmmc_tensor_t *tensor, int64_t axis,
                                             int64_t start, int64_t stop,
                                             int64_t step) noexcept nogil:
    cdef lmmc_tensor_t view
    memset(&view, 0, sizeof(view))
    lmmc_tensor_slice(tensor, axis, start, stop, step, &view)
    return view


cdef extern lmmc_tensor_t lmmc_tensor_selected(const lmmc_tensor_t *tensor, int64_t axis,
                                               int64_t index) noexcept nogil:
    cdef lmmc_tensor_t view
    memset(&view, 0, sizeof(view))
    lmmc_tensor_select(tensor, axis, index, &view)
    return view
