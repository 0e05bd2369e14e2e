"""Ops on quantized weights."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lmmc._gpu.kernels.call import BUSY_GROUPS, SCRATCH_ELEMENTS, Call, ceil_div
from lmmc._gpu.kernels.faults import Checks
from lmmc._gpu.kernels.matmul import FEW_ROWS, multiply
from lmmc._gpu.launching import launch
from lmmc._gpu.source import GROUP
from lmmc._tensor.dtypes import float32
from lmmc._tensor.tensor import Tensor

FORMATS = {1: (8, 0), 2: (4, 0), 3: (8, 3), 4: (4, 1)}  # the bits of a code, and of its fraction
LEAST_SHARE = 32  # of the depth, for each thread


class Weights:
    def __init__(self, format: int, rows: int, columns: int, group_size: int) -> None:
        self.rows, self.columns = rows, columns
        self.layout = rows, columns, min(group_size, max(columns, 1))
        self.settings: dict[str, Any] = dict(
            zip(("BITS", "FRACTION"), FORMATS[format], strict=True)
        )

    def expand(self, codes: Tensor, scales: Tensor, out: Tensor, rows: Tensor | int = 0) -> Tensor:
        """The rows that are named, or those from one on."""
        picked, first = (None, rows) if isinstance(rows, int) else (rows, 0)
        arguments = out, codes, scales, picked, self.layout, first, out.numel()
        launch("dequantize", out.numel(), *arguments, **self.settings)
        return out


def choose_scales(call: Call, x: Tensor, **layout: int) -> None:
    weights, size = Weights(**layout), call.out.numel()
    launch("choose_scales", size, call.out, x.contiguous(), weights.layout, **weights.settings)


def encode_weights(call: Call, x: Tensor, scales: Tensor, **layout: int) -> None:
    weights, words = Weights(**layout), call.out.numel() // 4
    arguments = call.out, x.contiguous(), scales, weights.layout
    launch("encode_weights", words, *arguments, **weights.settings)


def dequantize(call: Call, codes: Tensor, scales: Tensor, **layout: int) -> None:
    Weights(**layout).expand(codes, scales, call.out)


def embedding(call: Call, index: Tensor, codes: Tensor, scales: Tensor, **layout: int) -> None:
    rows = Checks("embedding", index).locate(index, layout["rows"], 1, False)
    Weights(**layout).expand(codes, scales, call.out, rows)


def straight_from_codes(
    x: Tensor, codes: Tensor, scales: Tensor, w: Weights, turns: bool
) -> Tensor:
    (rows, depth), columns = x.shape, w.rows if turns else w.columns
    share = max(ceil_div(depth * rows * columns, BUSY_GROUPS * GROUP), LEAST_SHARE)
    sums = x.new_empty(ceil_div(depth, share), rows, columns)
    arguments = sums, x.contiguous(), codes, scales, w.layout, rows, share, sums.numel()
    launch("quantized_sums", sums.numel(), *arguments, T=x.dtype, TRANSPOSES=turns, **w.settings)
    return sums.sum(0)


def by_slabs(x: Tensor, codes: Tensor, scales: Tensor, w: Weights, turns: bool) -> Tensor:
    sums = x.new_zeros(len(x), w.rows if turns else w.columns)
    step = max(SCRATCH_ELEMENTS // max(w.columns, 1), 1)
    for first in range(0, w.rows, step):
        end = min(first + step, w.rows)
        slab = w.expand(codes, scales, x.new_empty(end - first, w.columns, dtype=float32), first)
        if turns:
            multiply(x, slab.T, sums[:, first:end], x.dtype)
        else:
            sums += x[:, first:end] @ slab
    return sums


def product(
    call: Call, x: Tensor, codes: Tensor, scales: Tensor, bias: Tensor | None, **layout: int
) -> None:
    out = call.out.view(-1, call.out.size(-1))
    x = x.to(call.dtype).reshape(len(out), x.size(-1))
    way = straight_from_codes if len(x) <= FEW_ROWS else by_slabs
    sums = way(x, codes, scales, Weights(**layout), call.op == "quantized_linear")
    out.copy_(sums if bias is None else sums.add_(bias))


RUNNERS: dict[str, Callable[..., None]] = {
    "choose_scales": choose_scales,
    "encode_weights": encode_weights,
    "dequantize": dequantize,
    "quantized_embedding": embedding,
    "quantized_linear quantized_matmul": product,
}
