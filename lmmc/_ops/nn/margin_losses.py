"""The losses that ask for a margin between scores or between distances."""

from __future__ import annotations

from functools import partial
from math import nan, prod

from lmmc import _ops
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_real, check_floating, check_rank
from lmmc._ops._framework.extreme_values import weighted_by
from lmmc._ops._framework.precision import in_working_precision, working
from lmmc._ops._framework.registry import nn_function
from lmmc._ops._framework.value_checks import require
from lmmc._ops.nn.composite_layers import as_indices
from lmmc._ops.nn.distances import pairwise_distance
from lmmc._ops.nn.losses import (
    as_reduction,
    check_weight,
    logistic_losses,
    operands,
    reduced,
    spread_over,
)
from lmmc._ops.reduce.norms import norms_in_units
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SHORTEST = 1e-6  # PyTorch adds its square to each squared length in a cosine


def check_same_rank(op: str, *tensors: Tensor) -> None:
    if len({x.ndim for x in tensors}) > 1:
        shapes = ", ".join(str((*x.shape,)) for x in tensors)
        raise mismatch(f"{op}: the operands must have the same number of axes, not {shapes}")


@nn_function
def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The input where the target is 1, and max(0, margin - input) where it is -1."""
    op = "hinge_embedding_loss"
    how = as_reduction(op, size_average, reduce, reduction)
    check_floating(op, input)
    x = in_working_precision(input)
    losses = x.where(target != -1, 0) + (as_real(op, margin) - x).clamp(min=0).where(target != 1, 0)
    return reduced(losses, how).to(input.dtype)


@nn_function
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """max(0, margin - target (input1 - input2)), where a target of 1 ranks input1 higher."""
    op = "margin_ranking_loss"
    how = as_reduction(op, size_average, reduce, reduction)
    check_same_rank(op, input1, input2, target)
    dtype, (first, second, signs) = operands(op, input1, input2, target)
    losses = (as_real(op, margin) - weighted_by(first - second, signs)).clamp(min=0)
    return reduced(losses, how).to(dtype)


def direction(x: Tensor) -> Tensor:
    lengths, units = norms_in_units(x, 2, -1)
    if units is None:
        return x / lengths.hypot(SHORTEST)
    return x / units / lengths.hypot(SHORTEST / units)


@nn_function
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """1 - cosine of two rows where the target is 1, and max(0, cosine - margin) where it is -1."""
    op = "cosine_embedding_loss"
    how = as_reduction(op, size_average, reduce, reduction)
    if target.ndim > 1 or not input1.ndim == input2.ndim == target.ndim + 1:
        shapes = ", ".join(str((*x.shape,)) for x in (input1, input2, target))
        raise mismatch(f"{op}: expected the shapes (N, D), (N, D), (N,), or no N, not {shapes}")
    dtype, (first, second) = operands(op, input1, input2)
    cosines = (direction(first) * direction(second)).sum(-1)
    cosines.detach().clamp_(-1, 1)  # rounding can carry one past 1, which is no part of a gradient
    excess = (cosines - as_real(op, margin)).clamp(min=0)
    return reduced((1 - cosines).where(target == 1, excess.where(target == -1, 0)), how).to(dtype)


@nn_function
def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """log(1 + exp(-target * input)), for targets of 1 and -1."""
    op = "soft_margin_loss"
    how = as_reduction(op, size_average, reduce, reduction)
    check_floating(op, input)
    _, (x, signs) = operands(op, input, target.expand(input.shape))
    return reduced(weighted_by(x, -signs).logaddexp(0), how).to(input.dtype)


@nn_function
def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The mean of `binary_cross_entropy_with_logits` over the classes, on the last axis."""
    op = "multilabel_soft_margin_loss"
    how = as_reduction(op, size_average, reduce, reduction)
    check_floating(op, input)
    check_rank(op, input, 1)
    dtype, (x, y) = operands(op, input, target)
    losses = logistic_losses(x, y, 1 - y)
    if weight is not None:
        losses = weighted_by(losses, spread_over(op, weight, losses))
    return reduced(losses.mean(-1), how).to(dtype)


def class_scores(op: str, input: Tensor) -> Tensor:
    """With the classes on the last axis, even if there is but one number."""
    check_floating(op, input)
    if input.ndim > 2 or input.shape[-1:] == (0,):
        raise mismatch(f"{op}: expected the shape (N, C) or (C,), C > 0, not {(*input.shape,)}")
    return in_working_precision(input if input.ndim else input.unsqueeze(0))


