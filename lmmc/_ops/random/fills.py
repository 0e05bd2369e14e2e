"""Methods that fill a tensor with random numbers."""

from __future__ import annotations

import functools
import math

from lmmc._enums import Status
from lmmc._errors import error, invalid, unsupported
from lmmc._ops._framework.checks import as_real, check_floating, check_inexact
from lmmc._ops._framework.precision import working
from lmmc._ops._framework.registry import method
from lmmc._ops._framework.through_host import count_host_op
from lmmc._ops.random import samplers
from lmmc._ops.random.generator import Generator, bits_of
from lmmc._tensor import dtypes
from lmmc._tensor.limits import finfo
from lmmc._tensor.tensor import Tensor


def positive(op: str, name: str, value: float) -> float:
    if not as_real(op, value) > 0:
        raise invalid(f"{op}: {name} must be positive, not {value}")
    return float(value)


@functools.cache
def greatest_real(dtype: dtypes.dtype) -> float:
    return finfo(dtype).max


def open_fractions(op: str, like: Tensor, generator: Generator | None) -> Tensor:
    """In (0, 1), and float64 whatever `like` is, so that long tails are not cut short."""
    return samplers.fractions(op, bits_of(op, generator), like, like.shape, True, True)


def coin_flips(op: str, like: Tensor, p: Tensor | float, generator: Generator | None) -> Tensor:
    """Bool. It takes 24 bits for each, unless that would misstate a small or float64 chance."""
    if isinstance(p, Tensor):
        check_floating(op, p)
        least, greatest = (
            (p.min().item(), p.max().item()) if p.numel() and not p.is_meta else (0, 0)
        )
        p, is_fine = p.expand(like.shape), p.dtype is dtypes.float64
    else:
        least = greatest = p = as_real(op, p)
        is_fine = min(p, 1 - p) < 2**-10
    if not 0 <= least <= greatest <= 1:
        raise invalid(
            f"{op}: a chance must be from 0 to 1, not {greatest if least >= 0 else least}"
        )
    drawn = samplers.fractions(op, bits_of(op, generator), like, like.shape, is_fine)
    return drawn.to(like.device) < p if isinstance(p, Tensor) else (drawn < p).to(like.device)


@method.delegated
def uniform_(
    input: Tensor,
    low: float = 0,
    /,
    to: float = 1,
    *,
    generator: Generator | None = None,
    **named: float,
) -> Tensor:
    """Fills with uniform numbers in [low, to). As in PyTorch, `low`'s keyword is `from`."""
    low, to = as_real("uniform_", named.pop("from", low)), as_real("uniform_", to)
    if named:
        raise error(Status.WRONG_TYPE, f"uniform_: no argument is named {min(named)!r}")
    check_inexact("uniform_", input)
    limit = greatest_real(input.dtype)
    if not (-limit <= low <= to <= limit and to - low <= limit):
        raise invalid(f"uniform_: [{low}, {to}) is not a range that {input.dtype} can span")
    return samplers.uniform("uniform_", bits_of("uniform_", generator), input, low, to)


@method.delegated
def normal_(
    input: Tensor, mean: float = 0, std: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fills with normal numbers."""
    return samplers.normal("normal_", bits_of("normal_", generator), input, mean, std)


@method.delegated
def log_normal_(
    input: Tensor, mean: float = 1, std: float = 2, *, generator: Generator | None = None
) -> Tensor:
    """Fills with numbers whose logarithms are normal, with this mean and deviation."""
    check_floating("log_normal_", input)
    mean, std = as_real("log_normal_", mean), positive("log_normal_", "std", std)
    count_host_op("log_normal_", input)
    place = "meta" if input.is_meta else "cpu"
    logarithms = input.new_empty(input.shape, dtype=working(input.dtype), device=place)
    samplers.normal("log_normal_", bits_of("log_normal_", generator), logarithms, mean, std)
    return input.copy_(logarithms.exp_())


@method.delegated
def exponential_(input: Tensor, lambd: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fills with exponential waits at the rate `lambd`."""
    check_floating("exponential_", input)
    rate = positive("exponential_", "lambd", lambd)
    return input.copy_(open_fractions("exponential_", input, generator).log_().div_(-rate))


@method.delegated
def geometric_(input: Tensor, p: float, *, generator: Generator | None = None) -> Tensor:
    """Fills with the number of trials up to the first success, each with the chance `p`."""
    if input.is_complex():
        raise unsupported("geometric_", input.dtype)
    if not 0 < as_real("geometric_", p) < 1:
        raise invalid(f"geometric_: p must be between 0 and 1, not {p}")
    logarithms = open_fractions("geometric_", input, generator).log_()
    return input.copy_(logarithms.div_(math.log1p(-p)).ceil_())


@method.delegated
def cauchy_(
    input: Tensor, median: float = 0, sigma: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fills with Cauchy numbers."""
    check_floating("cauchy_", input)
    median, sigma = as_real("cauchy_", median), positive("cauchy_", "sigma", sigma)
    angles = open_fractions("cauchy_", input, generator).sub_(0.5).mul_(math.pi)
    return input.copy_(angles.tan_().mul_(sigma).add_(median))


@method.delegated
def bernoulli_(
    input: Tensor, p: Tensor | float = 0.5, *, generator: Generator | None = None
) -> Tensor:
    """Fills with ones and zeros, each one with the chance `p`, which may be a tensor."""
    return input.copy_(coin_flips("bernoulli_", input, p, generator))


@method.delegated
def random_(
    input: Tensor, *bounds: int | None, generator: Generator | None = None, **named: int | None
) -> Tensor:
    """Fills with integers in [from, to), or as `random_(to)`; by default up to the greatest."""
    if named:
        bounds += tuple(named.pop(name) for name in ("from", "to") if name in named)
    if named or len(bounds) > 2:
        raise error(Status.WRONG_TYPE, "random_: expected (), (to) or (from, to)")
    low, high = (0, *bounds)[-2:] if bounds else (0, None)
    return samplers.integers("random_", bits_of("random_", generator), input, low, high)
