"""Gradients of the layers and the losses."""

from __future__ import annotations

import math
from functools import partial

from lmmc._ops._framework.precision import in_working_precision, working
from lmmc._ops._framework.value_checks import is_usual
from lmmc._ops.elementwise.weighting import times
from lmmc._ops.nn.attention import (
    attention_weights,
    finite_part,
    greatest_score,
    group_size,
    masked_scores,
    ungrouped,
)
from lmmc._ops.nn.nll_loss import pick_losses, spread_losses
from lmmc._tensor.dispatch.attributes import both_results
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import is_finite, is_recorded
from lmmc.autograd._rules._unused import where_used
from lmmc.autograd._rules.table import gradient, no_gradient
from lmmc.nn import functional as F

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.dtypes import dtype

    Optional = Tensor | int  # a bare number stands for an absent operand
    Gradients = tuple[Tensor | None, ...]

SCORES_AT_ONCE = 1 << 20  # in a block of queries, unless that would be too few for a quick product
FEWEST_QUERIES = 48
MODERATE = 32  # a logsumexp any larger has lost too many of the weights' digits to rounding
HEADROOM = 2.0**64  # for a gradient that overflows before it is divided by a large spread


def given(operand: Optional) -> Tensor | None:
    return operand if isinstance(operand, Tensor) else None


def spread_of(x: Tensor, axes: tuple[int, ...], eps: float, centres: bool) -> Tensor:
    """What a norm divides by. Nothing is squared, since that could leave the range."""
    spread = x.std(axes, correction=0, keepdim=True)
    if eps > 0:
        spread = spread.hypot(math.sqrt(eps))
    if not centres:
        spread = spread.hypot(x.mean(axes, True))
    return (spread.square() + eps).sqrt() if eps < 0 else spread


def norm_gradients(
    grad: Tensor,
    a: Tensor,
    b: Optional,
    deviation: Tensor,
    normalized_axes: int,
    eps: float,
    needs: tuple[bool, ...],
    centres: bool = True,
) -> Gradients:
    """For the input, the weight and the bias. The engine sums the last two over the rows."""
    axes, weight = tuple(range(-normalized_axes, 0)), given(b)
    grad, x = in_working_precision(grad), in_working_precision(a)
    normal = (F.layer_norm if centres else F.rms_norm)(x, x.shape[-normalized_axes:], eps=eps)
    if is_recorded(x):  # the saved one is a constant
        deviation = spread_of(x, axes, eps, centres)

    def through_norm(outer: Tensor) -> Tensor:
        inner = outer if weight is None else outer * weight
        answer = inner.addcmul(normal, (inner * normal).mean(axes, True), value=-1)
        if centres:
            answer = answer.sub_(inner.mean(axes, True))
        return answer / deviation

    to_input = through_norm(grad) if needs[0] else None
    if to_input is not None and not is_finite(to_input):
        to_input = to_input.where(to_input.isfinite(), through_norm(grad / HEADROOM) * HEADROOM)
        to_input = where_used(to_input, grad.any(axes, True))
    return to_input, times(grad, normal) if needs[1] else None, grad


def channel_norm(
    grad: Tensor,
    a: Tensor,
    b: Optional,
    moments: Tensor,
    groups: int,
    eps: float,
    needs: tuple[bool, ...],
) -> Gradients:
    """Where the fused kernel will not do, each group is made a row of a layer norm."""
    weight = given(b)
    if not is_recorded(grad, a, a if weight is None else weight):
        to_input, sums = both_results(
            "channel_norm_backward", a, weight, grad, moments, groups=groups, eps=eps
        )
        if is_finite(sums) and (weight is None or is_finite(weight)):
            to_bias, to_weight = sums.view(2, -1).unbind()
            return to_input, to_weight, to_bias

    def as_rows(x: Tensor) -> Tensor:
        return x.unflatten(1, (groups, -1)) if groups else x.transpose(0, 1).unsqueeze(0)

    def restored(x: Tensor) -> Tensor:
        return x.flatten(1, 2) if groups else x.squeeze(0).transpose(0, 1)

    rows, ones, others = as_rows(a), [1] * (a.ndim - 2), (0, *range(2, a.ndim))
    scale = b if weight is None else as_rows(weight.view(1, -1, *ones))
    deviation = (moments[1] + eps).sqrt().view(*rows.shape[:2], 1, *ones).to(working(a.dtype))
    to_rows, *terms = norm_gradients(as_rows(grad), rows, scale, deviation, a.ndim - 1, eps, needs)
    to_parameters = (x if x is None else restored(x).sum(others) for x in terms)
    return to_rows if to_rows is None else restored(to_rows), *to_parameters


def block_of(mask: Tensor, first: int, end: int, keys: int) -> Tensor:
    """The part of a mask, or of its gradient, for some queries and the first keys."""
    if mask.ndim > 1 and mask.shape[-2] > 1:
        mask = mask[..., first:end, :]
    return mask[..., :keys] if mask.ndim else mask


