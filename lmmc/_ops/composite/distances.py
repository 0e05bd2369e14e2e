"""Norms, and what is measured with them."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch, unsupported
from lmmc._ops.checks import as_axis, as_ints, as_real, check_floating, check_inexact, check_rank
from lmmc._ops.composite.matrix_norms import norm_of_matrices, vector_norm
from lmmc._ops.matrices import batches_broadcast
from lmmc._ops.outputs import deliver
from lmmc._ops.precision import in_working_precision, working
from lmmc._ops.registry import function, function_and_method, method

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Axes, DType

RENORM_MARGIN = 1e-7  # PyTorch's, which leaves a scaled slice just under the limit
# For each of cdist's modes, the most points for which it takes differences.
MOST_DIRECT_POINTS = {
    "use_mm_for_euclid_dist_if_necessary": 25,
    "use_mm_for_euclid_dist": -1,
    "donot_use_mm_for_euclid_dist": float("inf"),
}
DIFFERENCES_AT_ONCE = 1 << 18  # few enough to stay in the cache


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


def renorm_factors(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    check_inexact("renorm", input)
    p, maxnorm = as_real("renorm", p), as_real("renorm", maxnorm)
    check_rank("renorm", input, 2)
    if not (p > 0 and maxnorm >= 0):
        raise invalid(f"renorm: expected p > 0 and maxnorm >= 0, not {p} and {maxnorm}")
    others = list(range(input.ndim))
    del others[as_axis("renorm", dim, input.ndim)]
    norms = vector_norm(input, p, others, True, working(input.dtype))
    factors: Tensor = _ops.where(norms > maxnorm, maxnorm / (norms + RENORM_MARGIN), 1)
    return factors


@function_and_method
def renorm(
    input: Tensor, p: float, dim: int, maxnorm: float, *, out: Tensor | None = None
) -> Tensor:
    """Scales down each slice along an axis whose norm of order `p` is above `maxnorm`."""
    return deliver("renorm", (input * renorm_factors(input, p, dim, maxnorm)).to(input.dtype), out)


@method
def renorm_(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    """`renorm`, in place."""
    measured = input.clone() if input.requires_grad else input  # the norm saves it
    return input.mul_(renorm_factors(measured, p, dim, maxnorm))


def distances_by_product(a: Tensor, b: Tensor) -> Tensor:
    """|a|^2 + |b|^2 - 2 a.b, all in one matrix product. It cancels for points that are close."""
    a_squares, b_squares = (a * a).sum(-1, True), (b * b).sum(-1, True)
    left = _ops.cat((a * -2, a_squares, _ops.ones_like(a_squares)), -1)
    right = _ops.cat((b, _ops.ones_like(b_squares), b_squares), -1)
    squares = (left @ right.mT).relu_()
    return squares.sqrt() if squares.requires_grad else squares.sqrt_()


def distances_by_difference(a: Tensor, b: Tensor, p: float) -> Tensor:
    rows, columns = a.unsqueeze(-1), b.mT.unsqueeze(-3)
    if b.size(-2) > b.size(-1):  # the longer axis goes innermost, where it fills vectors
        columns = columns.contiguous()
    if a.numel() * b.numel() <= DIFFERENCES_AT_ONCE * a.size(-1):  # at least as many as there are
        return vector_norm(rows - columns, p, -2, False, None)
    per_row = _ops.broadcast_shapes(a.shape[:-2], b.shape[:-2]).numel() * b.size(-2) * b.size(-1)
    blocks = rows.split(max(DIFFERENCES_AT_ONCE // per_row, 1), -3)
    return _ops.cat([vector_norm(block - columns, p, -2, False, None) for block in blocks], -2)


@function
def cdist(
    x1: Tensor,
    x2: Tensor,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
) -> Tensor:
    """The distance of order `p` from each row of `x1` to each of `x2`. Earlier axes broadcast."""
    first, second, p = tuple(x1.shape), tuple(x2.shape), as_real("cdist", p)
    are_points = len(first) > 1 and len(second) > 1 and first[-1] == second[-1]
    if not (are_points and batches_broadcast(first, second)):
        raise mismatch(f"cdist: shapes {first} and {second} are not rows of points in one space")
    for points in (x1, x2):
        check_floating("cdist", points)
    if not p >= 0:
        raise invalid(f"cdist: expected p >= 0, not {p}")
    if not isinstance(compute_mode, str) or compute_mode not in MOST_DIRECT_POINTS:
        raise invalid(f"cdist: {compute_mode!r} is none of {', '.join(MOST_DIRECT_POINTS)}")
    dtype = _ops.promote_types(x1.dtype, x2.dtype)
    a, b = in_working_precision(x1.to(dtype)), in_working_precision(x2.to(dtype))
    if p == 2 and max(first[-2], second[-2]) > MOST_DIRECT_POINTS[compute_mode]:
        return distances_by_product(a, b).to(dtype)
    # With no coordinates every distance is 0, but the infinite order has no answer.
    return distances_by_difference(a, b, p if first[-1] else 1).to(dtype)


@function
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between vectors along an axis. No norm counts as less than `eps`."""
    dtype, eps = _ops.promote_types(x1.dtype, x2.dtype), as_real("cosine_similarity", eps)
    if not dtype.is_floating_point:
        raise unsupported("cosine_similarity", dtype)
    pair = _ops.broadcast_tensors(x1.to(working(dtype)), x2.to(working(dtype)))
    axis = as_axis("cosine_similarity", dim, pair[0].ndim)
    a, b = (x / vector_norm(x, 2, axis, True, None).clamp(min=eps) for x in pair)
    return (a * b).sum(axis).to(dtype)
