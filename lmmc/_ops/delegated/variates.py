"""New tensors from the basic distributions, which the public random functions shape and store."""

from __future__ import annotations

import functools
import math

from lmmc._enums import Status
from lmmc._errors import error, invalid, unsupported, wrong_type
from lmmc._ops import drawing
from lmmc._ops.checks import as_real
from lmmc._ops.delegated.generator import Generator, bits_of
from lmmc._tensor import dtypes
from lmmc._tensor.limits import finfo, iinfo
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.dtypes import dtype as DType

DOUBLES = (dtypes.float64, dtypes.complex128)


def count_of_reals(op: str, like: Tensor) -> int:
    if not (like.is_floating_point() or like.is_complex()):
        raise unsupported(op, like.dtype)
    return like.numel() * (2 if like.is_complex() else 1)


def arranged_like(reals: Tensor, like: Tensor) -> Tensor:
    return (reals.view(like.dtype) if like.is_complex() else reals).view(like.shape)


def uniform(op: str, like: Tensor, low: float, high: float, generator: Generator | None) -> Tensor:
    """In [low, high), for each real and imaginary part."""
    count, is_double = count_of_reals(op, like), like.dtype in DOUBLES
    reals = drawing.uniform(op, bits_of(op, generator), count, is_double, low, high - low)
    if low != 0 or like.itemsize == 2:  # then rounding can reach the upper end
        reals = reals.to(like.dtype.to_real())
        reals.masked_fill_(reals >= high, low)
    return arranged_like(reals, like)


def normal(op: str, like: Tensor, std: float, generator: Generator | None) -> Tensor:
    """Of mean 0, by the Box-Muller transform, which runs on the vector kernels."""
    count, is_double = count_of_reals(op, like), like.dtype in DOUBLES
    bits, pairs = bits_of(op, generator), (count + 1) // 2
    radii = drawing.uniform(op, bits, pairs, is_double, 1, -1).log_()
    radii = radii.mul_(-1 if like.is_complex() else -2).sqrt_()
    angles = drawing.uniform(op, bits, pairs, is_double, -math.pi, math.tau)
    if std != 1:
        radii.mul_(std)
    reals = radii.new_empty((2, pairs))
    angles.cos(out=reals[0])
    angles.sin(out=reals[1])
    return arranged_like(reals.mul_(radii).view(-1)[:count], like)


def open_uniform(op: str, like: Tensor, generator: Generator | None) -> Tensor:
    """In (0, 1), and float64 whatever `like` is, so that long tails are not cut short."""
    half_step = 2**-54
    return drawing.uniform(op, bits_of(op, generator), like.shape, True, half_step, 1 - 2**-53)


def bernoulli(op: str, like: Tensor, p: Tensor | float, generator: Generator | None) -> Tensor:
    """Bool. It takes 24 bits for each, unless that would misstate a small or float64 chance."""
    if isinstance(p, Tensor):
        if not p.is_floating_point():
            raise unsupported(op, p.dtype)
        least, greatest = (p.min().item(), p.max().item()) if p.numel() else (0, 0)
        p, is_fine = p.expand(like.shape), p.dtype is dtypes.float64
    else:
        least = greatest = p = as_real(op, p)
        is_fine = min(p, 1 - p) < 2**-10
    if not 0 <= least <= greatest <= 1:
        raise invalid(
            f"{op}: a chance must be from 0 to 1, not {greatest if least >= 0 else least}"
        )
    return drawing.uniform(op, bits_of(op, generator), like.shape, is_fine) < p


@functools.cache
def greatest_real(dtype: DType) -> float:
    return finfo(dtype).max


@functools.cache
def whole_range(dtype: DType) -> tuple[int, int]:
    """The half-open range in which the dtype holds every integer."""
    if dtype.is_floating_point or dtype.is_complex:
        limit = round(2 / finfo(dtype).eps)
        return -limit, limit + 1
    return (0, 2) if dtype is dtypes.bool else (iinfo(dtype).min, iinfo(dtype).max + 1)


def check_holds(op: str, dtype: DType, low: int, high: int) -> None:
    least, stop = whole_range(dtype)
    if low < least or high > stop:
        raise error(Status.OUT_OF_RANGE, f"{op}: {dtype} cannot hold all of [{low}, {high})")


def integers(op: str, like: Tensor, low: Any, high: Any, generator: Generator | None) -> Tensor:
    """In [low, high), which `like` must be able to hold, as 64-bit integers."""
    for bound in (low, high):
        if not hasattr(bound, "__index__"):
            raise wrong_type(op, "an int", bound)
    low, high = low.__index__(), high.__index__()
    if low >= high:
        raise invalid(f"{op}: low must be less than high, but they are {low} and {high}")
    check_holds(op, like.dtype, low, high)
    return drawing.integers(op, bits_of(op, generator), like.shape, low, high)
