"""The higher derivatives of the gamma function's logarithm, from SciPy."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, unsupported
from lmmc._ops._framework.checks import as_int
from lmmc._ops._framework.outputs import deliver, write_back
from lmmc._ops._framework.registry import function, method
from lmmc._ops.elementwise.transcendental import trigamma
from lmmc._ops.interop.numpy_bridge import delegate, library
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def hurwitz_zeta(zeta: Callable[..., Any], power: int, x: Tensor) -> Tensor:
    """Below zero SciPy takes a step for each integer, so those terms are summed by reflection."""
    is_between_poles = (x < 0) & (x != x.floor())
    result: Tensor = delegate(zeta, float(power), x.where(~is_between_poles, x - x.floor()))
    if is_between_poles.any():
        below = x[is_between_poles]
        near, far = (delegate(zeta, float(power), q) for q in (below.ceil() - below, 1 - below))
        sign = -1 if power % 2 else 1
        result[is_between_poles] = result[is_between_poles] + sign * near - sign * far
    return result


@function.delegated.on_host
def polygamma(n: int, input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The `n`th derivative of `digamma`. Orders above 1 need SciPy."""
    n = as_int("polygamma", n)
    if input.is_complex():
        raise unsupported("polygamma", input.dtype)
    if n < 0:
        raise invalid(f"polygamma: n must not be negative, but is {n}")
    if n < 2:
        return trigamma(input, out) if n else _ops.digamma(input, out=out)
    special = library("polygamma", "scipy.special")
    result = hurwitz_zeta(special.zeta, n + 1, input.double())
    result *= (1 if n % 2 else -1) * float(special.gamma(n + 1.0))
    dtype = input.dtype if input.is_floating_point() else _ops.get_default_dtype()
    return deliver("polygamma", result.to(dtype), out)


@method.named("polygamma")
def polygamma_method(input: Tensor, n: int) -> Tensor:
    """The `n`th derivative of `digamma`. Orders above 1 need SciPy."""
    return polygamma(n, input)


@method
def polygamma_(input: Tensor, n: int) -> Tensor:
    """`polygamma`, in place."""
    former = input.clone() if input.requires_grad else input  # which the gradient needs
    return write_back("polygamma_", input, polygamma(n, former))
