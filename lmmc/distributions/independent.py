"""Taking a batch of distributions as one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lmmc._arguments import as_count, check_kind
from lmmc._errors import invalid
from lmmc._tensor.attributes import Size
from lmmc._tensor.tensor import Tensor
from lmmc.distributions import constraints
from lmmc.distributions.distribution import Distribution

__all__ = ["Independent"]
__dir__ = __all__.copy


class Independent(Distribution):
    """Makes the last axes of another distribution's batch part of its events."""

    def __init__(
        self,
        base_distribution: Distribution,
        reinterpreted_batch_ndims: int,
        validate_args: bool | None = None,
    ) -> None:
        op, base = "Independent", base_distribution
        check_kind(op, "base_distribution", base, Distribution, "a Distribution")
        count = as_count(op, "reinterpreted_batch_ndims", reinterpreted_batch_ndims)
        if (kept := len(base.batch_shape) - count) < 0:
            raise invalid(f"{op}: the batch has only {len(base.batch_shape)} axes to reinterpret")
        self.base_dist, self.reinterpreted_batch_ndims = base, count
        self.has_rsample = base.has_rsample
        shape = base._extended_shape()
        super().__init__(shape[:kept], shape[kept:], validate_args)

    def _summed(self, values: Tensor) -> Tensor:
        count = self.reinterpreted_batch_ndims
        return values.sum(tuple(range(-count, 0))) if count else values

    def _expanded(self, shape: Size) -> dict[str, Any]:
        inner = self.event_shape[: self.reinterpreted_batch_ndims]
        return {"base_dist": self.base_dist.expand(shape + inner)}

    @property
    def support(self) -> constraints.Constraint | None:
        base = self.base_dist.support
        return base and constraints.independent(base, self.reinterpreted_batch_ndims)

    @property
    def mean(self) -> Tensor:
        return self.base_dist.mean

    @property
    def mode(self) -> Tensor:
        return self.base_dist.mode

    @property
    def variance(self) -> Tensor:
        return self.base_dist.variance

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._summed(self.base_dist.log_prob(value))

    def entropy(self) -> Tensor:
        return self._summed(self.base_dist.entropy())

    def __repr__(self) -> str:
        return f"Independent({self.base_dist}, {self.reinterpreted_batch_ndims})"
