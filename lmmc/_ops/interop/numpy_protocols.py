"""What NumPy's own functions do when they are given a Tensor."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error
from lmmc._ops._framework.outputs import count_as_written
from lmmc._ops._framework.registry import method
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._typing import Array

# The ufuncs behind ndarray's operators, and lmmc's function for each.
OPERATORS = {
    "add": "add", "subtract": "sub", "multiply": "mul", "divide": "div", "power": "pow",
    "floor_divide": "floor_divide", "remainder": "remainder", "matmul": "matmul",
    "equal": "eq", "not_equal": "ne", "less": "lt", "less_equal": "le", "greater": "gt",
    "greater_equal": "ge", "bitwise_and": "bitwise_and", "bitwise_or": "bitwise_or",
    "bitwise_xor": "bitwise_xor", "left_shift": "bitwise_left_shift",
    "right_shift": "bitwise_right_shift",
}  # fmt: skip
COMPARISONS = {"eq", "ne", "lt", "le", "gt", "ge"}
# NumPy's functions that write to their first argument, with the name that it has.
WRITERS = {
    "copyto": "dst", "fill_diagonal": "a", "place": "arr", "put": "a", "put_along_axis": "arr",
    "putmask": "a",
}  # fmt: skip
# Those that do so only if a flag has some value.
OPTIONAL_WRITERS = {"nan_to_num": ("copy", False)} | {
    prefix + name: ("overwrite_input", True)
    for prefix in ("", "nan")
    for name in ("median", "percentile", "quantile")
}


def unwrapped(value: Any) -> Any:
    """The same arguments, with an array in place of each tensor."""
    if type(value) in (list, tuple):
        return type(value)(map(unwrapped, value))
    if type(value) is dict:
        return {name: unwrapped(item) for name, item in value.items()}
    return value.numpy() if isinstance(value, Tensor) else value


def is_foreign(kind: type, protocol: str) -> bool:
    """Whether a third library's type wants to answer for itself."""
    import numpy

    inherited = getattr(numpy.ndarray, protocol)
    return getattr(kind, protocol, inherited) is not inherited and not issubclass(kind, Tensor)


def count_writes(targets: Sequence[Any]) -> None:
    """The engine does not see NumPy's writes, and `backward` must."""
    for target in targets:
        if isinstance(target, Tensor):
            count_as_written(target)
        elif isinstance(target, tuple):
            count_writes(target)


def updated_by(function: Any, args: Any, kwargs: Any) -> Any:
    """The input that the call changes in place, if any."""
    name = getattr(function, "__name__", "")
    if name in WRITERS:
        return args[0] if args else kwargs.get(WRITERS[name])
    if name in OPTIONAL_WRITERS:
        import inspect

        flag, value = OPTIONAL_WRITERS[name]
        given = inspect.signature(function).bind(*args, **kwargs).arguments
        if flag in given and bool(given[flag]) is value:
            return next(iter(given.values()))
    return None


@method
def __array__(input: Tensor, dtype: Any = None, copy: bool | None = None) -> Array:
    """The tensor as an array, over the same memory unless `dtype` or `copy` needs a copy."""
    array = input.numpy()
    if copy is False and dtype is not None and array.dtype != dtype:
        raise error(Status.NEEDS_COPY, f"__array__: converting {input.dtype} would need a copy")
    return array.astype(array.dtype if dtype is None else dtype, copy=bool(copy))


@method
def __array_ufunc__(input: Tensor, ufunc: Any, method: str, /, *inputs: Any, **options: Any) -> Any:
    """NumPy computes, and the results are tensors. `ndarray + t` is lmmc's, as `t + ndarray` is."""
    import numpy

    outputs = options.get("out") or (None,) * ufunc.nout
    if any(is_foreign(type(operand), "__array_ufunc__") for operand in (*inputs, *outputs)):
        return NotImplemented
    ours = OPERATORS.get(ufunc.__name__) if method == "__call__" and not options else None
    if ours and ufunc is getattr(numpy, ufunc.__name__):
        left, right = inputs
        if isinstance(left, numpy.ndarray | numpy.generic):
            # A scalar turns itself into a 0-d array to be compared.
            if ours in COMPARISONS and type(left) is numpy.ndarray and not left.ndim:
                left = left[()]
            return getattr(_ops, ours)(left, right)
    arrays, options = unwrapped(inputs), unwrapped(options)
    count_writes(inputs[:1] if method == "at" else outputs)
    results = getattr(ufunc, method)(*arrays, **options)
    if method == "at":
        return None
    tensors = tuple(
        _ops.as_tensor(result) if output is None else output
        for result, output in zip(results if ufunc.nout > 1 else [results], outputs, strict=True)
    )
    return tensors if ufunc.nout > 1 else tensors[0]


@method
def __array_function__(input: Tensor, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
    """NumPy's other functions see arrays, and give what they give for arrays."""
    if any(is_foreign(kind, "__array_function__") for kind in types):
        return NotImplemented
    arrays, options = unwrapped(args), unwrapped(kwargs)
    count_writes([kwargs.get("out"), updated_by(function, args, kwargs)])
    # Past the dispatcher, which would come back here for a tensor in some other container.
    result = getattr(function, "__wrapped__", function)(*arrays, **options)
    # An `out` that is given by position shows itself by being the result.
    count_writes([arg for arg, array in zip(args[1:], arrays[1:], strict=True) if array is result])
    return result
