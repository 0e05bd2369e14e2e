"""The C interface: to cimport, for C extension modules, and as Python functions.

The Python functions return a `Status` and never raise. Those with a result return it after the
status, or None there on failure. `last_error()` names the cause.
"""
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport INT64_MAX, INT64_MIN
from libc.string cimport memset

cimport lmmc._core.api as api
cimport lmmc._tensor.dispatch.calls as dispatch
from lmmc._core.ops.facts cimport FAMILY_ELEMENTWISE, FAMILY_REDUCTION, OP_COUNT, OPS
from lmmc._core.tensor.device cimport check_on_host
from lmmc._core.tensor.shape cimport check_arguments, move_descriptor, set_header
from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport LMMC_OP_DOT, LMMC_OP_MATMUL
from lmmc._runtime.builtins cimport counter_read
from lmmc._runtime.error cimport fail, refuse_null
from lmmc._tensor.arguments cimport Ints, as_dims, parse_int, parse_ints
from lmmc._tensor.construction cimport view_of
from lmmc._tensor.dispatch.watching cimport check_readable, exportable, is_watched
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.exporting cimport announce_export
from lmmc._tensor.status cimport check, raise_status
from lmmc._tensor.tensor cimport Tensor, live, new_tensor, take_over

import functools

from lmmc._enums import Status
from lmmc._errors import Error, invalid, wrong_type
from lmmc._op_ids import Op

include "_forwarders.pxi"


cdef int lmmc_from_object(object source, lmmc_tensor_t *out) except -1:
    cdef Tensor tensor = view_of(source)
    if tensor is None:
        raise wrong_type("from_object", "a Tensor, or a buffer or DLPack exporter", source)
    check(api.lmmc_tensor_alias(exportable("from_object", tensor), out)
          or api.lmmc_tensor_retain(out))
    return announce_export(tensor)


cdef int lmmc_quantized_from_object(object source, lmmc_quantized_t *out) except -1:
    from lmmc._ops.quantized.tensor import FORMATS, QuantizedTensor
    cdef lmmc_quantized_t weights
    if not isinstance(source, QuantizedTensor):
        raise wrong_type("quantized_from_object", "a QuantizedTensor", source)
    if out == NULL:
        return check(refuse_null("quantized_from_object"))
    memset(&weights, 0, sizeof(weights))
    _, format, shape, weights.group_size, codes, scales, weights.transposed = source._parts()
    weights.format, weights.ndim = FORMATS[format], len(shape)
    for axis, size in enumerate(shape):
        weights.dims[axis] = size
    try:
        lmmc_from_object(codes, &weights.codes)
        lmmc_from_object(scales, &weights.scales)
    except BaseException:
        api.lmmc_quantized_destroy(&weights)
        raise
    out[0] = weights
    return 0


cdef object lmmc_to_object(lmmc_tensor_t *tensor):
    cdef Tensor result = new_tensor(None)
    cdef lmmc_tensor_t *descriptor = &result.descriptor
    check(check_arguments("to_object", tensor, tensor))
    if tensor.storage == NULL:
        check(api.lmmc_tensor_clone(tensor, descriptor))
        return result
    move_descriptor(descriptor, tensor)
    if tensor.flags & LMMC_OWNS_DATA:
        set_header(tensor, NULL, NULL, LMMC_DTYPE_NONE, 0, 0)
    api.lmmc_tensor_retain(descriptor)
    cdef Storage *storage = <Storage *>descriptor.storage
    result.borrows = counter_read(&storage.count) > 1 or storage.deleter != NULL
    return result


cdef int lmmc_check(lmmc_status_t status) except -1 nogil:
    if status:
        with gil:
            if status not in Status.__members__.values():
                raise invalid(f"check: {<int>status} is not a status")
            raise_status(status)
    return 0


cdef int lmmc_graph_from_object(object source, lmmc_graph_t **out) except -1:
    from lmmc._graph.compiled import held_graph
    if out == NULL:
        return check(refuse_null("graph_from_object"))
    out[0] = <lmmc_graph_t *><size_t>held_graph(source)
    return 0


# lmmc_python_api_t, which lmmc/python.h reads.
ctypedef struct PythonApi:
    size_t size
    int (*from_object)(object, lmmc_tensor_t *) except -1
    object (*to_object)(lmmc_tensor_t *)
    int (*check)(lmmc_status_t) except -1 nogil
    int (*graph_from_object)(object, lmmc_graph_t **) except -1
    int (*quantized_from_object)(object, lmmc_quantized_t *) except -1


cdef PythonApi python_api
python_api.size = sizeof(PythonApi)
python_api.from_object = lmmc_from_object
python_api.to_object = lmmc_to_object
python_api.check = lmmc_check
python_api.graph_from_object = lmmc_graph_from_object
python_api.quantized_from_object = lmmc_quantized_from_object
_api = PyCapsule_New(&python_api, "lmmc.capi._api", NULL)


