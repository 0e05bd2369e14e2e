"""New tensors that are laid together from whole copies of others: joined, repeated or reversed."""
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t, uint32_t

from lmmc._core.api cimport *
from lmmc._core.tensor.shape cimport axes_to_mask
from lmmc._core.tensor.view cimport try_reshape
from lmmc._runtime.builtins cimport multiply_overflows
from lmmc._tensor.arguments cimport Ints, as_dims, parse_int, parse_sizes, to_tuple
from lmmc._tensor.dispatch.calls cimport alias, copy, view_with
from lmmc._tensor.dispatch.concat cimport join
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import invalid
from lmmc._ops._framework.registry import function, function_and_method, method


@function.also("concat", "concatenate")
def cat(tensors: Sequence[Tensor], dim: int = 0, *, Tensor out: Tensor | None = None) -> Tensor:
    """The tensors end to end along an axis. One of shape (0,) fits with any."""
    return join("cat", tensors, parse_int("cat", dim), False, out)


@function
def stack(tensors: Sequence[Tensor], dim: int = 0, *, Tensor out: Tensor | None = None) -> Tensor:
    """Tensors of one shape, joined along a new axis."""
    return join("stack", tensors, parse_int("stack", dim), True, out)


@function_and_method
def flip(Tensor input not None, dims: Sizes, *axes: int) -> Tensor:
    """A copy that is reversed along the given axes. A slice with step -1 gives a view."""
    cdef Ints listed
    cdef uint32_t flipped = 0
    cdef int axis
    parse_sizes("flip", dims, axes, &listed)
    if listed.size:
        check(axes_to_mask("flip", as_dims(&listed), live("flip", input).ndim, &flipped))
    cdef Tensor view = alias(input)
    for axis in range(view.descriptor.ndim):
        if flipped >> axis & 1:
            lmmc_tensor_slice(&view.descriptor, axis, INT64_MAX, INT64_MIN, -1, &view.descriptor)
    return copy(view, LMMC_DTYPE_NONE, True)


cdef Tensor repeated(const char *op, Tensor input, Ints *counts):
    """One copy from a view with an expanded axis before each repeated one. Spends `counts`."""
    cdef const lmmc_tensor_t *tensor = live(op, input)
    cdef Ints shape, source, expanded
    cdef int64_t axis, size, extra = counts.size - tensor.ndim
    cdef bint is_complete = True
    shape.size = counts.size
    source.size = expanded.size = source.data[0] = expanded.data[0] = 1
    for axis in range(counts.size):
        shape.data[axis] = size = tensor.dims[axis - extra] if axis >= extra else 1
        if counts.data[axis] < 0 or multiply_overflows(size, counts.data[axis], &size):
            raise invalid(f"{op.decode()}: cannot repeat shape {tuple(input.shape)} "
                          f"{to_tuple(counts.data, counts.size)} times")
    for axis in range(counts.size):
        size = shape.data[axis]
        if counts.data[axis] != 1 and source.size + 2 <= LMMC_MAX_RANK:
            source.data[source.size], expanded.data[source.size] = 1, counts.data[axis]
            source.data[source.size + 1] = expanded.data[source.size + 1] = 1
            source.size = expanded.size = source.size + 2
            shape.data[axis], counts.data[axis] = size * counts.data[axis], 1
        is_complete = is_complete and counts.data[axis] == 1
        source.data[source.size - 1] *= size
        expanded.data[source.size - 1] *= size
    view = view_with(lmmc_tensor_expand, input.reshape(to_tuple(source.data, source.size)),
                     as_dims(&expanded))
    cdef Tensor result = copy(view, LMMC_DTYPE_NONE, False)
    check(try_reshape(&result.descriptor, as_dims(&shape), &result.descriptor))
    return result if is_complete else repeated(op, result, counts)


@method
def repeat(Tensor input not None, repeats: Sizes, *sizes: int) -> Tensor:
    """The whole tensor, repeated along each axis. Extra counts add leading axes."""
    cdef Ints counts
    parse_sizes("repeat", repeats, sizes, &counts)
    if counts.size < live("repeat", input).ndim:
        raise invalid(f"repeat: shape {tuple(input.shape)} needs a count for each axis, "
                      f"not {to_tuple(counts.data, counts.size)}")
    return repeated("repeat", input, &counts)


@function_and_method
def tile(Tensor input not None, dims: Sizes, *sizes: int) -> Tensor:
    """As `repeat`, but leading axes that have no count are kept as they are."""
    cdef Ints given, counts
    parse_sizes("tile", dims, sizes, &given)
    counts.size = max(given.size, live("tile", input).ndim)
    cdef int64_t axis, missing = counts.size - given.size
    for axis in range(counts.size):
        counts.data[axis] = given.data[axis - missing] if axis >= missing else 1
    return repeated("tile", input, &counts)
