"""Square systems and inverses."""

from __future__ import annotations

from math import nan

from lmmc import _ops
from lmmc._errors import mismatch
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops.linalg.failures import check_nonsingular, first_zeros_on_diagonals
from lmmc._ops.linalg.lu import eliminated
from lmmc._ops.linalg.lu_steps import substitute_in_place, swap_rows
from lmmc._ops.linalg.matrices import (
    check_square,
    check_system,
    empty_solution,
    eye_like,
    holds_vectors,
)
from lmmc._ops.linalg.scaling import shrinkage
from lmmc._ops.linalg.triangular import side_by_side

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor

CheckedInverse = named_result("linalg_inv_ex", "inverse info")
CheckedSolution = named_result("linalg_solve_ex", "result info")


def solution(op: str, A: Tensor, B: Tensor, check_errors: bool) -> tuple[Tensor, Tensor]:
    """X in A X = B, which is NaN for a singular matrix, and LAPACK's `info`."""
    packed, pivots = eliminated(A, A.dtype)
    X, info = empty_solution(A, B).copy_(B), first_zeros_on_diagonals(packed)
    columns = side_by_side(A, X)
    swap_rows(columns, pivots)
    substitute_in_place(packed, columns, upper=False, is_unit=True)
    substitute_in_place(packed, columns, upper=True, is_unit=False)
    if info.any():
        if check_errors:
            check_nonsingular(op, info)
        X.masked_fill_(info.bool()[..., None, None], nan)
    return X, info


def spoiling(A: Tensor) -> Tensor:
    """1 for each matrix, or NaN if elimination may spread an infinity and then lose it.

    One that starts its row is safe, since it waits to be a pivot.
    """
    may_spread = (A.isinf() & ((A != 0).cumsum(-1) > 1)).any((-2, -1), True)
    spoilers: Tensor = _ops.where(may_spread, nan, 1.0)
    return spoilers


def inverted(op: str, A: Tensor, check_errors: bool = True) -> tuple[Tensor, Tensor]:
    check_square(op, A)
    eye = eye_like(A)
    if (factor := shrinkage(A)) is not None:
        A, eye = A * (factor * spoiling(A)), eye * factor
    return solution(op, A, eye, check_errors)


def solved(
    op: str, A: Tensor, B: Tensor, left: bool = True, check_errors: bool = True
) -> tuple[Tensor, Tensor]:
    if is_vector := holds_vectors(A, B.shape):
        if not left:
            raise mismatch(f"{op}: X A = B needs matrices as B, not vectors {tuple(B.shape)}")
        B = B.unsqueeze(-1)
    check_system(op, A, B, left)
    if (factor := shrinkage(A)) is not None:
        A, B = A * (factor * spoiling(A if left else A.mT)), B * factor
    X, info = solution(op, A if left else A.mT, B if left else B.mT, check_errors)
    return X.squeeze(-1) if is_vector else X if left else X.mT, info


@linalg_function.delegated.on_host
def inv(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of each matrix."""
    return deliver("linalg.inv", inverted("linalg.inv", A)[0], out)


@linalg_function.delegated.on_host
def inv_ex(A: Tensor, *, check_errors: bool = False, out: Sequence[Tensor] | None = None) -> Any:
    """`inv`, and the place from 1 of the first zero pivot, or 0."""
    results = CheckedInverse(inverted("linalg.inv_ex", A, check_errors))
    return deliver_all("linalg.inv_ex", results, out)


@function_and_method.delegated.on_host
def inverse(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of each matrix."""
    return deliver("inverse", inverted("inverse", input)[0], out)


@linalg_function.delegated.on_host
def solve(A: Tensor, B: Tensor, *, left: bool = True, out: Tensor | None = None) -> Tensor:
    """X in A X = B, where B holds matrices or vectors; or in X A = B if not `left`."""
    return deliver("linalg.solve", solved("linalg.solve", A, B, left)[0], out)


@linalg_function.delegated.on_host
def solve_ex(
    A: Tensor,
    B: Tensor,
    *,
    left: bool = True,
    check_errors: bool = False,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """`solve`, and the place from 1 of the first zero pivot, or 0."""
    results = CheckedSolution(solved("linalg.solve_ex", A, B, left, check_errors))
    return deliver_all("linalg.solve_ex", results, out)
