"""Sorting, and the ops that rank, search and count."""

from __future__ import annotations

from collections.abc import Callable

from lmmc import _ops
from lmmc._gpu.kernels.call import Call, with_an_axis
from lmmc._gpu.launching import Walk, launch
from lmmc._ops._framework.precision import working
from lmmc._tensor.dtypes import float64, int64
from lmmc._tensor.tensor import Tensor

WAYS = 4  # runs that one pass merges


def sorted_with_order(keys: Tensor) -> tuple[Tensor, Tensor]:
    """A stable sort of row-major int64 along the last axis, and where each came from."""
    order, width, size, length = None, 1, keys.numel(), keys.size(-1)
    while order is None or width < length:
        merged = keys.new_empty(keys.shape), keys.new_empty(keys.shape)
        launch("merge_runs", size, *merged, keys, order, size, length, width, WAYS=WAYS)
        (keys, order), width = merged, width * WAYS
    return keys, order


def keys_of(x: Tensor, descending: bool = False) -> Tensor:
    keys = x.new_empty(x.shape, dtype=int64)
    dtype = working(x.dtype) if x.is_floating_point() else x.dtype
    launch("make_keys", x.numel(), keys, x, Walk(x.shape, keys, x), descending, T=dtype)
    return keys


def rank(call: Call, x: Tensor, axis: int, k: int = 0, descending: bool = False) -> None:
    rows, out = with_an_axis(x).movedim(axis, -1), with_an_axis(call.out).movedim(axis, -1)
    keys, order = sorted_with_order(keys_of(rows, descending))
    if call.op in ("argsort", "topk"):
        out.copy_(order[..., : out.size(-1)])
    elif call.op == "kthvalue":
        out.copy_(order[..., k - 1 : k])
    else:
        ranks, count = out.new_empty(out.shape), out.numel()
        flags = x.is_floating_point(), call.op == "nanmedian", call.op == "mode"
        launch("find_rank", count, ranks, keys, count, rows.size(-1), *flags)
        out.copy_(order.gather(-1, ranks))
    if call.extra is not None:
        _ops.gather(x, axis, call.out, out=call.extra)


def search(call: Call, sequence: Tensor, values: Tensor, right: bool) -> None:
    dtype = working(call.dtype) if call.dtype.is_floating_point else call.dtype
    firsts = sequence[..., :1] if sequence.ndim > 1 else [0] * values.ndim
    elements = Walk(values.shape, call.out, values, firsts)
    row = sequence.size(-1), sequence.stride(-1)
    launch("search", elements.size, call.out, values, sequence, elements, *row, right, T=dtype)


def bincount(call: Call, x: Tensor, bins: int) -> None:
    ordered = sorted_with_order(x.long().contiguous())[0]
    firsts = _ops.searchsorted(ordered, _ops.arange(bins + 1, device=x.device))
    _ops.sub(firsts[1:], firsts[:-1], out=call.out)


def weighted_bincount(call: Call, x: Tensor, weights: Tensor, bins: int) -> None:
    call.out.copy_(x.new_zeros(bins, dtype=float64).scatter_add_(0, x, weights.double()))


RUNNERS: dict[str, Callable[..., None]] = {
    "argsort topk kthvalue median nanmedian mode": rank,
    "searchsorted": search,
    "bincount": bincount,
    "weighted_bincount": weighted_bincount,
}
