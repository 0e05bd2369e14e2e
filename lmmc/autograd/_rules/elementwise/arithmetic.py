"""Gradients of the elementwise ops with exact or correctly rounded results."""

from __future__ import annotations

from math import log, pi

from lmmc import _ops
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops.elementwise.weighting import over, times
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import (
    by_powers,
    conj,
    divisor,
    flat_in,
    is_finite,
    passed,
    precise,
    zero,
)
from lmmc.autograd._rules.table import constant, gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lmmc.autograd._rules._operands import Ints, Operand

constant("eq", "ne", "lt", "le", "gt", "ge", "isclose", "isclose_or_nan", "signbit")
constant("isnan", "isinf", "isfinite", "isneginf", "isposinf", "isreal")
constant("logical_not", "logical_and", "logical_or", "logical_xor")
constant("bitwise_not", "bitwise_and", "bitwise_or", "bitwise_xor")
constant("bitwise_left_shift", "bitwise_right_shift", "gcd", "lcm", "exponent")

for name in ("ceil", "floor", "trunc", "round", "round_to_fraction", "round_to_multiple", "sign"):
    gradient(name, zero)
gradient("floor_divide", zero, zero)
gradient("trunc_divide", zero, zero)
gradient("heaviside", zero, lambda grad, a: _ops.where(_ops.eq(a, 0), grad, 0))
gradient("nextafter", lambda grad, a, b: grad.where(a != b, 0), zero)
gradient("frac", passed)
gradient("remainder", passed, lambda grad, a, b: times(-grad, precise(a, grad) // b))
gradient(
    "fmod", passed, lambda grad, a, b: times(-grad, precise(a, grad).div(b, rounding_mode="trunc"))
)

gradient("neg", lambda grad: -grad)
gradient("conj", lambda grad: grad.conj())
gradient("deg2rad", lambda grad: grad * (pi / 180))
gradient("rad2deg", lambda grad: grad * (180 / pi))
gradient("add", passed, passed)
gradient("sub", passed, lambda grad: -grad)


def by_factors(grad: Tensor, first: Operand, second: Operand) -> Tensor:
    if isinstance(first, Tensor) or first != 1:
        grad = times(grad, conj(first))
    return times(grad, conj(second))


def summed(terms_of: Callable[[Tensor], Tensor], grad: Tensor, shape: Ints) -> Tensor:
    """Sums over broadcast axes, in a larger unit where terms overflow, since they may cancel."""
    grad = precise(grad, grad)
    total = terms_of(grad).sum_to_size(shape)
    if total.shape == grad.shape or is_finite(total):
        return total
    unit = 2.0**32
    return total.where(total.isfinite(), terms_of(grad / unit).sum_to_size(shape) * unit)


def of_divisor(grad: Tensor, dividend: Operand, by: Tensor) -> Tensor:
    """By way of the quotient, since the divisor's square may be out of range."""
    return over(times(grad, (precise(dividend, grad) / by).conj()), by.conj()).neg_()


for name in ("mul", "mul_or_zero"):
    gradient(name, lambda grad, b: times(grad, conj(b)), lambda grad, a: times(grad, conj(a)))
for name in ("div", "div_or_zero"):
    gradient(name, lambda grad, b: over(grad, conj(b)), lambda grad, a, b: of_divisor(grad, a, b))
gradient(
    "add_scaled",
    passed,
    lambda grad, c: times(grad, conj(c)),
    lambda grad, b: times(grad, conj(b)),
)
gradient(
    "sub_scaled",
    passed,
    lambda grad, c: times(-grad, conj(c)),
    lambda grad, b: times(-grad, conj(b)),
)
gradient(
    "addcmul",
    passed,
    lambda grad, c, d, b_shape: summed(lambda g: by_factors(g, d, c), grad, b_shape),
    lambda grad, b, d, c_shape: summed(lambda g: by_factors(g, d, b), grad, c_shape),
)
gradient(
    "addcdiv",
    passed,
    lambda grad, c, d, b_shape: summed(lambda g: over(g * conj(d), conj(c)), grad, b_shape),
    lambda grad, b, c, d, c_shape: summed(lambda g: of_divisor(g * conj(d), b, c), grad, c_shape),
)
gradient(
    "lerp",
    lambda grad, c: times(grad, (1 - precise(c, grad)).conj()),
    lambda grad, c: times(grad, conj(c)),
    lambda grad, a, b: times(grad, (precise(b, grad) - a).conj()),
)


def of_scaled(grad: Tensor, b: Operand) -> Tensor:
    power = precise(b, grad).conj()
    return grad.ldexp(power.where(power.isfinite() | (grad != 0), 0))


gradient("square", lambda grad, a: by_powers(grad, a, 1).mul_(2))
gradient("cube", lambda grad, a: by_powers(grad, a, 2).mul_(3))
gradient("sqrt", lambda grad, result: over(grad, (result * 2).conj()))
gradient("reciprocal", lambda grad, result: by_powers(grad, result, 2).neg_())
gradient("inverse_square", lambda grad, a: by_powers(grad, 1 / precise(a, grad), 3).mul_(-2))
gradient("inverse_root", lambda grad, result: by_powers(grad, result, 3).mul_(-0.5))
gradient(
    "ldexp",
    of_scaled,
    lambda grad, result: by_powers(grad, result, 1).mul_(log(2)),
)
gradient("mantissa", lambda grad, a: grad.ldexp(-a.frexp().exponent))


def of_angle(grad: Tensor, a: Tensor) -> Tensor | None:
    return over(times(grad, a.sgn() * 1j), divisor(a.abs())) if a.is_complex() else None


def of_direction(grad: Tensor, a: Tensor) -> Tensor | None:
    return of_angle(times(grad, a.sgn().conj()).imag, a) if a.is_complex() else None


gradient("abs", lambda grad, a: times(grad, a.sgn()))
gradient("angle", of_angle)
gradient("sgn", of_direction)
gradient("copysign", lambda grad, a, result: times(grad, a.sign() * result.sign()), zero)
gradient("complex", lambda grad: grad.real, lambda grad: grad.imag)
gradient(
    "polar",
    lambda grad, b: times(grad, _ops.polar(1.0, -precise(b, grad.real))).real,
    lambda grad, result: times(grad, result.conj()).imag,
)


def where_finite(grad: Tensor, a: Tensor) -> Tensor:
    if a.is_complex():
        return _ops.complex(where_finite(grad.real, a.real), where_finite(grad.imag, a.imag))
    return grad.where(a.isfinite(), 0)


gradient("nan_to_num", where_finite)
gradient("where", None, lambda grad, a: grad.where(a, 0), lambda grad, a: _ops.where(a, 0, grad))
gradient("relu", lambda grad, result: flat_in(result, _ops.where(result <= 0.0, 0.0, grad)))
gradient(
    "hardshrink", lambda grad, a, b: flat_in(a, _ops.where(precise(a, grad).abs() <= b, 0, grad))
)
gradient(
    "prelu",
    lambda grad, a, b: flat_in(a, grad.where(a > 0, times(grad, b))),
    lambda grad, a: times(in_working_precision(grad), a.clamp(max=0)),
)


def share_of_extreme(
    grad: Tensor, own: Tensor, other: Operand, beats: Callable[[Operand, Operand], Tensor]
) -> Tensor:
    """Two tensors share a tie. A number is a bound, as in `clamp`."""
    if not isinstance(other, Tensor):
        return grad.where(beats(own, other) | (own == other), 0)
    return grad.where(own != other, grad / 2).masked_fill(beats(other, own), 0)


def add_extreme(name: str, beats: Callable[[Operand, Operand], Tensor]) -> None:
    gradient(
        name,
        lambda grad, a, b: share_of_extreme(grad, a, b, beats),
        lambda grad, a, b: share_of_extreme(grad, b, a, beats),
    )


def add_extreme_of_numbers(name: str, keeps: Callable[[Operand, Operand], Tensor]) -> None:
    gradient(
        name,
        lambda grad, a, b: grad.where(keeps(a, b) | _ops.isnan(b), 0),
        lambda grad, a, b: grad.masked_fill(keeps(a, b) | _ops.isnan(b), 0),
    )


add_extreme("minimum", _ops.lt)
add_extreme("maximum", _ops.gt)
add_extreme_of_numbers("fmin", _ops.le)
add_extreme_of_numbers("fmax", _ops.ge)
gradient(
    "clamp",
    lambda grad, a, b, c: grad.where((a >= b) & (a <= c), 0),
    lambda grad, a, b, c: grad.where((b > a) & (b <= c), 0),
    lambda grad, a, b, c: grad.where((c < a) | (c < b), 0),
)
