"""The losses that are negative log-likelihoods or divergences."""

from __future__ import annotations

from math import log, tau

from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_real, broadcasts, check_floating
from lmmc._ops._framework.extreme_values import weighted_by
from lmmc._ops._framework.registry import nn_function
from lmmc._ops._framework.value_checks import require
from lmmc._ops.nn.composite_layers import straight_through
from lmmc._ops.nn.losses import SUM, as_reduction, check_target, operands, reduced, spread_over
from lmmc._tensor.tensor import Tensor

LEAST_LOG, LEAST_CHANCE = -100, 1e-12  # PyTorch's bounds, for a loss and for its slope


def bounded_log(chances: Tensor, logs: Tensor) -> Tensor:
    """The logarithms, which stay finite. So do their slopes, and those never vanish."""
    logs = logs.clamp_(min=LEAST_LOG)
    if not chances.requires_grad:
        return logs
    floored = straight_through(chances, chances.detach().clamp(min=LEAST_CHANCE))
    return straight_through(floored.log(), logs)


@nn_function
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The loss of the input as the chance of each target. No logarithm counts as below -100."""
    op = "binary_cross_entropy"
    how = as_reduction(op, size_average, reduce, reduction)
    check_target(op, input, target)
    dtype, (x, y) = operands(op, input, target)
    values, targets = x.detach(), y.detach()
    are_chances = (values.clamp(0, 1) == values) & (targets.clamp(0, 1) == targets)
    if weight is not None:
        are_chances = are_chances | (spread_over(op, weight, x) == 0)
    require(are_chances.all(), invalid(f"{op}: the input and the target must be from 0 to 1"))
    losses = (y - 1) * bounded_log(1 - x, values.neg().log1p_()) - y * bounded_log(x, values.log())
    return reduced(losses if weight is None else weighted_by(losses, weight), how).to(dtype)


@nn_function
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    """target (log(target) - input). The reduction "batchmean" divides the sum by axis 0's size."""
    is_by_batch = size_average is None and reduce is None and str(reduction) == "batchmean"
    how = SUM if is_by_batch else as_reduction("kl_div", size_average, reduce, reduction)
    check_floating("kl_div", input)
    dtype, (x, y) = operands("kl_div", input, target)
    chances, logs = (y.exp(), y) if log_target else (y, y.log())
    loss = reduced(weighted_by(logs - x, chances), how)
    return (loss / len(x) if is_by_batch and x.ndim else loss).to(dtype)


@nn_function
def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: bool | None = None,
    eps: float = 1e-08,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """rate - target log(rate), and if `full` also Stirling's estimate of log(target!)."""
    op = "poisson_nll_loss"
    how = as_reduction(op, size_average, reduce, reduction)
    dtype, (x, y) = operands(op, input, target)
    eps = as_real(op, eps)
    rates, logs = (x.exp(), x) if log_input else (x, (x + eps).log())
    losses = rates - weighted_by(logs, y)
    if full:
        stirling = y * (y.log() - 1) + (y.log() + log(tau)) / 2
        losses = losses + stirling.masked_fill(y <= 1, 0)
    return reduced(losses, how).to(dtype)


@nn_function
def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: Tensor | float,
    full: bool = False,
    eps: float = 1e-06,
    reduction: str = "mean",
) -> Tensor:
    """(log(var) + (input - target)^2 / var) / 2, where `var` counts as at least `eps`."""
    op = "gaussian_nll_loss"
    how = as_reduction(op, None, None, reduction)
    check_floating(op, input)
    if not isinstance(var, Tensor):
        dtype, (x, y) = operands(op, input, target)
        variance = x.new_full((), as_real(op, var))
    else:
        dtype, (x, y, variance) = operands(op, input, target, var)
    if variance.ndim < x.ndim and variance.shape == x.shape[:-1]:
        variance = variance.unsqueeze(-1)
    elif variance.ndim not in (0, x.ndim) or not broadcasts(variance.shape, x.shape):
        raise mismatch(
            f"{op}: var must have the input's shape {(*x.shape,)}, or that with sizes of 1, or "
            f"without the last axis, not {(*variance.shape,)}"
        )
    require(~(variance < 0).any(), invalid(f"{op}: var must not be negative"))
    variance = straight_through(variance, variance.detach().clamp(min=as_real(op, eps)))
    scores, logs = (x - y) / variance.sqrt(), variance.log() + (log(tau) if full else 0)
    return reduced((logs / 2).addcmul(scores, scores, value=0.5), how).to(dtype)
