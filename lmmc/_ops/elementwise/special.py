"""Functions that are a few steps over `lgamma` and `pow`."""

from __future__ import annotations

import math

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, unsupported, wrong_type
from lmmc._ops._framework.checks import as_int
from lmmc._ops._framework.outputs import deliver, write_back
from lmmc._ops._framework.precision import floating, in_working_precision
from lmmc._ops._framework.registry import function_and_method, method
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._typing import Number


@function_and_method.in_place
def mvlgamma(input: Tensor, p: int, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the multivariate gamma function of dimension `p`."""
    p = as_int("mvlgamma", p)
    if p < 1:
        raise invalid(f"mvlgamma: p must be at least 1, not {p}")
    if input.dtype is dtypes.bool or input.dtype.is_complex:
        raise unsupported("mvlgamma", input.dtype)
    x = in_working_precision(input)
    halves = _ops.arange(0, p / 2, 0.5, dtype=x.dtype, device=x.device).unsqueeze(1)
    total = (x.reshape(-1) - halves).lgamma_().sum(0).view(x.shape)
    total += p * (p - 1) / 4 * math.log(math.pi)
    return deliver("mvlgamma", total.to(floating(input.dtype)), out)


def widened(x: Tensor) -> Tensor:
    return x.to(dtypes.complex128 if x.dtype.is_complex else dtypes.float64)


def wide_power(op: str, base: Tensor | Number, exponent: Tensor | Number, target: object) -> Tensor:
    """A target of another dtype is refused, since it would undo the widening."""
    if isinstance(base, Tensor):
        result = _ops.pow(widened(base), exponent)
    elif isinstance(exponent, Tensor):
        result = _ops.pow(base, widened(exponent))
    else:
        raise wrong_type(op, "a Tensor as input or exponent", base)
    if isinstance(target, Tensor) and target.dtype is not result.dtype:
        message = f"{op}: the output must be {result.dtype}, not {target.dtype}"
        raise error(Status.UNSUPPORTED_DTYPE, message)
    return result


@function_and_method
def float_power(
    input: Tensor | Number, exponent: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """`pow` in float64, or in complex128 if either operand is complex."""
    return deliver("float_power", wide_power("float_power", input, exponent, out), out)


@method
def float_power_(input: Tensor, exponent: Tensor | Number) -> Tensor:
    """`float_power`, in place. The tensor must have the result's dtype."""
    is_saved = input.requires_grad or (isinstance(exponent, Tensor) and exponent.requires_grad)
    base = input.clone() if is_saved else input
    return write_back("float_power_", input, wide_power("float_power_", base, exponent, input))
