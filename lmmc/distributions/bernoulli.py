"""The distribution of a coin's toss."""

from __future__ import annotations

import math
from collections.abc import Sequence

from lmmc import _ops
from lmmc._ops.elementwise.weighting import times
from lmmc._tensor.tensor import Tensor
from lmmc.distributions import constraints
from lmmc.distributions._chances import ByChances, only_one, weighted
from lmmc.nn.functional import logsigmoid

__all__ = ["Bernoulli"]
__dir__ = __all__.copy


class Bernoulli(ByChances):
    """1 with the probability `probs`, or with the log-odds `logits`; and otherwise 0."""

    arg_constraints = {"probs": constraints.unit_interval, "logits": constraints.real}
    support = constraints.boolean

    def __init__(
        self,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, value = only_one("Bernoulli", probs, logits)
        vars(self)[name] = value
        super().__init__(value.shape, validate_args=validate_args)

    def _from_logits(self) -> Tensor:
        return self.logits.sigmoid()

    def _from_probs(self) -> Tensor:
        return self.probs.logit()

    def _both_probs(self) -> tuple[Tensor, Tensor]:
        """Of 1 and of 0."""
        return self.probs, (-self.logits).sigmoid() if self._has_logits else 1 - self.probs

    def _both_log_probs(self) -> tuple[Tensor, Tensor]:
        if self._has_logits:
            return logsigmoid(self.logits), logsigmoid(-self.logits)
        return self.probs.log(), (-self.probs).log1p()

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        one, zero = self._both_probs()
        return (one > zero).to(one.dtype).masked_fill(one == zero, math.nan)

    @property
    def variance(self) -> Tensor:
        return _ops.mul(*self._both_probs())

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.probs.detach().expand(self._extended_shape(sample_shape)).bernoulli()

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        value = value if value.is_floating_point() else value.to(self._given.dtype)
        log_one, log_zero = self._both_log_probs()
        return times(value, log_one) + times(1 - value, log_zero)

    def entropy(self) -> Tensor:
        one, zero = map(weighted, self._both_probs(), self._both_log_probs())
        return -(one + zero)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        values = _ops.arange(2, dtype=self._given.dtype, device=self._given.device)
        return self._as_column(values, expand)