@nn_function
def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The sum of max(0, margin - x[target] + x[i]) ** p over the other classes i, divided by C."""
    op = "multi_margin_loss"
    how = as_reduction(op, size_average, reduce, reduction)
    if (power := as_real(op, p)) not in (1, 2):
        raise invalid(f"{op}: p must be 1 or 2, not {p}")
    x = class_scores(op, input)
    if target.ndim > 1 or target.numel() != prod(x.shape[:-1]):
        raise mismatch(f"{op}: {(*target.shape,)} targets do not fit the shape {(*input.shape,)}")
    index = as_indices(op, target).unsqueeze(-1)
    x = x.expand(*target.shape, -1) if x.ndim == 1 else x.view(*target.shape, x.shape[-1])
    hinges = (x - x.gather(-1, index) + as_real(op, margin)).scatter_(-1, index, 0).relu()
    losses = (hinges if power == 1 else hinges.square()).mean(-1)
    if weight is not None:
        check_weight(op, weight, x.shape[-1:])
        losses = weighted_by(losses, weight[index].squeeze(-1))
    return reduced(losses, how).to(input.dtype)


@nn_function
def multilabel_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The sum of max(0, 1 - x[j] + x[i]) / C, for each target j up to a -1, and each other i."""
    op = "multilabel_margin_loss"
    how = as_reduction(op, size_average, reduce, reduction)
    x = class_scores(op, input).double()
    classes, labels = x.shape[-1], as_indices(op, target if target.ndim else target.unsqueeze(0))
    if labels.shape != x.shape:
        raise mismatch(f"{op}: {(*target.shape,)} targets do not fit the shape {(*input.shape,)}")
    require(
        ((labels >= -1) & (labels < classes)).all(),
        invalid(f"{op}: each target must be -1, or a class below {classes}"),
    )
    is_listed, labels = (labels < 0).cumsum(-1) == 0, labels.clamp(min=0)
    is_other = _ops.zeros_like(labels).scatter_add_(-1, labels, is_listed.long()) == 0
    # A hinge is the stretch from a target's x[j] - 1 up to another's x[i]. So sort those points,
    # and count the hinges that cover each gap, which takes no memory for each pair.
    points, order = _ops.cat((x, x.gather(-1, labels) - 1), -1).sort(-1)
    starts = _ops.cat((_ops.zeros_like(is_listed), is_listed), -1).gather(-1, order).cumsum(-1)
    ends = _ops.cat((is_other, _ops.zeros_like(is_other)), -1).gather(-1, order).cumsum(-1)
    covers = starts[..., :-1] * (ends[..., -1:] - ends[..., :-1])
    losses = weighted_by(points.diff(), covers.double() / classes).sum(-1)
    return reduced(losses.masked_fill(x.isnan().any(-1), nan), how).to(input.dtype)


def triplet_losses(
    op: str,
    distance: Callable[[Tensor, Tensor], Tensor],
    triplet: list[Tensor],
    margin: float,
    swap: bool,
) -> Tensor:
    if not (margin := as_real(op, margin)) > 0:
        raise invalid(f"{op}: the margin must be positive, not {margin}")
    check_same_rank(op, *triplet)
    anchor, positive, negative = triplet
    near, far = distance(anchor, positive), distance(anchor, negative)
    if not (isinstance(near, Tensor) and isinstance(far, Tensor)):
        raise wrong_type(op, "a Tensor from distance_function", near)
    if swap:
        far = far.minimum(distance(positive, negative))
    return (near - far + margin).clamp(min=0)


@nn_function
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-06,
    swap: bool = False,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """max(0, margin + d(anchor, positive) - d(anchor, negative)), by `pairwise_distance`."""
    op = "triplet_margin_loss"
    how = as_reduction(op, size_average, reduce, reduction)
    dtype = _ops.promote_types(anchor.dtype, _ops.promote_types(positive.dtype, negative.dtype))
    wide = working(dtype) if dtype.is_floating_point else dtype
    triplet = [x.to(wide) for x in (anchor, positive, negative)]
    losses = triplet_losses(op, partial(pairwise_distance, p=p, eps=eps), triplet, margin, swap)
    return reduced(losses, how).to(dtype if dtype.is_floating_point else losses.dtype)


@nn_function
def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    """`triplet_margin_loss`, by any distance."""
    op, triplet = "triplet_margin_with_distance_loss", [anchor, positive, negative]
    if distance_function is None:
        return triplet_margin_loss(
            anchor, positive, negative, margin, swap=swap, reduction=reduction
        )
    if not callable(distance_function):
        raise wrong_type(op, "a function as distance_function", distance_function)
    how = as_reduction(op, None, None, reduction)
    return reduced(triplet_losses(op, distance_function, triplet, margin, swap), how)
