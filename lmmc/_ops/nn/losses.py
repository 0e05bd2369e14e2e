"""The commonest losses, and what all share. Half types compute in float32 and round once."""

from __future__ import annotations

from functools import reduce as fold
from math import isqrt

from lmmc import _ops
from lmmc._errors import invalid, mismatch, unsupported, wrong_type
from lmmc._ops._framework.checks import as_int, as_real, check_floating, check_rank
from lmmc._ops._framework.extreme_values import headroom, in_own_unit, needs_care, weighted_by
from lmmc._ops._framework.precision import FULL_PRECISION, floating, in_working_precision, working
from lmmc._ops._framework.registry import nn_function
from lmmc._ops.nn.layers import linear
from lmmc._ops.nn.nll_loss import pick_losses
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

NONE, MEAN, SUM = range(3)  # as the engine numbers them
REDUCTIONS = {"none": NONE, "mean": MEAN, "sum": SUM}


def as_reduction(op: str, size_average: bool | None, reduce: bool | None, reduction: str) -> int:
    """The two flags are PyTorch's older way to say it, and take precedence."""
    if size_average is not None or reduce is not None:
        if reduce is not None and not reduce:
            return NONE
        return MEAN if size_average is None or size_average else SUM
    if not isinstance(reduction, str) or reduction not in REDUCTIONS:
        raise invalid(f"{op}: reduction must be 'none', 'mean' or 'sum', not {reduction!r}")
    return REDUCTIONS[reduction]


def reduced(losses: Tensor, reduction: int) -> Tensor:
    if reduction == NONE:
        return losses
    return losses.mean() if reduction == MEAN else losses.sum()


def check_weight(op: str, weight: Tensor, shape: tuple[int, ...]) -> None:
    if not isinstance(weight, Tensor):
        raise wrong_type(op, "a Tensor as weight", weight)
    if weight.shape != shape:
        raise mismatch(f"{op}: the weight must have shape {(*shape,)}, not {(*weight.shape,)}")


def check_target(op: str, input: Tensor, target: Tensor) -> None:
    """For the losses against chances, which do not broadcast."""
    check_floating(op, input)
    check_floating(op, target)
    if target.shape != input.shape:
        raise mismatch(
            f"{op}: the target must have the input's shape {(*input.shape,)}, "
            f"not {(*target.shape,)}"
        )


def operands(op: str, *tensors: Tensor) -> tuple[dtypes.dtype, list[Tensor]]:
    """The dtype of a real loss, and its operands in the dtype that it computes in."""
    dtype = floating(fold(_ops.promote_types, [x.dtype for x in tensors]))
    if dtype.is_complex:
        raise unsupported(op, dtype)
    return dtype, [x.to(working(dtype)) for x in tensors]


def class_targets(input: Tensor, target: Tensor) -> Tensor:
    """As in PyTorch, the one target of an input without a batch may come in a vector."""
    return target.view(()) if input.ndim == 1 and target.shape == (1,) else target


@nn_function
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-probability of each target's class, where axis 1 has the classes."""
    how = as_reduction("nll_loss", size_average, reduce, reduction)
    return pick_losses(input, class_targets(input, target), weight, ignore_index, how)


def by_class(logs: Tensor, weight: Tensor) -> Tensor:
    """The weights of the classes, so that they broadcast against the log-probabilities."""
    check_weight("cross_entropy", weight, (logs.shape[logs.ndim > 1],))
    return weight.to(logs.dtype).view(*weight.shape, *[1] * (logs.ndim - 2))


def against_probabilities(
    logs: Tensor, target: Tensor, weight: Tensor | None, reduction: int, smoothing: float
) -> Tensor:
    axis = int(logs.ndim > 1)
    target = target.to(logs.dtype)
    if smoothing > 0:
        target = target * (1 - smoothing) + smoothing / max(logs.shape[axis], 1)
    if weight is not None:
        target = weighted_by(target, by_class(logs, weight))
    return reduced(-weighted_by(logs, target).sum(axis), reduction)


