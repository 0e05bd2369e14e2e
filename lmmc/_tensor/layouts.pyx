"""How a tensor's axes nest in memory, and the memory formats that name some of the ways."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.shape cimport (
    is_contiguous, magnitude, move_descriptor, set_row_major_strides,
)
from lmmc._tensor.dispatch.calls cimport allocate_like, assign, copy
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import invalid, wrong_type
from lmmc._tensor.attributes import (
    channels_last,
    channels_last_3d,
    contiguous_format,
    preserve_format,
)


cdef int parse_any_layout(const char *op, memory_format) except -1:
    if memory_format is contiguous_format:
        return ROW_MAJOR
    if memory_format is preserve_format:
        return PRESERVED
    if memory_format is channels_last:
        return CHANNELS_LAST
    if memory_format is channels_last_3d:
        return CHANNELS_LAST_3D
    raise wrong_type(op.decode(), "a memory_format such as lmmc.contiguous_format", memory_format)


cdef void move_channels_last(lmmc_tensor_t *tensor) noexcept:
    cdef int axis
    for axis in range(1, tensor.ndim - 1):
        lmmc_tensor_transpose(tensor, axis, axis + 1, tensor)


cdef void move_channels_back(lmmc_tensor_t *tensor) noexcept:
    cdef int axis
    for axis in range(tensor.ndim - 2, 0, -1):
        lmmc_tensor_transpose(tensor, axis, axis + 1, tensor)


cdef bint has_layout(const lmmc_tensor_t *tensor, Layout layout) noexcept:
    cdef lmmc_tensor_t nested
    if layout < CHANNELS_LAST:
        return is_contiguous(tensor)
    move_descriptor(&nested, tensor)
    move_channels_last(&nested)
    return tensor.ndim == <int>layout and is_contiguous(&nested)


cdef int set_strides(const char *op, lmmc_tensor_t *tensor, Layout layout) except -1:
    if layout == ROW_MAJOR:
        set_row_major_strides(tensor)
        return 0
    if layout == PRESERVED:
        raise invalid(f"{op.decode()}: preserve_format has no layout to preserve here")
    if tensor.ndim != <int>layout:
        raise invalid(f"{op.decode()}: channels_last{'' if layout == CHANNELS_LAST else '_3d'} "
                      f"needs {<int>layout} axes, not {tensor.ndim}")
    move_channels_last(tensor)
    set_row_major_strides(tensor)
    move_channels_back(tensor)
    return 0


cdef Tensor allocate_in_layout(const char *op, Tensor like, lmmc_device_t device,
                               lmmc_dtype_t dtype, Layout layout):
    cdef Tensor result = allocate_like(like, device, dtype, layout == PRESERVED)
    if layout >= CHANNELS_LAST:
        set_strides(op, &result.descriptor, layout)
    return result


cdef Tensor copy_in_layout(const char *op, Tensor x, lmmc_dtype_t dtype, Layout layout):
    if layout < CHANNELS_LAST:
        return copy(x, dtype, layout == PRESERVED)
    return assign(allocate_in_layout(op, x, x.descriptor.device, dtype, layout), x)


cdef int describe_layout(const char *op, lmmc_tensor_t *out, lmmc_dtype_t dtype, lmmc_dims_t dims,
                         Layout layout) except -1:
    cdef lmmc_complex_t anywhere
    if lmmc_tensor_wrap(dtype, dims, NULL, &anywhere, 0, out):
        raise invalid(f"{op.decode()}: {lmmc_last_error().decode().partition(': ')[2]}")
    return set_strides(op, out, layout)


cdef int axes_by_stride(const lmmc_tensor_t *tensor, int *order) noexcept:
    cdef int axis, place, count = 0
    for axis in range(tensor.ndim):
        if tensor.dims[axis] > 1:
            place, count = count, count + 1
            while place and (magnitude(tensor.strides[order[place - 1]])
                             > magnitude(tensor.strides[axis])):
                order[place], place = order[place - 1], place - 1
            order[place] = axis
    return count


cdef int tangled_axis(const lmmc_tensor_t *tensor) noexcept:
    cdef int order[LMMC_MAX_RANK]
    cdef int i, shortest = -1
    cdef int64_t reach = 0
    for i in range(axes_by_stride(tensor, order)):
        if shortest < 0 or tensor.dims[order[i]] < tensor.dims[shortest]:
            shortest = order[i]
        if magnitude(tensor.strides[order[i]]) <= reach:
            return shortest
        reach += magnitude(tensor.strides[order[i]]) * (tensor.dims[order[i]] - 1)
    return -1


cdef bint is_nested(const lmmc_tensor_t *tensor) noexcept:
    cdef int axis
    for axis in range(tensor.ndim):
        if tensor.dims[axis] == 0:
            return True
    return tangled_axis(tensor) < 0
