"""The rarer relatives of the gamma function, from SciPy."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, unsupported
from lmmc._ops.checks import as_int
from lmmc._ops.delegated.bridge import delegate, library
from lmmc._ops.outputs import deliver, write_back
from lmmc._ops.registry import function, function_and_method, method
from lmmc._ops.transcendental import trigamma
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor


def result_dtype(op: str, common: dtypes.dtype) -> dtypes.dtype:
    if common.is_complex:
        raise unsupported(op, common)
    return common if common.is_floating_point else dtypes.float32


@function
def polygamma(n: int, input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The `n`th derivative of `digamma`. Orders above 1 need SciPy."""
    n, dtype = as_int("polygamma", n), result_dtype("polygamma", input.dtype)
    if n < 0:
        raise invalid(f"polygamma: n must not be negative, but is {n}")
    if n < 2:
        return trigamma(input, out) if n else _ops.digamma(input, out=out)
    special = library("polygamma", "scipy.special")
    result = delegate(special.zeta, n + 1.0, input.double())
    result *= (1 if n % 2 else -1) * float(special.gamma(n + 1.0))
    return deliver("polygamma", result.to(dtype), out)


@method.named("polygamma")
def polygamma_method(input: Tensor, n: int) -> Tensor:
    """The `n`th derivative of `digamma`. Orders above 1 need SciPy."""
    return polygamma(n, input)


@method
def polygamma_(input: Tensor, n: int) -> Tensor:
    """`polygamma`, in place."""
    return write_back("polygamma_", input, polygamma(n, input))


def incomplete_gamma(op: str, routine: str, a: Tensor, x: Tensor) -> Tensor:
    dtype = result_dtype(op, _ops.promote_types(a.dtype, x.dtype))
    working = dtype if dtype is dtypes.float64 else dtypes.float32
    compute = getattr(library(op, "scipy.special"), routine)
    result: Tensor = delegate(compute, *_ops.broadcast_tensors(a.to(working), x.to(working)))
    return result.to(dtype)


@function_and_method.in_place
def igamma(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The regularised lower incomplete gamma function P(input, other). Needs SciPy."""
    return deliver("igamma", incomplete_gamma("igamma", "gammainc", input, other), out)


@function_and_method.in_place
def igammac(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The regularised upper incomplete gamma function, 1 - `igamma`. Needs SciPy."""
    return deliver("igammac", incomplete_gamma("igammac", "gammaincc", input, other), out)
