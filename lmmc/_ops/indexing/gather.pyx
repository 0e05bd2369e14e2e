"""Reading the elements that a tensor of indices names, and finding the non-zero ones."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, kind_of
from lmmc._core.tensor.shape cimport numel
from lmmc._core.tensor.view cimport try_reshape
from lmmc._cpu.index.bounds cimport check_indices
from lmmc._tensor.arguments cimport Ints, as_dims, parse_int
from lmmc._tensor.dispatch.calls cimport dispatch, fetched, start, view_with
from lmmc._tensor.dispatch.concat cimport find_nonzero
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import Error, error, invalid, mismatch
from lmmc._ops._framework.checks import as_axis
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method


cdef object renamed(str name, fault):
    return error(fault.status, f"{name}:{str(fault).partition(':')[2]}")


cdef Tensor along(str name, lmmc_op_t op, Tensor input, int64_t axis, Tensor index, Tensor values,
                  bint wraps, Tensor out, bint wide_values=False):
    cdef Call call
    start(&call, op)
    call.inputs[0], call.inputs[1] = &input.descriptor, &index.descriptor
    call.inputs[2] = NULL if values is None else &values.descriptor
    call.attrs.gather.axis, call.attrs.gather.checks_late = axis, out is None
    call.attrs.gather.wraps, call.attrs.gather.wide_values = wraps, wide_values
    try:
        return dispatch(&call, input, out)
    except Error as fault:
        raise renamed(name, fault) from None


cdef Tensor spread(str name, Tensor input, int64_t axis, Tensor index):
    cdef bytes op = name.encode()
    cdef const lmmc_tensor_t *tensor = live(op, input)
    cdef int64_t i, count = numel(live(op, index))
    cdef Ints column, shape
    if index.descriptor.ndim > 1:
        raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    f"{name}: the index must be a vector, not of shape {tuple(index.shape)}")
    if kind_of(index.descriptor.dtype) != KIND_INTEGER:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"{name}: an index must hold integers, not {index.dtype}")
    column.size = shape.size = max(tensor.ndim, 1)
    for i in range(shape.size):
        column.data[i] = count if i == axis else 1
        shape.data[i] = count if i == axis else tensor.dims[i]
    return view_with(lmmc_tensor_expand, view_with(lmmc_tensor_reshape, index, as_dims(&column)),
                     as_dims(&shape))


@function_and_method
def gather(Tensor input not None, dim: int, Tensor index not None, *, sparse_grad: bool = False,
           Tensor out: Tensor | None = None) -> Tensor:
    """For each element of the index, the input's at that position with `dim` replaced by it."""
    return along("gather", LMMC_OP_GATHER, input, parse_int("gather", dim), index, None, False, out)


@function_and_method
def index_select(Tensor input not None, dim: int, Tensor index not None, *,
                 Tensor out: Tensor | None = None) -> Tensor:
    """A copy of the slices along an axis that a vector of indices names."""
    cdef int64_t axis = as_axis("index_select", dim, input.ndim)
    cdef Tensor places = spread("index_select", input, axis, index)
    if input.descriptor.ndim == 0:
        if numel(&index.descriptor) != 1:
            raise mismatch(f"index_select: a 0-d tensor takes one index, not {index.numel()}")
        places = places.view(())
    elif numel(&places.descriptor) == 0 and not (index.is_symbolic or index.is_meta):
        # The slices are empty, so a gather reads no index.
        on_host = fetched("index_select", index)
        check(check_indices("index_select", &on_host.descriptor, live("index_select", input), axis,
                            False))
    return along("index_select", LMMC_OP_GATHER, input, axis, places, None, False, out)


@function_and_method
def take(Tensor input not None, Tensor index not None, *,
         Tensor out: Tensor | None = None) -> Tensor:
    """The elements at these row-major positions, in the index's shape."""
    cdef Tensor result = along("take", LMMC_OP_GATHER, input.reshape(-1), 0, index.reshape(-1),
                               None, True, None)
    check(try_reshape(&result.descriptor, lmmc_tensor_shape(live("take", index)),
                      &result.descriptor))
    return deliver("take", result, out)


cdef Tensor expanded_like(Tensor tensor, Tensor other, int64_t kept_axis):
    cdef Ints shape
    cdef int axis
    shape.size = tensor.descriptor.ndim
    for axis in range(shape.size):
        shape.data[axis] = tensor.descriptor.dims[axis]
        if axis == kept_axis or shape.data[axis] == other.descriptor.dims[axis]:
            continue
        if shape.data[axis] == 1:
            shape.data[axis] = other.descriptor.dims[axis]
        elif other.descriptor.dims[axis] != 1:
            raise mismatch(f"take_along_dim: shapes {tuple(tensor.shape)} and {tuple(other.shape)} "
                           f"do not broadcast apart from axis {kept_axis}")
    return view_with(lmmc_tensor_expand, tensor, as_dims(&shape))


@function_and_method
def take_along_dim(Tensor input not None, Tensor indices not None, dim: int | None = None, *,
                   Tensor out: Tensor | None = None) -> Tensor:
    """As `gather`, but the other axes broadcast and negative indices count from the end."""
    if dim is None:
        input, indices, dim = input.reshape(-1), indices.reshape(-1), 0
    cdef int64_t axis = as_axis("take_along_dim", dim, input.ndim)
    if live("take_along_dim", input).ndim != live("take_along_dim", indices).ndim:
        raise mismatch(f"take_along_dim: the indices (shape {tuple(indices.shape)}) must have "
                       f"the rank of the input (shape {tuple(input.shape)})")
    return along("take_along_dim", LMMC_OP_GATHER, expanded_like(input, indices, axis), axis,
                 expanded_like(indices, input, axis), None, True, out)


@function_and_method
def nonzero(Tensor input not None, *, as_tuple: bool = False,
            Tensor out: Tensor | None = None) -> Any:
    """A row of coordinates for each non-zero element, or with `as_tuple` a vector for each axis."""
    cdef Tensor rows
    cdef int axis
    if not as_tuple:
        rows = find_nonzero(input)
        return rows if out is None else deliver_all("nonzero", (rows,), (out,))[0]
    if out is not None:
        raise invalid("nonzero: give as_tuple or out, not both")
    rows = find_nonzero(input if input.descriptor.ndim else input.view(1))
    return tuple([rows.select(1, axis) for axis in range(rows.descriptor.dims[1])])


@function_and_method
def argwhere(Tensor input not None) -> Tensor:
    """A row of coordinates for each non-zero element."""
    return find_nonzero(input)
