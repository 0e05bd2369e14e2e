"""The functions of `lmmc` that differ in their parameters from those of `nn.functional`."""

from __future__ import annotations

from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_int
from lmmc._ops._framework.registry import function
from lmmc._ops.shape.padding import pad as padded
from lmmc._ops.vision.grid_sample import MODES, PADDINGS, grid_sample
from lmmc._ops.vision.operands import LAYERS
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._typing import Number, Shape, Sizes


def without_indices(op: str, *arguments: Any) -> Tensor:
    values: Tensor = LAYERS[op](*arguments)
    return values


@function
def max_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes = (),
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
) -> Tensor:
    """`nn.functional.max_pool1d`, without indices."""
    return without_indices("max_pool1d", input, kernel_size, stride, padding, dilation, ceil_mode)


@function
def max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes = (),
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
) -> Tensor:
    """`nn.functional.max_pool2d`, without indices."""
    return without_indices("max_pool2d", input, kernel_size, stride, padding, dilation, ceil_mode)


@function
def max_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes = (),
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
) -> Tensor:
    """`nn.functional.max_pool3d`, without indices."""
    return without_indices("max_pool3d", input, kernel_size, stride, padding, dilation, ceil_mode)


@function
def adaptive_max_pool1d(input: Tensor, output_size: Sizes) -> Any:
    """`nn.functional.adaptive_max_pool1d`, with indices."""
    return LAYERS["adaptive_max_pool1d"](input, output_size, True)


@function
def constant_pad_nd(input: Tensor, pad: Shape, value: Number = 0) -> Tensor:
    """`nn.functional.pad`, with a constant."""
    return padded(input, pad, "constant", value)


@function
def grid_sampler(
    input: Tensor, grid: Tensor, interpolation_mode: int, padding_mode: int, align_corners: bool
) -> Tensor:
    """`nn.functional.grid_sample`, with its modes as numbers."""
    mode, border = as_int("grid_sampler", interpolation_mode), as_int("grid_sampler", padding_mode)
    if not (0 <= mode < len(MODES) and 0 <= border < len(PADDINGS)):
        raise invalid(f"grid_sampler: the modes must be 0, 1 or 2, not {mode} and {border}")
    return grid_sample(input, grid, MODES[mode], PADDINGS[border], align_corners)
