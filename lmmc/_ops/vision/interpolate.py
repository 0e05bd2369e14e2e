"""Resizing signals, images and volumes."""

from __future__ import annotations

from math import floor

from lmmc._enums import Status
from lmmc._errors import ModeError, error, invalid, mismatch, unknown_mode
from lmmc._ops._framework.checks import as_ints, as_real, check_floating
from lmmc._ops._framework.registry import nn_function
from lmmc._ops.vision.resampling import FILTERS, filtered, resampled
from lmmc._tensor.dtypes import float32, uint8
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._typing import Sizes

OP = "interpolate"
UNBLENDED = ("nearest", "nearest-exact", "area")
RANKS: dict[str, tuple[int, ...]] = dict.fromkeys(UNBLENDED, (3, 4, 5))
RANKS |= {"linear": (3,), "bilinear": (4,), "bicubic": (4,), "lanczos": (4,), "trilinear": (5,)}


def check_mode(input: Tensor, mode: str, align_corners: bool | None, antialias: bool) -> None:
    if not isinstance(mode, str) or mode not in RANKS:
        raise unknown_mode(f"{OP}: mode must be one of {', '.join(RANKS)}, not {mode!r}")
    if input.ndim not in RANKS[mode]:
        ranks = " or ".join(map(str, RANKS[mode]))
        fault = f"mode {mode!r} needs rank {ranks}, not shape {tuple(input.shape)}"
        raise error(Status.DIMENSION_MISMATCH, f"{OP}: {fault}", ModeError)
    if mode in UNBLENDED and align_corners is not None:
        raise invalid(f"{OP}: align_corners has no meaning in mode {mode!r}")
    if antialias and mode not in FILTERS:
        raise invalid(f"{OP}: antialias is for the modes {', '.join(FILTERS)}, not {mode!r}")
    if mode == "lanczos" and (align_corners or not antialias):
        raise invalid(f"{OP}: mode 'lanczos' needs antialias, and cannot align corners")


def for_each_axis(name: str, value: Any, input: Tensor) -> Sequence[Any]:
    if not isinstance(value, (list, tuple)):
        return (value,) * (input.ndim - 2)
    if len(value) != input.ndim - 2:
        raise mismatch(f"{OP}: {name} {value} does not fit shape {tuple(input.shape)}")
    return value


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
    """Resizes the axes after (N, C). The mode is nearest, nearest-exact, area, linear, bilinear,
    trilinear, bicubic or lanczos."""
    check_mode(input, mode, align_corners, antialias)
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
    if min(sizes) < (mode != "area") or 0 in input.shape[1:]:
        raise mismatch(f"{OP}: cannot resize shape {tuple(input.shape)} to size {sizes}")
    x = input.to(float32) if input.dtype is uint8 else input
    check_floating(OP, x)
    if antialias or mode == "bicubic":
        x = filtered(x, mode, sizes, scales, bool(align_corners), antialias)
    else:
        method = mode if mode in UNBLENDED else "corners" if align_corners else "linear"
        x = resampled(OP, x, method, sizes, scales)
    return x.round().to(uint8) if input.dtype is uint8 else x


@nn_function
def upsample(
    input: Tensor,
    size: Sizes | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    """An older name for `interpolate`."""
    return interpolate(input, size, scale_factor, mode, align_corners)


@nn_function
def upsample_nearest(
    input: Tensor, size: Sizes | None = None, scale_factor: float | Sequence[float] | None = None
) -> Tensor:
    """`interpolate` in the mode nearest."""
    return interpolate(input, size, scale_factor)


@nn_function
def upsample_bilinear(
    input: Tensor, size: Sizes | None = None, scale_factor: float | Sequence[float] | None = None
) -> Tensor:
    """`interpolate` in the mode bilinear, with the corners aligned."""
    return interpolate(input, size, scale_factor, "bilinear", True)
