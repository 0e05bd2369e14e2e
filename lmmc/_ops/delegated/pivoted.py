"""LU and LDL factors with their pivots. NumPy lacks these, and SciPy takes one matrix at a time."""

from __future__ import annotations

from functools import cache, partial
from itertools import product

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch, unsupported
from lmmc._ops.delegated.bridge import delegate_into, library
from lmmc._ops.delegated.failures import check_nonsingular, first_zeros_on_diagonals
from lmmc._ops.matrices import (
    check_dtype,
    check_matrices,
    check_square,
    check_system,
    column_major,
    empty_solution,
    identity,
)
from lmmc._ops.outputs import deliver, deliver_all
from lmmc._ops.registry import function, function_and_method, linalg_function, method
from lmmc._ops.results import named_result
from lmmc._tensor.dtypes import bool as bool_dtype
from lmmc._tensor.dtypes import complex64, complex128, float32, float64, int32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from lmmc._tensor.dtypes import dtype
    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Array

PREFIXES = {float32: "s", float64: "d", complex64: "c", complex128: "z"}
WORKSPACE_COLUMNS = 64  # with too few, the LDL routines do not work in blocks

PackedLU = named_result("linalg_lu_factor", "LU pivots")
CheckedLU = named_result("linalg_lu_factor_ex", "LU pivots info")
LinalgFactors = named_result("linalg_lu", "P L U")
Factors = named_result("lu_unpack", "P L U")
PackedLDL = named_result("linalg_ldl_factor", "LD pivots")
CheckedLDL = named_result("linalg_ldl_factor_ex", "LD pivots info")


@cache
def routine(op: str, name: str, of: dtype) -> Any:
    return getattr(library(op, "scipy.linalg.lapack"), PREFIXES[of] + name)


def for_each_matrix(step: Callable[..., object], target: Tensor, *operands: Tensor) -> None:
    """Calls `step` with each column-major matrix of the target, and the operands' parts for it.

    SciPy overwrites a column-major matrix when allowed to, so the target can be a result.
    """
    if target.numel():
        delegate_into(step if target.ndim == 2 else partial(loop, step), target, *operands)


def loop(step: Callable[..., object], *arrays: Any) -> None:
    for index in product(*map(range, arrays[0].shape[:-2])):
        step(*[array[(*index, ...)] for array in arrays])


def solve_each(
    packed: Tensor, pivots: Tensor, B: Tensor, step: Callable[[Array, Array, Array], object]
) -> Tensor:
    X = empty_solution(packed, B).copy_(B)
    if batch := X.shape[:-2]:
        packed, pivots = packed.expand(*batch, -1, -1), pivots.expand(*batch, -1)
    for_each_matrix(step, X, packed, pivots)
    return X


def check_pivots(op: str, packed: Tensor, pivots: Tensor, rows: Tensor) -> None:
    """LAPACK trusts pivots, and would write wherever their `rows` point."""
    shape = tuple(packed.shape)
    if pivots.shape != (*shape[:-2], min(shape[-2:])):
        raise mismatch(f"{op}: pivots of shape {tuple(pivots.shape)} do not fit shape {shape}")
    if rows.numel() and not 1 <= rows.min().item() <= rows.max().item() <= shape[-2]:
        raise invalid(f"{op}: each pivot must name a row from 1 to {shape[-2]}")


@cache
def lu_step(op: str, of: dtype) -> Callable[[Array, Array], None]:
    getrf = routine(op, "getrf", of)

    def step(matrix: Array, pivots: Array) -> None:
        pivots[...] = getrf(matrix, True)[1]  # overwrites it

    return step


def lu_factors(op: str, A: Tensor, pivot: bool) -> tuple[Tensor, Tensor]:
    shape, given = check_matrices(op, A), A.dtype
    if not pivot:
        raise error(Status.NOT_IMPLEMENTED, f"{op}: the CPU has no LU without pivoting")
    packed = column_major(shape, given).copy_(A)
    pivots = _ops.empty(
        shape[:-1] if shape[-2] <= shape[-1] else shape[:-2] + shape[-1:], dtype=int32
    )
    for_each_matrix(lu_step(op, given), packed, pivots)
    return packed, pivots.add_(1)  # SciPy counts these pivots from 0


