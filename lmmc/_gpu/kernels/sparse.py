"""The sparse products, from gathers and a scatter, for a few columns at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from lmmc import _ops
from lmmc._gpu.kernels.call import SCRATCH_ELEMENTS, Call
from lmmc._gpu.kernels.faults import Checks
from lmmc._tensor.tensor import Tensor


def coordinates(op: str, offsets: Tensor, indices: Tensor, columns: int) -> tuple[Tensor, Tensor]:
    """Each stored element's row and column, in range whatever the operands hold."""
    checks, count = Checks(op, offsets), len(indices)
    checks.locate(offsets.diff(), count + 1, 1, False)
    checks.locate(_ops.stack([offsets[0], offsets[-1] - count]), 1, 1, False)
    elements = _ops.arange(count, device=offsets.device)
    rows = _ops.searchsorted(offsets.long(), elements, right=True) - 1
    return checks.locate(rows, len(offsets) - 1, 1, False), checks.locate(
        indices, columns, 1, False
    )


def as_matrix(x: Tensor) -> Tensor:
    return x if x.ndim == 2 else x[:, None]


def slabs(width: int, count: int) -> Iterator[slice]:
    step = max(SCRATCH_ELEMENTS // max(count, 1), 1)
    return (slice(first, first + step) for first in range(0, width, step))


def sparse_matmul(
    call: Call,
    offsets: Tensor,
    indices: Tensor,
    values: Tensor,
    dense: Tensor,
    columns: int,
    transposed: bool,
) -> None:
    targets, sources = coordinates(call.op, offsets, indices, columns)
    if transposed:
        targets, sources = sources, targets
    dense, factors = as_matrix(dense), values.to(call.dtype)[:, None]
    sums = as_matrix(call.out.new_zeros(call.out.shape, dtype=call.dtype))
    for slab in slabs(dense.shape[1], len(values)):
        sums[:, slab].index_add_(0, targets, dense[:, slab].index_select(0, sources) * factors)
    as_matrix(call.out).copy_(sums)


def sampled_matmul(call: Call, offsets: Tensor, indices: Tensor, a: Tensor, b: Tensor) -> None:
    rows, columns = coordinates(call.op, offsets, indices, len(b))
    a, b = as_matrix(a.to(call.dtype)), as_matrix(b)
    sums = a.new_zeros(len(rows))
    for slab in slabs(a.shape[1], len(rows)):
        terms = a[:, slab].index_select(0, rows) * b[:, slab].index_select(0, columns)
        sums += terms.sum(1, dtype=call.dtype)
    call.out.copy_(sums)


RUNNERS: dict[str, Callable[..., None]] = {
    "sparse_matmul": sparse_matmul,
    "sampled_matmul": sampled_matmul,
}
