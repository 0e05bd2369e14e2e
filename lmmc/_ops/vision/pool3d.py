"""Pools over three axes: of each slice, and then across the slices."""

from __future__ import annotations

from math import prod

from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_int, check_floating
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.registry import nn_function
from lmmc._ops.vision.operands import LAYERS, per_axis, pool_window, spatial_shape
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._typing import Sizes

max_pool2d, avg_pool2d = LAYERS["max_pool2d"], LAYERS["avg_pool2d"]


def as_rows(slices: Tensor, input: Tensor) -> Tensor:
    """Images with one row for each slice of the input's volumes."""
    return slices.flatten(-2).unflatten(-2, input.shape[-4:-2])


@nn_function
def max_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The greatest value in each window of volumes (N, C, D, H, W), and if asked its flat index."""
    op = "max_pool3d"
    area = prod(spatial_shape(op, input, 3)[1:])
    window = (
        *pool_window(op, 3, kernel_size, stride),
        per_axis(op, "padding", padding, 3, 0),
        per_axis(op, "dilation", dilation, 3),
    )
    within = [each[1:] for each in window]
    across = [(each[0], unit) for each, unit in zip(window, (1, 1, 0, 1), strict=True)]
    if not return_indices:
        slices = max_pool2d(input.flatten(-4, -3), *within, ceil_mode)
        rows = max_pool2d(as_rows(slices, input), *across, ceil_mode)
        return rows.unflatten(-1, slices.shape[-2:])
    slices, in_slice = max_pool2d(input.flatten(-4, -3), *within, ceil_mode, True)
    rows, in_rows = max_pool2d(as_rows(slices, input), *across, ceil_mode, True)
    depth = in_rows // rows.shape[-1]  # -1 for a window of only padding, as its index must be
    in_slice = as_rows(in_slice, input).gather(-2, depth.clamp(min=0))
    indices = (depth * area + in_slice).masked_fill_((depth < 0) | (in_slice < 0), -1)
    return rows.unflatten(-1, slices.shape[-2:]), indices.unflatten(-1, slices.shape[-2:])


@nn_function
def avg_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The mean of each window of volumes (N, C, D, H, W)."""
    op = "avg_pool3d"
    spatial_shape(op, input, 3)
    check_floating(op, input)
    kernel, steps = pool_window(op, 3, kernel_size, stride)
    window = kernel, steps, per_axis(op, "padding", padding, 3, 0)
    within = [each[1:] for each in window]
    across = [(each[0], unit) for each, unit in zip(window, (1, 1, 0), strict=True)]
    divisor = None if divisor_override is None else as_int(op, divisor_override)
    if divisor == 0:
        raise invalid(f"{op}: divisor_override must not be 0")
    # A given divisor comes last, since the sum of one slice may overflow where the result does not.
    counts = (None, None) if divisor is None else (kernel[1] * kernel[2], kernel[0])
    slices = in_working_precision(input).flatten(-4, -3)
    slices = avg_pool2d(slices, *within, ceil_mode, count_include_pad, counts[0])
    rows = avg_pool2d(as_rows(slices, input), *across, ceil_mode, count_include_pad, counts[1])
    if divisor is not None:
        rows = rows * (prod(kernel) / divisor)
    return deliver(op, rows.unflatten(-1, slices.shape[-2:]).to(input.dtype), out)
