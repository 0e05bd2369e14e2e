"""Pools that are given the size of their result: the adaptive ones and the fractional ones."""

from __future__ import annotations

from math import floor, gcd

from lmmc import _ops
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_ints, as_real, check_floating
from lmmc._ops._framework.precision import in_working_precision, working
from lmmc._ops._framework.registry import nn_and_top_function, nn_function
from lmmc._ops.vision.operands import LAYERS, per_axis, spatial_shape
from lmmc._ops.vision.resampling import resampled
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._ops.vision.operands import Ints
    from lmmc._typing import Sizes


def output_sizes(op: str, input: Tensor, rank: int, output_size: Any) -> Ints:
    """None keeps an axis's size."""
    given = output_size if isinstance(output_size, (list, tuple)) else (output_size,) * rank
    if len(given) != rank or input.ndim - rank not in (1, 2):
        raise mismatch(f"{op}: cannot pool shape {tuple(input.shape)} to size {output_size}")
    sizes = as_ints(op, [input.shape[i - rank] if n is None else n for i, n in enumerate(given)])
    if min(sizes) < 0:
        raise invalid(f"{op}: output_size must not be negative, not {output_size}")
    return sizes


def adaptive_avg_pool(op: str, input: Tensor, rank: int, output_size: Any) -> Tensor:
    sizes = output_sizes(op, input, rank, output_size)
    check_floating(op, input)
    if sizes == (1,) * rank and input.numel():
        return input.mean(tuple(range(-rank, 0)), keepdim=True)
    return resampled(op, input, "area", sizes)


def max_of_tiles(input: Tensor, kernel: Sequence[int], return_indices: bool) -> Any:
    return LAYERS[f"max_pool{len(kernel)}d"](input, kernel, return_indices=return_indices)


def max_of_windows(input: Tensor, windows: list[Tensor], return_indices: bool) -> Any:
    """Each axis has a table of places (..., window, tap). Its windows are laid side by side."""
    rank = len(windows)
    leading, sizes = input.shape[:-rank], [table.shape[-2] for table in windows]
    if 0 in sizes:
        values = input[(..., *[slice(1)] * rank)].expand(*leading, *sizes).clone()
        return (
            (values, _ops.empty_like(values, dtype=windows[0].dtype)) if return_indices else values
        )
    lines = [table.flatten(-2) for table in windows]
    places = lines[0]
    for size, line in zip(input.shape[len(leading) + 1 :], lines[1:], strict=True):
        places = (places.unsqueeze(-1) * size + line.unsqueeze(-2)).flatten(-2)
    places = places.expand(*leading, places.shape[-1])
    tiles = input.flatten(-rank).gather(-1, places).unflatten(-1, [x.shape[-1] for x in lines])
    result = max_of_tiles(tiles, [table.shape[-1] for table in windows], return_indices)
    if not return_indices:
        return result
    values, indices = result
    return values, places.gather(-1, indices.flatten(-rank)).view(values.shape)


