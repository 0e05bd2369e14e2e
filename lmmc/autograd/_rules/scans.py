"""Gradients of the running totals and of softmax."""

from __future__ import annotations

from math import inf, nan

from lmmc import _ops
from lmmc._ops.precision import in_working_precision
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import precise, products_before
from lmmc.autograd._rules.table import constant, gradient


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


def of_running_product(grad: Tensor, a: Tensor, axis: int) -> Tensor:
    if a.numel() <= 1:
        return grad
    x = precise(a, grad).conj().movedim(axis, 0)
    return (products_before(x, 0) * carried_back(grad.movedim(axis, 0), x[1:])).movedim(0, axis)


def of_running_logsumexp(grad: Tensor, a: Tensor, result: Tensor, axis: int) -> Tensor:
    if a.numel() <= 1:
        return grad
    x = in_working_precision(a)
    # The exponential would magnify a half type's rounding of the result.
    totals = (result if x is a else x.logcumsumexp(axis)).conj().movedim(axis, 0)
    totals = totals.nan_to_num(nan, inf)  # so that a run of -inf at the start gives zeros
    carried = carried_back(grad.movedim(axis, 0), (totals[:-1] - totals[1:]).exp_())
    return ((x.conj().movedim(axis, 0) - totals).exp_() * carried).movedim(0, axis)


def sent_to(indices: Tensor, grad: Tensor, axis: int) -> Tensor:
    return _ops.zeros_like(grad).scatter_add_(axis, indices, grad)


def of_softmax(grad: Tensor, result: Tensor, axis: int) -> Tensor:
    weighted = in_working_precision(grad) * result
    return weighted.addcmul_(result, weighted.sum(axis, True), value=-1)


def of_log_softmax(grad: Tensor, result: Tensor, axis: int) -> Tensor:
    grad = in_working_precision(grad)
    return grad.addcmul(in_working_precision(result).exp(), grad.sum(axis, True), value=-1)


constant("cumargmin", "cumargmax")
gradient("cumsum", of_running_sum)
gradient("cumprod", of_running_product)
gradient("cummin", lambda grad, a, axis: sent_to(a.cummin(axis).indices, grad, axis))
gradient("cummax", lambda grad, a, axis: sent_to(a.cummax(axis).indices, grad, axis))
gradient("logcumsumexp", of_running_logsumexp)
gradient("softmax", of_softmax)
gradient("log_softmax", of_log_softmax)
