"""Attention written out, for its dropout and its gradient. The operands are known to fit."""

from __future__ import annotations

import math

from lmmc import _ops
from lmmc._ops.composite.layers import dropout
from lmmc._ops.precision import working
from lmmc._tensor import dtypes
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


def attention_weights(
    query: Tensor, key: Tensor, mask: Tensor | None, scale: float, horizon: int | None
) -> Tensor:
    """With a horizon, query i sees the keys up to horizon + i. One that sees none gets zeros."""
    scores = (query * scale) @ key.mT
    if mask is not None:
        if mask.dtype is dtypes.bool:
            scores = _ops.where(mask, scores, -math.inf)
        else:
            scores = scores + mask.to(scores.dtype)
    if horizon is not None:
        visible = _ops.ones(scores.shape[-2:], dtype=dtypes.bool).tril(horizon)
        scores = _ops.where(visible, scores, -math.inf)
    if mask is None:
        return scores.softmax(-1)
    is_blind = (scores == -math.inf).all(-1, True)
    return scores.masked_fill(is_blind, 0).softmax(-1).masked_fill(is_blind, 0)


def attend_with_dropout(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    scale: float,
    is_causal: bool,
    chance: float,
) -> Tensor:
    dtype = result_dtype(query, key, value)
    key, value = (ungrouped(query, shared.to(working(dtype))) for shared in (key, value))
    weights = attention_weights(query.to(key.dtype), key, mask, scale, 0 if is_causal else None)
    return (dropout(weights, chance) @ value).to(dtype)
