"""Copies with the elements turned, shifted or repeated one by one."""

from __future__ import annotations

from math import prod

from lmmc import _ops
from lmmc._errors import invalid, mismatch, unsupported, wrong_type
from lmmc._ops._framework.checks import as_axes, as_axis, as_int, as_ints, check_rank
from lmmc._ops._framework.outputs import deliver_all
from lmmc._ops._framework.registry import function, function_and_method, method
from lmmc._ops._framework.value_checks import require
from lmmc._tensor.attributes import contiguous_format
from lmmc._tensor.dispatch.watching import is_tracing
from lmmc._tensor.dtypes import bool as bool_dtype
from lmmc._tensor.dtypes import int64
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._typing import Axes, Shape, Sizes


@function_and_method
def flipud(input: Tensor) -> Tensor:
    """A copy that is reversed along axis 0."""
    check_rank("flipud", input, 1)
    return input.flip(0)


@method
def __reversed__(input: Tensor) -> Tensor:
    """`flip(0)`."""
    return input.flip(0)


@function_and_method
def fliplr(input: Tensor) -> Tensor:
    """A copy that is reversed along axis 1."""
    check_rank("fliplr", input, 2)
    return input.flip(1)


@function_and_method
def rot90(input: Tensor, k: int = 1, dims: Shape = (0, 1)) -> Tensor:
    """A copy after `k` quarter turns, each from the first of two axes towards the second."""
    axes = as_axes("rot90", dims, input.ndim)
    if len(axes) != 2:
        raise invalid(f"rot90: needs two axes, not {axes}")
    turns = as_int("rot90", k) % 4
    if turns == 0:
        return input.clone(memory_format=contiguous_format)
    if turns == 2:
        return input.flip(axes)
    return input.flip(axes[turns == 1]).transpose(*axes)


def rolled(input: Tensor, shift: int, axis: int) -> Tensor:
    size = input.shape[axis]
    moved = shift % size
    ends = input.narrow(axis, size - moved, moved), input.narrow(axis, 0, size - moved)
    return _ops.cat(ends, axis)


@function_and_method
def roll(input: Tensor, shifts: Sizes, dims: Axes = None) -> Tensor:
    """A copy shifted round along each of some axes, or with none in row-major order."""
    steps, axes = as_ints("roll", shifts), () if dims is None else as_ints("roll", dims)
    if len(steps) != (len(axes) or 1):
        raise invalid(f"roll: needs a shift for each axis, not {steps} for {axes}")
    if not input.numel():
        return input.clone()
    if not axes:
        return rolled(input.reshape(-1), steps[0], 0).view(input.shape)
    check_rank("roll", input, 1)
    for step, axis in zip(steps, axes, strict=True):
        input = rolled(input, step, as_axis("roll", axis, input.ndim))
    return input


def check_output_size(size: int, output_size: int | None) -> None:
    if output_size is not None and as_int("repeat_interleave", output_size) != size:
        raise mismatch(f"repeat_interleave: the repeats give size {size}, not {output_size}")


def check_repeats(repeats: Tensor) -> None:
    if repeats.is_floating_point() or repeats.is_complex() or repeats.dtype is bool_dtype:
        raise unsupported("repeat_interleave", repeats.dtype)
    if repeats.ndim != 1:
        raise mismatch(f"repeat_interleave: repeats of shape {tuple(repeats.shape)} are no vector")


def repeated_positions(repeats: Tensor, output_size: int | None) -> Tensor:
    """Each position, as often as it says: the number of runs that have ended before each place."""
    check_repeats(repeats)
    counts = repeats.to(int64)
    ends = counts.cumsum(0)
    if len(counts):
        fault = invalid("repeat_interleave: a count is negative, or their total is too large")
        require((counts | ends).amin() >= 0, fault)
    if output_size is not None and (is_tracing() or counts.is_meta):
        total = as_int("repeat_interleave", output_size)
        fault = mismatch(f"repeat_interleave: the repeats do not give size {total}")
        require(counts.sum() == total, fault)
    else:
        total = ends.item(-1) if len(counts) else 0
        check_output_size(total, output_size)
    endings = counts.new_zeros(total + 1).scatter_(0, ends, 1, reduce="add")
    return endings[:total].cumsum(0)


@method.named("repeat_interleave")
def interleaved(
    input: Tensor, repeats: Tensor | int, dim: int | None = None, *, output_size: int | None = None
) -> Tensor:
    """Each slice along an axis, or with none each element, repeated by a count or by its own."""
    if dim is None:
        input, dim = input.reshape(-1), 0
    check_rank("repeat_interleave", input, 1)
    axis, shape = as_axis("repeat_interleave", dim, input.ndim), input.shape
    if isinstance(repeats, Tensor):
        if repeats.ndim > 1 or repeats.numel() not in (1, shape[axis]):
            raise mismatch(
                f"repeat_interleave: repeats of shape {tuple(repeats.shape)} do not fit "
                f"axis {axis} of shape {tuple(shape)}"
            )
        if repeats.numel() != 1:
            return input.index_select(axis, repeated_positions(repeats, output_size))
        check_repeats(repeats.view(1))
        repeats = repeats.item()
    count = as_int("repeat_interleave", repeats)
    if count < 0:
        raise invalid(f"repeat_interleave: the count {count} is negative")
    check_output_size(shape[axis] * count, output_size)
    slices = input.reshape(prod(shape[: axis + 1]), 1, prod(shape[axis + 1 :]))
    return slices.repeat(1, count, 1).view(*shape[:axis], shape[axis] * count, *shape[axis + 1 :])


@function
def repeat_interleave(
    input: Tensor | None = None,
    repeats: Tensor | int | None = None,
    dim: int | None = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    """As the method. Given only counts, each position as often as its count says."""
    if input is not None and repeats is not None:
        return interleaved(input, repeats, dim, output_size=output_size)
    counts = repeats if input is None else input
    if not isinstance(counts, Tensor):
        raise wrong_type("repeat_interleave", "a Tensor", counts)
    if dim is not None:
        raise wrong_type("repeat_interleave", "repeats along with dim", None)
    positions = repeated_positions(counts, output_size)
    return positions if counts.itemsize < 4 else positions.to(counts.dtype)


@function_and_method.opaque
def nonzero_static(
    input: Tensor, *, size: int, fill_value: int = -1, out: Tensor | None = None
) -> Tensor:
    """What `nonzero` gives, cut or padded to `size` rows."""
    size, fill_value = as_int("nonzero_static", size), as_int("nonzero_static", fill_value)
    if size < 0:
        raise invalid(f"nonzero_static: the size {size} is negative")
    found = (
        input.new_empty(0, input.ndim, dtype=int64) if input.is_meta else input.argwhere()[:size]
    )
    result = _ops.cat((found, found.new_full((), fill_value).expand(size - len(found), input.ndim)))
    return result if out is None else deliver_all("nonzero_static", (result,), (out,))[0]
