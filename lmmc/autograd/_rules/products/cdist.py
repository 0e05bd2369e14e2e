"""The gradient of `cdist`, which holds only a few of the points' differences at a time."""

from __future__ import annotations

from math import inf, sqrt

from lmmc import _ops
from lmmc._ops._framework.extreme_values import finite_where_unweighted, needs_care, weighted_by
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops.products.cdist import (
    GREATEST_SQUARE,
    are_many,
    blocks_of_differences,
    centred,
    picked_differences,
    squared_lengths,
    takes_product,
)
from lmmc._tensor.dtypes import float64
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import divisor
from lmmc.autograd._rules.reduce.reduction import of_norm
from lmmc.autograd._rules.table import gradient

LEAST_SHARE = 1 / 16  # of a point's length: the least distance whose direction a product finds


def by_difference(
    grad: Tensor, a: Tensor, b: Tensor, distances: Tensor, p: float
) -> tuple[Tensor, Tensor]:
    distances = finite_where_unweighted(distances, grad)
    is_rough = needs_care(a) or needs_care(b)
    parts_of_a, of_b = [], _ops.zeros((), dtype=float64)
    for rows, differences in blocks_of_differences(a, b):
        if is_rough:
            differences = finite_where_unweighted(differences, grad[..., rows, None, :])
        axes = (differences.ndim - 2,)
        slopes = of_norm(grad[..., rows, :], differences, distances[..., rows, :], axes, p)
        assert slopes is not None
        parts_of_a.append(slopes.sum(-1))
        of_b = of_b - slopes.sum(-3).double()
    return _ops.cat(parts_of_a, -2), of_b.mT


def by_product(grad: Tensor, a: Tensor, b: Tensor, distances: Tensor) -> tuple[Tensor, Tensor]:
    """The sums of (a - b) * grad / distance as products, but for the pairs where they cancel."""
    left, right = centred(a, b)
    greatest = sqrt(GREATEST_SQUARE[a.dtype])
    least = squared_lengths(left.detach()).sqrt_() * LEAST_SHARE + 1 / greatest
    is_doubtful = ((distances > least) & (distances < greatest)).logical_not_()
    if are_many(is_doubtful):
        return by_difference(grad, a, b, distances, 2)
    weights = grad / distances.masked_fill(is_doubtful, inf)
    left, right = (x.nan_to_num(0, 0, 0) for x in (left, right))  # whose pairs are doubtful
    of_a = left * weights.sum(-1, True) - weights @ right
    of_b = right * weights.mT.sum(-1, True) - weights.mT @ left
    for in_a, in_b, differences in picked_differences(a, b, is_doubtful):
        pairs = (*in_a, in_b[-1])
        slopes = weighted_by(differences / divisor(distances[pairs])[:, None], grad[pairs][:, None])
        of_a.index_put_(in_a, slopes, accumulate=True)
        of_b.index_put_(in_b, -slopes, accumulate=True)
    return of_a, of_b


def through_cdist(
    grad: Tensor, x1: Tensor, x2: Tensor, p: float, compute_mode: str, result: Tensor
) -> dict[str, Tensor | None]:
    if p == 0 or not x1.size(-1):
        return {"x1": None, "x2": None}
    grad = in_working_precision(grad)
    a, b = x1.to(grad.dtype), x2.to(grad.dtype)
    if result.dtype is not grad.dtype:  # a half type's distances are too coarse
        result = _ops.cdist(a, b, p, compute_mode)
    if grad.is_meta:  # where the blocks would only take time
        of_a, of_b = (x * (grad.sum() + result.sum()) for x in (a, b))
    elif takes_product(a, b, p, compute_mode):
        of_a, of_b = by_product(grad, a, b, result)
    else:
        of_a, of_b = by_difference(grad, a, b, result, float(p))
    return {"x1": of_a, "x2": of_b}


gradient("cdist", jointly=through_cdist)
