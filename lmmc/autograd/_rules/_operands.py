"""What the rules of the primitives do alike with their operands."""

from __future__ import annotations

from cmath import isfinite, isnan
from math import inf, prod

from lmmc import _ops
from lmmc._ops._framework.precision import working
from lmmc._ops._framework.value_checks import has_values, is_usual
from lmmc._ops.elementwise.weighting import times
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._typing import Number

    Operand = Tensor | Number
    Ints = tuple[int, ...]


def zero() -> None:
    """The partial of an operand that moves the result only in steps."""


def passed(grad: Tensor) -> Tensor:
    return grad


def flat_in(x: Tensor, gradient: Tensor) -> Tensor:
    """For a gradient that only compares x: its derivative in x is then zero, not missing."""
    return gradient.where(_ops.ones((), dtype=dtypes.bool), x) if x.requires_grad else gradient


def conj(x: Operand) -> Operand:
    return x.conj() if isinstance(x, Tensor) else x.conjugate()


def precise(x: Operand, grad: Tensor) -> Tensor:
    """An operand in the dtype that its op computed in, which is never a half type."""
    dtype = working(grad.dtype)
    return x.to(dtype) if isinstance(x, Tensor) else _ops.full((), x, dtype=dtype)


def by_powers(grad: Tensor, x: Operand, power: int) -> Tensor:
    """grad * conj(x) ** power, a factor at a time, since the power alone may be out of range."""
    factor = precise(x, grad).conj()
    for _ in range(power):
        grad = times(grad, factor)
    return grad


def divisor(x: Tensor) -> Tensor:
    """Dividing by this gives zero where x is zero, and so do all derivatives of the quotient."""
    return x.masked_fill(x == 0, inf)


def with_axes(reduced: Tensor, shape: Ints, axes: Ints) -> Tensor:
    """A reduction's result or its gradient, so that it broadcasts against the input."""
    if reduced.ndim in (0, len(shape)):
        return reduced
    return reduced.view([1 if axis in axes else size for axis, size in enumerate(shape)])


def count_reduced(shape: Ints, axes: Ints) -> int:
    return prod([size for axis, size in enumerate(shape) if axis in axes])


def is_finite(x: Tensor) -> bool:
    """A quick test, by which a rule chooses its careful form. A sum that overflows fails it too."""
    total = x.detach().sum(dtype=working(x.dtype))
    return isfinite(total.item()) if has_values(x) else is_usual(total.isfinite())


def may_hold_nan(x: Tensor) -> bool:
    """The like test, for a rule that has no need to fear infinities."""
    total = x.sum()
    return isnan(total.item()) if has_values(x) else not is_usual(total == total)


def is_recorded(*operands: Tensor) -> bool:
    """Whether a gradient that is made of these may itself be differentiated."""
    return _ops.is_grad_enabled() and any(operand.requires_grad for operand in operands)


def to_indices(grad: Tensor, indices: Tensor, a_shape: Ints, axis: int) -> Tensor:
    """For values that were taken from distinct places along an axis."""
    return grad.new_zeros(a_shape).scatter_add_(axis, indices, grad)
