"""Gradients of the elementwise ops that approximate a function."""

from __future__ import annotations

from math import factorial, inf, log, nan, pi, sqrt

from lmmc import _ops
from lmmc._ops.elementwise.weighting import over, times
from lmmc._tensor.dtypes import float64
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import by_powers, conj, divisor, precise
from lmmc.autograd._rules.table import gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lmmc.autograd._rules._operands import Operand

ERF_SLOPE = 2 / sqrt(pi)  # at zero
GATE_SLOPE, GATE_BEND = 2 * sqrt(2 / pi), 0.044715  # of GELU's tanh form, as a sigmoid
GELU_REACH, SILU_REACH = 40, 1000  # past which their slopes are 0 or 1 in any precision
# The slope of sin(t) / t, over t, in powers of t^2. It is exact in float64 for |t| < 1.
SINC_SERIES = [(-1) ** k * 2 * k / factorial(2 * k + 1) for k in range(1, 10)]


def by_slope(name: str, slope: Callable[[Tensor], Tensor]) -> None:
    gradient(name, lambda grad, a: times(grad, slope(precise(a, grad)).conj()))


def by_slope_at_result(name: str, slope: Callable[[Tensor], Tensor]) -> None:
    gradient(name, lambda grad, result: times(grad, slope(precise(result, grad)).conj()))


def by_inverse_slope(name: str, run: Callable[[Tensor], Tensor]) -> None:
    gradient(name, lambda grad, a: over(grad, run(precise(a, grad)).conj()))


def one_less_square(x: Tensor) -> Tensor:
    """Without cancelling near 1 and -1."""
    return (1 - x) * (1 + x)


def root_of_one_less_square(x: Tensor) -> Tensor:
    """Only a complex x may be so large that its square overflows."""
    return (1 - x).sqrt() * (1 + x).sqrt() if x.is_complex() else one_less_square(x).sqrt()


def root_of_square_less_one(x: Tensor) -> Tensor:
    return (x - 1).sqrt() * (x + 1).sqrt()


def root_of_one_plus_square(x: Tensor) -> Tensor:
    return root_of_one_less_square(x * 1j) if x.is_complex() else _ops.hypot(x, 1)


gradient("exp", lambda grad, result: times(grad, result.conj()))
by_slope_at_result("exp2", lambda y: y * log(2))
by_slope("expm1", _ops.exp)
gradient("log", lambda grad, a: over(grad, a.conj()))
by_inverse_slope("log2", lambda x: x * log(2))
by_inverse_slope("log10", lambda x: x * log(10))
by_inverse_slope("log1p", lambda x: x + 1)
gradient("rsqrt", lambda grad, result: times(by_powers(grad, result, 2), result.conj() * -0.5))

by_slope("sin", _ops.cos)
by_slope("cos", lambda x: x.sin().neg_())
by_slope_at_result("tan", lambda y: y.square().add_(1))
by_inverse_slope("asin", root_of_one_less_square)
by_inverse_slope("acos", lambda x: -root_of_one_less_square(x))
by_inverse_slope("atan", lambda x: x.square().add_(1))
by_slope("sinh", _ops.cosh)
by_slope("cosh", _ops.sinh)
by_slope_at_result("tanh", lambda y: 1 - y * y)
by_inverse_slope("asinh", root_of_one_plus_square)
by_inverse_slope("acosh", lambda x: root_of_square_less_one(x if x.is_complex() else x.abs()))
by_inverse_slope("atanh", one_less_square)

by_slope("erf", lambda x: x.square().neg_().exp_() * ERF_SLOPE)
by_slope("erfc", lambda x: x.square().neg_().exp_() * -ERF_SLOPE)
by_slope_at_result("erfinv", lambda y: y.square().exp_() / ERF_SLOPE)
by_slope("lgamma", _ops.digamma)
# Near a pole the slope may leave float32's range, where the gradient does not.
by_slope("digamma", lambda x: x.double().polygamma(1))
by_slope("trigamma", lambda x: x.double().polygamma(2))


def slope_of_sinc(x: Tensor) -> Tensor:
    """Near zero the closed form cancels. Neither form sees the arguments of the other."""
    is_small = x.abs() < 1 / pi
    near, far = x.where(is_small, 0) * pi, x.masked_fill(is_small, 1)
    square, series = near.square(), _ops.zeros_like(near)
    for coefficient in reversed(SINC_SERIES):
        series = (series * square).add_(coefficient)
    return (series * near * pi).where(is_small, ((far * pi).cos() - far.sinc()) / far)


def slope_of_i0(x: Tensor) -> Tensor:
    """I1, from Perron's continued fraction for I1 / I0, which converges quickly for every x."""
    size = x.abs()
    twice, tail = size * 2, _ops.zeros_like(x)
    for k in range(56 if x.dtype is float64 else 24, 0, -1):
        tail = size * (2 * k + 1) / (twice - tail).add_(k + 2)
    return x.i0() * (x / (size - tail).add_(2))


