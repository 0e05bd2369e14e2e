"""LU factors with their pivots, and what is solved with them."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function, function_and_method, linalg_function, method
from lmmc._ops._framework.results import named_result
from lmmc._ops.linalg.failures import check_nonsingular, first_zeros_on_diagonals
from lmmc._ops.linalg.lu_steps import eliminate, substitute_in_place, swap_rows
from lmmc._ops.linalg.matrices import (
    check_dtype,
    check_matrices,
    check_system,
    column_major,
    empty_solution,
    identity,
)
from lmmc._ops.linalg.scaling import shrinkage
from lmmc._tensor.dtypes import int32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import DType

PackedLU = named_result("linalg_lu_factor", "LU pivots")
CheckedLU = named_result("linalg_lu_factor_ex", "LU pivots info")
LinalgFactors = named_result("linalg_lu", "P L U")
Factors = named_result("lu_unpack", "P L U")


def check_pivots(op: str, packed: Tensor, pivots: Tensor, rows: Tensor) -> None:
    """`rows` are those that the pivots name, from 1. LAPACK would write wherever they point."""
    shape = tuple(packed.shape)
    if pivots.shape != (*shape[:-2], min(shape[-2:])):
        raise mismatch(f"{op}: pivots of shape {tuple(pivots.shape)} do not fit shape {shape}")
    if rows.numel() and not 1 <= rows.min().item() <= rows.max().item() <= shape[-2]:
        raise invalid(f"{op}: each pivot must name a row from 1 to {shape[-2]}")


def eliminated(A: Tensor, dtype: DType) -> tuple[Tensor, Tensor]:
    """L and U in one matrix, and the pivots."""
    shape = tuple(A.shape)
    rows, columns = shape[-2:]
    packed = column_major(shape, dtype).copy_(A)
    pivots = _ops.empty(shape[:-1] if rows <= columns else (*shape[:-2], columns), dtype=int32)
    eliminate(packed, pivots)
    return packed, pivots


def lu_factors(op: str, A: Tensor, pivot: bool) -> tuple[Tensor, Tensor]:
    check_matrices(op, A)
    if not pivot:
        raise error(Status.NOT_IMPLEMENTED, f"{op}: the CPU has no LU without pivoting")
    if (factor := shrinkage(A)) is None:
        return eliminated(A, A.dtype)
    packed, pivots = eliminated(A * factor, A.dtype)
    return packed.copy_(packed.tril(-1) + packed.triu() / factor), pivots


def lu_with_info(op: str, A: Tensor, pivot: bool, check_errors: bool) -> tuple[Tensor, ...]:
    packed, pivots = lu_factors(op, A, pivot)
    info = first_zeros_on_diagonals(packed)
    if check_errors:
        check_nonsingular(op, info)
    return packed, pivots, info


@linalg_function.delegated.on_host
def lu_factor(A: Tensor, *, pivot: bool = True, out: Sequence[Tensor] | None = None) -> Any:
    """L and U in one matrix, and the row from 1 that each was swapped with."""
    results = PackedLU(lu_with_info("linalg.lu_factor", A, pivot, True)[:2])
    return deliver_all("linalg.lu_factor", results, out)


@linalg_function.delegated.on_host
def lu_factor_ex(
    A: Tensor,
    *,
    pivot: bool = True,
    check_errors: bool = False,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """`lu_factor`, and the place from 1 of the first zero pivot, or 0."""
    results = CheckedLU(lu_with_info("linalg.lu_factor_ex", A, pivot, check_errors))
    return deliver_all("linalg.lu_factor_ex", results, out)


@method.named("lu")
def lu_method(input: Tensor, pivot: bool = True, get_infos: bool = False) -> Any:
    """`lmmc.lu`, always as a plain tuple."""
    return tuple(lu(input, pivot, get_infos))


@function
def lu(
    A: Tensor, pivot: bool = True, get_infos: bool = False, out: Sequence[Tensor] | None = None
) -> Any:
    """The older `linalg.lu_factor_ex`, which gives `info` only if asked."""
    results = lu_factor_ex(A, pivot=pivot)
    return deliver_all("lu", results if get_infos else results[:2], out)


def permutation(packed: Tensor, pivots: Tensor) -> Tensor:
    transposed = identity((*packed.shape[:-1], packed.size(-2)), packed.dtype)
    swap_rows(transposed, pivots)
    return transposed.mT


def triangles(packed: Tensor) -> tuple[Tensor, Tensor]:
    inner = min(packed.shape[-2:])
    L = packed[..., :inner].tril()
    L.diagonal(0, -2, -1).fill_(1)
    return L, packed[..., :inner, :].triu()


@linalg_function.delegated.on_host.named("lu")
def linalg_lu(A: Tensor, *, pivot: bool = True, out: Sequence[Tensor] | None = None) -> Any:
    """A permutation P, unit lower triangular L and upper U, with A = P L U."""
    packed, pivots = lu_factors("linalg.lu", A, pivot)
    results = LinalgFactors((permutation(packed, pivots), *triangles(packed)))
    return deliver_all("linalg.lu", results, out)


@function.delegated.on_host
def lu_unpack(
    LU_data: Tensor,
    LU_pivots: Tensor,
    unpack_data: bool = True,
    unpack_pivots: bool = True,
    *,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """P, L and U from what `linalg.lu_factor` gives; those not asked for are empty."""
    check_matrices("lu_unpack", LU_data)
    P, L, U = [_ops.empty(0, dtype=LU_data.dtype) for _ in range(3)]
    if unpack_pivots:
        check_dtype("lu_unpack", "the pivots", LU_pivots, int32)
        check_pivots("lu_unpack", LU_data, LU_pivots, LU_pivots)
        P = permutation(LU_data, LU_pivots)
    if unpack_data:
        L, U = triangles(LU_data)
    return deliver_all("lu_unpack", Factors((P, L, U)), out)


def lu_solution(
    op: str, packed: Tensor, pivots: Tensor, B: Tensor, left: bool, adjoint: bool
) -> Tensor:
    check_system(op, packed, B, left)
    check_dtype(op, "the pivots", pivots, int32)
    check_pivots(op, packed, pivots, pivots)
    B = B if left else B.mH
    X = empty_solution(packed, B).copy_(B)
    if adjoint == left:  # X A = B is A^H X^H = B^H
        flipped = packed.mH
        substitute_in_place(flipped, X, upper=False, is_unit=False)
        substitute_in_place(flipped, X, upper=True, is_unit=True)
        swap_rows(X, pivots, undoes=True)
    else:
        swap_rows(X, pivots)
        substitute_in_place(packed, X, upper=False, is_unit=True)
        substitute_in_place(packed, X, upper=True, is_unit=False)
    return X if left else X.mH


@linalg_function.delegated.on_host.named("lu_solve")
def linalg_lu_solve(
    LU: Tensor,
    pivots: Tensor,
    B: Tensor,
    *,
    left: bool = True,
    adjoint: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """`solve` for A or its adjoint, from what `lu_factor` gives."""
    X = lu_solution("linalg.lu_solve", LU, pivots, B, left, adjoint)
    return deliver("linalg.lu_solve", X, out)


@function_and_method
def lu_solve(
    input: Tensor, LU_data: Tensor, LU_pivots: Tensor, *, out: Tensor | None = None
) -> Tensor:
    """The older `linalg.lu_solve`, which takes B first."""
    return linalg_lu_solve(LU_data, LU_pivots, input, out=out)
