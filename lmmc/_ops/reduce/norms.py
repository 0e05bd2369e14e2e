"""Norms, and what is measured with them."""

from __future__ import annotations

from functools import reduce
from operator import imul, mul

from lmmc import _ops
from lmmc._errors import invalid, unsupported
from lmmc._ops._framework.checks import as_axis, as_ints, as_real, check_inexact, check_rank
from lmmc._ops._framework.extreme_values import needs_care
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.precision import working
from lmmc._ops._framework.registry import function, function_and_method, method, nn_and_top_function
from lmmc._ops.linalg.matrix_norms import norm_of_matrices, vector_norm
from lmmc._ops.linalg.scaling import binade
from lmmc._ops.products.products import broadcast_dot, lined_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Axes, DType

RENORM_MARGIN = 1e-7  # PyTorch's, which leaves a scaled slice just under the limit


@function
def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Axes = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DType | None = None,
) -> Tensor:
    """`linalg.vector_norm` of order `p`, which is 2 for 'fro'; or for 'nuc' the nuclear norm."""
    if not isinstance(p, str):
        result = vector_norm(input, 2 if p is None else p, dim, keepdim, dtype)
    elif p == "fro" and (dim is None or len(as_ints("norm", dim)) <= 2):
        result = vector_norm(input, 2, dim, keepdim, dtype)
    else:
        axes = range(input.ndim) if dim is None else dim
        result = norm_of_matrices("norm", input, p, axes, keepdim, dtype)
    return deliver("norm", result, out)


@method.named("norm")
def norm_method(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Axes = None,
    keepdim: bool = False,
    dtype: DType | None = None,
) -> Tensor:
    """`lmmc.norm`."""
    return norm(input, p, dim, keepdim, None, dtype)


@function_and_method
def dist(input: Tensor, other: Tensor, p: float = 2) -> Tensor:
    """The norm of order `p` of `input - other`."""
    dtype = _ops.promote_types(input.dtype, other.dtype)
    if not (dtype.is_floating_point or dtype.is_complex):
        raise unsupported("dist", dtype)
    distance = vector_norm(input.to(working(dtype)) - other, p, None, False, None)
    return distance if dtype.is_complex else distance.to(dtype)


def norms_in_units(x: Tensor, p: float, dim: Axes) -> tuple[Tensor, Tensor | None]:
    """Norms, and any powers of two by which `x` was first divided.

    That is where a norm overflows, or would take a gradient through its reciprocal out of range.
    """
    norms = vector_norm(x, p, dim, True, working(x.dtype))
    if not needs_care(powers := norms.square().square()):
        return norms, None
    is_large = powers.isinf()
    units = binade(norms).where(is_large, 1)
    return vector_norm(x / units, p, dim, True, None).where(is_large, norms), units


def renorm_factors(input: Tensor, p: float, dim: int, maxnorm: float) -> list[Tensor]:
    """One, or two whose product may be out of range."""
    check_inexact("renorm", input)
    p, maxnorm = as_real("renorm", p), as_real("renorm", maxnorm)
    check_rank("renorm", input, 2)
    if not (p > 0 and maxnorm >= 0):
        raise invalid(f"renorm: expected p > 0 and maxnorm >= 0, not {p} and {maxnorm}")
    others = list(range(input.ndim))
    del others[as_axis("renorm", dim, input.ndim)]
    norms, units = norms_in_units(input, p, others)
    if units is None:
        return [_ops.where(norms > maxnorm, maxnorm / (norms + RENORM_MARGIN), 1)]
    is_long = norms > maxnorm / units
    factors = maxnorm / (norms + RENORM_MARGIN / units)
    return [(1 / units).where(is_long, 1), factors.where(is_long, 1)]


@function_and_method
def renorm(
    input: Tensor, p: float, dim: int, maxnorm: float, *, out: Tensor | None = None
) -> Tensor:
    """Scales down each slice along an axis whose norm of order `p` is above `maxnorm`."""
    result = reduce(mul, renorm_factors(input, p, dim, maxnorm), input)
    return deliver("renorm", result.to(input.dtype), out)


@method
def renorm_(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    """`renorm`, in place."""
    measured = input.clone() if input.requires_grad else input  # the norm saves it
    return reduce(imul, renorm_factors(measured, p, dim, maxnorm), input)


def directions(x: Tensor, p: float, dim: Axes, eps: float) -> Tensor:
    """Over the norm or `eps`, whichever is greater."""
    lengths, units = norms_in_units(x, p, dim)
    if units is None:
        return x / lengths.clamp_min(eps)
    return x / units / lengths.clamp_min(eps / units)


@nn_and_top_function
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between vectors along an axis. No norm counts as less than `eps`."""
    dtype, eps = _ops.promote_types(x1.dtype, x2.dtype), as_real("cosine_similarity", eps)
    if not dtype.is_floating_point:
        raise unsupported("cosine_similarity", dtype)
    axis = as_axis("cosine_similarity", dim, max(x1.ndim, x2.ndim))
    pair = (x1, x2) if x1.shape == x2.shape else lined_up(x1, x2, axis)
    a, b = (directions(x.to(working(dtype)), 2, axis, eps) for x in pair)
    cosines = (a * b).sum(axis) if a.shape == b.shape else broadcast_dot(a, b, axis)
    cosines.detach().clamp_(-1, 1)  # rounding can carry one past 1, which is no part of a gradient
    return cosines.to(dtype)
