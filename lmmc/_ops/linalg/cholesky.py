"""Cholesky factors, and what is solved with them."""

from __future__ import annotations

from math import nan

from lmmc import _ops
from lmmc._enums import Status
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops.linalg import lapack
from lmmc._ops.linalg.failures import (
    check_nonsingular,
    failure,
    first_places,
    first_zeros_on_diagonals,
    is_surely_finite,
)
from lmmc._ops.linalg.lu_steps import factor_cholesky
from lmmc._ops.linalg.matrices import check_square, check_system, column_major
from lmmc._ops.linalg.triangular import solve_triangular, substitute
from lmmc._tensor.dtypes import int32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor

NATIVE_ORDER = 32  # above which LAPACK is the faster, though NumPy does not say where it failed
LEAF_ORDER = 64  # above which halving a triangle saves work

CheckedFactor = named_result("linalg_cholesky_ex", "L info")


def factor(op: str, input: Tensor, upper: bool, check_errors: bool) -> tuple[Tensor, Tensor | None]:
    """The factor, and LAPACK's `info` unless all of that is 0. Any NaN reaches the last pivot."""
    shape = check_square(op, input)
    A = input.mT if upper else input  # A = U^H U, so A^T = U^T (U^T)^H
    L, info = column_major(shape, A.dtype), None
    if shape[-1] > NATIVE_ORDER and L.numel():
        lapack.run("cholesky_lo", A, L)
        if is_surely_finite(L[..., -1, -1]):
            return L.mT if upper else L, None
    U = column_major(shape, A.dtype).copy_(A.mT)
    factor_cholesky(U)
    L.copy_(U.mT)
    if shape[-1] and not is_surely_finite(L[..., -1, -1]):
        info = first_places(L.diagonal(0, -2, -1).isnan())
        if check_errors and info.any():
            reason = "the matrix is not positive definite, from its leading minor of order {}"
            raise failure(op, Status.NOT_POSITIVE_DEFINITE, info, reason)
        L.masked_fill_(info.bool()[..., None, None], nan)
    return L.mT if upper else L, info


@linalg_function.delegated.on_host.named("cholesky")
def linalg_cholesky(input: Tensor, *, upper: bool = False, out: Tensor | None = None) -> Tensor:
    """The lower triangular L with A = L L^H, or with `upper` L^H. It reads that triangle of A."""
    return deliver("linalg.cholesky", factor("linalg.cholesky", input, upper, True)[0], out)


@linalg_function.delegated.on_host
def cholesky_ex(
    input: Tensor,
    *,
    upper: bool = False,
    check_errors: bool = False,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """`cholesky`, and the order of the first minor that is not positive definite, or 0."""
    L, info = factor("linalg.cholesky_ex", input, upper, check_errors)
    if info is None:
        info = _ops.zeros(L.shape[:-2], dtype=int32)
    return deliver_all("linalg.cholesky_ex", CheckedFactor((L, info)), out)


@function_and_method.delegated.on_host
def cholesky(input: Tensor, upper: bool = False, *, out: Tensor | None = None) -> Tensor:
    """The older `linalg.cholesky`."""
    return deliver("cholesky", factor("cholesky", input, upper, True)[0], out)


@function_and_method
def cholesky_solve(
    input: Tensor, input2: Tensor, upper: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """X in A X = `input`, given the Cholesky factor of A."""
    check_system("cholesky_solve", input2, input)
    L, U = (input2.mH, input2) if upper else (input2, input2.mH)
    X = solve_triangular(U, solve_triangular(L, input, upper=False), upper=True)
    return deliver("cholesky_solve", X, out)


def inverse_from_factor(U: Tensor) -> Tensor:
    """The inverse of U^H U. Its last diagonal block is the same function of U's."""
    order = U.size(-1)
    if order <= LEAF_ORDER:
        root = substitute(U, _ops.eye(order, dtype=U.dtype), True)
        return root @ root.mH
    half = order // 2
    head = U[..., :half, :half]
    coupling = substitute(head, U[..., :half, half:], True)
    last = inverse_from_factor(U[..., half:, half:])
    side = (coupling @ last).neg_()
    first = inverse_from_factor(head) - side @ coupling.mH
    return _ops.cat((_ops.cat((first, side), -1), _ops.cat((side.mH, last), -1)), -2)


@function_and_method.delegated.on_host
def cholesky_inverse(input: Tensor, upper: bool = False, *, out: Tensor | None = None) -> Tensor:
    """The inverse of A, given its Cholesky factor."""
    check_square("cholesky_inverse", input)
    check_nonsingular("cholesky_inverse", first_zeros_on_diagonals(input))
    return deliver("cholesky_inverse", inverse_from_factor(input if upper else input.mH), out)
