"""The sets that a distribution's parameters and values must lie in."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lmmc._arguments import as_count, check_kind, undefined
from lmmc._tensor.limits import finfo
from lmmc._tensor.tensor import Tensor

__all__ = [
    "Constraint",
    "boolean",
    "independent",
    "integer_interval",
    "interval",
    "nonnegative",
    "positive",
    "real",
    "real_vector",
    "simplex",
    "unit_interval",
]
__dir__ = __all__.copy


class Constraint:
    """A set whose members have `event_dim` axes. A subclass defines `check`."""

    is_discrete = False
    event_dim = 0

    def check(self, value: Tensor) -> Tensor:
        """For each event, whether it is in the set."""
        raise undefined(self, "check")


class _Tested(Constraint):
    def __init__(self, text: str, test: Callable[[Tensor], Tensor], **attributes: Any) -> None:
        self._text, self._test = text, test
        vars(self).update(attributes)

    def check(self, value: Tensor) -> Tensor:
        return self._test(value)

    def __repr__(self) -> str:
        return self._text


def interval(lower_bound: Any, upper_bound: Any) -> Constraint:
    """The numbers between two bounds, and those."""
    return _Tested(
        "between its bounds",
        lambda x: (lower_bound <= x) & (x <= upper_bound),
        lower_bound=lower_bound,
        upper_bound=upper_bound,
    )


def integer_interval(lower_bound: Any, upper_bound: Any) -> Constraint:
    """The whole numbers between two bounds, and those."""
    return _Tested(
        "whole, and between its bounds",
        lambda x: (x % 1 == 0) & (lower_bound <= x) & (x <= upper_bound),
        lower_bound=lower_bound,
        upper_bound=upper_bound,
        is_discrete=True,
    )


def independent(base_constraint: Constraint, reinterpreted_batch_ndims: int) -> Constraint:
    """The tensors with so many more axes, all of whose entries are in another set."""
    check_kind("independent", "base_constraint", base_constraint, Constraint, "a Constraint")
    count = as_count("independent", "reinterpreted_batch_ndims", reinterpreted_batch_ndims)
    return _Tested(
        repr(base_constraint),
        lambda x: base_constraint.check(x).unsqueeze(-1).flatten(-count - 1).all(-1),
        is_discrete=base_constraint.is_discrete,
        event_dim=base_constraint.event_dim + count,
    )


def _is_on_simplex(x: Tensor) -> Tensor:
    tolerance = max(1e-6, 2 * finfo(x.dtype).eps) if x.is_floating_point() else 0
    return (x >= 0).all(-1) & ((x.sum(-1) - 1).abs() <= tolerance)


real: Constraint = _Tested("a number, not NaN", lambda x: x == x)
positive: Constraint = _Tested("positive", lambda x: x > 0)
nonnegative: Constraint = _Tested("at least 0", lambda x: x >= 0)
boolean: Constraint = _Tested("0 or 1", lambda x: (x == 0) | (x == 1), is_discrete=True)
simplex: Constraint = _Tested("at least 0, with a positive sum", _is_on_simplex, event_dim=1)
unit_interval: Constraint = _Tested("in [0, 1]", interval(0, 1).check, lower_bound=0, upper_bound=1)
real_vector = independent(real, 1)
