"""Matrix products and contractions."""

from __future__ import annotations

from collections.abc import Callable
from math import prod

from lmmc import _ops
from lmmc._gpu.kernels.call import Call, ceil_div
from lmmc._gpu.kernels.reduce import accumulate
from lmmc._gpu.launching import Walk, launch
from lmmc._gpu.source import GROUP
from lmmc._tensor.dtypes import dtype as DType
from lmmc._tensor.tensor import Tensor

TILE = 64
FEW_ROWS = 4  # or columns, which would leave most of a tile idle


def multiply(a: Tensor, b: Tensor, out: Tensor, dtype: DType) -> None:
    """All three have two axes or more, and any strides."""
    depth = a.size(-1)
    if not (depth and out.numel()):
        out.zero_()
        return
    if b.ndim == 2 and a.is_contiguous() and out.is_contiguous():
        a, out = a.view(-1, depth), out.view(-1, out.size(-1))
    *batch, rows, columns = out.shape
    if min(rows, columns) <= FEW_ROWS or out.numel() < min(depth, TILE * TILE):
        # As a reduction, which follows the larger operand's memory and can share out the depth.
        pairs = (a[..., :1], (a.stride(-1),)), (b[..., :1, :], (b.stride(-2),))
        (x, x_step), (y, y_step) = pairs if rows > columns else pairs[::-1]
        results, along = Walk(out.shape, x, y, out, by_memory=True), Walk([depth], x_step, y_step)
        accumulate(x, y, out, results, along, T=dtype, OP="sum", TERM="product")
        return
    matrices = Walk([*batch, 1, 1], out, a, b)
    tiles = matrices.size * ceil_div(rows, TILE) * ceil_div(columns, TILE)
    steps = [x.stride()[-2:] for x in (out, a, b)]
    shape = rows, columns, depth
    launch("matmul", tiles * GROUP, out, a, b, matrices, shape, *steps, T=dtype, TILE=TILE)


def matmul(call: Call, a: Tensor, b: Tensor) -> None:
    out = call.out
    if b.ndim == 1:
        b, out = b.unsqueeze(-1), out.unsqueeze(-1)
    if a.ndim == 1:
        a, out = a.unsqueeze(0), out.unsqueeze(-2)
    multiply(a, b, out, call.dtype)


def contract(call: Call, a: Tensor, b: Tensor, batch_axes: int, depth_axes: int) -> None:
    first_summed, first_column = a.ndim - depth_axes, batch_axes + depth_axes
    rows, columns = a.shape[batch_axes:first_summed], b.shape[first_column:]
    depth = _ops.broadcast_shapes(a.shape[first_summed:], b.shape[batch_axes:first_column])
    a_batch, b_batch, batch = (x.shape[:batch_axes] for x in (a, b, call.out))
    a = a.expand((*a_batch, *rows, *depth)).reshape((*a_batch, prod(rows), prod(depth)))
    b = b.expand((*b_batch, *depth, *columns)).reshape((*b_batch, prod(depth), prod(columns)))
    multiply(a, b, call.out.view((*batch, prod(rows), prod(columns))), call.dtype)


RUNNERS: dict[str, Callable[..., None]] = {"dot matmul": matmul, "contract": contract}
