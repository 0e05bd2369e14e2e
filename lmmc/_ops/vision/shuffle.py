"""Moving elements between channels and pixels, and among channels."""

from __future__ import annotations

from math import prod

from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_int, check_rank
from lmmc._ops._framework.registry import nn_and_top_function
from lmmc._tensor.attributes import contiguous_format
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._ops.vision.operands import Ints


def checked_factor(op: str, input: Tensor, name: str, value: int) -> int:
    check_rank(op, input, 3)
    factor = as_int(op, value)
    if factor < 1:
        raise invalid(f"{op}: {name} must be positive, not {value}")
    return factor


def permuted(input: Tensor, split: Ints, order: Ints, shape: Ints) -> Tensor:
    return input.reshape(split).permute(order).clone(memory_format=contiguous_format).view(shape)


@nn_and_top_function
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """From (..., C * r * r, H, W) to (..., C, H * r, W * r)."""
    r = checked_factor("pixel_shuffle", input, "upscale_factor", upscale_factor)
    *batch, channels, rows, columns = input.shape
    if channels % (r * r):
        raise mismatch(f"pixel_shuffle: {r} squared does not divide the {channels} channels")
    shape = *batch, channels // (r * r), rows * r, columns * r
    return permuted(input, (prod(shape[:-2]), r, r, rows, columns), (0, 3, 1, 4, 2), shape)


@nn_and_top_function
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """From (..., C, H * r, W * r) to (..., C * r * r, H, W)."""
    r = checked_factor("pixel_unshuffle", input, "downscale_factor", downscale_factor)
    *batch, channels, rows, columns = input.shape
    if rows % r or columns % r:
        raise mismatch(f"pixel_unshuffle: {r} does not divide the size {(rows, columns)}")
    split = prod(batch) * channels, rows // r, r, columns // r, r
    shape = *batch, channels * r * r, rows // r, columns // r
    return permuted(input, split, (0, 2, 4, 1, 3), shape)


@nn_and_top_function.also("native_channel_shuffle")
def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    """The channels of (N, C, ...), taken from each of the groups in turn."""
    count = checked_factor("channel_shuffle", input, "groups", groups)
    batch, channels, *rest = input.shape
    if channels % count:
        raise mismatch(f"channel_shuffle: {count} groups do not divide the {channels} channels")
    split = batch, count, channels // count, prod(rest)
    return permuted(input, split, (0, 2, 1, 3), tuple(input.shape))
