"""Lengthening or cropping the last axes at both ends."""

from __future__ import annotations

from lmmc._enums import Status
from lmmc._errors import ModeError, error, invalid, mismatch, unknown_mode, wrong_type
from lmmc._ops._framework.checks import as_int, as_number
from lmmc._ops._framework.registry import method, nn_function
from lmmc._tensor.attributes import contiguous_format
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._typing import Number, Shape

    Margins = list[tuple[int, int, int]]  # an axis, and how much to add before and after it

MODES = ("constant", "reflect", "replicate", "circular")


def cropped(input: Tensor, margins: Margins) -> Tensor:
    """A view without what the negative margins take away."""
    for axis, before, after in margins:
        if before < 0 or after < 0:
            length = input.shape[axis] + min(before, 0) + min(after, 0)
            if length < 0:
                raise mismatch(f"pad: cannot crop axis {axis} of shape {tuple(input.shape)} so far")
            input = input.narrow(axis, max(-before, 0), length)
    return input


def grown_shape(input: Tensor, margins: Margins) -> list[int]:
    shape = list(input.shape)
    for axis, before, after in margins:
        shape[axis] += before + after
    return shape


def interior(padded: Tensor, margins: Margins) -> Tensor:
    for axis, before, after in margins:
        padded = padded.narrow(axis, before, padded.shape[axis] - before - after)
    return padded


def borders(inner: Tensor, axis: int, before: int, after: int, mode: str) -> tuple[Tensor, Tensor]:
    """Views of what goes before and after, or of what broadcasts to that."""
    size = inner.shape[axis]
    if mode == "replicate":
        return inner.narrow(axis, 0, 1), inner.narrow(axis, -1, 1)
    if max(before, after) > size - (mode == "reflect"):
        raise mismatch(f"pad: {mode} padding ({before}, {after}) is too much for size {size}")
    if mode == "circular":
        return inner.narrow(axis, size - before, before), inner.narrow(axis, 0, after)
    backwards = inner[(slice(None),) * axis + (slice(None, None, -1),)]
    return backwards.narrow(axis, size - 1 - before, before), backwards.narrow(axis, 1, after)


def padded_from_itself(input: Tensor, margins: Margins, mode: str) -> Tensor:
    """Each axis in turn extends what the ones before it gave, which fills the corners."""
    result = input.new_empty(grown_shape(input, margins))
    interior(result, margins).copy_(input)
    for i, (axis, before, after) in enumerate(margins):
        part = interior(result, margins[i + 1 :])
        size = input.shape[axis]
        inner = part.narrow(axis, before, size) if i else input
        first, last = borders(inner, axis, before, after, mode)
        part.narrow(axis, 0, before).copy_(first)
        part.narrow(axis, before + size, after).copy_(last)
    return result


def margins_of(input: Tensor, pad: Shape) -> Margins:
    if not isinstance(pad, (list, tuple)):
        raise wrong_type("pad", "a list or tuple of ints", pad)
    if len(pad) % 2 or len(pad) > 2 * input.ndim:
        raise mismatch(f"pad: {pad} is not a pair for each last axis of {tuple(input.shape)}")
    return [
        (input.ndim - 1 - i // 2, as_int("pad", pad[i]), as_int("pad", pad[i + 1]))
        for i in range(0, len(pad), 2)
    ]


@nn_function
def pad(input: Tensor, pad: Shape, mode: str = "constant", value: Number | None = None) -> Tensor:
    """Pads or crops the last axes, last first, as constant, reflect, replicate or circular."""
    margins = margins_of(input, pad)
    growth = [(axis, max(before, 0), max(after, 0)) for axis, before, after in margins]
    fill = 0 if value is None else as_number("pad", value)
    if mode == "constant":
        input = cropped(input, margins)
        result = input.new_full(grown_shape(input, growth), fill)
        interior(result, growth).copy_(input)
        return result
    if mode not in MODES:
        raise unknown_mode(f"pad: mode must be one of {', '.join(MODES)}, not {mode!r}")
    if fill != 0:
        raise invalid(f"pad: mode {mode!r} takes no value")
    if not 1 <= len(margins) <= 3 or input.ndim - len(margins) not in (1, 2):
        raise error(
            Status.DIMENSION_MISMATCH,
            f"pad: mode {mode!r} pads the one to three axes after (N, C) or (C,), "
            f"not {len(margins)} of shape {tuple(input.shape)}",
            ModeError,
        )
    if mode == "circular":
        return padded_from_itself(cropped(input, margins), growth, mode)
    if min((*input.shape[-len(margins) - 1 :], *grown_shape(input, margins)[1:])) < 1:
        raise mismatch(f"pad: {mode} padding {pad} leaves nothing of shape {tuple(input.shape)}")
    result = padded_from_itself(input, growth, mode)
    if growth == margins:
        return result
    return cropped(result, margins).clone(memory_format=contiguous_format)


@method
def to_padded_tensor(input: Tensor, padding: Number, output_size: Shape | None = None) -> Tensor:
    """A dense copy of a nested tensor, with `padding` after each sequence."""
    raise error(Status.WRONG_TYPE, "to_padded_tensor: expected a nested tensor, not a dense one")
