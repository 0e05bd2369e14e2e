"""Quantiles, read from the sorted order."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch
from lmmc._ops._framework.checks import as_axis, as_real, check_floating
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import function_and_method
from lmmc._ops._framework.value_checks import require
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

# Those that take one element, and how each rounds its rank.
ROUNDINGS = {"lower": "floor", "higher": "ceil", "nearest": "round"}
INTERPOLATIONS = ("linear", "midpoint", *ROUNDINGS)


def fractions(op: str, q: Tensor | float, rows: Tensor) -> Tensor:
    if not isinstance(q, Tensor):
        if not 0 <= as_real(op, q) <= 1:
            raise invalid(f"{op}: q must be from 0 to 1, not {q}")
        return rows.new_full((), float(q), dtype=dtypes.float64)
    if q.ndim > 1:
        raise mismatch(f"{op}: q must be a number or a vector, not of shape {tuple(q.shape)}")
    check_floating(op, q)
    require((q.clamp(0, 1) == q).all(), invalid(f"{op}: q must be from 0 to 1"))
    return q if q.ndim else q.to(rows.device)


def as_meant(ranks: Tensor, q: Tensor, last: Tensor | int) -> Tensor:
    """0.29 of 100 is rank 29, though the product falls short: no float is nearer to 29 / 100."""
    halves = (ranks * 2).round_().div_(2)
    return halves.where((halves / last).to(q.dtype) == q, ranks)


def as_rows(op: str, input: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    """With the elements to be ranked on a last axis, after the axes of the result."""
    if dim is None or input.ndim == 0:
        as_axis(op, 0 if dim is None else dim, input.ndim)
        return input.reshape(*(1,) * (input.ndim * keepdim), -1)
    axis = as_axis(op, dim, input.ndim)
    rows = input.unsqueeze(-1).transpose(axis, -1)
    return rows if keepdim else rows.squeeze(axis)


def quantiles(
    op: str, input: Tensor, q: Tensor | float, dim: int | None, keepdim: bool, interpolation: str
) -> Tensor:
    check_floating(op, input)
    if input.numel() == 0:
        raise error(Status.EMPTY_INPUT, f"{op}: shape {tuple(input.shape)} has no elements")
    if interpolation not in INTERPOLATIONS:
        raise invalid(f"{op}: interpolation must be one of {INTERPOLATIONS}, not {interpolation!r}")
    rows = as_rows(op, input, dim, keepdim)
    order, last = rows.argsort(), rows.shape[-1] - 1
    q = fractions(op, q, rows)

    def at(ranks: Tensor) -> Tensor:
        return rows.gather(-1, order.gather(-1, ranks.long()))

    highest: Tensor | int = last
    if op == "nanquantile":
        highest = (last - rows.isnan().sum(-1, keepdim=True)).clamp(min=0)
    ranks = q.double().reshape(-1) * highest
    if interpolation != "linear":
        ranks = as_meant(ranks, q, highest)
    if op == "quantile":  # a NaN sorts last, and then it is every quantile
        ranks = _ops.where(rows.gather(-1, order[..., -1:]).isnan(), last, ranks)
    if interpolation in ROUNDINGS:
        result = at(getattr(ranks, ROUNDINGS[interpolation])())
    else:
        weight = ranks.frac() if interpolation == "linear" else 0.5
        result = at(ranks).double().lerp(at(ranks.ceil()).double(), weight).to(input.dtype)
    return result.movedim(-1, 0).contiguous() if q.ndim else result.squeeze(-1)


@function_and_method
def quantile(
    input: Tensor,
    q: Tensor | float,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
    out: Tensor | None = None,
) -> Tensor:
    """The value a fraction `q` of the way up an axis, or all. A vector `q` gives a first axis."""
    return deliver("quantile", quantiles("quantile", input, q, dim, keepdim, interpolation), out)


@function_and_method
def nanquantile(
    input: Tensor,
    q: Tensor | float,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
    out: Tensor | None = None,
) -> Tensor:
    """`quantile` of the elements that are not NaN."""
    result = quantiles("nanquantile", input, q, dim, keepdim, interpolation)
    return deliver("nanquantile", result, out)
