"""Triangular systems."""

from __future__ import annotations

from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops.linalg.lapack import side_by_side
from lmmc._ops.linalg.lu_steps import substitute_directly
from lmmc._ops.linalg.matrices import check_system, empty_solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor

LEAF_ORDER = 64  # larger triangles are halved, which leaves most of the work to matmul
SPLIT_UNIT = 16  # rows or columns, so that the halves of a matrix are whole vectors

TriangularSolution = named_result("triangular_solve", "solution cloned_coefficient")


def first_half(size: int) -> int:
    """Of a size above SPLIT_UNIT."""
    return (size + SPLIT_UNIT) // (2 * SPLIT_UNIT) * SPLIT_UNIT


def substitute_by_halves(A: Tensor, X: Tensor, upper: bool, is_unit: bool) -> None:
    """Turns the column-major right-hand side X into the solution."""
    order = A.size(-1)
    if order <= LEAF_ORDER:
        substitute_directly(A, X, upper, is_unit)
        return
    top, bottom = slice(half := first_half(order)), slice(half, None)
    first, second = (bottom, top) if upper else (top, bottom)
    known, rest = X[..., first, :], X[..., second, :]
    substitute_by_halves(A[..., first, first], known, upper, is_unit)
    subtract_product(rest, A[..., second, first], known)
    substitute_by_halves(A[..., second, second], rest, upper, is_unit)


def subtract_product(target: Tensor, A: Tensor, B: Tensor) -> None:
    """From a column-major target. Taken transposed, the product has that layout too."""
    target.mT.sub_(B.mT @ A.mT)


def substitute(A: Tensor, B: Tensor, upper: bool, is_unit: bool = False) -> Tensor:
    """X in A X = B, reading one triangle of A."""
    X = empty_solution(A, B).copy_(B)
    shares_triangle = A.ndim == 2 and X.ndim > 2 and X.numel()
    substitute_by_halves(A, side_by_side(X) if shares_triangle else X, upper, is_unit)
    return X


@linalg_function.delegated.on_host
def solve_triangular(
    input: Tensor,
    B: Tensor,
    *,
    upper: bool,
    left: bool = True,
    unitriangular: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """X in A X = B, or in X A = B if not `left`, reading only one triangle of A."""
    check_system("linalg.solve_triangular", input, B, left)
    if left:
        X = substitute(input, B, upper, unitriangular)
    else:
        X = substitute(input.mT, B.mT, not upper, unitriangular).mT
    return deliver("linalg.solve_triangular", X, out)


@function_and_method
def triangular_solve(
    input: Tensor,
    A: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
    *,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """The older `linalg.solve_triangular`, which takes B first and also gives a copy of A."""
    check_system("triangular_solve", A, input)
    X = solve_triangular(
        A.mT if transpose else A, input, upper=upper != transpose, unitriangular=unitriangular
    )
    coefficients = A if X.ndim == 2 else A.expand(*X.shape[:-2], -1, -1)
    return deliver_all("triangular_solve", TriangularSolution((X, coefficients.clone())), out)
