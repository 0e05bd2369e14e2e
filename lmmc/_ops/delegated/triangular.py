"""Triangular systems."""

from __future__ import annotations

from lmmc._ops.delegated.bridge import delegate_into
from lmmc._ops.delegated.lapack import UNTHREADED_SIZE, routine, side_by_side
from lmmc._ops.matrices import check_system, empty_solution
from lmmc._ops.outputs import deliver, deliver_all
from lmmc._ops.registry import function_and_method, linalg_function
from lmmc._ops.results import named_result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor

LEAF_ORDER = 48  # larger triangles are halved, which leaves most of the work to matmul
ROWS_REVERSED = (..., slice(None, None, -1), slice(None))
BOTH_REVERSED = (..., slice(None, None, -1), slice(None, None, -1))

TriangularSolution = named_result("triangular_solve", "solution cloned_coefficient")


def substitute_directly(A: Tensor, B: Tensor, X: Tensor, upper: bool, is_unit: bool) -> None:
    """NumPy has no triangular solver, but its general one finds nothing to eliminate here."""
    if not upper:
        A, B, X = A[BOTH_REVERSED], B[ROWS_REVERSED], X[ROWS_REVERSED]
    triangle = A.triu()
    if is_unit:
        triangle.diagonal(0, -2, -1).fill_(1)
    delegate_into(routine("solve"), triangle, B, X)


def substitute_by_halves(A: Tensor, X: Tensor, upper: bool, is_unit: bool) -> None:
    """Turns the column-major right-hand side X into the solution."""
    order = A.size(-1)
    if order <= LEAF_ORDER:
        for columns in X.split(UNTHREADED_SIZE // order, -1):
            substitute_directly(A, columns, columns, upper, is_unit)
        return
    top, bottom = slice(order // 2), slice(order // 2, None)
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
    X = empty_solution(A, B)
    if X.ndim == 2 and 0 < X.numel() <= UNTHREADED_SIZE and A.size(-1) <= LEAF_ORDER:
        substitute_directly(A, B, X, upper, is_unit)
    elif X.numel():
        X.copy_(B)
        substitute_by_halves(A, side_by_side(X) if A.ndim == 2 else X, upper, is_unit)
    return X


@linalg_function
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


@function_and_method.transparent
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
