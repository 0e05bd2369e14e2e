"""The distribution of a choice among several."""

from __future__ import annotations

import math
from collections.abc import Sequence

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._tensor.tensor import Tensor
from lmmc.distributions import constraints
from lmmc.distributions._chances import ByChances, only_one, weighted

__all__ = ["Categorical"]
__dir__ = __all__.copy


class Categorical(ByChances):
    """An index into the last axis of `probs` or `logits`, which are normalized along it."""

    arg_constraints = {"probs": constraints.simplex, "logits": constraints.real_vector}

    def __init__(
        self,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, value = only_one("Categorical", probs, logits)
        if not value.ndim or not value.shape[-1]:
            raise invalid(f"Categorical: {name} needs a last axis, with at least one category")
        # A total that is not positive stays so, and validation then sees it.
        vars(self)[name] = (
            value.log_softmax(-1) if probs is None else value / value.sum(-1, True).abs()
        )
        super().__init__(value.shape[:-1], validate_args=validate_args)

    def _from_logits(self) -> Tensor:
        return self.logits.softmax(-1)

    def _from_probs(self) -> Tensor:
        return self.probs.log()

    @property
    def support(self) -> constraints.Constraint:
        return constraints.integer_interval(0, self.param_shape[-1] - 1)

    @property
    def mean(self) -> Tensor:
        """NaN, since categories are not amounts."""
        return self._given.new_full(self.batch_shape, math.nan)

    variance = mean

    @property
    def mode(self) -> Tensor:
        return self._given.argmax(-1)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        if not shape.numel():
            return self._given.new_empty(shape, dtype=int)
        rows = self.probs.detach().reshape(-1, self.param_shape[-1])
        return rows.multinomial(shape.numel() // len(rows), True).T.reshape(shape)

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        rows = _ops.arange(self.batch_shape.numel(), device=value.device).view(self.batch_shape)
        # A 0-d index would be read as a number, which a trace cannot do.
        picked = self._given.reshape(-1, self.param_shape[-1])[
            rows[..., None], value.long()[..., None]
        ]
        picked = picked.squeeze(-1)
        return picked if self._has_logits else picked.log()

    def entropy(self) -> Tensor:
        return -weighted(self.probs, self.logits).sum(-1)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._as_column(_ops.arange(self.param_shape[-1], device=self._given.device), expand)
