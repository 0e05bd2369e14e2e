"""Gradients of the activations that only `nn.functional` has."""

from __future__ import annotations

from lmmc import _ops
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops.elementwise.weighting import over, times
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import flat_in
from lmmc.autograd._rules.table import gradient

MISH_REACH = 1000  # past which its slope is 0 or 1 in any precision


def elu(grad: Tensor, a: Tensor, b: float, c: float, d: float) -> Tensor:
    x = in_working_precision(a)
    return times(grad, ((x.clamp_max(0) * d).exp() * (b * c * d)).where(x <= 0, c))


def softened(grad: Tensor, a: Tensor, b: float, c: float) -> Tensor:
    t = in_working_precision(a) * b
    return grad.where(t > c, times(grad, t.sigmoid()))


def mish(grad: Tensor, a: Tensor) -> Tensor:
    x = in_working_precision(a).clamp(-MISH_REACH, MISH_REACH)
    gate = x.logaddexp(0).tanh()
    return times(grad, gate + x * x.sigmoid() * (1 - gate.square()))


def hardswish(grad: Tensor, a: Tensor) -> Tensor:
    x = in_working_precision(a)
    return grad * (x / 3 + 0.5).where(x.abs() < 3, x > 0)


def softsign(grad: Tensor, a: Tensor) -> Tensor:
    size = in_working_precision(a).abs() + 1
    return over(over(grad, size), size)


def gate(grad: Tensor, a: Tensor, b: Tensor) -> Tensor:
    x = in_working_precision(b)
    return times(grad, x.sigmoid() * (-x).sigmoid() * a)


gradient("elu", elu)
gradient("softplus", softened)
gradient("mish", mish)
gradient("softsign", softsign)
gradient("tanhshrink", lambda grad, a: times(grad, in_working_precision(a).tanh().square()))
gradient("softshrink", lambda grad, a, b: flat_in(a, _ops.where(a.abs() <= b, 0, grad)))
gradient("hardsigmoid", lambda grad, a: _ops.where(a.abs() < 3, grad / 6, 0))
gradient("hardswish", hardswish)
gradient("hardtanh", lambda grad, a, b, c: flat_in(a, _ops.where((a <= b) | (a >= c), 0, grad)))
gradient("threshold", lambda grad, a, b: flat_in(a, _ops.where(a <= b, 0, grad)))
gradient("glu", lambda grad, b: times(grad, in_working_precision(b).sigmoid()), gate)
