"""Triangular systems."""

from __future__ import annotations

from lmmc import _ops
from lmmc._ops.delegated import lapack
from lmmc._ops.matrices import check_system
from lmmc._ops.outputs import deliver, deliver_all
from lmmc._ops.registry import function_and_method, linalg_function
from lmmc._ops.results import named_result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor

LEAF_ORDER = 48  # larger triangles are halved, which leaves most of the work to matmul
BACKWARDS = slice(None, None, -1)

TriangularSolution = named_result("triangular_solve", "solution cloned_coefficient")


def back_substitute(A: Tensor, B: Tensor, is_unit: bool) -> Tensor:
    """NumPy has no triangular solver, but its general one finds nothing to eliminate here."""
    triangle = A.triu()
    if is_unit:
        triangle.diagonal(0, -2, -1).fill_(1)
    return lapack.solve(triangle, B)


def substitute(A: Tensor, B: Tensor, upper: bool, is_unit: bool = False) -> Tensor:
    """X in A X = B, reading one triangle of A."""
    order = A.size(-1)
    if order <= LEAF_ORDER:
        if upper:
            return back_substitute(A, B, is_unit)
        X = back_substitute(A[..., BACKWARDS, BACKWARDS], B[..., BACKWARDS, :], is_unit)
        return X.flip(-2)
    top, bottom = slice(order // 2), slice(order // 2, None)
    first, second = (bottom, top) if upper else (top, bottom)
    known = substitute(A[..., first, first], B[..., first, :], upper, is_unit)
    remainder = B[..., second, :] - A[..., second, first] @ known
    rest = substitute(A[..., second, second], remainder, upper, is_unit)
    return _ops.cat((rest, known) if upper else (known, rest), -2)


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
    X = substitute(A.mT if transpose else A, input, bool(upper) != bool(transpose), unitriangular)
    coefficients = A if X.ndim == 2 else A.expand(*X.shape[:-2], -1, -1)
    return deliver_all("triangular_solve", TriangularSolution((X, coefficients.clone())), out)
