"""Resizing signals, images and volumes."""

from __future__ import annotations

from math import floor

from lmmc._enums import Status
from lmmc._errors import ModeError, error, invalid, mismatch, unknown_mode
from lmmc._ops._framework.checks import as_ints, as_real
from lmmc._ops._framework.registry import nn_function
from lmmc._ops.nn.conv_calls import resample
from lmmc._tensor.dtypes import float32, uint8
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._typing import Sizes

OP = "interpolate"
RANKS = {"nearest": (3, 4, 5), "nearest-exact": (3, 4, 5), "linear": (3,), "bilinear": (4,)}
MISSING_MODES = ("area", "bicubic", "trilinear", "lanczos")


def method_for(input: Tensor, mode: str, align_corners: bool | None, antialias: bool) -> str:
    if antialias or mode in MISSING_MODES:
        missing = "antialias" if antialias else f"mode {mode!r}"
        message = f"{OP}: {missing} is not implemented; there is plain {', '.join(RANKS)}"
        raise error(Status.NOT_IMPLEMENTED, message)
    if not isinstance(mode, str) or mode not in RANKS:
        raise unknown_mode(f"{OP}: mode must be one of {', '.join(RANKS)}, not {mode!r}")
    if input.ndim not in RANKS[mode]:
        ranks = " or ".join(map(str, RANKS[mode]))
        fault = f"mode {mode!r} needs rank {ranks}, not shape {tuple(input.shape)}"
        raise error(Status.DIMENSION_MISMATCH, f"{OP}: {fault}", ModeError)
    if "linear" in mode:
        return "corners" if align_corners else "linear"
    if align_corners is not None:
        raise invalid(f"{OP}: align_corners has no meaning in mode {mode!r}")
    return mode


def for_each_axis(name: str, value: Any, input: Tensor) -> Sequence[Any]:
    if not isinstance(value, (list, tuple)):
        return (value,) * (input.ndim - 2)
    if len(value) != input.ndim - 2:
        raise mismatch(f"{OP}: {name} {value} does not fit shape {tuple(input.shape)}")
    return value


def resized(
    input: Tensor, method: str, sizes: tuple[int, ...], scales: tuple[float, ...]
) -> Tensor:
    if input.dtype is uint8:
        return resized(input.to(float32), method, sizes, scales).round().to(uint8)
    if len(sizes) < 3:
        return resample(OP, input, method, sizes, scales)
    slices = resample(OP, input.flatten(1, 2), method, sizes[1:], scales[1:])
    stacks = slices.view(*input.shape[:3], sizes[1] * sizes[2])
    scales = (scales[0], 0) if scales else ()
    return resample(OP, stacks, method, (sizes[0], stacks.shape[3]), scales).unflatten(3, sizes[1:])


@nn_function
def interpolate(
    input: Tensor,
    size: Sizes | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resizes the axes after (N, C), in the mode nearest, nearest-exact, linear or bilinear."""
    method = method_for(input, mode, align_corners, antialias)
    if (size is None) == (scale_factor is None):
        raise invalid(f"{OP}: needs either size or scale_factor, and not both")
    scales: tuple[float, ...] = ()
    if size is not None:
        if recompute_scale_factor:
            raise invalid(f"{OP}: recompute_scale_factor has no meaning with a size")
        sizes = as_ints(OP, for_each_axis("size", size, input))
    else:
        factors = [as_real(OP, f) for f in for_each_axis("scale_factor", scale_factor, input)]
        if not all(0 < factor < 2**63 for factor in factors):
            raise invalid(f"{OP}: scale_factor must be positive and finite, not {scale_factor}")
        sizes = as_ints(OP, [floor(input.shape[2 + i] * f) for i, f in enumerate(factors)])
        if not recompute_scale_factor:
            scales = tuple([1 / factor for factor in factors])
    if min(sizes) < 1 or 0 in input.shape[1:]:
        raise mismatch(f"{OP}: cannot resize shape {tuple(input.shape)} to size {sizes}")
    return resized(input, method, sizes, scales)
