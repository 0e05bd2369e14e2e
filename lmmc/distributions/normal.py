"""The normal distribution."""

from __future__ import annotations

import math
from collections.abc import Sequence

from lmmc import _ops
from lmmc._ops._framework.precision import floating, in_working_precision
from lmmc._tensor.tensor import Tensor
from lmmc.distributions import constraints
from lmmc.distributions.distribution import Distribution, as_parameters

__all__ = ["Normal"]
__dir__ = __all__.copy

LOG_ROOT_TAU = math.log(math.tau) / 2


class Normal(Distribution):
    """The Gaussian with the mean `loc` and the standard deviation `scale`."""

    has_rsample = True
    arg_constraints = {"loc": constraints.real, "scale": constraints.positive}
    support = constraints.real

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.loc, self.scale = as_parameters("Normal", loc, scale)
        super().__init__(self.loc.shape, validate_args=validate_args)

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    @property
    def stddev(self) -> Tensor:
        return self.scale

    @property
    def variance(self) -> Tensor:
        return self.scale.square()

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        noise = _ops.randn(shape, dtype=self.loc.dtype, device=self.loc.device)
        return self.loc.addcmul(noise, self.scale)

    def _standardized(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return (value - self.loc) / self.scale

    def log_prob(self, value: Tensor) -> Tensor:
        z = self._standardized(value)
        return (-LOG_ROOT_TAU - self.scale.log()).addcmul(z, z, value=-0.5)

    def cdf(self, value: Tensor) -> Tensor:
        return (self._standardized(value) * -math.sqrt(0.5)).erfc() / 2

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * _quantile(value)

    def entropy(self) -> Tensor:
        return self.scale.log() + (0.5 + LOG_ROOT_TAU)


def _quantile(p: Tensor) -> Tensor:
    """Of the standard normal. `erfinv(2 * p - 1)` alone would lose a small p to rounding."""
    wide = in_working_precision(p)
    tail = wide.where(wide <= 0.5, 1 - wide)
    is_inner = tail != 0
    tail = tail.where(is_inner, 0.5)
    # Formula 26.2.22 of Abramowitz and Stegun is within 0.003. Halley's steps do the rest.
    t = (-2 * tail.detach().log()).sqrt()
    z = (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t)) - t
    for _ in range(3):
        excess = (z * -math.sqrt(0.5)).erfc() / 2 - tail
        step = excess / (-LOG_ROOT_TAU - z * z / 2).exp()
        z = z - step / (1 + z * step / 2)
    central = (2 * tail - 1).erfinv() * math.sqrt(2)
    z = central.where(tail > 0.25, z).where(is_inner, -math.inf)
    return z.where(wide <= 0.5, -z).to(floating(p.dtype))