cdef object status_of(exception):
    if isinstance(exception, Error) and hasattr(exception, "status"):
        status = exception.status
    elif isinstance(exception, TypeError):
        status = Status.WRONG_TYPE
    elif isinstance(exception, MemoryError):
        status = Status.ALLOCATION_FAILED
    else:
        status = Status.INVALID_ARGUMENT
    message = str(exception).encode(errors="replace")
    fail(status, "%s", <const char *>message)
    return status


def _gives_status(function):
    @functools.wraps(function)
    def guarded(*args, **kwargs):
        try:
            function(*args, **kwargs)
        except Exception as exception:
            return status_of(exception)
        return Status.OK
    return guarded


def _gives_status_and_result(function):
    @functools.wraps(function)
    def guarded(*args, **kwargs):
        try:
            return Status.OK, function(*args, **kwargs)
        except Exception as exception:
            return status_of(exception), None
    return guarded


cdef Tensor given(tensor):
    """None stands for C's null pointer."""
    if tensor is None:
        check(refuse_null("capi"))
    if not isinstance(tensor, Tensor):
        raise wrong_type("capi", "a Tensor", tensor)
    if is_watched(tensor):  # these functions go past the dispatch point
        check_readable("capi", tensor, False)
    check(check_on_host("capi", &(<Tensor>tensor).descriptor))
    return tensor


cdef Tensor view_with(const char *op, dispatch.ListView function, Tensor tensor, items):
    cdef Ints listed
    parse_ints(op, items, &listed)
    return dispatch.view_with(function, tensor, as_dims(&listed))


cdef lmmc_dtype_t required_dtype(dtype) except LMMC_DTYPE_NONE:
    if dtype is None:
        raise wrong_type("capi", "a dtype", dtype)
    return parse_dtype(dtype, LMMC_DTYPE_NONE)


cdef Tensor allocated(const char *op, dtype, dims, bint zeroed):
    cdef Ints sizes
    parse_ints(op, dims, &sizes)
    return dispatch.allocate(op, required_dtype(dtype), as_dims(&sizes), zeroed)


cdef lmmc_op_t checked(op, int family, int arity) except <lmmc_op_t>0:
    cdef int64_t code = parse_int("capi", op)
    if not (0 < code < OP_COUNT and OPS[code].family == family and OPS[code].arity == arity):
        raise invalid(f"capi: this function does not take {op!r}")
    return <lmmc_op_t>code


def abi_version() -> int:
    """The version of the C interface, which rises whenever functions are added."""
    return api.lmmc_abi_version()


def last_error() -> str:
    """The cause of this thread's latest failure."""
    return api.lmmc_last_error().decode(errors="replace")


def status_string(status: int) -> str:
    """The status's name in lower case with spaces, or "unknown"."""
    cdef int code = status if isinstance(status, int) and 0 <= status < 256 else -1
    return api.lmmc_status_string(<lmmc_status_t>code).decode()


@_gives_status_and_result
def tensor_create(dtype: DType, dims: Shape) -> Tensor:
    """A row-major tensor of zeros."""
    return allocated("create", dtype, dims, True)


@_gives_status_and_result
def tensor_empty(dtype: DType, dims: Shape) -> Tensor:
    """A row-major tensor of uninitialised elements."""
    return allocated("empty", dtype, dims, False)


@_gives_status
def tensor_destroy(tensor: Tensor | None) -> None:
    """Gives up the tensor's hold on its memory now. Its views and exports keep theirs."""
    if tensor is not None:
        take_over(given(tensor), new_tensor(None))


@_gives_status_and_result
def tensor_get(tensor: Tensor, index: Shape) -> Any:
    """The element at an index that has an entry per axis."""
    return given(tensor).item(index)


@_gives_status
def tensor_set(tensor: Tensor, index: Shape, value: Number) -> None:
    """Sets the element at an index that has an entry per axis."""
    cdef Ints position
    cdef void *element
    parse_ints("set", index, &position)
    check(api.lmmc_tensor_at(live("set", given(tensor)), as_dims(&position), &element))
    given(tensor)[tuple([position.data[i] for i in range(position.size)])].fill_(value)


@_gives_status_and_result
def tensor_clone(tensor: Tensor) -> Tensor:
    """A row-major copy."""
    return dispatch.copy(given(tensor), LMMC_DTYPE_NONE, False)


@_gives_status_and_result
def tensor_cast(tensor: Tensor, dtype: DType) -> Tensor:
    """A row-major copy in another dtype."""
    return dispatch.copy(given(tensor), required_dtype(dtype), False)


@_gives_status
def tensor_copy(source: Tensor, target: Tensor) -> None:
    """Writes `source`, broadcast and converted, into `target`."""
    dispatch.assign(given(target), given(source))


@_gives_status
def tensor_fill(tensor: Tensor, value: Number) -> None:
    """Sets every element."""
    given(tensor).fill_(value)