by_slope("sinc", slope_of_sinc)
by_slope("i0", slope_of_i0)


def slope_of_gated(gate: Tensor, steepness: Tensor) -> Tensor:
    """Of x * sigmoid(u), where the steepness is x * du/dx."""
    return (1 - gate).mul_(steepness).add_(1).mul_(gate)


def slope_of_silu(x: Tensor) -> Tensor:
    x = x if x.is_complex() else x.clamp(-SILU_REACH, SILU_REACH)
    return slope_of_gated(x.sigmoid(), x)


def slope_of_gelu(x: Tensor) -> Tensor:
    scaled = x.clamp(-GELU_REACH, GELU_REACH).mul_(-sqrt(0.5))
    bell = scaled.square().neg_().exp_()
    return scaled.erfc().addcmul_(scaled, bell, value=-ERF_SLOPE).mul_(0.5)


def slope_of_gelu_tanh(x: Tensor) -> Tensor:
    x = x.clamp(-GELU_REACH, GELU_REACH)
    linear, cube = x * GATE_SLOPE, x**3
    gate = linear.add(cube, alpha=GATE_SLOPE * GATE_BEND).sigmoid_()
    return slope_of_gated(gate, linear.add_(cube, alpha=3 * GATE_SLOPE * GATE_BEND))


by_slope_at_result("sigmoid", lambda y: (1 - y).mul_(y))
by_slope("silu", slope_of_silu)
by_slope("gelu", slope_of_gelu)
by_slope("gelu_tanh", slope_of_gelu_tanh)


def of_logit(grad: Tensor, a: Tensor, eps: float, outside: float) -> Tensor:
    """Past the bounds, the gradient is divided by `outside`."""
    x = precise(a, grad)
    is_outside = (x < eps) | (x > 1 - eps)
    x = x.masked_fill(is_outside, 0.5)
    return over(grad, (x * (1 - x)).masked_fill(is_outside, outside))


gradient("logit", lambda grad, a: of_logit(grad, a, 0, nan))
gradient("logit_clamped", lambda grad, a, b: of_logit(grad, a, b, inf))


def of_base(grad: Tensor, a: Tensor, b: Operand) -> Tensor | None:
    """A power of 0 is constant, even at a base of 0."""
    base = precise(a, grad)
    if isinstance(b, Tensor):
        b = precise(b, grad)
        base = base.masked_fill((b == 0) & ((base == 0) | base.isnan()), 1)
    elif b == 0:
        return None
    elif b.real < 0:  # one power more may be out of range
        return over(times(grad, (base**b * b).conj()), base.conj())
    return times(grad, (base ** (b - 1) * b).conj())


def of_exponent(grad: Tensor, a: Operand, b: Tensor, result: Tensor) -> Tensor:
    """The powers of 0 are taken as constant from the exponent 0 up."""
    base = precise(a, grad)
    logarithm = base.masked_fill((base == 0) & (b.real >= 0), 1).log()
    return times(times(grad, conj(precise(result, grad))), conj(logarithm))


gradient("pow", of_base, of_exponent)


def over_squared_radius(grad: Tensor, side: Operand, other: Operand) -> Tensor:
    radius = divisor(precise(side, grad).hypot(other))
    return times(over(grad, radius), side / radius)


gradient(
    "atan2",
    lambda grad, a, b: over_squared_radius(grad, b, a),
    lambda grad, a, b: -over_squared_radius(grad, a, b),
)
gradient(
    "hypot",
    lambda grad, a, result: times(grad, precise(a, grad) / divisor(result)),
    lambda grad, b, result: times(grad, precise(b, grad) / divisor(result)),
)
gradient(
    "logaddexp",
    lambda grad, a, b: times(grad, conj((precise(a, grad) - b).sigmoid_())),
    lambda grad, a, b: times(grad, conj((precise(b, grad) - a).sigmoid_())),
)
gradient(
    "logaddexp2",
    lambda grad, a, b: times(grad, (precise(a, grad) - b).mul_(log(2)).sigmoid_()),
    lambda grad, a, b: times(grad, (precise(b, grad) - a).mul_(log(2)).sigmoid_()),
)


def of_log_factor(grad: Tensor, a: Tensor, b: Operand) -> Tensor:
    y = precise(b, grad)
    return times(grad, y.masked_fill((a == 0) & (y <= 0), 1).log())


gradient("xlogy", of_log_factor, lambda grad, a, b: times(grad, over(precise(a, grad), b)))


def gamma_density(a: Operand, x: Tensor) -> Tensor:
    """In float64, since the terms of its logarithm cancel."""
    x = x.double()
    shape = precise(a, x)
    return ((shape - 1).xlogy(x) - x - shape.lgamma()).exp()


# As in PyTorch, there is none for the first operand, whose derivative has no closed form.
gradient("igamma", None, lambda grad, a, b: times(grad, gamma_density(a, b)))
gradient("igammac", None, lambda grad, a, b: times(-grad, gamma_density(a, b)))
