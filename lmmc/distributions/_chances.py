"""The base of distributions over a few values, which take either `probs` or `logits`."""

from __future__ import annotations

from typing import Any

from lmmc._errors import invalid
from lmmc._tensor.attributes import Size
from lmmc._tensor.tensor import Tensor
from lmmc.distributions.distribution import Distribution, as_parameters


def only_one(op: str, probs: Any, logits: Any) -> tuple[str, Tensor]:
    """The name and the value of the parameter that was given."""
    if (probs is None) == (logits is None):
        raise invalid(f"{op}: it needs either probs or logits, and not both")
    name, value = ("probs", probs) if logits is None else ("logits", logits)
    return name, as_parameters(op, value)[0]


def weighted(prob: Tensor, term: Tensor) -> Tensor:
    """What cannot happen adds nothing, to the value or to a gradient, whatever its term."""
    return prob * term.where(prob != 0, 0)


class Derived:
    """An attribute that is computed unless the instance has its own.

    It is not cached: a value that was computed under `no_grad` would lose later gradients.
    """

    def __init__(self, method: str) -> None:
        self.method = method

    def __get__(self, instance: object, owner: type) -> Tensor:
        return self if instance is None else getattr(instance, self.method)()  # type: ignore[return-value]


class ByChances(Distribution):
    has_enumerate_support = True
    probs, logits = Derived("_from_logits"), Derived("_from_probs")

    @property
    def _has_logits(self) -> bool:
        return "logits" in vars(self)

    @property
    def _given(self) -> Tensor:
        return self.logits if self._has_logits else self.probs

    @property
    def param_shape(self) -> Size:
        """The shape of `probs` and of `logits`."""
        return self._given.shape

    def _as_column(self, values: Tensor, expand: bool) -> Tensor:
        column = values.view(-1, *[1] * len(self.batch_shape))
        return column.expand(-1, *self.batch_shape) if expand else column
