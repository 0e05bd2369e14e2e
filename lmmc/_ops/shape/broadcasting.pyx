"""Views that repeat a tensor along some axes, and the shapes that they take."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.shape cimport broadcast_with, has_shape
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints, parse_sizes, to_tuple
from lmmc._tensor.dispatch.calls cimport view_with
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_tensors
from lmmc._ops._framework.registry import function, function_and_method, method
from lmmc._tensor.attributes import Size


cdef int widen(const char *op, Ints *shape, int ndim, const int64_t *dims) except -1:
    cdef int rank = shape.size
    if not broadcast_with(&rank, shape.data, ndim, dims):
        raise mismatch(f"{op.decode()}: shapes {to_tuple(shape.data, shape.size)} and "
                       f"{to_tuple(dims, ndim)} do not broadcast")
    shape.size = rank
    return 0


@method
def expand(Tensor input not None, size: Sizes, *sizes: int, implicit: bool = False) -> Tensor:
    """A view that repeats axes of size 1, and adds new leading ones. A size of -1 is kept."""
    cdef Ints dims
    parse_sizes("expand", size, sizes, &dims)
    return view_with(lmmc_tensor_expand, input, as_dims(&dims))


@function_and_method
def broadcast_to(Tensor input not None, size: Sizes, *sizes: int) -> Tensor:
    """`expand`, under NumPy's name."""
    cdef Ints dims
    parse_sizes("broadcast_to", size, sizes, &dims)
    return view_with(lmmc_tensor_expand, input, as_dims(&dims))


@method
def expand_as(Tensor input not None, Tensor other not None) -> Tensor:
    """`expand`, to another tensor's shape."""
    return view_with(lmmc_tensor_expand, input, lmmc_tensor_shape(live("expand_as", other)))


@function
def broadcast_shapes(*shapes: Sizes) -> Size:
    """The shape that tensors of these shapes broadcast to."""
    cdef Ints common, dims
    cdef int axis
    common.size = 0
    for shape in shapes:
        parse_ints("broadcast_shapes", shape, &dims)
        for axis in range(dims.size):
            if dims.data[axis] < 0:
                raise invalid(f"broadcast_shapes: shape {shape} has a negative size")
        widen("broadcast_shapes", &common, dims.size, dims.data)
    return Size(to_tuple(common.data, common.size))


@function
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """The tensors, expanded to one shape."""
    cdef Ints common
    cdef lmmc_tensor_t *descriptor
    common.size = 0
    for tensor in as_tensors("broadcast_tensors", tensors):
        descriptor = live("broadcast_tensors", tensor)
        widen("broadcast_tensors", &common, descriptor.ndim, descriptor.dims)
    return tuple([tensor if has_shape(&(<Tensor>tensor).descriptor, common.size, common.data)
                  else view_with(lmmc_tensor_expand, tensor, as_dims(&common))
                  for tensor in tensors])
