"""Which runner takes each primitive that is not elementwise."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lmmc._gpu.kernels import conv, index, matmul, nn, quantized, reduce, scan, sort, sparse
from lmmc._gpu.kernels.call import Call
from lmmc._tensor.dtypes import dtype as DType
from lmmc._tensor.tensor import Tensor

RUNNERS: dict[str, Callable[..., None]] = {
    op: runner
    for module in (conv, index, matmul, nn, quantized, reduce, scan, sort, sparse)
    for ops, runner in module.RUNNERS.items()
    for op in ops.split()
}


def run_by_name(
    op: str, dtype: DType, outs: list[Tensor], inputs: list[Tensor | None], attributes: Any
) -> None:
    out, extra = (*outs, None)[:2]
    assert out is not None
    dense = out if out.is_contiguous() or op.startswith("scatter") else out.new_empty(out.shape)
    operands = [x if x is None else x.to(out.device) for x in inputs]
    RUNNERS[op](Call(op, dtype, dense, extra), *operands, **attributes)
    if dense is not out:
        out.copy_(dense)


def concatenate(inputs: list[Tensor], axis: int, stacks: bool, out: Tensor) -> None:
    first = 0
    for part in inputs:
        if part.numel():
            part = part.unsqueeze(axis) if stacks else part
            out.narrow(axis, first, part.size(axis)).copy_(part)
            first += part.size(axis)
