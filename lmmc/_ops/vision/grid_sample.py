"""Reading images and volumes at any positions, and the positions of an affine map."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import ModeError, error, invalid, mismatch, unknown_mode
from lmmc._ops._framework.checks import as_ints, check_floating
from lmmc._ops._framework.precision import in_working_precision, working
from lmmc._ops._framework.registry import nn_function
from lmmc._ops.elementwise.weighting import times
from lmmc._ops.vision.operands import common_dtype
from lmmc._ops.vision.resampling import cubic_weights
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._typing import Shape

    # For each point: a place on one axis, whether it is off the image, and its weight.
    Tap = tuple[Tensor, Tensor | None, Tensor]

MODES = ("bilinear", "nearest", "bicubic")
PADDINGS = ("zeros", "border", "reflection")
FAR = 4  # so many places off the image, no filter reaches it


def brought_inside(position: Tensor, size: int, padding: str, align_corners: bool) -> Tensor:
    """The position whose value the padding repeats. NaN counts as the first."""
    if padding == "reflection":
        edge, width = (0.0, max(size - 1, 1)) if align_corners else (-0.5, size)
        folded = (position - edge).abs() % (2 * width)
        position = folded.where(folded < width, 2 * width - folded) + edge
    nearer_end = position.detach().clamp(0, size - 1).nan_to_num()
    return position.where((position > 0) & (position < size - 1), nearer_end)


def taps_along(
    coordinates: Tensor, size: int, mode: str, padding: str, align_corners: bool
) -> list[Tap]:
    if padding == "reflection":  # its period, taken off while that is exact
        coordinates = coordinates.fmod(4)
    position = (coordinates + 1) * ((size - align_corners) / 2) - (0 if align_corners else 0.5)
    if padding != "zeros" and mode != "bicubic":  # whose taps are brought inside one by one
        position = brought_inside(position, size, padding, align_corners)
    elif padding != "reflection":
        position = position.clamp(-FAR, size + FAR)
    if mode == "nearest":
        first, weights = position.detach().round(), [position.new_ones(())]
    else:
        first = position.detach().floor()
        past = position - first
        if mode == "bilinear":
            weights = [1 - past, past]
        else:
            first, weights = first - 1, cubic_weights(past)
    taps: list[Tap] = []
    for turn, weight in enumerate(weights):
        place = first + turn
        if padding == "reflection" and mode == "bicubic":
            place = brought_inside(place, size, padding, align_corners)
        index = place.long().clamp(0, size - 1)
        taps.append((index, index != place if padding == "zeros" else None, weight))
    return taps


def blended(
    planes: Tensor, axes: list[list[Tap]], start: Tensor | None = None, is_off: Tensor | None = None
) -> Tensor:
    """The sum over the taps of these axes. Those of the axes before them give the other two."""

    def term(place: Tensor, off: Tensor | None) -> Tensor:
        place = place if start is None else start + place
        off = off if off is None or is_off is None else off | is_off
        if len(axes) > 1:
            return blended(planes, axes[1:], place, off)
        values = planes.gather(2, place.expand(*planes.shape[:2], -1))
        return values if off is None else values.masked_fill_(off, 0)

    (place, off, weight), *others = axes[0]
    total = times(weight, term(place, off)) if others else term(place, off)
    for place, off, weight in others:
        total.add_(times(weight, term(place, off)))
    return total


def check_sampling(input: Tensor, grid: Tensor, mode: str, padding_mode: str) -> None:
    op, rank = "grid_sample", input.ndim - 2
    for name, given, known in [("mode", mode, MODES), ("padding_mode", padding_mode, PADDINGS)]:
        if not isinstance(given, str) or given not in known:
            raise unknown_mode(f"{op}: {name} must be one of {', '.join(known)}, not {given!r}")
    if rank not in (2, 3) or 0 in input.shape[2:]:
        raise mismatch(f"{op}: needs a batch of images or volumes, not shape {tuple(input.shape)}")
    if grid.ndim != input.ndim or (len(grid), grid.shape[-1]) != (len(input), rank):
        raise mismatch(
            f"{op}: shape {tuple(input.shape)} needs a grid of rank {input.ndim} and shape "
            f"({len(input)}, ..., {rank}), not {tuple(grid.shape)}"
        )
    if mode == "bicubic" and rank == 3:
        raise unknown_mode(f"{op}: mode 'bicubic' is for images, not volumes")
    check_floating(op, input)
    check_floating(op, grid)


@nn_function
def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """Images or volumes read at a grid (N, ..., 2 or 3) of points (x, y, z), each from -1 to 1."""
    check_sampling(input, grid, mode, padding_mode)
    dtype = common_dtype(input, grid)
    points = grid.to(working(dtype)).flatten(1, -2).unsqueeze(1)
    axes: list[list[Tap]] = []
    step = 1
    for coordinates, size in zip(points.unbind(-1), reversed(input.shape[2:]), strict=True):
        taps = taps_along(coordinates, size, mode, padding_mode, bool(align_corners))
        axes.insert(0, [(place * step, off, weight) for place, off, weight in taps])
        step *= size
    values = blended(input.to(points.dtype).flatten(2), axes)
    if mode == "nearest" and points.requires_grad:  # the grid has a gradient, of zeros
        values = values + points[..., :0].sum(-1)
    return values.unflatten(2, grid.shape[1:-1]).to(dtype)


@nn_function
def affine_grid(theta: Tensor, size: Shape, align_corners: bool | None = None) -> Tensor:
    """The grid with which `grid_sample` applies matrices (N, 2, 3) or (N, 3, 4), at a shape."""
    shape = as_ints("affine_grid", size)
    rank = len(shape) - 2
    if rank not in (2, 3):
        fault = f"size must be that of a batch of images or volumes, not {shape}"
        raise error(Status.DIMENSION_MISMATCH, f"affine_grid: {fault}", ModeError)
    if min(shape) < 1:
        raise invalid(f"affine_grid: each size must be positive, not {shape}")
    if theta.shape != (shape[0], rank, rank + 1):
        raise mismatch(
            f"affine_grid: size {shape} needs matrices of shape {(shape[0], rank, rank + 1)}, "
            f"not {tuple(theta.shape)}"
        )
    if not theta.is_floating_point():
        raise invalid(f"affine_grid: theta must hold floats, not {theta.dtype}")
    matrices = in_working_precision(theta)
    points = matrices.new_ones(*shape[2:], rank + 1)
    for axis, count in enumerate(reversed(shape[2:])):
        end = (count - 1) / (max(count - 1, 1) if align_corners else count)
        line = _ops.linspace(-end, end, count, dtype=points.dtype, device=points.device)
        points[..., axis] = line.view(count, *[1] * axis)
    return (points.flatten(0, -2) @ matrices.mT).unflatten(1, shape[2:]).to(theta.dtype)
