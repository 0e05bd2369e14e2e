"""Power-average pools."""

from __future__ import annotations

from math import inf, isnan

from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_real, check_floating
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.registry import nn_function
from lmmc._ops.shape.padding import pad
from lmmc._ops.vision.operands import LAYERS, pool_window, spatial_shape
from lmmc._tensor.attributes import contiguous_format
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._ops.vision.operands import Ints
    from lmmc._typing import Sizes


def root_of_powers(x: Tensor, power: float, axes: Ints) -> Tensor:
    """A norm, but for the signs of the terms. A sum of zero passes no gradient."""
    if power % 2 == 0:
        return x.norm(power, axes)
    if power == 1:
        total = x.sum(axes)
        return total.where(total != 0, 0)
    unit = x.detach().norm(inf if power > 0 else -inf, axes, True)  # so that no power overflows
    unit = unit.where((unit > 0) & (unit < inf), 1)
    total = (x / unit).pow(power).sum(axes)
    return total.where(total != 0, 0).pow(1 / power) * unit.squeeze(axes)


def overhang_of(size: int, taps: int, step: int) -> int:
    """How far the last window of `ceil_mode` passes the end. None starts past it."""
    overhang = (taps - size) % step
    return overhang if overhang < taps else 0


def lp_pool(
    rank: int,
    input: Tensor,
    norm_type: float,
    kernel_size: Sizes,
    stride: Sizes | None,
    ceil_mode: bool,
) -> Tensor:
    op = f"lp_pool{rank}d"
    power, shape = as_real(op, norm_type), spatial_shape(op, input, rank)
    kernel, steps = pool_window(op, rank, kernel_size, stride)
    check_floating(op, input)
    if power == 0 or isnan(power):
        raise invalid(f"{op}: norm_type must be a number other than 0, not {norm_type}")
    if abs(power) == inf:
        sign = 1 if power > 0 else -1
        pool = LAYERS[f"max_pool{rank}d"]
        extremes: Tensor = pool(sign * input.abs(), kernel, steps, ceil_mode=ceil_mode)
        return sign * extremes
    overhangs = [ceil_mode * overhang_of(*axis) for axis in zip(shape, kernel, steps, strict=True)]
    if any(n + overhang < taps for n, overhang, taps in zip(shape, overhangs, kernel, strict=True)):
        raise mismatch(f"{op}: the window {kernel} spans more than input {tuple(input.shape)}")
    x, axes = in_working_precision(input), tuple(range(-rank, 0))
    if any(overhangs):
        margins = [margin for overhang in reversed(overhangs) for margin in (0, overhang)]
        x = pad(x, margins, value=0 if power > 0 else inf)
    for taps, step in zip(kernel, steps, strict=True):
        x = x.unfold(-rank, taps, step)
    roots = root_of_powers(x, power, axes).clone(memory_format=contiguous_format)
    for axis, taps, overhang in zip(axes, kernel, overhangs, strict=True):
        if overhang:  # a window that is cut short counts as a whole one with the same mean
            roots.select(axis, -1).mul_((taps / (taps - overhang)) ** (1 / power))
    return roots.to(input.dtype)


@nn_function
def lp_pool1d(
    input: Tensor,
    norm_type: float,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    ceil_mode: bool = False,
) -> Tensor:
    """The root of the sum of the powers in each window of signals (N, C, L)."""
    return lp_pool(1, input, norm_type, kernel_size, stride, ceil_mode)


@nn_function
def lp_pool2d(
    input: Tensor,
    norm_type: float,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    ceil_mode: bool = False,
) -> Tensor:
    """The root of the sum of the powers in each window of images (N, C, H, W)."""
    return lp_pool(2, input, norm_type, kernel_size, stride, ceil_mode)


@nn_function
def lp_pool3d(
    input: Tensor,
    norm_type: float,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    ceil_mode: bool = False,
) -> Tensor:
    """The root of the sum of the powers in each window of volumes (N, C, D, H, W)."""
    return lp_pool(3, input, norm_type, kernel_size, stride, ceil_mode)
