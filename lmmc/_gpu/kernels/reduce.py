"""Reductions. Those with several steps are a few launches of one kernel."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, prod
from typing import Any

from lmmc import _ops
from lmmc._gpu.kernels.call import BUSY_GROUPS, Call, collapsed, lanes_for, room_for_states
from lmmc._gpu.launching import Walk, launch
from lmmc._gpu.source import GROUP
from lmmc._ops.linalg.scaling import binade
from lmmc._tensor import dtypes
from lmmc._tensor.dtypes import dtype as DType
from lmmc._tensor.dtypes import float64
from lmmc._tensor.tensor import Tensor

Axes = tuple[int, ...]
LEAST_SHARE = 16  # elements for each thread, to repay cutting a row into parts

# For each op, its accumulator and its term.
PLANS = {
    "nansum": ("sum", "number"),
    "mean": ("sum", "plain"),
    "argmin": ("amin", "plain"),
    "argmax": ("amax", "plain"),
    "all": ("amin", "plain"),
    "any": ("amax", "plain"),
    "count_nonzero": ("sum", "plain"),
}


def accumulate(
    x: Tensor,
    y: Tensor,
    out: Tensor,
    rows: Walk,
    along: Walk,
    divisor: float = 1,
    order: float = 0,
    locates: bool = False,
    **settings: Any,
) -> None:
    """Launches reduce.cl. With `locates`, the results are the indices of extremes."""
    lanes = lanes_for(along.size, along.step, rows.size, rows.step)
    threads = lanes.threads_for(rows.size)
    parts = max(min(BUSY_GROUPS * GROUP // threads, along.size // lanes.number // LEAST_SHARE), 1)
    outs = (None, out) if locates else (out, None)
    fixed = x, y, *outs, room_for_states(x, rows.size * parts * (parts > 1)), rows, along
    numbers = float(divisor), float(order)
    launch("reduce", threads * parts, *fixed, *lanes, parts, 0, *numbers, **settings)
    if parts > 1:
        lanes = lanes_for(parts)
        threads = lanes.threads_for(rows.size)
        launch("reduce", threads, *fixed, *lanes, 1, parts, *numbers, **settings)


def reduced(
    x: Tensor,
    axes: Axes,
    dtype: DType,
    op: str = "sum",
    term: str = "plain",
    y: Tensor | None = None,
    out: Tensor | None = None,
    **options: Any,
) -> Tensor:
    """The axes stay, at size 1. A new result is float64."""
    shape, y = collapsed(x.shape, axes), x if y is None else y
    out = x.new_empty(shape, dtype=float64) if out is None else out.view(shape)
    lengths = [size if axis in axes else 1 for axis, size in enumerate(x.shape)]
    rows = Walk(shape, x, y, out, by_memory=True)
    along = Walk(lengths, x, y, by_memory=not options.get("locates"))
    accumulate(x, y, out, rows, along, T=dtype, OP=op, TERM=term, **options)
    return out


def count_in(x: Tensor, axes: Axes) -> int:
    return prod(x.shape[axis] for axis in axes if x.ndim)


def reduce(call: Call, x: Tensor, axes: Axes, keepdim: bool) -> None:
    dtype = dtypes.bool if call.op in ("all", "any", "count_nonzero") else call.dtype
    op, term = PLANS.get(call.op, (call.op, "plain"))
    divisor = count_in(x, axes) if call.op == "mean" else 1
    locates = call.op.startswith("arg")
    reduced(x, axes, dtype, op, term, out=call.out, divisor=divisor, locates=locates)
    if call.extra is not None:
        reduced(x, axes, dtype, op, out=call.extra)


def scaled_variance(x: Tensor, axes: Axes, correction: float) -> tuple[Tensor, Tensor | int]:
    """Of real numbers, with the unit that they were taken in.

    float64 has no wider type. So it is first scaled to be near 1, and roughly centred.
    """
    count, dtype = count_in(x, axes), float64 if x.dtype is float64 else dtypes.float32
    unit: Tensor | int = 1
    if dtype is float64:
        unit = binade(reduced(x, axes, dtype, "amax", "magnitude"))
        x = x / unit
        x -= reduced(x, axes, dtype, divisor=count)
    mean = reduced(x, axes, dtype, divisor=count)
    return reduced(
        x, axes, dtype, "sum", "deviation", mean, divisor=max(count - correction, 0)
    ), unit


def spread(call: Call, x: Tensor, axes: Axes, keepdim: bool, correction: float) -> None:
    """var and std."""
    results = []
    for part in (x.real, x.imag) if x.is_complex() else (x,):
        variance, unit = scaled_variance(part, axes, correction)
        results.append(variance * unit * unit if call.op == "var" else variance.sqrt() * unit)
    if len(results) > 1:
        results[0] = (_ops.add if call.op == "var" else _ops.hypot)(*results)
    call.out.copy_(results[0].view(call.out.shape))


def vector_norm(call: Call, x: Tensor, axes: Axes, keepdim: bool, order: float) -> None:
    dtype, extreme = call.dtype.to_real(), "amax" if order > 0 else "amin"
    x = x.to(call.dtype).abs() if x.is_complex() else x
    if order == 0:
        result = reduced(x, axes, dtypes.bool)
    elif abs(order) == inf or order == 1:
        result = reduced(x, axes, dtype, "sum" if order == 1 else extreme, "magnitude")
    elif order == 2 and dtype is not float64:
        result = reduced(x, axes, dtype, "sum", "square").sqrt_()
    else:  # relative to the element that counts most
        peak = reduced(x, axes, dtype, extreme, "magnitude")
        is_usual = (peak > 0) & (peak < inf)
        total = reduced(x, axes, dtype, "sum", "power", peak.where(is_usual, 1), order=order)
        root = total.pow_(0.5 / order)  # the whole root may overflow where the result does not
        result = (peak * root * root).where(is_usual, peak.clamp(min=0))
    call.out.copy_(result.view(call.out.shape))


RUNNERS: dict[str, Callable[..., None]] = {
    " ".join(["sum prod amin amax logsumexp", *PLANS]): reduce,
    "var std": spread,
    "vector_norm": vector_norm,
}
