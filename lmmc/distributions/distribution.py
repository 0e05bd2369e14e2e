"""What all distributions share: shapes, validation and expansion."""

from __future__ import annotations

import numbers
from collections.abc import Mapping, Sequence
from typing import Any, Self

from lmmc import _ops
from lmmc._arguments import check_flags
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_ints, broadcasts
from lmmc._ops._framework.precision import floating
from lmmc._ops._framework.value_checks import require
from lmmc._ops.grad_modes import no_grad
from lmmc._tensor.attributes import Size
from lmmc._tensor.tensor import Tensor
from lmmc.distributions.constraints import Constraint

__all__ = ["Distribution"]
__dir__ = __all__.copy


def as_parameters(op: str, *values: Any) -> Sequence[Tensor]:
    """Float tensors of one shape. A number takes the device and dtype of the first tensor."""
    for value in values:
        if not isinstance(value, Tensor | numbers.Real) or getattr(value, "is_complex", bool)():
            raise wrong_type(op, "a real Tensor or number as a parameter", value)
    tensors = [value for value in values if isinstance(value, Tensor)]
    dtype = floating(tensors[0].dtype) if tensors else _ops.get_default_dtype()
    device = tensors[0].device if tensors else None
    return _ops.broadcast_tensors(
        *[
            x.to(floating(x.dtype))
            if isinstance(x, Tensor)
            else _ops.full((), x, dtype=dtype, device=device)
            for x in values
        ]
    )


class Distribution:
    """A batch of distributions. A draw has the shape `sample_shape + batch_shape + event_shape`.

    Unless `validate_args` is False, parameters and values outside their sets are refused.
    """

    has_rsample = False
    has_enumerate_support = False
    arg_constraints: Mapping[str, Constraint] = {}
    _validate_args = True

    def __init__(
        self,
        batch_shape: Sequence[int] = (),
        event_shape: Sequence[int] = (),
        validate_args: bool | None = None,
    ) -> None:
        op = type(self).__name__
        self._batch_shape = Size(as_ints(op, batch_shape))
        self._event_shape = Size(as_ints(op, event_shape))
        check_flags(op, validate_args=validate_args)
        if validate_args is not None:
            self._validate_args = validate_args
        for name in self._parameter_names() if self._validate_args else ():
            self._require(name, getattr(self, name), self.arg_constraints[name])

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        """Sets what `validate_args=None` means, which is at first True."""
        check_flags("set_default_validate_args", value=value)
        Distribution._validate_args = value

    def _parameter_names(self) -> list[str]:
        """It leaves out those that are computed from another."""
        return [name for name in self.arg_constraints if name in vars(self)]

    def _require(self, name: str, value: Tensor, constraint: Constraint) -> None:
        failure = invalid(f"{type(self).__name__}: {name} must be {constraint}")
        require(constraint.check(value.detach()).all(), failure)

    def _validate_sample(self, value: Tensor) -> None:
        op, shape = type(self).__name__, self._extended_shape()
        if not isinstance(value, Tensor):
            raise wrong_type(op, "a Tensor as value", value)
        if self._validate_args:
            pairs = zip(value.shape[::-1], shape[::-1], strict=False)
            event = value.shape[max(value.ndim - len(self.event_shape), 0) :]
            if event != self.event_shape or any(a != b and 1 not in (a, b) for a, b in pairs):
                raise mismatch(
                    f"{op}: a value of shape {tuple(value.shape)} does not fit {tuple(shape)}"
                )
            if (support := getattr(self, "support", None)) is not None:
                self._require("a value", value, support)

    def _extended_shape(self, sample_shape: Sequence[int] = ()) -> Size:
        return Size(
            (*as_ints(type(self).__name__, sample_shape), *self.batch_shape, *self.event_shape)
        )

    def _lacks(self, name: str) -> Error:
        return error(Status.NOT_IMPLEMENTED, f"{type(self).__name__}: it has no {name}")

    @property
    def batch_shape(self) -> Size:
        """The axes along which the parameters differ."""
        return self._batch_shape

    @property
    def event_shape(self) -> Size:
        """The shape of one draw from one of the distributions."""
        return self._event_shape

    @property
    def support(self) -> Constraint | None:
        """The set of the possible values, if it is known."""
        return None

    @property
    def mean(self) -> Tensor:
        """The expected value."""
        raise self._lacks("mean")

    @property
    def mode(self) -> Tensor:
        """The likeliest value."""
        raise self._lacks("mode")

    @property
    def variance(self) -> Tensor:
        """The expected square of the distance from the mean."""
        raise self._lacks("variance")

    @property
    def stddev(self) -> Tensor:
        """The root of the variance."""
        return self.variance.sqrt()

    def expand(self, batch_shape: Sequence[int]) -> Self:
        """The same distributions, repeated to this shape. The parameters are not copied."""
        op = f"{type(self).__name__}.expand"
        shape = Size(as_ints(op, batch_shape))
        if not broadcasts(self.batch_shape, shape):
            raise mismatch(f"{op}: {tuple(self.batch_shape)} cannot expand to {tuple(shape)}")
        twin = object.__new__(type(self))
        vars(twin).update(vars(self) | self._expanded(shape) | {"_batch_shape": shape})
        return twin

    def _expanded(self, shape: Size) -> dict[str, Any]:
        if not (names := self._parameter_names()):
            raise self._lacks("parameters in arg_constraints to expand")
        parameters, rank = vars(self), len(self.batch_shape)
        return {
            name: parameters[name].expand(shape + parameters[name].shape[rank:]) for name in names
        }

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        """Draws, with no gradient."""
        with no_grad():
            return self.rsample(sample_shape)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        """Draws, as a function of the parameters that can be differentiated."""
        raise self._lacks("rsample")

    def log_prob(self, value: Tensor) -> Tensor:
        """The logarithm of the density, or of the probability."""
        raise self._lacks("log_prob")

    def cdf(self, value: Tensor) -> Tensor:
        """The probability of a draw that is no greater."""
        raise self._lacks("cdf")

    def icdf(self, value: Tensor) -> Tensor:
        """The inverse of `cdf`."""
        raise self._lacks("icdf")

    def enumerate_support(self, expand: bool = True) -> Tensor:
        """Every possible value, along a first axis. Without `expand`, the batch's axes are 1."""
        raise self._lacks("enumerate_support")

    def entropy(self) -> Tensor:
        """In nats."""
        raise self._lacks("entropy")

    def perplexity(self) -> Tensor:
        """The exponential of the entropy."""
        return self.entropy().exp()

    def __repr__(self) -> str:
        given = {name: getattr(self, name) for name in self._parameter_names()}
        parts = [f"{name}: {x if x.numel() == 1 else x.shape}" for name, x in given.items()]
        return f"{type(self).__name__}({', '.join(parts)})"
