"""Copies of a part of a tensor, and copies with something placed in a part."""

from __future__ import annotations

from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_axes, as_axis, as_int, check_one_device, check_rank
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import function_and_method, method
from lmmc._tensor.attributes import contiguous_format
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._typing import Number, Shape


def copy_out(op: str, view: Tensor, out: Tensor | None) -> Tensor:
    return view.clone(memory_format=contiguous_format) if out is None else deliver(op, view, out)


@function_and_method
def narrow_copy(
    input: Tensor, dim: int, start: int, length: int, *, out: Tensor | None = None
) -> Tensor:
    """A contiguous copy of what `narrow` gives."""
    return copy_out("narrow_copy", input.narrow(dim, start, length), out)


@function_and_method
def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """Matrices across two new axes, of zeros but for the input's last axis on a diagonal."""
    check_rank("diag_embed", input, 1)
    *shape, length = input.shape
    side = length + abs(as_int("diag_embed", offset))
    for axis in sorted(as_axes("diag_embed", (dim1, dim2), len(shape) + 2)):
        shape.insert(axis, side)
    result = input.new_zeros(tuple(shape))
    result.diagonal(offset, dim1, dim2).copy_(input)
    return result


@function_and_method
def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    """A matrix of zeros, with all the input's elements on a diagonal."""
    vector = input.flatten()
    side = len(vector) + abs(as_int("diagflat", offset))
    result = input.new_zeros((side, side))
    result.diagonal(offset).copy_(vector)
    return result


@function_and_method
def diag(input: Tensor, diagonal: int = 0, *, out: Tensor | None = None) -> Tensor:
    """A copy of a matrix's diagonal, or `diagflat` of a vector."""
    if input.ndim == 2:
        return copy_out("diag", input.diagonal(diagonal), out)
    if input.ndim != 1:
        raise invalid(f"diag: needs a vector or a matrix, not shape {tuple(input.shape)}")
    return deliver("diag", input.diagflat(diagonal), out)


@method
def fill_diagonal_(input: Tensor, fill_value: Number | Tensor, wrap: bool = False) -> Tensor:
    """Fills the main diagonal. With `wrap`, a tall matrix's starts again after skipping a row."""
    shape = input.shape
    if len(shape) < 2 or (len(shape) > 2 and min(shape) != max(shape)):
        raise invalid(f"fill_diagonal_: needs a matrix, or equal sizes, not shape {tuple(shape)}")
    diagonal = input
    if wrap and len(shape) == 2 and shape[0] > shape[1]:
        if isinstance(fill_value, Tensor):
            fill_value = fill_value.clone()  # it may lie in what is filled first
        squares = input.unfold(0, shape[1], shape[1] + 1)
        squares.diagonal(0, 1, 2).fill_(fill_value)
        diagonal = input[len(squares) * (shape[1] + 1) :]
    for _ in range(len(shape) - 1):
        diagonal = diagonal.diagonal(0, 0, -1)
    diagonal.fill_(fill_value)
    return input


def place(op: str, src: Tensor, part: Tensor) -> None:
    if not part.is_same_size(src):
        shapes = f"{tuple(src.shape)}, but its place has shape {tuple(part.shape)}"
        raise mismatch(f"{op}: src has shape {shapes}")
    check_one_device(op, (part, src))
    part.copy_(src)


@function_and_method
def select_scatter(input: Tensor, src: Tensor, dim: int, index: int) -> Tensor:
    """A copy with `src` in the place that `select` gives."""
    result = input.clone()
    place("select_scatter", src, result.select(dim, index))
    return result


@function_and_method
def slice_scatter(
    input: Tensor,
    src: Tensor,
    dim: int = 0,
    start: int | None = None,
    end: int | None = None,
    step: int = 1,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """A copy with `src` at `start:end:step` along an axis."""
    before = (slice(None),) * as_axis("slice_scatter", dim, input.ndim)
    bounds = [None if n is None else as_int("slice_scatter", n) for n in (start, end, step)]
    result = input.clone()
    place("slice_scatter", src, result[(*before, slice(*bounds))])
    return deliver("slice_scatter", result, out)


@function_and_method
def diagonal_scatter(
    input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1
) -> Tensor:
    """A copy with `src` in the place that `diagonal` gives."""
    result = input.clone()
    place("diagonal_scatter", src, result.diagonal(offset, dim1, dim2))
    return result


@function_and_method
def as_strided_scatter(
    input: Tensor, src: Tensor, size: Shape, stride: Shape, storage_offset: int | None = None
) -> Tensor:
    """A copy with `src` in the place that `as_strided` gives. It copies the whole storage."""
    steps = input.stride()
    if 0 in steps and any(n > 1 and not step for n, step in zip(input.shape, steps, strict=True)):
        input = input.contiguous()  # so that each repeated element has a place of its own
    memory = input.as_strided((len(input.storage()),), (1,), 0).clone()
    result = memory.as_strided(input.shape, input.stride(), input.storage_offset())
    place("as_strided_scatter", src, result.as_strided(size, stride, storage_offset))
    return result
