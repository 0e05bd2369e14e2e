"""Resizing the last axes, one or two at a time.

The engine has the methods that average or that blend two neighbours. For a wider filter, the rows
that each output needs are gathered, and multiplied by its weights. So an infinity or a NaN spreads
no further than the filter, which it would in a product with one banded matrix.
"""

from __future__ import annotations

from math import ceil

from lmmc import _ops
from lmmc._errors import mismatch
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops.vision.conv_calls import resample
from lmmc._tensor.attributes import contiguous_format
from lmmc._tensor.dtypes import float64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lmmc._ops.vision.operands import Ints
    from lmmc._tensor.tensor import Tensor


def resampled(
    op: str, input: Tensor, method: str, sizes: Ints, scales: tuple[float, ...] = ()
) -> Tensor:
    """By a method of `resample`, over up to three axes."""
    if len(sizes) < 3:
        return resample(op, input, method, sizes, scales)
    if 0 in input.shape[-3:]:
        raise mismatch(f"{op}: shape {tuple(input.shape)} has an empty spatial axis")
    x = input if "nearest" in method else in_working_precision(input)
    slices = resample(op, x.flatten(-4, -3), method, sizes[1:], scales[1:])
    rows = slices.view(*input.shape[:-2], sizes[1] * sizes[2])
    if rows.shape[-1]:
        rows = resample(op, rows, method, (sizes[0], rows.shape[-1]), scales and (scales[0], 0))
    else:
        rows = rows[..., :1, :].expand(*rows.shape[:-2], sizes[0], 0)
    return rows.unflatten(-1, sizes[1:]).to(input.dtype)


def cubic_lobes(slope: float) -> tuple[Callable[[Tensor], Tensor], Callable[[Tensor], Tensor]]:
    """Keys's cubic, with this slope at 1, for distances up to 1 and from 1 to 2."""
    return (
        lambda x: ((slope + 2) * x - (slope + 3)) * x * x + 1,
        lambda x: slope * (x - 1) * (x - 2).square(),
    )


def cubic_weights(past: Tensor) -> list[Tensor]:
    """Of the four neighbours of a position that is so far past the second."""
    inner, outer = cubic_lobes(-0.75)
    return [outer(past + 1), inner(past), inner(1 - past), outer(2 - past)]


def smoothing_cubic(distance: Tensor) -> Tensor:
    inner, outer = cubic_lobes(-0.5)
    return inner(distance).where(distance < 1, outer(distance))


# For each mode that can antialias: its radius, and its weight at a distance within that.
FILTERS: dict[str, tuple[int, Callable[[Tensor], Tensor]]] = {
    "bilinear": (1, lambda distance: 1 - distance),
    "bicubic": (2, smoothing_cubic),
    "lanczos": (3, lambda distance: distance.sinc() * (distance / 3).sinc()),
}


def cubic_taps(positions: Tensor, inputs: int) -> tuple[Tensor, Tensor]:
    """The places and the weights (output, tap). Beyond an end, the last element repeats."""
    second = positions.floor()
    places = second + _ops.arange(-1, 3, device=positions.device)
    return places.clamp(0, inputs - 1), _ops.cat(cubic_weights(positions - second), 1)


def antialiased_taps(
    centres: Tensor, inputs: int, mode: str, scale: float
) -> tuple[Tensor, Tensor]:
    """Likewise, with a filter that widens as the axis shrinks, and is cut off at the ends."""
    (radius, weight_at), width = FILTERS[mode], max(scale, 1)
    taps = _ops.arange(min(ceil(2 * radius * width), inputs), device=centres.device)
    first = (centres - radius * width + 0.5).floor().clamp(0, inputs - 1)
    last = (centres + radius * width - 0.5).floor().clamp(0, inputs - 1)
    places = first + taps
    weights = weight_at(((places + 0.5 - centres).abs() / width).clamp(max=radius))
    weights = weights.where(places <= last, 0)
    return places, weights / weights.sum(1, keepdim=True)


def without_zeros(places: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """Taps of weight zero, which would let NaN through, take a share of the heaviest one."""
    greatest, heaviest = weights.max(1, keepdim=True)
    sharing = (weights == 0).scatter_(1, heaviest, True)
    share = greatest / sharing.sum(1, keepdim=True)
    return places.gather(1, heaviest).where(sharing, places), share.where(sharing, weights)


def mixed(x: Tensor, axis: int, places: Tensor, weights: Tensor) -> Tensor:
    places, weights = without_zeros(places, weights)
    lines = x.movedim(axis, 0)
    rows = lines.flatten(1).contiguous().index_select(0, places.long().flatten())
    sums = weights.to(x.dtype).unsqueeze(1) @ rows.unflatten(0, places.shape)
    return sums.view(len(places), *lines.shape[1:]).movedim(0, axis)


def filtered(
    input: Tensor,
    mode: str,
    sizes: Ints,
    scales: tuple[float, ...],
    align_corners: bool,
    antialias: bool,
) -> Tensor:
    """Images resized by a cubic, or by any filter with antialiasing."""
    x = in_working_precision(input)
    for axis in sorted((-2, -1), key=lambda axis: sizes[axis] / input.shape[axis]):
        inputs, outputs = input.shape[axis], sizes[axis]
        scale = scales[axis] if scales else inputs / outputs
        if align_corners:
            scale = (inputs - 1) / (outputs - 1) if outputs > 1 else 0
        if inputs == outputs and (antialias or scale == 1):
            continue
        turns = _ops.arange(outputs, dtype=float64, device=x.device).unsqueeze(1)
        centres = (turns + 0.5) * scale
        if antialias:
            x = mixed(x, axis, *antialiased_taps(centres, inputs, mode, scale))
        else:
            x = mixed(
                x, axis, *cubic_taps(turns * scale if align_corners else centres - 0.5, inputs)
            )
    return x.to(input.dtype, copy=True, memory_format=contiguous_format)
