"""Manipulation and indexing functions."""

from collections.abc import Sequence

import lmmc
from lmmc import Tensor
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_axes, as_axis, as_ints, as_tensors

__all__ = [
    "broadcast_arrays", "broadcast_shapes", "broadcast_to", "concat", "expand_dims", "flip",
    "moveaxis", "permute_dims", "repeat", "reshape", "roll", "squeeze", "stack", "take",
    "take_along_axis", "tile", "unstack",
]  # fmt: skip

Ints = int | tuple[int, ...]


def broadcast_arrays(*arrays: Tensor) -> tuple[Tensor, ...]:
    return tuple(lmmc.broadcast_tensors(*arrays))


def broadcast_shapes(*shapes: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(lmmc.broadcast_shapes(*shapes))


def broadcast_to(x: Tensor, /, shape: tuple[int, ...]) -> Tensor:
    return x.broadcast_to(shape)


def concat(arrays: Sequence[Tensor], /, *, axis: int | None = 0) -> Tensor:
    if axis is None:
        return lmmc.cat([array.reshape(-1) for array in as_tensors("concat", arrays)])
    return lmmc.cat(arrays, axis)


def expand_dims(x: Tensor, /, axis: Ints = 0) -> Tensor:
    axes = as_ints("expand_dims", axis)
    for position in sorted(as_axes("expand_dims", axes, x.ndim + len(axes))):
        x = x.unsqueeze(position)
    return x


def flip(x: Tensor, /, *, axis: Ints | None = None) -> Tensor:
    """A view, with negative strides."""
    axes = range(x.ndim) if axis is None else as_axes("flip", axis, x.ndim)
    return x[tuple(slice(None, None, -1 if i in axes else 1) for i in range(x.ndim))]


def moveaxis(x: Tensor, source: Ints, destination: Ints, /) -> Tensor:
    return x.movedim(source, destination)


def permute_dims(x: Tensor, /, axes: tuple[int, ...]) -> Tensor:
    return x.permute(axes)


def repeat(x: Tensor, repeats: int | Tensor, /, *, axis: int | None = None) -> Tensor:
    return x.repeat_interleave(repeats, axis)


def reshape(x: Tensor, /, shape: tuple[int, ...], *, copy: bool | None = None) -> Tensor:
    if copy:
        x = x.clone(memory_format=lmmc.contiguous_format)
    return x.reshape(shape) if copy is None else x.view(shape)


def roll(x: Tensor, /, shift: Ints, *, axis: Ints | None = None) -> Tensor:
    if axis is None:
        return x.roll(shift)
    shifts, axes = as_ints("roll", shift), as_ints("roll", axis)
    return x.roll(shifts * len(axes) if len(shifts) == 1 else shifts, axes) if axes else x.clone()


def squeeze(x: Tensor, /, axis: Ints) -> Tensor:
    axes = as_axes("squeeze", axis, x.ndim)
    if x.ndim and any(x.shape[i] != 1 for i in axes):
        raise mismatch(f"squeeze: axes {axes} of shape {tuple(x.shape)} are not all of size 1")
    return x.squeeze(axes)


def stack(arrays: Sequence[Tensor], /, *, axis: int = 0) -> Tensor:
    return lmmc.stack(arrays, axis)


def take(x: Tensor, indices: Tensor, /, *, axis: int | None = None) -> Tensor:
    if axis is None and x.ndim != 1:
        raise invalid(f"take: shape {tuple(x.shape)} needs an axis")
    positions = indices.long() if indices.dtype is lmmc.uint8 else indices  # never a mask
    return x[(slice(None),) * as_axis("take", 0 if axis is None else axis, x.ndim) + (positions,)]


def take_along_axis(x: Tensor, indices: Tensor, /, *, axis: int = -1) -> Tensor:
    return x.take_along_dim(indices, axis)


def tile(x: Tensor, repetitions: tuple[int, ...], /) -> Tensor:
    return x.tile(repetitions)


def unstack(x: Tensor, /, *, axis: int = 0) -> tuple[Tensor, ...]:
    return x.unbind(axis)
