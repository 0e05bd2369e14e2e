"""Triangular systems."""

from __future__ import annotations

from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops.linalg.lu_steps import substitute_in_place
from lmmc._ops.linalg.matrices import check_system, empty_solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor

TriangularSolution = named_result("triangular_solve", "solution cloned_coefficient")


def side_by_side(A: Tensor, X: Tensor) -> Tensor:
    """A view of the column-major batch X as one matrix, if all of it shares one A."""
    return X.mT.flatten(0, -2).mT if A.ndim == 2 and X.ndim > 2 and X.numel() else X


def substitute(A: Tensor, B: Tensor, upper: bool, is_unit: bool = False) -> Tensor:
    """X in A X = B, reading one triangle of A."""
    X = empty_solution(A, B).copy_(B)
    substitute_in_place(A, side_by_side(A, X), upper, is_unit)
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