def shares(input: Tensor, inputs: int, outputs: int) -> Tensor:
    """The adaptive windows of one axis. A shorter one repeats its last place."""
    divisor = max(outputs, 1)
    edges = _ops.arange(outputs + 1, device=input.device).unsqueeze(1) * inputs
    taps = _ops.arange((inputs - gcd(inputs, divisor) - 1) // divisor + 2, device=input.device)
    return (edges[:-1] // divisor + taps).minimum((edges[1:] - 1) // divisor)


def adaptive_max_pool(
    op: str, input: Tensor, rank: int, output_size: Any, return_indices: bool
) -> Any:
    sizes = output_sizes(op, input, rank, output_size)
    axes = list(zip(spatial_shape(op, input, rank), sizes, strict=True))
    if all(outputs and inputs % outputs == 0 for inputs, outputs in axes):
        return max_of_tiles(input, [inputs // outputs for inputs, outputs in axes], return_indices)
    return max_of_windows(input, [shares(input, *axis) for axis in axes], return_indices)


def fractional_windows(draws: Tensor, inputs: int, outputs: int, taps: int) -> Tensor:
    """Graham's pseudorandom sequence, from a number in [0, 1) for each plane."""
    last, draws = inputs - taps, draws.unsqueeze(-1)
    step, turns = last / max(outputs - 1, 1), _ops.arange(outputs, device=draws.device)
    starts = ((turns + draws) * step).long() - (draws * step).long()
    starts = starts.clamp(0, last).masked_fill(turns == outputs - 1, last)
    return starts.unsqueeze(-1) + _ops.arange(taps, device=draws.device)


def fractional_sizes(op: str, shape: Ints, output_size: Any, output_ratio: Any) -> Ints:
    rank = len(shape)
    if (output_size is None) == (output_ratio is None):
        raise invalid(f"{op}: needs either output_size or output_ratio, and not both")
    if output_size is not None:
        return per_axis(op, "output_size", output_size, rank, 0)
    given = output_ratio if isinstance(output_ratio, (list, tuple)) else (output_ratio,) * rank
    ratios = [as_real(op, ratio) for ratio in given]
    if len(ratios) != rank or not all(0 <= ratio <= 1 for ratio in ratios):
        raise invalid(f"{op}: output_ratio must be from 0 to 1 for each axis, not {output_ratio}")
    return tuple([floor(size * ratio) for size, ratio in zip(shape, ratios, strict=True)])


def fractional_max_pool(
    op: str,
    input: Tensor,
    rank: int,
    kernel_size: Sizes,
    wanted: tuple[Any, Any],
    return_indices: bool,
    draws: Tensor | None,
) -> Any:
    shape, kernel = spatial_shape(op, input, rank), per_axis(op, "kernel_size", kernel_size, rank)
    axes = list(zip(shape, fractional_sizes(op, shape, *wanted), kernel, strict=True))
    if any(outputs + taps - 1 > inputs for inputs, outputs, taps in axes):
        raise mismatch(
            f"{op}: shape {tuple(input.shape)} has no room for "
            f"{tuple([axis[1] for axis in axes])} different windows of size {kernel}"
        )
    is_batch = input.ndim == rank + 2
    needed = len(input) if is_batch else 1, input.shape[-rank - 1], rank
    if draws is None:
        draws = _ops.rand(needed, dtype=working(input.dtype), device=input.device)
    elif draws.shape != needed:
        raise mismatch(f"{op}: _random_samples must have shape {needed}, not {tuple(draws.shape)}")
    lanes = in_working_precision(draws.detach() if is_batch else draws.detach()[0]).unbind(-1)
    lanes = lanes[::-1] if rank == 2 else lanes  # an image's first number is for its columns
    windows = [fractional_windows(lane, *axis) for lane, axis in zip(lanes, axes, strict=True)]
    return max_of_windows(input, windows, return_indices)


@nn_and_top_function
def adaptive_avg_pool1d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """The means of signals (N, C, L) over a grid of the given size. None keeps a size."""
    return adaptive_avg_pool("adaptive_avg_pool1d", input, 1, output_size)


@nn_function
def adaptive_avg_pool2d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """The means of images (N, C, H, W) over a grid of the given size. None keeps a size."""
    return adaptive_avg_pool("adaptive_avg_pool2d", input, 2, output_size)


@nn_function
def adaptive_avg_pool3d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """The means of volumes (N, C, D, H, W) over a grid of the given size. None keeps a size."""
    return adaptive_avg_pool("adaptive_avg_pool3d", input, 3, output_size)


@nn_function
def adaptive_max_pool1d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """The greatest values over the grid of `adaptive_avg_pool1d`, and if asked their indices."""
    return adaptive_max_pool("adaptive_max_pool1d", input, 1, output_size, return_indices)


@nn_function
def adaptive_max_pool2d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """The greatest values over the grid of `adaptive_avg_pool2d`, and if asked their indices."""
    return adaptive_max_pool("adaptive_max_pool2d", input, 2, output_size, return_indices)


@nn_function
def adaptive_max_pool3d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """The greatest values over the grid of `adaptive_avg_pool3d`, and if asked their indices."""
    return adaptive_max_pool("adaptive_max_pool3d", input, 3, output_size, return_indices)


@nn_function
def fractional_max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Sizes | None = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    """`max_pool2d` with random steps between the windows, which give a size or a ratio of sizes."""
    op, wanted = "fractional_max_pool2d", (output_size, output_ratio)
    return fractional_max_pool(op, input, 2, kernel_size, wanted, return_indices, _random_samples)


@nn_function
def fractional_max_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Sizes | None = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    """`max_pool3d` with random steps between the windows, which give a size or a ratio of sizes."""
    op, wanted = "fractional_max_pool3d", (output_size, output_ratio)
    return fractional_max_pool(op, input, 3, kernel_size, wanted, return_indices, _random_samples)
