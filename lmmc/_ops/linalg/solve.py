"""Square systems and inverses."""

from __future__ import annotations

from math import nan, prod

from lmmc import _ops
from lmmc._errors import mismatch
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops.linalg import lapack
from lmmc._ops.linalg.failures import (
    are_finite,
    check_nonsingular,
    first_failures,
    is_surely_finite,
)
from lmmc._ops.linalg.matrices import check_square, check_system, column_major, holds_vectors
from lmmc._ops.linalg.scaling import shrinkage
from lmmc._tensor.dtypes import float64, int32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import DType

CheckedInverse = named_result("linalg_inv_ex", "inverse info")
CheckedSolution = named_result("linalg_solve_ex", "result info")


def in_general_position(shape: tuple[int, ...], dtype: DType) -> Tensor:
    """Numbers that follow no pattern that a matrix might share, and are the same at every call."""
    return _ops.arange(1, prod(shape) + 1, dtype=float64).square().sin().view(shape).to(dtype)


def are_singular(A: Tensor) -> Tensor:
    zeros = _ops.zeros(A.size(-1), 1, dtype=A.dtype)
    return lapack.solve(A, zeros).isnan().any((-2, -1)) & are_finite(A)


def first_zero_pivots(A: Tensor) -> Tensor:
    def fails(matrices: Tensor, is_kept: Tensor) -> Tensor:
        # A pivot depends on no later column, so those can be any that are in general position.
        scattered = in_general_position(tuple(matrices.shape[-2:]), matrices.dtype)
        return are_singular(matrices.where(is_kept, scattered))

    return first_failures(A, are_singular(A), fails)


def info_of(op: str, A: Tensor, X: Tensor, check_errors: bool) -> Tensor:
    """LAPACK's `info` for A, which has given the solution X."""
    if X.numel() and is_surely_finite(X):
        return _ops.zeros(A.shape[:-2], dtype=int32)
    info = first_zero_pivots(A)
    if check_errors:
        check_nonsingular(op, info)
    return info


def spoiling(A: Tensor) -> Tensor:
    """1 for each matrix, or NaN if elimination may spread an infinity and then lose it.

    One that starts its row is safe, since it waits to be a pivot.
    """
    may_spread = (A.isinf() & ((A != 0).cumsum(-1) > 1)).any((-2, -1), True)
    spoilers: Tensor = _ops.where(may_spread, nan, 1.0)
    return spoilers


def inverted(op: str, A: Tensor, check_errors: bool = True) -> tuple[Tensor, Tensor]:
    X = column_major(check_square(op, A), A.dtype)
    if (factor := shrinkage(A)) is not None:
        A = A * (factor * spoiling(A))
        X = lapack.solve(A, _ops.eye(A.size(-1), dtype=A.dtype) * factor)
    elif X.numel():
        lapack.run("inv", A, X)
    return X, info_of(op, A, X, check_errors)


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
    X = lapack.solve(A, B) if left else lapack.solve(A.mT, B.mT).mT
    return X.squeeze(-1) if is_vector else X, info_of(op, A if left else A.mT, X, check_errors)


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
