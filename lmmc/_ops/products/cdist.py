"""The distances from each of some points to each of others."""

from __future__ import annotations

from math import inf, nan

from lmmc import _ops
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_real, check_floating
from lmmc._ops._framework.precision import working
from lmmc._ops._framework.registry import function
from lmmc._ops.linalg.matrices import batches_broadcast
from lmmc._ops.linalg.matrix_norms import vector_norm
from lmmc._tensor.dtypes import float32, float64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from lmmc._tensor.tensor import Tensor

    Index = tuple[Tensor, ...]

# For each of cdist's modes, the most points for which it takes differences.
MOST_DIRECT_POINTS = {
    "use_mm_for_euclid_dist_if_necessary": 25,
    "use_mm_for_euclid_dist": -1,
    "donot_use_mm_for_euclid_dist": inf,
}
DIFFERENCES_AT_ONCE = 1 << 18  # few enough to stay in the cache
PICKING_COST = 16  # of a pair that is picked out, in pairs that are taken in bulk
GREATEST_SQUARE = {float32: 2.0**100, float64: 2.0**960}  # whose sums and reciprocal are safe
# The least squared distance that a product finds to the result's precision, over a point's own.
LEAST_SHARE, LEAST_SHARE_IF_WIDENED = 2.0**-3, 2.0**-26


def takes_product(a: Tensor, b: Tensor, p: float, compute_mode: str) -> bool:
    is_many = max(a.size(-2), b.size(-2)) > MOST_DIRECT_POINTS[compute_mode]
    return p == 2 and is_many and a.numel() > 0 and b.numel() > 0


def blocks_of_differences(a: Tensor, b: Tensor) -> Iterator[tuple[slice, Tensor]]:
    """Some rows of `a`, and their differences from `b`, as those rows by coordinates by `b`'s."""
    columns = b.mT.unsqueeze(-3)
    if b.size(-2) > b.size(-1):  # the longer axis goes innermost, where it fills vectors
        columns = columns.contiguous()
    per_row = _ops.broadcast_shapes(a.shape[:-2], b.shape[:-2]).numel() * b.size(-2) * b.size(-1)
    step = max(DIFFERENCES_AT_ONCE // max(per_row, 1), 1)
    for first in range(0, max(a.size(-2), 1), step):
        rows = slice(first, first + step)
        yield rows, a[..., rows, :, None] - columns


def picked_differences(
    a: Tensor, b: Tensor, is_picked: Tensor
) -> Iterator[tuple[Index, Index, Tensor]]:
    """Some pairs' indices in `a` and in `b`, both broadcast to the batch, and their differences."""
    a, b = (x.expand(*is_picked.shape[:-2], -1, -1) for x in (a, b))
    for places in is_picked.nonzero().split(max(DIFFERENCES_AT_ONCE // a.size(-1), 1)):
        *batch, row, column = places.unbind(1)
        in_a, in_b = (*batch, row), (*batch, column)
        yield in_a, in_b, a[in_a] - b[in_b]


def are_many(is_picked: Tensor) -> bool:
    return int(is_picked.count_nonzero()) * PICKING_COST > is_picked.numel()


def centred(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """About a point among them. Its coordinates are some of theirs, so whole numbers stay whole."""
    points = (a if a.size(-2) < b.size(-2) else b).detach()
    nearest = (points - points.mean(-2, True)).abs_().argmin(-2, True)
    centre = points.gather(-2, nearest).nan_to_num_(0, 0, 0)
    return a - centre, b - centre


def squared_lengths(points: Tensor) -> Tensor:
    """NaN for a point so far off that its products may overflow."""
    squares = (points * points).sum(-1, True)
    return squares.where(squares < GREATEST_SQUARE[points.dtype], nan)


def by_difference(a: Tensor, b: Tensor, p: float) -> Tensor:
    blocks = [vector_norm(block, p, -2, False, None) for _, block in blocks_of_differences(a, b)]
    return blocks[0] if len(blocks) == 1 else _ops.cat(blocks, -2)


def by_product(a: Tensor, b: Tensor, least_share: float = LEAST_SHARE) -> Tensor:
    """|a|^2 + |b|^2 - 2 a.b in one product, and differences for the pairs where that cancels."""
    left, right = centred(a, b)
    left_squares, right_squares = squared_lengths(left), squared_lengths(right)
    left = _ops.cat((left.mul_(-2), left_squares, _ops.ones_like(left_squares)), -1)
    right = _ops.cat((right, _ops.ones_like(right_squares), right_squares), -1)
    squares = left @ right.mT
    least = left_squares * least_share + 1 / GREATEST_SQUARE[a.dtype]
    is_doubtful = (squares > least).logical_not_()
    if are_many(is_doubtful):
        del squares, is_doubtful
        if a.dtype is float32:
            return by_product(a.double(), b.double(), LEAST_SHARE_IF_WIDENED)
        return by_difference(a, b, 2)
    distances = squares.sqrt_()
    for in_a, in_b, differences in picked_differences(a, b, is_doubtful):
        distances[(*in_a, in_b[-1])] = vector_norm(differences, 2, -1, False, None)
    return distances


@function.on_host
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
    a, b = x1.to(working(dtype)), x2.to(working(dtype))
    if takes_product(a, b, p, compute_mode):
        return by_product(a, b).to(dtype)
    # With no coordinates every distance is 0, but the infinite order has no answer.
    return by_difference(a, b, p if first[-1] else 1).to(dtype)
