"""Joins that first give their tensors enough axes."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_tensors, check_one_device
from lmmc._ops._framework.registry import function
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def checked(op: str, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    if not as_tensors(op, tensors):
        raise invalid(f"{op}: needs at least one tensor")
    return tensors


@function
def hstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The tensors side by side: joined along axis 1, or end to end if they are vectors."""
    parts = [part if part.ndim else part.view(1) for part in checked("hstack", tensors)]
    return _ops.cat(parts, 0 if parts[0].ndim == 1 else 1, out=out)


@function.also("row_stack")
def vstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The tensors joined along axis 0, a vector as one row."""
    parts = [part if part.ndim > 1 else part.view(1, -1) for part in checked("vstack", tensors)]
    return _ops.cat(parts, out=out)


@function
def dstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The tensors joined along axis 2, after `atleast_3d`."""
    return _ops.cat([_ops.atleast_3d(part) for part in checked("dstack", tensors)], 2, out=out)


@function
def column_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The tensors joined along axis 1, a vector as one column."""
    checked("column_stack", tensors)
    return _ops.cat([part if part.ndim > 1 else part.view(-1, 1) for part in tensors], 1, out=out)


@function
def block_diag(*tensors: Tensor) -> Tensor:
    """A matrix of zeros with the given ones corner to corner, a vector as one row."""
    if not tensors:
        return _ops.zeros(1, 0)
    dtype = checked("block_diag", tensors)[0].dtype
    check_one_device("block_diag", tensors)
    places = []
    top = left = 0
    for block in tensors:
        if block.ndim > 2:
            raise invalid(f"block_diag: needs at most 2 axes, not shape {tuple(block.shape)}")
        rows, columns = (1, 1, *block.shape)[-2:]
        places.append((slice(top, top + rows), slice(left, left + columns)))
        top, left, dtype = top + rows, left + columns, _ops.promote_types(dtype, block.dtype)
    result = tensors[0].new_zeros((top, left), dtype=dtype)
    for place, block in zip(places, tensors, strict=True):
        result[place] = block
    return result
