"""Care for overflow, infinities and large integers, which several composite ops need."""

from __future__ import annotations

from lmmc import _ops
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops.elementwise.weighting import times
from lmmc._ops.linalg.failures import is_surely_finite
from lmmc._ops.linalg.scaling import binade
from lmmc._tensor.dispatch.watching import is_tracing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lmmc._tensor.dtypes import dtype
    from lmmc._tensor.tensor import Tensor


def needs_care(values: Tensor) -> bool:
    """Whether they may not be finite. A trace cannot tell, and a GPU would have to wait.

    Both always take the careful path, so it must leave finite results with their bits.
    """
    if not values.is_cpu:
        return not values.is_meta
    return is_tracing() or not is_surely_finite(values.detach() if values.requires_grad else values)


def headroom(count: int) -> float:
    """A power of two above the count. That many terms, each divided by it, cannot overflow."""
    return float(1 << count.bit_length())


def without_overflow(linear: Callable[[Tensor], Tensor], x: Tensor, count: int) -> Tensor:
    """A linear function, whose steps may reach `count` times its input or its result."""
    result = linear(x)
    if not needs_care(result):
        return result
    room = headroom(count)
    return result.where(result.isfinite(), linear(x / room) * room)


def finite_where_unweighted(values: Tensor, weight: Tensor) -> Tensor:
    """With zeros for the infinities and NaN that a weight of zero would otherwise let through.

    Finite values stay, since they are the gradient of their weights.
    """
    return values.where(values.isfinite() | (weight != 0), 0) if needs_care(values) else values


def weighted_by(values: Tensor, weight: Tensor) -> Tensor:
    """The product, in which a weight of zero hides NaN and infinities, even from its gradient."""
    if weight.requires_grad:  # always, so that a trace's gradients have the same layouts and bits
        values = values.where(values.isfinite() | (weight != 0), 0)
    return times(weight, values)


def in_own_unit(weights: Tensor) -> Tensor:
    """For weights whose ratios alone matter, so that their products stay in range."""
    if not (weights.is_floating_point() and weights.numel()):
        return weights
    weights = in_working_precision(weights)
    return weights / binade(weights.detach().abs().amax())


def difference_as(a: Tensor, b: Tensor, result: dtype) -> Tensor:
    """`a - b`, for one dtype. Integers are subtracted first, as floats may not tell them apart."""
    if a.is_floating_point() or a.is_complex():
        return a.to(result) - b.to(result)
    exact = a.long() - b.long()
    if a.itemsize < 8:
        return exact.to(result)
    rough = a.double() - b.double()  # for where the other wraps round
    difference: Tensor = _ops.where(rough.abs() < 2.0**62, exact, rough)
    return difference.to(result)
