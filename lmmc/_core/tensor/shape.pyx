"""Lists of integers, and the checks that shapes and axes must pass."""
from libc.stdint cimport int64_t, uint32_t

from lmmc._core.tensor.dtypes cimport DTYPES
from lmmc._core.types cimport *
from lmmc._runtime.builtins cimport add_overflows, multiply_overflows
from lmmc._runtime.error cimport dims_text, fail


cdef lmmc_status_t refuse_tensor(const char *op, const lmmc_tensor_t *tensor) noexcept nogil:
    if tensor == NULL:
        return refuse_null(op)
    if tensor.data == NULL:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "%s: the tensor was destroyed, or never initialised; if it is sparse, call "
                    "to_dense() first", op)
    return fail(LMMC_STATUS_INVALID_ARGUMENT,
                "%s: the descriptor is corrupt (dtype %d, rank %d, device %d)",
                op, tensor.dtype, tensor.ndim, tensor.device)


cdef lmmc_status_t refuse_axis(const char *op, int64_t axis, int ndim) noexcept nogil:
    return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, "%s: axis %ld is out of range for rank %d",
                op, axis, ndim)


cdef inline bint is_list(lmmc_dims_t items) noexcept nogil:
    return items.size == 0 or (items.size > 0 and items.data != NULL)


cdef lmmc_status_t check_list(const char *op, lmmc_dims_t items) noexcept nogil:
    if not is_list(items):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: a list has null data or a negative size", op)
    if items.size > LMMC_MAX_RANK:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: rank %ld is above the limit of %d",
                    op, items.size, LMMC_MAX_RANK)
    return LMMC_STATUS_OK


cdef lmmc_status_t check_shape(const char *op, lmmc_dtype_t dtype, lmmc_dims_t dims,
                               int64_t *numel) noexcept nogil:
    """Makes sure that the byte count, and so every row-major stride, fits in 63 bits."""
    cdef lmmc_status_t status = check_list(op, dims)
    cdef int64_t axis, nonzero_bytes, count = 1
    if status:
        return status
    if not is_dtype(dtype):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: %d is not a dtype", op, dtype)
    nonzero_bytes = DTYPES[<int>dtype].size
    for axis in range(dims.size):
        if dims.data[axis] < 0:
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: shape %s has a negative size",
                        op, dims_text(dims.data, dims.size))
        if multiply_overflows(nonzero_bytes, max(dims.data[axis], 1), &nonzero_bytes):
            return fail(LMMC_STATUS_INVALID_ARGUMENT,
                        "%s: shape %s is too large: its byte count overflows",
                        op, dims_text(dims.data, dims.size))
        count *= dims.data[axis]
    numel[0] = count
    return LMMC_STATUS_OK


cdef lmmc_status_t axes_to_mask(const char *op, lmmc_dims_t axes, int ndim,
                                uint32_t *mask) noexcept nogil:
    """A bit per axis; no axes mean all. As in PyTorch, a 0-d tensor accepts axes 0 and -1."""
    cdef lmmc_status_t status = check_list(op, axes)
    cdef int64_t i, axis, limit = max(ndim, 1)
    cdef uint32_t seen = 0
    if status:
        return status
    for i in range(axes.size):
        axis = axes.data[i] + limit if axes.data[i] < 0 else axes.data[i]
        if not 0 <= axis < limit:
            return refuse_axis(op, axes.data[i], ndim)
        if seen >> axis & 1:
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: axis %ld is repeated in %s",
                        op, axis, dims_text(axes.data, axes.size))
        seen |= 1u << axis
    mask[0] = seen if axes.size else (1u << ndim) - 1
    return LMMC_STATUS_OK


cdef bint broadcast_with(int *ndim, int64_t *dims, int other_ndim,
                         const int64_t *other) noexcept nogil:
    """Widens a shape to its broadcast with another, or leaves it and returns false."""
    cdef int from_end, rank = max(ndim[0], other_ndim)
    cdef int64_t ours, theirs
    for from_end in range(1, min(ndim[0], other_ndim) + 1):
        ours, theirs = dims[ndim[0] - from_end], other[other_ndim - from_end]
        if ours != theirs and ours != 1 and theirs != 1:
            return False
    for from_end in range(1, rank + 1):
        ours = dims[ndim[0] - from_end] if from_end <= ndim[0] else 1
        theirs = other[other_ndim - from_end] if from_end <= other_ndim else 1
        dims[rank - from_end] = theirs if ours == 1 else ours
    ndim[0] = rank
    return True


cdef bint byte_span(int ndim, const int64_t *dims, const int64_t *strides, int64_t size,
                    int64_t *low, int64_t *high) noexcept nogil:
    """The bytes [low, high) around the first element that a layout reaches. False on overflow."""
    cdef int64_t reach
    cdef int64_t *end
    cdef int axis
    low[0], high[0] = 0, size
    for axis in range(ndim):
        end = low if strides[axis] < 0 else high
        if (multiply_overflows(strides[axis], size, &reach)
                or multiply_overflows(reach, max(dims[axis] - 1, 0), &reach)
                or add_overflows(end[0], reach, end)):
            return False
    if product(ndim, dims) == 0:
        low[0] = high[0] = 0
    return not add_overflows(high[0] - 1, -(low[0] + 1), &reach)


cdef extern lmmc_status_t lmmc_dims_at(lmmc_dims_t dims, int64_t index,
                                       int64_t *out) noexcept nogil:
    if out == NULL or not is_list(dims):
        return refuse_null("dims_at")
    if not -dims.size <= index < dims.size:
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, "dims_at: %s has no entry %ld",
                    dims_text(dims.data, dims.size), index)
    out[0] = dims.data[index + dims.size if index < 0 else index]
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_dims_front(lmmc_dims_t dims, int64_t *out) noexcept nogil:
    return lmmc_dims_at(dims, 0, out)


cdef extern lmmc_status_t lmmc_dims_back(lmmc_dims_t dims, int64_t *out) noexcept nogil:
    return lmmc_dims_at(dims, -1, out)


cdef extern lmmc_status_t lmmc_dims_slice(lmmc_dims_t dims, int64_t start, int64_t length,
                                          lmmc_dims_t *out) noexcept nogil:
    if out == NULL or not is_list(dims):
        return refuse_null("dims_slice")
    if start < 0 or length < 0 or length > dims.size - start:
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, "dims_slice: %s has no %ld entries from %ld",
                    dims_text(dims.data, dims.size), length, start)
    out[0] = lmmc_dims(dims.data + start if start else dims.data, length)
    return LMMC_STATUS_OK


cdef extern int lmmc_dims_equals(lmmc_dims_t a, lmmc_dims_t b) noexcept nogil:
    cdef int64_t i
    if a.size != b.size or not is_list(a) or not is_list(b):
        return False
    for i in range(a.size):
        if a.data[i] != b.data[i]:
            return False
    return True


cdef extern lmmc_dims_t lmmc_tensor_shape(const lmmc_tensor_t *tensor) noexcept nogil:
    return lmmc_dims(tensor.dims, tensor.ndim) if is_valid(tensor) else lmmc_dims(NULL, 0)


cdef extern int64_t lmmc_tensor_numel(const lmmc_tensor_t *tensor) noexcept nogil:
    return numel(tensor) if is_valid(tensor) else 0


cdef extern int lmmc_tensor_is_contiguous(const lmmc_tensor_t *tensor) noexcept nogil:
    return is_valid(tensor) and is_contiguous(tensor)
