"""Power-average pools. Each window is scaled by its dominant element, so no power overflows."""

from __future__ import annotations

from math import inf, isnan

from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_real, check_floating
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.registry import FUNCTIONS, nn_function
from lmmc._ops.shape.padding import pad
from lmmc._ops.vision.operands import pool_window, spatial_shape
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._ops.vision.operands import Ints
    from lmmc._typing import Sizes


def dominant(x: Tensor, power: float, kernel: Ints, steps: Ints, ceil_mode: bool) -> Tensor:
    """The greatest magnitude in each window, or for a negative power the least."""
    pool = FUNCTIONS["lmmc.nn.functional"][f"max_pool{len(kernel)}d"]
    sizes = x.abs() if power > 0 else -x.abs()
    extremes: Tensor = pool(sizes, kernel, steps, ceil_mode=ceil_mode)
    return extremes if power > 0 else -extremes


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
        return dominant(input, power, kernel, steps, ceil_mode)
    x = in_working_precision(input)
    unit = dominant(x.detach(), power, kernel, steps, ceil_mode)
    unit = unit.where((unit > 0) & (unit < inf), 1)
    axes = list(zip(shape, unit.shape[-rank:], kernel, steps, strict=True))
    overhangs = [max((count - 1) * step + taps - size, 0) for size, count, taps, step in axes]
    if any(overhangs):
        margins = [margin for overhang in reversed(overhangs) for margin in (0, overhang)]
        x = pad(x, margins, value=0 if power > 0 else inf)
    for taps, step in zip(kernel, steps, strict=True):
        x = x.unfold(-rank, taps, step)
    total = (x / unit.view(*unit.shape, *[1] * rank)).pow(power).sum(tuple(range(-rank, 0)))
    for axis, taps, overhang in zip(range(-rank, 0), kernel, overhangs, strict=True):
        if overhang:  # a window that is cut short counts as a whole one with the same mean
            total.select(axis, -1).mul_(taps / (taps - overhang))
    roots = total.where(total != 0, 0).pow(1 / power)  # a sum of zero passes no gradient
    return (roots * unit).to(input.dtype).contiguous()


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
