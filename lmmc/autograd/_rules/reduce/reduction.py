"""Gradients of the ops that reduce axes."""

from __future__ import annotations

from math import inf, nan

from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.value_checks import is_usual
from lmmc._ops.elementwise.weighting import times
from lmmc._tensor.limits import finfo
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import (
    count_reduced,
    divisor,
    is_finite,
    is_recorded,
    precise,
    to_indices,
    with_axes,
)
from lmmc.autograd._rules._unused import where_used
from lmmc.autograd._rules.reduce._scaled import Scaled, products_before
from lmmc.autograd._rules.table import constant, gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lmmc.autograd._rules._operands import Ints

RESCALING = 2.0**64  # brings a norm that left the range back into it


def of_sum(grad: Tensor, a_shape: Ints, axes: Ints) -> Tensor:
    return with_axes(grad, a_shape, axes)


def of_mean(grad: Tensor, a_shape: Ints, axes: Ints) -> Tensor:
    return with_axes(grad / float(count_reduced(a_shape, axes) or 1), a_shape, axes)


def of_nansum(grad: Tensor, a: Tensor, axes: Ints) -> Tensor:
    return with_axes(grad, a.shape, axes).masked_fill(a.isnan(), 0)


def of_extreme(grad: Tensor, a: Tensor, result: Tensor, axes: Ints) -> Tensor:
    """Ties share the gradient evenly. Where there is a NaN, that is the extreme."""
    ties = (a == with_axes(result, a.shape, axes)) | a.isnan()
    share = precise(with_axes(grad, a.shape, axes), grad) / ties.sum(axes, True)
    return share.where(ties, 0)


def is_normal(x: Tensor) -> Tensor:
    sizes = x.abs()
    return (sizes >= finfo(sizes.dtype).tiny) & (sizes < inf)


def of_product(grad: Tensor, a: Tensor, axes: Ints) -> Tensor | None:
    """The product of the other elements."""
    if a.numel() == 0:
        return None
    if a.ndim == 0:
        return grad
    x, grad = precise(a, grad).conj(), with_axes(grad, a.shape, axes)
    if not is_recorded(a, grad):  # the quotient's own derivative would cancel
        product = x.prod(axes, True)
        weighted = grad * product
        if is_usual((is_normal(product) & (is_normal(weighted) | (grad == 0))).all()):
            return weighted / x
    first = tuple(range(len(axes)))
    moved = x.movedim(axes, first)
    rows = moved.flatten(0, len(axes) - 1)
    others = products_before(rows) * products_before(rows[::-1])[::-1]
    weights = grad.expand(x.shape).movedim(axes, first).reshape(rows.shape)
    answer = (others * Scaled.of(weights)).value()
    return where_used(answer.reshape(moved.shape).movedim(first, axes), grad)


def of_logsumexp(grad: Tensor, a: Tensor, result: Tensor, axes: Ints) -> Tensor:
    """The softmax. The result is rounded, so it only keeps the exponentials in range."""
    x = in_working_precision(a)
    near = with_axes(result, a.shape, axes).detach() if x is a else x.detach().logsumexp(axes, True)
    if not is_finite(near):  # infinite elements share the gradient, and -inf gets none
        x, near = x.clamp(max=finfo(x.dtype).max), near.nan_to_num(nan)
    terms, grad = (x - near).exp_(), with_axes(grad, a.shape, axes)
    return where_used(terms * (grad / divisor(terms.sum(axes, True))), grad)


def half_distances(x: Tensor, axes: Ints) -> Tensor:
    """From the mean. Halved they cannot overflow, and a second pass mends the mean's rounding."""
    halves = (x.mean(axes, True) * -0.5).add(x, alpha=0.5)
    return halves.sub_(halves.mean(axes, True))


def in_range(
    a: Tensor, result: Tensor, axes: Ints, measure: Callable[[Tensor], Tensor]
) -> tuple[Tensor, Tensor]:
    """An operand and its norm or deviation, both scaled where that overflowed or lost digits."""
    x = in_working_precision(a)
    size = with_axes(result, a.shape, axes) if x is a else measure(x)
    if is_usual((is_normal(size) | (size == 0)).all()):
        return x, size
    scale = size.new_full((), RESCALING)
    x = x * scale.where(size < 1, 1 / scale).where(~is_normal(size), 1)
    return x, measure(x)


def freedom(shape: Ints, axes: Ints, correction: float) -> float:
    return max(count_reduced(shape, axes) - correction, 0)


def of_variance(grad: Tensor, a: Tensor, axes: Ints, correction: float) -> Tensor:
    share = with_axes(precise(grad, grad), a.shape, axes) / (freedom(a.shape, axes, correction) / 4)
    return times(share, half_distances(in_working_precision(a), axes))


def of_deviation(grad: Tensor, a: Tensor, result: Tensor, axes: Ints, correction: float) -> Tensor:
    x, size = in_range(a, result, axes, lambda x: x.std(axes, correction=correction, keepdim=True))
    share = with_axes(precise(grad, grad), a.shape, axes) / (freedom(a.shape, axes, correction) / 2)
    return where_used((half_distances(x, axes) / divisor(size)).mul_(share), share)


def of_norm(grad: Tensor, a: Tensor, result: Tensor, axes: Ints, order: float) -> Tensor | None:
    """Zero at a kink, that is where the element or the norm is zero."""
    if order == 0:
        return None
    if abs(order) == inf:
        return times(of_extreme(grad, a.abs(), result, axes), a.sgn())
    grad = with_axes(grad, a.shape, axes)
    if order == 1:
        return times(grad, a.sgn())
    x, norm = in_range(a, result, axes, lambda x: x.norm(order, axes, True))
    if order == 2:
        return where_used((x / divisor(norm)).mul_(grad), grad)
    is_kink = (a == 0) | (norm == 0)
    ratios = (x.abs() / divisor(norm)).masked_fill(is_kink, 1)
    return times(grad, a.sgn() * (ratios ** (order - 1)).masked_fill(is_kink, 0))


def of_indexed(grad: Tensor, indices: Tensor, a_shape: Ints, axes: Ints) -> Tensor:
    """Of the values that `argmin` and `argmax` give as their second result."""
    grad, indices = with_axes(grad, a_shape, axes), with_axes(indices, a_shape, axes)
    return to_indices(grad, indices, a_shape, axes[0] if axes else 0)


gradient("argmin", of_indexed)
gradient("argmax", of_indexed)
constant("all", "any", "count_nonzero")
gradient("sum", of_sum)
gradient("mean", of_mean)
gradient("nansum", of_nansum)
gradient("amin", of_extreme)
gradient("amax", of_extreme)
gradient("prod", of_product)
gradient("logsumexp", of_logsumexp)
gradient("var", of_variance)
gradient("std", of_deviation)
gradient("vector_norm", of_norm)