def against_all_classes(
    logs: Tensor, target: Tensor, weight: Tensor | None, ignored: int, reduction: int
) -> Tensor:
    """The loss if each target that is not ignored were spread evenly over the classes."""
    terms = logs if weight is None else weighted_by(logs, by_class(logs, weight))
    losses = terms.mean(int(logs.ndim > 1)).neg().where(target != ignored, 0)
    if reduction != MEAN:
        return reduced(losses, reduction)
    minus_ones = logs.new_full((), -1).expand(logs.shape)
    return losses.sum() / pick_losses(minus_ones, target, weight, ignored, SUM)


@nn_function
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """The loss of logits along axis 1, against class indices or class probabilities."""
    how = as_reduction("cross_entropy", size_average, reduce, reduction)
    smoothing = as_real("cross_entropy", label_smoothing)
    if not smoothing <= 1:
        raise invalid(f"cross_entropy: label_smoothing must be at most 1, not {smoothing}")
    dtype, ndim = input.dtype, input.ndim
    if ndim == 0 or not dtype.is_floating_point:
        check_floating("cross_entropy", input)
        check_rank("cross_entropy", input, 1)
    logs = input.log_softmax(
        1 if ndim > 1 else 0, None if dtype in FULL_PRECISION else working(dtype)
    )
    if target.ndim == ndim and target.is_floating_point():
        if target.shape != input.shape:
            raise mismatch(
                f"cross_entropy: probabilities must have the input's shape {(*input.shape,)}, "
                f"not {(*target.shape,)}"
            )
        if as_int("cross_entropy", ignore_index) >= 0:
            raise invalid("cross_entropy: ignore_index needs class indices, not probabilities")
        loss = against_probabilities(logs, target, weight, how, smoothing)
        return loss.to(_ops.promote_types(dtype, target.dtype))
    target = class_targets(input, target)
    if how == MEAN and isinstance(weight, Tensor):
        weight = in_own_unit(weight)
    loss = pick_losses(logs, target, weight, ignore_index, how)
    if smoothing > 0:
        even = against_all_classes(logs, target, weight, ignore_index, how)
        loss = loss * (1 - smoothing) + even * smoothing if smoothing < 1 else even
    return loss if dtype in FULL_PRECISION else loss.to(dtype)


@nn_function
def linear_cross_entropy(
    input: Tensor,
    linear_weight: Tensor,
    target: Tensor,
    *,
    linear_bias: Tensor | None = None,
    weight: Tensor | None = None,
    reduction: str = "mean",
    ignore_index: int | None = None,
    label_smoothing: float = 0.0,
    options: None = None,
) -> Tensor:
    """The `cross_entropy` of a `linear` layer's logits, all of which it stores."""
    op, outputs = "linear_cross_entropy", linear_weight.shape[:-1]
    if options is not None:
        raise wrong_type(op, "None as options", options)
    if not outputs or input.ndim not in ((1, 2) if len(outputs) == 1 else (2,)):
        shapes = f"{(*input.shape,)} and {(*linear_weight.shape,)}"
        raise mismatch(f"{op}: expected the shapes (N, I) and (C, ..., I), not {shapes}")
    if linear_bias is not None:
        check_weight(op, linear_bias, outputs)
        linear_bias = linear_bias.flatten()
    logits = linear(input, linear_weight.flatten(0, -2), linear_bias).unflatten(-1, outputs)
    ignored = -100 if ignore_index is None else ignore_index
    return cross_entropy(logits, target, weight, None, ignored, None, reduction, label_smoothing)


def weighted(losses: Tensor, weight: Tensor | None, reduction: int) -> Tensor:
    if weight is None:
        return reduced(losses, reduction)
    if reduction != MEAN:
        terms = weighted_by(losses, weight) if losses.is_floating_point() else losses * weight
        return reduced(terms, reduction)
    if not losses.is_floating_point():
        return (losses * weight).sum() / weight.sum(dtype=losses.dtype)
    weight = in_own_unit(weight) / 2  # below 1
    return weighted_by(losses, weight).mean() / weight.mean(dtype=losses.dtype)