@_gives_status_and_result
def tensor_reshape(tensor: Tensor, dims: Shape) -> Tensor:
    """A view in another shape, or `Status.NEEDS_COPY`."""
    return view_with("reshape", api.lmmc_tensor_reshape, given(tensor), dims)


@_gives_status_and_result
def tensor_permute(tensor: Tensor, axes: Shape) -> Tensor:
    """A view with the axes in the given order."""
    return view_with("permute", api.lmmc_tensor_permute, given(tensor), axes)


@_gives_status_and_result
def tensor_transpose(tensor: Tensor, axis0: int, axis1: int) -> Tensor:
    """A view with two axes swapped."""
    return given(tensor).transpose(axis0, axis1)


@_gives_status_and_result
def tensor_slice(tensor: Tensor, axis: int, start: int | None, stop: int | None,
                 step: int) -> Tensor:
    """The view `start:stop:step` along one axis."""
    cdef int64_t along = parse_int("slice", axis), by = parse_int("slice", step)
    cdef int64_t first = 0 if by > 0 else INT64_MAX, last = INT64_MAX if by > 0 else INT64_MIN
    if start is not None:
        first = parse_int("slice", start)
    if stop is not None:
        last = parse_int("slice", stop)
    cdef Tensor source = given(tensor), view = new_tensor(source)
    return dispatch.finish_view(view, source, api.lmmc_tensor_slice(
        &source.descriptor, along, first, last, by, &view.descriptor))


@_gives_status_and_result
def tensor_select(tensor: Tensor, axis: int, index: int) -> Tensor:
    """The view at one index of an axis, without that axis."""
    return given(tensor).select(axis, index)


@_gives_status_and_result
def tensor_expand(tensor: Tensor, dims: Shape) -> Tensor:
    """A view broadcast to `dims`, where -1 keeps a size."""
    return view_with("expand", api.lmmc_tensor_expand, given(tensor), dims)


@_gives_status_and_result
def tensor_squeeze(tensor: Tensor, axes: Shape) -> Tensor:
    """A view without those of `axes` that have size 1. No axes mean all."""
    return view_with("squeeze", api.lmmc_tensor_squeeze, given(tensor), axes)


@_gives_status_and_result
def tensor_unsqueeze(tensor: Tensor, axis: int) -> Tensor:
    """A view with a new axis of size 1."""
    return given(tensor).unsqueeze(axis)


@_gives_status_and_result
def tensor_as_strided(tensor: Tensor, dims: Shape, strides: Shape, offset: int) -> Tensor:
    """A view with any sizes and strides, starting `offset` elements from the tensor's first."""
    cdef Ints sizes, steps
    parse_ints("as_strided", dims, &sizes)
    parse_ints("as_strided", strides, &steps)
    cdef int64_t first = parse_int("as_strided", offset)
    cdef Tensor source = given(tensor), view = new_tensor(source)
    return dispatch.finish_view(view, source, api.lmmc_tensor_as_strided(
        &source.descriptor, as_dims(&sizes), as_dims(&steps), first, &view.descriptor))


@_gives_status_and_result
def unary(op: Op, x: Tensor, out: Tensor | None = None) -> Tensor:
    """An elementwise op of one input, into `out` if it is given."""
    return dispatch.unary(checked(op, FAMILY_ELEMENTWISE, 1), given(x), out)


@_gives_status_and_result
def binary(op: Op, a: Tensor, b: Tensor, out: Tensor | None = None) -> Tensor:
    """An elementwise op of two inputs, into `out` if it is given."""
    return dispatch.binary(checked(op, FAMILY_ELEMENTWISE, 2), given(a), given(b), out)


@_gives_status_and_result
def ternary(op: Op, a: Tensor, b: Tensor, c: Tensor, out: Tensor | None = None) -> Tensor:
    """An elementwise op of three inputs, into `out` if it is given."""
    return dispatch.ternary(checked(op, FAMILY_ELEMENTWISE, 3), given(a), given(b), given(c), out)


@_gives_status_and_result
def reduce(op: Op, x: Tensor, axes: Shape = (), keepdim: bool = False,
           out: Tensor | None = None) -> Tensor:
    """A reduction over `axes`, where none mean all, into `out` if it is given."""
    return dispatch.reduce(checked(op, FAMILY_REDUCTION, 1), given(x), axes, keepdim,
                           LMMC_DTYPE_NONE, out)


@_gives_status_and_result
def matmul(a: Tensor, b: Tensor, out: Tensor | None = None) -> Tensor:
    """The matrix product, into `out` if it is given."""
    return dispatch.binary(LMMC_OP_MATMUL, given(a), given(b), out)


@_gives_status_and_result
def dot(a: Tensor, b: Tensor, out: Tensor | None = None) -> Tensor:
    """The sum of products of two vectors, into `out` if it is given."""
    return dispatch.binary(LMMC_OP_DOT, given(a), given(b), out)


__all__ = sorted([name for name, member in globals().items()
                  if getattr(member, "__module__", None) == __name__ and name[0] != "_"])
__dir__ = __all__.copy
