"""Gradients of the ops that reduce axes."""

from __future__ import annotations

from math import inf

from lmmc._ops.precision import in_working_precision
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import (
    count_reduced,
    divisor,
    precise,
    products_before,
    with_axes,
)
from lmmc.autograd._rules.table import constant, gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc.autograd._rules._operands import Ints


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


def of_product(grad: Tensor, a: Tensor, axes: Ints) -> Tensor | None:
    """The product of the other elements, without dividing, so that zeros are no special case."""
    if a.numel() == 0:
        return None
    if a.ndim == 0:
        return grad
    last = tuple(range(-len(axes), 0))
    moved = precise(a, grad).movedim(axes, last)
    rows = moved.flatten(-len(axes))
    others = products_before(rows, -1) * products_before(rows[..., ::-1], -1)[..., ::-1]
    return with_axes(grad, a.shape, axes) * others.reshape(moved.shape).movedim(last, axes).conj()


def of_logsumexp(grad: Tensor, a: Tensor, result: Tensor, axes: Ints) -> Tensor:
    x = in_working_precision(a)
    # The exponential would magnify a half type's rounding of the result.
    total = with_axes(result, a.shape, axes) if x is a else x.logsumexp(axes, True)
    return with_axes(grad, a.shape, axes) * (x - total).exp_()


def of_half_variance(grad: Tensor, a: Tensor, axes: Ints, correction: float) -> Tensor:
    x = in_working_precision(a)
    freedom = max(count_reduced(a.shape, axes) - correction, 0)
    return (x - x.mean(axes, True)) * with_axes(grad / freedom, a.shape, axes)


def of_variance(grad: Tensor, a: Tensor, axes: Ints, parameter: float) -> Tensor:
    return of_half_variance(precise(grad, grad) * 2, a, axes, parameter)


def of_deviation(grad: Tensor, a: Tensor, result: Tensor, axes: Ints, parameter: float) -> Tensor:
    return of_half_variance(precise(grad, grad) / divisor(result), a, axes, parameter)


def of_norm(grad: Tensor, a: Tensor, result: Tensor, axes: Ints, parameter: float) -> Tensor | None:
    """Zero at a kink, that is where the element or the norm is zero."""
    if parameter == 0:
        return None
    if abs(parameter) == inf:
        return of_extreme(grad, a.abs(), result, axes) * a.sgn()
    grad = with_axes(grad, a.shape, axes)
    if parameter == 1:
        return grad * a.sgn()
    norm = with_axes(precise(result, grad), a.shape, axes)
    if parameter == 2:
        return (a / divisor(norm)).mul_(grad)
    is_kink = (a == 0) | (norm == 0)
    ratios = (a.abs() / divisor(norm)).masked_fill(is_kink, 1)
    return a.sgn() * (ratios ** (parameter - 1)).masked_fill(is_kink, 0) * grad


constant("argmin", "argmax", "all", "any", "count_nonzero")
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