def difference(
    op: str, input: Tensor, target: Tensor, weight: Tensor | None, dtype: dtypes.dtype
) -> Tensor:
    errors = input.to(working(dtype)) - target if dtype.is_floating_point else input - target
    if weight is not None:
        check_weight(op, weight, errors.shape)
    return errors


@nn_function
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The squares of the differences."""
    how = as_reduction("mse_loss", size_average, reduce, reduction)
    dtype = _ops.promote_types(input.dtype, target.dtype)
    if not dtype.is_floating_point:
        raise unsupported("mse_loss", dtype)
    errors = difference("mse_loss", input, target, weight, dtype)
    loss = weighted(errors.square(), weight, how)
    if how == MEAN and needs_care(loss):  # a square may overflow where their mean does not
        room = _ops.ones_like(loss).masked_fill_(loss.isinf(), headroom(isqrt(errors.numel())))
        loss = weighted((errors / room).square(), weight, how) * room.square()
    return loss.to(dtype)


@nn_function
def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The magnitudes of the differences."""
    how = as_reduction("l1_loss", size_average, reduce, reduction)
    dtype = _ops.promote_types(input.dtype, target.dtype)
    loss = weighted(difference("l1_loss", input, target, weight, dtype).abs(), weight, how)
    if not dtype.is_floating_point:
        return loss
    if how == MEAN and needs_care(loss):  # a difference may overflow where their mean does not
        halves = difference("l1_loss", input / 2, target / 2, weight, dtype)
        loss = loss.where(loss.isfinite(), weighted(halves.abs(), weight, how) * 2)
    return loss.to(dtype)


def rounded_off(errors: Tensor, reach: float, divisor: float) -> Tensor:
    """Half of each error's square up to `reach`, and its tangent beyond, over the divisor."""
    near = errors.clamp(-reach, reach)
    return (near if divisor == 1 else near / divisor) * errors.sub(near, alpha=0.5)


@nn_function
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    """`huber_loss` divided by its `delta`, which is `beta`. At 0 that is `l1_loss`."""
    op = "smooth_l1_loss"
    if not (beta := as_real(op, beta)) >= 0:
        raise invalid(f"{op}: beta must be at least 0, not {beta}")
    if beta == 0:
        return l1_loss(input, target, size_average, reduce, reduction)
    how = as_reduction(op, size_average, reduce, reduction)
    dtype, (x, y) = operands(op, input, target)
    return reduced(rounded_off(x - y, beta, beta), how).to(dtype)


@nn_function
def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    weight: Tensor | None = None,
) -> Tensor:
    """Half the squares of the differences up to `delta`, and a straight line beyond."""
    op = "huber_loss"
    how = as_reduction(op, None, None, reduction)
    if not (delta := as_real(op, delta)) > 0:
        raise invalid(f"{op}: delta must be positive, not {delta}")
    dtype, (x, y) = operands(op, input, target)
    losses = rounded_off(difference(op, x, y, weight, dtype), delta, 1)
    return reduced(losses if weight is None else weighted_by(losses, weight), how).to(dtype)


def logistic_losses(logits: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
    """With a weight for each of the two outcomes."""
    if_negative, if_positive = logits.logaddexp(0), logits.neg().logaddexp(0)
    return weighted_by(if_negative, negative) + weighted_by(if_positive, positive)


@nn_function
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """The loss of `sigmoid(input)` as the chance of each target, without overflow."""
    op = "binary_cross_entropy_with_logits"
    how = as_reduction(op, size_average, reduce, reduction)
    check_target(op, input, target)
    x, y = in_working_precision(input), in_working_precision(target)
    positive = y if pos_weight is None else y * spread_over(op, pos_weight, x)
    losses = logistic_losses(x, positive, 1 - y)
    if weight is not None:
        losses = weighted_by(losses, spread_over(op, weight, x))
    return reduced(losses, how).to(_ops.promote_types(input.dtype, target.dtype))


def spread_over(op: str, weight: Tensor, terms: Tensor) -> Tensor:
    if not isinstance(weight, Tensor):
        raise wrong_type(op, "a Tensor as weight", weight)
    return weight.expand(terms.shape)
