"""What NumPy's own functions do when they are given a Tensor."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error
from lmmc._ops.registry import method
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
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

    return hasattr(kind, protocol) and not issubclass(kind, Tensor | numpy.ndarray)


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
    if method == "__call__" and ufunc.__name__ in OPERATORS and not options:
        if isinstance(inputs[0], numpy.ndarray | numpy.generic):
            return getattr(_ops, OPERATORS[ufunc.__name__])(*inputs)
    results = getattr(ufunc, method)(*unwrapped(inputs), **unwrapped(options))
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
    # Past the dispatcher, which would come back here for a tensor in some other container.
    return getattr(function, "__wrapped__", function)(*unwrapped(args), **unwrapped(kwargs))