def add_to(total: Tensor, part: Tensor) -> None:
    total.add_(part.sum_to_size(total.shape))


def regrouped(grad: Tensor, size: int) -> Tensor:
    return grad if size == 1 else grad.unflatten(-3, (-1, size)).sum(-3)


def attention(
    grad: Tensor,
    a: Tensor,
    b: Tensor,
    c: Tensor,
    d: Optional,
    logsumexp: Tensor,
    scale: float,
    is_causal: bool,
    needs: tuple[bool, ...],
) -> Gradients:
    """It works the weights out again, for a block of queries at a time."""
    grad, mask = in_working_precision(grad), given(d)
    query, key, value = a.to(grad.dtype), *(ungrouped(a, x.to(grad.dtype)) for x in (b, c))
    to_query, to_key, to_value, to_mask = (
        grad.new_zeros(x.shape) if is_needed and x is not None else None
        for x, is_needed in zip((query, key, value, mask), needs, strict=True)
    )
    is_careful = not (is_finite(c) and is_finite(greatest_score(query, key, scale)))
    offsets = logsumexp.masked_fill(logsumexp == -math.inf, 0)  # a query may see no key
    is_saved = not (is_careful or is_recorded(a, b, a if mask is None else mask)) and grad.numel()
    is_saved = is_saved and is_usual((offsets.abs() < MODERATE).all())
    queries, keys = query.shape[-2], key.shape[-2]
    step = max(SCORES_AT_ONCE // max(math.prod(grad.shape[:-2]) * keys, 1), FEWEST_QUERIES)
    for first in range(0, queries if keys else 0, step):
        end = min(first + step, queries)
        seen = min(end, keys) if is_causal else keys
        q, k, g = query[..., first:end, :], key[..., :seen, :], grad[..., first:end, :]
        part = None if mask is None else block_of(mask, first, end, seen)
        horizon, v = first if is_causal else None, value[..., :seen, :]
        if is_saved:
            scores = masked_scores(q, k, part, scale, horizon, False)
            weights = (scores - offsets[..., first:end, :]).exp_()
        else:
            weights = attention_weights(q, k, part, scale, horizon, is_careful)
        if is_careful:  # what is weighted by zero has no effect, even if it is NaN or infinite
            is_unused = (g == 0).all(-1, True)
            weights = weights.where(~(is_unused & weights.isnan()), 0)
            q, k, (v, rest) = finite_part(q)[0], finite_part(k)[0], finite_part(v)
            slopes = g @ v.mT + (g.detach() @ rest.mT).where(~is_unused & (weights != 0), 0)
        else:
            slopes = g @ v.mT
        if to_value is not None:
            add_to(to_value[..., :seen, :], weights.mT @ g)
        terms = weights * slopes
        to_scores = terms.addcmul(weights, terms.sum(-1, True), value=-1)
        if is_careful:
            to_scores = to_scores.where(weights != 0, 0)
        if to_query is not None:
            add_to(to_query[..., first:end, :], to_scores @ k * scale)
        if to_key is not None:
            add_to(to_key[..., :seen, :], to_scores.mT @ (q * scale))
        if to_mask is not None:
            add_to(block_of(to_mask, first, end, seen), to_scores)
    return (
        to_query,
        None if to_key is None else regrouped(to_key, group_size(a, b)),
        None if to_value is None else regrouped(to_value, group_size(a, c)),
        to_mask,
    )


def embedding(
    grad: Tensor,
    a_shape: tuple[int, ...],
    a_dtype: dtype,
    b: Tensor,
    padding_idx: int,
    by_frequency: bool,
) -> Tensor:
    index = b.reshape(-1)
    rows = grad.reshape(len(index), a_shape[1]).to(working(a_dtype))
    if padding_idx >= 0:
        rows = rows.masked_fill((index == padding_idx).unsqueeze(1), 0)
    if by_frequency:
        counts = rows.new_zeros(a_shape[0]).index_add_(0, index, rows.new_ones(len(index)))
        rows = rows / counts.index_select(0, index).unsqueeze(1)
    return rows.new_zeros(a_shape).index_add_(0, index, rows)


def nll_loss(
    grad: Tensor,
    a_shape: tuple[int, ...],
    b: Tensor,
    c: Optional,
    ignore_index: int,
    reduction: int,
) -> Tensor:
    return spread_losses(grad, b, given(c), ignore_index, reduction, a_shape[len(a_shape) > 1])


def nll_spread(grad: Tensor, b: Tensor, c: Optional, ignore_index: int, reduction: int) -> Tensor:
    return pick_losses(grad, b, given(c), ignore_index, reduction)


gradient("layer_norm", jointly=norm_gradients)
gradient("rms_norm", jointly=partial(norm_gradients, centres=False))
gradient("channel_norm", jointly=channel_norm)
no_gradient("channel_norm_backward", reason="a gradient that is recorded does not use it")
gradient("attention", jointly=attention)
gradient("embedding", embedding)
gradient("nll_loss", nll_loss)
gradient("nll_spread", nll_spread)
