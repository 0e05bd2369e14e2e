"""Gradients of the running totals and of softmax."""

from __future__ import annotations

from math import inf, nan

from lmmc import _ops
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.value_checks import is_usual
from lmmc._tensor.limits import finfo
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import divisor, is_finite, is_recorded, may_hold_nan, precise
from lmmc.autograd._rules._unused import where_used
from lmmc.autograd._rules.reduce._scaled import Scaled, in_double, products_before
from lmmc.autograd._rules.table import constant, gradient

# How much dividing may magnify a double that underflowed, before that could show in the dtype.
SINGLE_SLACK, DOUBLE_SLACK = 2.0**800, 2.0**40


def backwards(x: Tensor, axis: int) -> Tensor:
    return x[(slice(None),) * axis + (slice(None, None, -1),)]


def carried_back(terms: Tensor, factors: Tensor) -> Tensor:
    """Solves total[i] = terms[i] + factors[i] * total[i + 1] along axis 0.

    Each round doubles the terms that a total holds. Nothing is divided, so a factor may be zero.
    """
    totals, reach = terms, 1
    while len(factors):
        heads = totals[:-reach].addcmul(factors, totals[reach:])
        totals = _ops.cat((heads, totals[-reach:]))
        factors, reach = factors[:-reach] * factors[reach:], reach * 2
    return totals


def of_running_sum(grad: Tensor, axis: int) -> Tensor:
    return backwards(backwards(grad, axis).cumsum(axis), axis) if grad.ndim else grad


def scaled_carried_back(totals: Scaled, factors: Scaled) -> Scaled:
    """`carried_back`, in any range."""
    reach = 1
    while len(factors):
        totals = (totals[:-reach] + factors * totals[reach:]).followed_by(totals[-reach:])
        factors, reach = factors[:-reach] * factors[reach:], reach * 2
    return totals


def by_division(grad: Tensor, a: Tensor, axis: int) -> Tensor | None:
    """The gradient of a running product in linear time, unless that would leave the range."""
    x = in_double(a)
    is_zero = x == 0
    divisors = x.masked_fill(is_zero, 1)
    slack = DOUBLE_SLACK if x is a else SINGLE_SLACK
    if not is_usual(divisors.abs().amin() * slack >= grad.abs().amax().double().clamp(min=1)):
        return None
    answer = of_running_sum(x.cumprod(axis).mul_(grad), axis).div_(divisors)
    if not is_usual(~is_zero.any()):  # only a line's first zero has a gradient
        is_first = is_zero & (is_zero.cumsum(axis) == 1)
        without = x.masked_fill(is_first, 1).cumprod(axis).mul_(grad)
        answer = of_running_sum(without, axis).where(is_first, answer)
    return answer if is_finite(answer) else None


def is_unused(grad: Tensor, axis: int) -> Tensor:
    """Where no running total, from here on, has a gradient."""
    return of_running_sum(grad != 0, axis) == 0


def of_running_product(grad: Tensor, a: Tensor, axis: int) -> Tensor:
    if a.numel() <= 1:
        return grad
    x = precise(a, grad).conj()
    if not is_recorded(a, grad) and (answer := by_division(grad, x, axis)) is not None:
        return answer
    x = x.masked_fill(is_unused(grad, axis) & ~x.isfinite(), 1).movedim(axis, 0)
    carried = scaled_carried_back(Scaled.of(grad.movedim(axis, 0)), Scaled.of(x[1:]))
    answer = (products_before(x) * carried).value()
    return where_used(answer, carried.mantissa).movedim(0, axis)


def of_running_logsumexp(grad: Tensor, a: Tensor, result: Tensor, axis: int) -> Tensor:
    """The results are rounded, so they only keep the exponentials in range."""
    if a.numel() <= 1:
        return grad
    x = in_working_precision(a)
    near = (result if x is a else x.logcumsumexp(axis)).detach().conj().movedim(axis, 0)
    if not is_finite(near):  # infinite elements share the gradient, and -inf gets none
        x = x.masked_fill(is_unused(grad, axis) & x.isnan(), -inf)
        near = x.detach().logcumsumexp(axis).conj().movedim(axis, 0).nan_to_num(nan)
        x = x if x.is_complex() else x.clamp(max=finfo(x.dtype).max)
    terms, factors = (x.conj().movedim(axis, 0) - near).exp_(), (near[:-1] - near[1:]).exp_()
    totals = carried_back(terms.flip(0), factors.flip(0)).flip(0)
    return (terms * carried_back(grad.movedim(axis, 0) / divisor(totals), factors)).movedim(0, axis)


def sent_to(indices: Tensor, grad: Tensor, axis: int) -> Tensor:
    return _ops.zeros_like(grad).scatter_add_(axis, indices, grad)


def without_unused(chances: Tensor, grad: Tensor, axis: int, nothing: float) -> Tensor:
    """Drops the NaN of a line that has no gradient, such as an ignored one of -inf."""
    return chances.masked_fill(chances.isnan() & (grad == 0).all(axis, True), nothing)


def of_softmax(grad: Tensor, result: Tensor, axis: int) -> Tensor:
    weighted = in_working_precision(grad) * result
    totals = weighted.sum(axis, True)
    if not is_finite(totals):
        result = without_unused(result, grad, axis, 0)
        weighted = in_working_precision(grad).masked_fill(result == 0, 0) * result
        totals = weighted.sum(axis, True)
    return weighted.addcmul_(result, totals, value=-1)


def of_log_softmax(grad: Tensor, result: Tensor, axis: int) -> Tensor:
    grad, result = in_working_precision(grad), in_working_precision(result)
    if may_hold_nan(result):
        result = without_unused(result, grad, axis, -inf)
    return grad.addcmul(result.exp(), grad.sum(axis, True), value=-1)


constant("cumargmin", "cumargmax")
gradient("cumsum", of_running_sum)
gradient("cumprod", of_running_product)
gradient("cummin", lambda grad, a, axis: sent_to(a.cummin(axis).indices, grad, axis))
gradient("cummax", lambda grad, a, axis: sent_to(a.cummax(axis).indices, grad, axis))
gradient("logcumsumexp", of_running_logsumexp)
gradient("softmax", of_softmax)
gradient("log_softmax", of_log_softmax)
