"""The norms, attention and nll_loss."""

from __future__ import annotations

from collections.abc import Callable
from math import prod

from lmmc._gpu.kernels.call import SCRATCH_ELEMENTS, Call, lanes_for
from lmmc._gpu.kernels.faults import TARGET, Checks
from lmmc._gpu.kernels.matmul import multiply
from lmmc._gpu.launching import Walk, launch
from lmmc._ops.elementwise.weighting import times
from lmmc._ops.nn.attention import ungrouped
from lmmc._tensor.dtypes import float64, int64
from lmmc._tensor.tensor import Tensor

NO_REDUCTION, MEAN, SUM = range(3)


def norm(
    call: Call, x: Tensor, *parameters: Tensor | None, normalized_axes: int, eps: float
) -> None:
    length = prod(x.shape[-normalized_axes:])
    rows, lanes = x.numel() // length, lanes_for(length)
    weight, bias = (p if p is None else p.contiguous() for p in (*parameters, None)[:2])
    arguments = x.contiguous(), call.out, call.extra, weight, bias, rows, length, eps, *lanes
    centres = call.op == "layer_norm"
    launch("norm", lanes.threads_for(rows), *arguments, T=call.dtype, CENTRES=centres)


def attention(
    call: Call,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    scale: float,
    is_causal: bool,
    groups_heads: bool,
) -> None:
    """Two products for each block of queries. A last kernel mends what is not finite."""
    dtype, (*batch, queries, width), keys = call.dtype, call.out.shape, key.size(-2)
    query, key, value = query.to(dtype), *(ungrouped(query, x.to(dtype)) for x in (key, value))
    out = call.out if call.out.dtype is dtype else query.new_empty(call.out.shape)
    logarithms = query.new_empty(*batch, queries, 1) if call.extra is None else call.extra
    mask = mask if mask is None else mask.expand(*batch, queries, keys)
    biases = logarithms if mask is None else mask  # for the walks, which need some operand
    step = max(SCRATCH_ELEMENTS // max(prod(batch) * keys, 1), 1)
    for first in range(0, queries, step):
        count = min(step, queries - first)
        seen = min(first + count, keys) if is_causal else keys
        scores, lanes = query.new_empty(*batch, count, seen), lanes_for(seen)
        asking, hiding, logs, results = (
            x.narrow(-2, first, count) for x in (query, biases, logarithms, out)
        )
        multiply(asking, key[..., :seen, :].mT, scores, dtype)
        rows = Walk(logs.shape, hiding, logs)
        tensors = scores, None if mask is None else hiding, logs
        numbers = seen, biases.stride(-1), scale, first, count, is_causal, *lanes
        launch("weigh", lanes.threads_for(rows.size), *tensors, rows, *numbers, T=dtype)
        multiply(scores, value[..., :seen, :], results, dtype)
    firsts = query[..., :1], key[..., :1, :1], value[..., :1, :], biases[..., :1]
    shape = queries, keys, query.size(-1), width
    steps = query.stride(-1), *key.stride()[-2:], value.stride(-2), biases.stride(-1)
    arguments = out, query, key, value, mask, Walk(out.shape, out, *firsts), shape, steps
    launch("attend_widely", out.numel(), *arguments, scale, is_causal, T=dtype)
    call.out.copy_(out)


def weighed_targets(
    op: str, target: Tensor, weight: Tensor | None, count: int, ignored: int
) -> tuple[Tensor, Tensor]:
    """Each target's class and weight, with an axis of size 1 where the classes go."""
    classes, shares = (target.new_empty(target.shape, dtype=dtype) for dtype in (int64, float64))
    weight = weight if weight is None else weight.contiguous()
    arguments = classes, shares, weight, Walk(target.shape, classes, target), count, ignored
    Checks(op, target).launch("weigh_targets", TARGET, target, *arguments)
    return classes.unsqueeze(min(target.ndim, 1)), shares.unsqueeze(min(target.ndim, 1))


def nll_loss(
    call: Call, x: Tensor, target: Tensor, weight: Tensor | None, ignore_index: int, reduction: int
) -> None:
    axis = min(target.ndim, 1)
    classes, shares = weighed_targets(call.op, target, weight, x.size(axis), ignore_index)
    losses = times(-shares, x.gather(axis, classes)) if x.size(axis) else shares
    if reduction == NO_REDUCTION:
        call.out.copy_(losses.squeeze(axis))
    else:
        call.out.copy_(losses.mean() / shares.mean() if reduction == MEAN else losses.sum())


def nll_spread(
    call: Call,
    loss: Tensor,
    target: Tensor,
    weight: Tensor | None,
    ignore_index: int,
    reduction: int,
    classes: int,
) -> None:
    axis = min(target.ndim, 1)
    chosen, shares = weighed_targets(call.op, target, weight, classes, ignore_index)
    loss = loss.unsqueeze(axis) if reduction == NO_REDUCTION else loss
    values = times(shares, -loss / shares.sum() if reduction == MEAN else -loss)
    call.out.zero_().scatter_(axis, chosen, values.to(call.out.dtype))


RUNNERS: dict[str, Callable[..., None]] = {
    "layer_norm rms_norm": norm,
    "attention": attention,
    "nll_loss": nll_loss,
    "nll_spread": nll_spread,
}
