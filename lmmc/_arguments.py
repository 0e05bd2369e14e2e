"""Checks of the plain arguments that layers, optimizers, loaders and their like are made with.

`typechecked` holds a whole signature to its annotations. The others check one argument each.
"""

from __future__ import annotations

import functools
import inspect
import math
import numbers
import operator
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

import lmmc
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._ops._framework.checks import as_int, as_real
from lmmc._tensor.tensor import Tensor

Function = TypeVar("Function", bound=Callable[..., Any])

# What each word of an annotation admits. Any other word admits everything.
ADMITS: dict[str, Callable[[Any], bool]] = {
    "None": lambda value: value is None,
    "bool": lambda value: is_flag(value),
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


def is_flag(value: object) -> bool:
    """Programs also pass 0, 1, None and NumPy's bools for these."""
    return isinstance(value, int | None) or type(value).__name__ in ("bool", "bool_")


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


def check_kind(op: str, name: str, value: object, kind: Any, expected: str) -> None:
    if not isinstance(value, kind):
        raise wrong_type(op, f"{expected} as {name}", value)


def check_callable(op: str, **functions: object) -> None:
    for name, function in functions.items():
        if not callable(function):
            raise wrong_type(op, f"a callable as {name}", function)


def check_flags(op: str, **flags: object) -> None:
    for name, flag in flags.items():
        if not is_flag(flag):
            raise wrong_type(op, f"a bool as {name}", flag)


def check_choice(op: str, name: str, value: object, choices: Collection[str]) -> None:
    check_kind(op, name, value, str, "a str")
    if value not in choices:
        raise invalid(f"{op}: {name} must be {' or '.join(map(repr, choices))}, not {value!r}")


def as_count(op: str, name: str, value: Any, least: int = 0) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        raise wrong_type(op, f"an int as {name}", value) from None
    if count < least:
        raise invalid(f"{op}: {name} must be at least {least}")
    return count


def as_float(
    op: str, name: str, value: Any, least: float = -math.inf, most: float = math.inf
) -> float:
    """It takes a tensor of one element too, and refuses NaN."""
    if isinstance(value, Tensor) and value.numel() != 1:
        raise invalid(f"{op}: a tensor as {name} must have one element, not {value.numel()}")
    try:
        number = math.ldexp(value.item() if isinstance(value, Tensor) else value, 0)
    except (TypeError, ValueError, OverflowError):  # `float` would take text
        raise wrong_type(op, f"a real number as {name}", value) from None
    if not least <= number <= most:
        raise invalid(f"{op}: {name} must be in [{least}, {most}], not {number}")
    return number


def length_of(op: str, name: str, value: Any) -> int:
    try:
        return len(value)
    except (TypeError, OverflowError) as failure:
        raise wrong_type(op, f"something with a length as {name}", value) from failure


def as_list(op: str, name: str, value: Any) -> list[Any]:
    try:
        items = iter(value)
    except TypeError:
        raise wrong_type(op, f"an iterable as {name}", value) from None
    try:
        return list(items)
    except (MemoryError, OverflowError):
        raise error(Status.ALLOCATION_FAILED, f"{op}: {name} has too many items") from None


def undefined(instance: object, method: str) -> Error:
    return error(Status.NOT_IMPLEMENTED, f"{type(instance).__name__}: it must define {method}")
