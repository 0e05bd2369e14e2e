"""The continuous uniform distribution."""

from __future__ import annotations

import math
from collections.abc import Sequence

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._ops._framework.value_checks import require
from lmmc._tensor.tensor import Tensor
from lmmc.distributions import constraints
from lmmc.distributions.distribution import Distribution, as_parameters

__all__ = ["Uniform"]
__dir__ = __all__.copy


class Uniform(Distribution):
    """Equally likely anywhere from `low` up to `high`, which is left out."""

    has_rsample = True
    arg_constraints = {"low": constraints.real, "high": constraints.real}

    def __init__(
        self, low: Tensor | float, high: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.low, self.high = as_parameters("Uniform", low, high)
        super().__init__(self.low.shape, validate_args=validate_args)
        if self._validate_args:
            require((self.low < self.high).all(), invalid("Uniform: low must be below high"))

    @property
    def support(self) -> constraints.Constraint:
        return constraints.interval(self.low, self.high)

    @property
    def mean(self) -> Tensor:
        return self.low.lerp(self.high, 0.5)

    @property
    def mode(self) -> Tensor:
        return _ops.full_like(self.low, math.nan)

    @property
    def stddev(self) -> Tensor:
        return (self.high - self.low) / math.sqrt(12)

    @property
    def variance(self) -> Tensor:
        return self.stddev.square()

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        drawn = self.icdf(_ops.rand(shape, dtype=self.low.dtype, device=self.low.device))
        return drawn.where(drawn < self.high, self.low)  # it may have been rounded up to `high`

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        is_outside = (value < self.low) | (value >= self.high)
        return (-self.entropy()).where(~is_outside, -math.inf).where(value == value, math.nan)

    def cdf(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return ((value - self.low) / (self.high - self.low)).clamp(0, 1)

    def icdf(self, value: Tensor) -> Tensor:
        return self.low.lerp(self.high, value)

    def entropy(self) -> Tensor:
        return (self.high - self.low).log()
