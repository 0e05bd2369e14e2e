"""Holds the arguments of layers to their annotations, so that a mistake shows where it is made."""

from __future__ import annotations

import functools
import inspect
import numbers
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import lmmc
from lmmc._enums import Status
from lmmc._errors import error, wrong_type
from lmmc._ops._framework.checks import as_int, as_real
from lmmc._tensor.tensor import Tensor

Function = TypeVar("Function", bound=Callable[..., Any])

# What each word of an annotation admits. Any other word admits everything.
ADMITS: dict[str, Callable[[Any], bool]] = {
    "None": lambda value: value is None,
    "bool": lambda value: value is None or type(value).__name__ in ("bool", "bool_", "int"),
    "int": lambda value: isinstance(value, numbers.Integral) or is_scalar(value),
    "float": lambda value: isinstance(value, numbers.Real) or is_scalar(value),
    "str": lambda value: isinstance(value, str),
    "Tensor": lambda value: isinstance(value, Tensor),
    "Module": lambda value: isinstance(value, lmmc.nn.Module),
    "PackedSequence": lambda value: isinstance(value, lmmc.nn.utils.rnn.PackedSequence),
    "Device": lambda value: isinstance(value, lmmc.device | str | int),
    "DType": lambda value: isinstance(value, lmmc.dtype | type),
    "Sizes": lambda value: admits("int | Sequence[int]", value),
    "Callable": callable,
    "Iterable": lambda value: can_be_listed(value),
    "Mapping": lambda value: isinstance(value, Mapping),
}


def is_scalar(value: object) -> bool:
    return isinstance(value, Tensor) and value.ndim == 0


def can_be_listed(value: Any) -> bool:
    try:
        return operator.length_hint(iter(value)) < 2**31
    except (TypeError, OverflowError):
        return False


@functools.cache
def alternatives(annotation: str) -> list[tuple[str, str]]:
    """Each as a word, and what is in the brackets after it."""
    return re.findall(r"(\w+)(?:\[((?:[^\[\]]|\[.*\])*)\])?", annotation)


def admits(annotation: str, value: Any) -> bool:
    return any(
        isinstance(value, list | tuple) and all(admits(inside, item) for item in value)
        if word == "Sequence"
        else word not in ADMITS or ADMITS[word](value)
        for word, inside in alternatives(annotation)
    )


def plain(op: str, annotation: str, value: Any) -> Any:
    """Flags and counts as Python's own, which ops and traces take most readily."""
    if isinstance(value, list | tuple) and "Tensor" not in annotation:
        items = [plain(op, annotation, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if annotation == "bool":
        return bool(value)
    if "Tensor" in annotation or not ADMITS["float"](value):
        return value
    if "float" in annotation:
        number = as_real(op, value)
        return value if isinstance(value, int) else number
    return as_int(op, value) if re.search("int|Sizes", annotation) else value


def typechecked(function: Function) -> Function:
    """For a function or an `__init__`. Unlike an op's entry, it leaves the default device on."""
    read_signature = functools.cache(lambda: inspect.signature(function))

    @functools.wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        op = function.__name__
        if op in ("__init__", "__new__"):
            op = (arguments[0] if op == "__new__" else type(arguments[0])).__name__
        try:
            bound = read_signature().bind(*arguments, **options)
        except TypeError as failure:
            raise error(Status.WRONG_TYPE, f"{op}: {failure}") from None
        for name, value in bound.arguments.items():
            annotation = bound.signature.parameters[name].annotation
            if isinstance(annotation, str) and not admits(annotation, value):
                raise wrong_type(op, f"{annotation.replace(' | ', ' or ')} as {name}", value)
            if isinstance(annotation, str) and re.match("bool|int|float|Sizes", annotation):
                bound.arguments[name] = plain(op, annotation, value)
        return function(*bound.args, **bound.kwargs)

    return call  # type: ignore[return-value]