def lu_with_info(op: str, A: Tensor, pivot: bool, check_errors: bool) -> tuple[Tensor, ...]:
    packed, pivots = lu_factors(op, A, pivot)
    info = first_zeros_on_diagonals(packed)
    if check_errors:
        check_nonsingular(op, info)
    return packed, pivots, info


@linalg_function
def lu_factor(A: Tensor, *, pivot: bool = True, out: Sequence[Tensor] | None = None) -> Any:
    """L and U in one matrix, and the row from 1 that each was swapped with. Needs SciPy."""
    results = PackedLU(lu_with_info("linalg.lu_factor", A, pivot, True)[:2])
    return deliver_all("linalg.lu_factor", results, out)


@linalg_function
def lu_factor_ex(
    A: Tensor,
    *,
    pivot: bool = True,
    check_errors: bool = False,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """`lu_factor`, and the place from 1 of the first zero pivot, or 0. Needs SciPy."""
    results = CheckedLU(lu_with_info("linalg.lu_factor_ex", A, pivot, check_errors))
    return deliver_all("linalg.lu_factor_ex", results, out)


@method.named("lu").transparent
def lu_method(input: Tensor, pivot: bool = True, get_infos: bool = False) -> Any:
    """`lmmc.lu`, always as a plain tuple. Needs SciPy."""
    return tuple(lu(input, pivot, get_infos))


@function.transparent
def lu(
    A: Tensor, pivot: bool = True, get_infos: bool = False, out: Sequence[Tensor] | None = None
) -> Any:
    """The older `linalg.lu_factor_ex`, which gives `info` only if asked. Needs SciPy."""
    results = lu_factor_ex(A, pivot=pivot)
    return deliver_all("lu", results if get_infos else results[:2], out)


def permutation(op: str, packed: Tensor, pivots: Tensor) -> Tensor:
    laswp = routine(op, "laswp", packed.dtype)

    def step(matrix: Array, swaps: Array) -> None:
        laswp(matrix, swaps - 1, overwrite_a=True)

    transposed = identity((*packed.shape[:-1], packed.size(-2)), packed.dtype)
    if pivots.numel():
        for_each_matrix(step, transposed, pivots)
    return transposed.mT


def triangles(packed: Tensor) -> tuple[Tensor, Tensor]:
    inner = min(packed.shape[-2:])
    L = packed[..., :inner].tril()
    L.diagonal(0, -2, -1).fill_(1)
    return L, packed[..., :inner, :].triu()


@linalg_function.named("lu")
def linalg_lu(A: Tensor, *, pivot: bool = True, out: Sequence[Tensor] | None = None) -> Any:
    """A permutation P, unit lower triangular L and upper U, with A = P L U. Needs SciPy."""
    packed, pivots = lu_factors("linalg.lu", A, pivot)
    results = LinalgFactors((permutation("linalg.lu", packed, pivots), *triangles(packed)))
    return deliver_all("linalg.lu", results, out)


@function
def lu_unpack(
    LU_data: Tensor,
    LU_pivots: Tensor,
    unpack_data: bool = True,
    unpack_pivots: bool = True,
    *,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """P, L and U from what `linalg.lu_factor` gives; those not asked for are empty. Needs SciPy."""
    check_matrices("lu_unpack", LU_data)
    P, L, U = [_ops.empty(0, dtype=LU_data.dtype) for _ in range(3)]
    if unpack_pivots:
        check_dtype("lu_unpack", "the pivots", LU_pivots, int32)
        check_pivots("lu_unpack", LU_data, LU_pivots, LU_pivots)
        P = permutation("lu_unpack", LU_data, LU_pivots)
    if unpack_data:
        L, U = triangles(LU_data)
    return deliver_all("lu_unpack", Factors((P, L, U)), out)


def lu_solution(
    op: str, packed: Tensor, pivots: Tensor, B: Tensor, left: bool, adjoint: bool
) -> Tensor:
    check_system(op, packed, B, left)
    check_dtype(op, "the pivots", pivots, int32)
    check_pivots(op, packed, pivots, pivots)
    getrs = routine(op, "getrs", packed.dtype)
    trans = 2 if bool(adjoint) == bool(left) else 0  # X A = B is A^H X^H = B^H

    def step(X: Array, factors: Array, swaps: Array) -> None:
        getrs(factors, swaps - 1, X, trans, overwrite_b=True)

    X = solve_each(packed, pivots, B if left else B.mH, step)
    return X if left else X.mH


@linalg_function.named("lu_solve")
def linalg_lu_solve(
    LU: Tensor,
    pivots: Tensor,
    B: Tensor,
    *,
    left: bool = True,
    adjoint: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """`solve` for A or its adjoint, from what `lu_factor` gives. Needs SciPy."""
    X = lu_solution("linalg.lu_solve", LU, pivots, B, left, adjoint)
    return deliver("linalg.lu_solve", X, out)


@function_and_method.transparent
def lu_solve(
    input: Tensor, LU_data: Tensor, LU_pivots: Tensor, *, out: Tensor | None = None
) -> Tensor:
    """The older `linalg.lu_solve`, which takes B first. Needs SciPy."""
    return linalg_lu_solve(LU_data, LU_pivots, input, out=out)


def ldl_factors(op: str, A: Tensor, hermitian: bool, check_errors: bool) -> tuple[Tensor, ...]:
    shape = check_square(op, A)
    factor = routine(op, "hetrf" if hermitian and A.is_complex() else "sytrf", A.dtype)

    def step(matrix: Array, pivots: Array, info: Array) -> None:
        _, pivots[...], info[...] = factor(
            matrix, lower=True, lwork=shape[-1] * WORKSPACE_COLUMNS, overwrite_a=True
        )

    packed = column_major(shape, A.dtype).copy_(A).tril_()
    pivots, info = _ops.empty(shape[:-1], dtype=int32), _ops.zeros(shape[:-2], dtype=int32)
    for_each_matrix(step, packed, pivots, info)
    if check_errors:
        check_nonsingular(op, info)
    return packed, pivots, info


@linalg_function
def ldl_factor(
    input: Tensor, *, hermitian: bool = False, out: Sequence[Tensor] | None = None
) -> Any:
    """The packed L D L^T or L D L^H factors of a lower triangle, and their pivots. Needs SciPy."""
    results = PackedLDL(ldl_factors("linalg.ldl_factor", input, hermitian, True)[:2])
    return deliver_all("linalg.ldl_factor", results, out)


@linalg_function
def ldl_factor_ex(
    input: Tensor,
    *,
    hermitian: bool = False,
    check_errors: bool = False,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """`ldl_factor`, and the place from 1 of the first zero pivot, or 0. Needs SciPy."""
    results = CheckedLDL(ldl_factors("linalg.ldl_factor_ex", input, hermitian, check_errors))
    return deliver_all("linalg.ldl_factor_ex", results, out)


@linalg_function
def ldl_solve(
    LD: Tensor, pivots: Tensor, B: Tensor, *, hermitian: bool = False, out: Tensor | None = None
) -> Tensor:
    """X in A X = B, from what `ldl_factor` gives. Needs SciPy."""
    op = "linalg.ldl_solve"
    check_system(op, LD, B)
    if pivots.is_floating_point() or pivots.is_complex() or pivots.dtype is bool_dtype:
        raise unsupported(op, pivots.dtype)
    check_pivots(op, LD, pivots, pivots.abs())
    is_in_block = pivots < 0
    is_block_open = is_in_block.cumsum(-1) % 2 == 1
    if (is_block_open & ~is_in_block).any() or is_block_open[..., -1:].any():
        raise invalid(f"{op}: negative pivots mark 2 by 2 blocks, so they must come in pairs")
    solve = routine(op, "hetrs" if hermitian and LD.is_complex() else "sytrs", LD.dtype)

    def step(X: Array, factors: Array, swaps: Array) -> None:
        solve(factors, swaps, X, lower=True, overwrite_b=True)

    return deliver(op, solve_each(LD, pivots.int(), B, step), out)
