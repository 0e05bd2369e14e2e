"""Checks of the plain settings that optimizers, loaders and their like are made with."""

import math
import operator
from collections.abc import Collection
from typing import Any

from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._tensor.tensor import Tensor


def check_kind(op: str, name: str, value: object, kind: Any, expected: str) -> None:
    if not isinstance(value, kind):
        raise wrong_type(op, f"{expected} as {name}", value)


def check_callable(op: str, **functions: object) -> None:
    for name, function in functions.items():
        if not callable(function):
            raise wrong_type(op, f"a callable as {name}", function)


def check_flags(op: str, **flags: object) -> None:
    """Programs also pass 0, 1, None and NumPy's bools for these."""
    for name, flag in flags.items():
        if not isinstance(flag, int | None) and type(flag).__name__ not in ("bool", "bool_"):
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
