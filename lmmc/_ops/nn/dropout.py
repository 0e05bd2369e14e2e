"""Dropouts, and the other layers that draw random numbers."""

from __future__ import annotations

from math import inf, sqrt

from lmmc import _ops
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_real, check_floating, check_inexact, check_rank
from lmmc._ops._framework.outputs import write_back
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.registry import nn_and_top_function, nn_function
from lmmc._ops.nn.activations import leaky_relu
from lmmc._ops.nn.composite_layers import straight_through
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

SELU_FLOOR = -1.7580993408473766  # its limit at -infinity


def as_chance(op: str, p: float) -> float:
    if not 0 <= (p := as_real(op, p)) <= 1:
        raise invalid(f"{op}: the chance must be from 0 to 1, not {p}")
    return p


def fractions(input: Tensor, axes: int) -> Tensor:
    """A uniform draw for each place along the first axes, which broadcasts over the others."""
    is_double = input.dtype in (dtypes.float64, dtypes.complex128)
    shape = *input.shape[:axes], *[1] * (input.ndim - axes)
    return _ops.rand(
        shape, dtype=dtypes.float64 if is_double else dtypes.float32, device=input.device
    )


def dropped(op: str, input: Tensor, axes: int, p: float, training: bool, inplace: bool) -> Tensor:
    if (p := as_chance(op, p)) == 0 or not training:
        return input
    check_inexact(op, input)
    scale, is_dropped = 1 / (1 - p) if p < 1 else 0, fractions(input, axes) < p
    return (input.mul_(scale) if inplace else input * scale).masked_fill_(is_dropped, 0)


@nn_function
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Zeroes each element with the chance `p`, and divides the others by 1 - p."""
    return dropped("dropout", input, input.ndim, p, training, inplace)


@nn_function
def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels, of the shape (N, C, L) or (C, L)."""
    if input.ndim not in (2, 3):
        raise mismatch(f"dropout1d: expected 2 or 3 axes, not the shape {(*input.shape,)}")
    return dropped("dropout1d", input, input.ndim - 1, p, training, inplace)


@nn_function
def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels. As in PyTorch, axis 0 is the batch, even of three axes."""
    check_rank("dropout2d", input, 2)
    return dropped("dropout2d", input, 2, p, training, inplace)


@nn_function
def dropout3d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels, which are axis 1 of five axes, and otherwise axis 0."""
    check_rank("dropout3d", input, 1)
    return dropped("dropout3d", input, 2 if input.ndim == 5 else 1, p, training, inplace)


def saturated(op: str, input: Tensor, axes: int, p: float, training: bool, inplace: bool) -> Tensor:
    if (p := as_chance(op, p)) in (0, 1) or not training:
        return dropped(op, input, min(axes, input.ndim), p, training, inplace)
    check_floating(op, input)
    check_rank(op, input, axes)
    x = _ops.where(fractions(input, axes) < p, SELU_FLOOR, in_working_precision(input))
    result = (x - SELU_FLOOR * p) / sqrt((1 - p) * (1 + p * SELU_FLOOR**2))
    return write_back(op, input, result) if inplace else result.to(input.dtype)


@nn_function
def alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """The `dropout` that goes with `selu`: it keeps a mean of 0 and a variance of 1."""
    return saturated("alpha_dropout", input, input.ndim, p, training, inplace)


@nn_function
def feature_alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """`alpha_dropout` of whole channels, which are axis 1."""
    return saturated("feature_alpha_dropout", input, 2, p, training, inplace)


@nn_and_top_function
def rrelu(
    input: Tensor,
    lower: float = 0.125,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    """`leaky_relu` with a uniform draw as each slope, or outside training their mean."""
    check_floating("rrelu", input)
    lower, upper = as_real("rrelu", lower), as_real("rrelu", upper)
    if not -inf < lower <= upper < inf:
        raise invalid(f"rrelu: expected finite bounds with lower <= upper, not {lower} and {upper}")
    if not training:
        return leaky_relu(input, (lower + upper) / 2, inplace)
    slopes = fractions(input, input.ndim).mul_(upper - lower).add_(lower).masked_fill_(input > 0, 1)
    return input.mul_(slopes) if inplace else (input * slopes).to(input.dtype)


@nn_and_top_function
def rrelu_(
    input: Tensor, lower: float = 0.125, upper: float = 1 / 3, training: bool = False
) -> Tensor:
    """`rrelu`, in place."""
    return rrelu(input, lower, upper, training, True)


@nn_function
def gumbel_softmax(
    logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1
) -> Tensor:
    """A soft draw of a class, or if `hard` a one-hot one with its gradient. It needs no `eps`."""
    check_floating("gumbel_softmax", logits)
    if not (tau := as_real("gumbel_softmax", tau)) > 0:
        raise invalid(f"gumbel_softmax: tau must be positive, not {tau}")
    as_real("gumbel_softmax", eps)  # no draw is 0, so nothing needs it
    x = in_working_precision(logits)
    scores = x - x.new_empty(x.shape).exponential_().log_()
    draws = (scores / tau).softmax(dim)
    if hard and x.numel():
        chosen = x.new_zeros(x.shape).scatter_(dim, scores.argmax(dim, True), 1)
        draws = straight_through(draws, chosen)
    return draws.to(logits.dtype)
