"""Attention written out, for its dropout, its weights and its gradient. The operands must fit."""

from __future__ import annotations

import math

from lmmc import _ops
from lmmc._ops._framework.extreme_values import needs_care
from lmmc._ops._framework.precision import working
from lmmc._ops.nn.dropout import dropout
from lmmc._tensor import dtypes
from lmmc._tensor.limits import finfo
from lmmc._tensor.tensor import Tensor


def result_dtype(query: Tensor, key: Tensor, value: Tensor) -> dtypes.dtype:
    return _ops.promote_types(query.dtype, _ops.promote_types(key.dtype, value.dtype))


def group_size(query: Tensor, shared: Tensor) -> int:
    """How many of the query's heads share each one of a key or value that does not broadcast."""
    if min(query.ndim, shared.ndim) < 3 or not 1 < shared.shape[-3] < query.shape[-3]:
        return 1
    return query.shape[-3] // shared.shape[-3]


def ungrouped(query: Tensor, shared: Tensor) -> Tensor:
    """A key or value with a head for each of the query's."""
    size = group_size(query, shared)
    if size == 1:
        return shared
    return shared.unsqueeze(-3).expand(*shared.shape[:-2], size, -1, -1).flatten(-4, -3)


def finite_part(x: Tensor) -> tuple[Tensor, Tensor]:
    """x with zeros for what is NaN or infinite, and that rest as a constant."""
    is_finite = x.isfinite()
    return x.where(is_finite, 0), x.detach().masked_fill(is_finite, 0)


def hidden_keys(
    query: Tensor, key: Tensor, mask: Tensor | None, horizon: int | None
) -> Tensor | None:
    hidden = None if mask is None else ~mask if mask.dtype is dtypes.bool else mask == -math.inf
    if horizon is None:
        return hidden
    later = query.new_ones((query.shape[-2], key.shape[-2]), dtype=dtypes.bool).triu(horizon + 1)
    return later if hidden is None else hidden | later


def greatest_score(query: Tensor, key: Tensor, scale: float) -> Tensor:
    """A bound on every step towards the scores, which is finite only if all of them are."""
    return query.detach().norm() * (2 * max(abs(scale), 1)) * key.detach().norm()


def careful_scores(query: Tensor, key: Tensor, scale: float, hidden: Tensor | None) -> Tensor:
    """A row that would overflow is found scaled down, and is given relative to its greatest."""
    queries, keys = finite_part(query)[0], finite_part(key)[0]
    if not (query.numel() and key.numel()):
        return queries @ keys.mT
    sizes = queries.detach().abs().amax(-1, True), keys.detach().abs().amax((-2, -1), True)
    room = math.frexp(finfo(query.dtype).max)[1] - math.frexp(4 * query.shape[-1] * scale)[1]
    shift = (sizes[0].frexp().exponent + sizes[1].frexp().exponent.clamp(min=0) - room).clamp(min=0)
    scores = queries.ldexp(-shift) * scale @ keys.mT
    actual = query.detach().ldexp(-shift) * scale @ key.detach().mT
    visible = scores.detach() if hidden is None else _ops.where(hidden, -math.inf, scores.detach())
    peaks = visible.amax(-1, True)
    peaks = peaks.where(peaks.isfinite() & ~(peaks.ldexp(shift) * 2).isfinite(), 0)
    return (scores - peaks).ldexp(shift).where(actual.isfinite(), actual)


def masked_scores(
    query: Tensor,
    key: Tensor,
    mask: Tensor | None,
    scale: float,
    horizon: int | None,
    is_careful: bool,
) -> Tensor:
    """With a horizon, query i sees the keys up to horizon + i. A hidden key scores -inf."""
    hidden = hidden_keys(query, key, mask, horizon)
    scores = careful_scores(query, key, scale, hidden) if is_careful else query * scale @ key.mT
    if mask is not None and mask.dtype is not dtypes.bool:
        scores = scores + mask.to(scores.dtype)
    return scores if hidden is None else scores.where(~hidden, -math.inf)


def attention_weights(
    query: Tensor,
    key: Tensor,
    mask: Tensor | None,
    scale: float,
    horizon: int | None,
    is_careful: bool,
) -> Tensor:
    """A query that sees no key gets zeros. Unless it `is_careful`, the scores must be finite."""
    scores = masked_scores(query, key, mask, scale, horizon, is_careful)
    if mask is None and (horizon is None or not is_careful):
        return scores.softmax(-1)
    is_absent = scores == -math.inf
    return scores.masked_fill(is_absent.all(-1, True), 0).softmax(-1).masked_fill(is_absent, 0)


def weighted_sums(weights: Tensor, value: Tensor) -> Tensor:
    """weights @ value, in which a weight of zero cancels even a NaN or an infinity."""
    finite, rest = finite_part(value)
    signs = _ops.cat((~(rest <= 0), ~(rest >= 0)), -1).to(value.dtype)  # a NaN counts as both
    rises, falls = (weights.detach() @ signs > 0).unflatten(-1, (2, value.shape[-1])).unbind(-2)
    infinity = value.new_full((), math.inf)
    beyond = infinity.where(rises, 0) - infinity.where(falls, 0)
    # As a factor of the weights, so that it shows in their gradient too.
    return (weights @ finite).addcmul(weights.sum(-1, True), beyond)


def attend_in_full(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    scale: float,
    is_causal: bool,
    chance: float,
) -> tuple[Tensor, Tensor]:
    """The result, and the weights that are left after dropout."""
    dtype = result_dtype(query, key, value)
    key, value = (ungrouped(query, shared.to(working(dtype))) for shared in (key, value))
    # The products' operands are row-major, so that both paths give gradients of one layout.
    query, key, value = query.to(key.dtype).contiguous(), key.mT.contiguous().mT, value.contiguous()
    is_careful = needs_care(greatest_score(query, key, scale)) or needs_care(value)
    weights = attention_weights(query, key, mask, scale, 0 if is_causal else None, is_careful)
    weights = dropout(weights, chance)
    return (weighted_sums(weights, value) if is_careful else weights @ value).to(dtype), weights
