"""Views: other arrangements of a tensor's memory."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.shape cimport itemsize
from lmmc._core.storage cimport Storage
from lmmc._core.view cimport try_reshape
from lmmc._tensor.arguments cimport Ints, as_dims, parse_int, parse_ints, parse_sizes
from lmmc._tensor.dispatch cimport alias, copy, finish_view, view_with
from lmmc._tensor.dtypes cimport dtype
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor

from lmmc._errors import invalid
from lmmc._ops.registry import attribute, function_and_method, method


cdef Tensor swapped(Tensor input, int64_t axis0, int64_t axis1):
    cdef Tensor result = new_tensor(input)
    return finish_view(result, input,
                       lmmc_tensor_transpose(&input.descriptor, axis0, axis1, &result.descriptor))


cdef int64_t offset_in_storage(Tensor input) except? -1:
    cdef lmmc_tensor_t *tensor = live("storage_offset", input)
    return (<char *>tensor.data - (<Storage *>tensor.storage).begin) // itemsize(tensor)


@method
def view(Tensor input not None, size: Sizes | dtype, *sizes: int) -> Tensor:
    """The same memory in another shape, where one size may be -1, or as another dtype."""
    cdef Ints dims
    cdef Tensor result
    if type(size) is dtype and not sizes:
        result = new_tensor(input)
        return finish_view(result, input, lmmc_tensor_reinterpret(
            &input.descriptor, (<dtype>size).code, &result.descriptor))
    parse_sizes("view", size, sizes, &dims)
    return view_with(lmmc_tensor_reshape, input, as_dims(&dims))


@function_and_method
def reshape(Tensor input not None, shape: Sizes, *sizes: int) -> Tensor:
    """The elements in another shape, where one size may be -1: a view if possible, else a copy."""
    cdef Ints dims
    parse_sizes("reshape", shape, sizes, &dims)
    cdef Tensor result = new_tensor(input)
    cdef lmmc_status_t status = try_reshape(&input.descriptor, as_dims(&dims), &result.descriptor)
    if status != LMMC_STATUS_NEEDS_COPY:
        return finish_view(result, input, status)
    result = copy(input, LMMC_DTYPE_NONE, False)
    check(try_reshape(&result.descriptor, as_dims(&dims), &result.descriptor))
    return result


@function_and_method
def permute(Tensor input not None, dims: Sizes, *axes: int) -> Tensor:
    """A view with the axes in the given order."""
    cdef Ints order
    parse_sizes("permute", dims, axes, &order)
    return view_with(lmmc_tensor_permute, input, as_dims(&order))


@function_and_method
def transpose(Tensor input not None, dim0: int, dim1: int) -> Tensor:
    """A view with two axes swapped."""
    return swapped(input, parse_int("transpose", dim0), parse_int("transpose", dim1))


@function_and_method
def t(Tensor input not None) -> Tensor:
    """The transpose of a matrix. A vector or a 0-d tensor keeps its shape."""
    if input.descriptor.ndim > 2:
        raise invalid(f"t: needs at most 2 axes, not shape {tuple(input.shape)}")
    return swapped(input, 0, -1)


@attribute
def T(Tensor input not None) -> Tensor:
    """A view with all axes reversed."""
    cdef Ints order
    cdef int axis
    order.size = input.descriptor.ndim
    for axis in range(order.size):
        order.data[axis] = order.size - 1 - axis
    return view_with(lmmc_tensor_permute, input, as_dims(&order))


@attribute
def mT(Tensor input not None) -> Tensor:
    """A view with the last two axes swapped."""
    return swapped(input, -2, -1)


@function_and_method
def select(Tensor input not None, dim: int, index: int) -> Tensor:
    """The view at one index of an axis, without that axis."""
    cdef int64_t axis = parse_int("select", dim), position = parse_int("select", index)
    cdef Tensor result = new_tensor(input)
    return finish_view(result, input,
                       lmmc_tensor_select(&input.descriptor, axis, position, &result.descriptor))


@method
def expand(Tensor input not None, size: Sizes, *sizes: int) -> Tensor:
    """A view that repeats axes of size 1, and adds new leading ones. A size of -1 is kept."""
    cdef Ints dims
    parse_sizes("expand", size, sizes, &dims)
    return view_with(lmmc_tensor_expand, input, as_dims(&dims))


@function_and_method
def squeeze(Tensor input not None, dim: Axes = None, *axes: int) -> Tensor:
    """A view without the axes of size 1: all of them, or those among the given ones."""
    cdef Ints listed
    listed.size = 0
    if dim is not None or axes:
        parse_sizes("squeeze", dim, axes, &listed)
        if listed.size == 0:
            return alias(input)
    return view_with(lmmc_tensor_squeeze, input, as_dims(&listed))


@function_and_method
def unsqueeze(Tensor input not None, dim: int) -> Tensor:
    """A view with a new axis of size 1 at `dim`."""
    cdef int64_t axis = parse_int("unsqueeze", dim)
    cdef Tensor result = new_tensor(input)
    return finish_view(result, input,
                       lmmc_tensor_unsqueeze(&input.descriptor, axis, &result.descriptor))


@method
def storage_offset(Tensor input not None) -> int:
    """How many elements into its storage the tensor starts."""
    return offset_in_storage(input)


@function_and_method
def as_strided(Tensor input not None, size: Shape, stride: Shape,
               storage_offset: int | None = None) -> Tensor:
    """A view with any sizes and strides that stay inside the storage."""
    cdef Ints dims, strides
    cdef int64_t offset = 0
    parse_ints("as_strided", size, &dims)
    parse_ints("as_strided", stride, &strides)
    if storage_offset is not None:
        offset = parse_int("as_strided", storage_offset) - offset_in_storage(input)
    cdef Tensor result = new_tensor(input)
    return finish_view(result, input, lmmc_tensor_as_strided(
        &input.descriptor, as_dims(&dims), as_dims(&strides), offset, &result.descriptor))
