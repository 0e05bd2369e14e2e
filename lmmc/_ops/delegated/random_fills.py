"""Methods that fill a tensor with random numbers."""

from __future__ import annotations

import math

from lmmc._enums import Status
from lmmc._errors import error, invalid, unsupported
from lmmc._ops.checks import as_real, check_inexact
from lmmc._ops.delegated import variates
from lmmc._ops.delegated.generator import Generator
from lmmc._ops.registry import method

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.tensor import Tensor


def positive(op: str, name: str, value: float) -> float:
    if not as_real(op, value) > 0:
        raise invalid(f"{op}: {name} must be positive, not {value}")
    return float(value)


def check_floating(op: str, input: Tensor) -> None:
    if not input.is_floating_point():
        raise unsupported(op, input.dtype)


@method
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
    limit = variates.greatest_real(input.dtype)
    if not (-limit <= low <= to <= limit and to - low <= limit):
        raise invalid(f"uniform_: [{low}, {to}) is not a range that {input.dtype} can span")
    return input.copy_(variates.uniform("uniform_", input, low, to, generator))


@method
def normal_(
    input: Tensor, mean: float = 0, std: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fills with normal numbers."""
    if not as_real("normal_", std) >= 0:
        raise invalid(f"normal_: std must be 0 or more, not {std}")
    drawn = variates.normal("normal_", input, float(std), generator)
    return input.copy_(drawn.add_(float(mean)) if as_real("normal_", mean) else drawn)


@method
def log_normal_(
    input: Tensor, mean: float = 1, std: float = 2, *, generator: Generator | None = None
) -> Tensor:
    """Fills with numbers whose logarithms are normal, with this mean and deviation."""
    check_floating("log_normal_", input)
    drawn = variates.normal("log_normal_", input, positive("log_normal_", "std", std), generator)
    return input.copy_(drawn.add_(as_real("log_normal_", mean)).exp_())


@method
def exponential_(input: Tensor, lambd: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fills with exponential waits at the rate `lambd`."""
    check_floating("exponential_", input)
    rate = positive("exponential_", "lambd", lambd)
    return input.copy_(variates.open_uniform("exponential_", input, generator).log_().div_(-rate))


@method
def geometric_(input: Tensor, p: float, *, generator: Generator | None = None) -> Tensor:
    """Fills with the number of trials up to the first success, each with the chance `p`."""
    if input.is_complex():
        raise unsupported("geometric_", input.dtype)
    if not 0 < as_real("geometric_", p) < 1:
        raise invalid(f"geometric_: p must be between 0 and 1, not {p}")
    logarithms = variates.open_uniform("geometric_", input, generator).log_()
    return input.copy_(logarithms.div_(math.log1p(-p)).ceil_())


@method
def cauchy_(
    input: Tensor, median: float = 0, sigma: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fills with Cauchy numbers."""
    check_floating("cauchy_", input)
    median, sigma = as_real("cauchy_", median), positive("cauchy_", "sigma", sigma)
    angles = variates.open_uniform("cauchy_", input, generator).sub_(0.5).mul_(math.pi)
    return input.copy_(angles.tan_().mul_(sigma).add_(median))


@method
def bernoulli_(
    input: Tensor, p: Tensor | float = 0.5, *, generator: Generator | None = None
) -> Tensor:
    """Fills with ones and zeros, each one with the chance `p`, which may be a tensor."""
    return input.copy_(variates.bernoulli("bernoulli_", input, p, generator))


@method
def random_(
    input: Tensor, *bounds: int | None, generator: Generator | None = None, **named: int | None
) -> Tensor:
    """Fills with integers in [from, to), or as `random_(to)`; by default up to the greatest."""
    given = [*bounds, *(named.pop(name) for name in ("from", "to") if name in named)]
    if named or len(given) > 2:
        raise error(Status.WRONG_TYPE, "random_: expected (), (to) or (from, to)")
    low, high = [0, *given][-2:] if given else (0, None)
    if high is None:
        high = variates.whole_range(input.dtype)[1]
    return input.copy_(variates.integers("random_", input, low, high, generator))
