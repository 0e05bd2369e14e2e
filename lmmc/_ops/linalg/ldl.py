"""LDL factors with their pivots. NumPy lacks these, and SciPy takes one matrix at a time."""

from __future__ import annotations

from functools import cache, partial
from itertools import product

from lmmc import _ops
from lmmc._errors import invalid, unsupported
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops.interop.numpy_bridge import delegate_into, library
from lmmc._ops.linalg.failures import check_nonsingular
from lmmc._ops.linalg.lu import check_pivots
from lmmc._ops.linalg.matrices import (
    check_square,
    check_system,
    column_major,
    empty_solution,
)
from lmmc._ops.linalg.scaling import shrinkage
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


def ldl_factors(op: str, A: Tensor, hermitian: bool, check_errors: bool) -> tuple[Tensor, ...]:
    shape = check_square(op, A)
    factor = routine(op, "hetrf" if hermitian and A.is_complex() else "sytrf", A.dtype)

    def step(matrix: Array, pivots: Array, info: Array) -> None:
        _, pivots[...], info[...] = factor(
            matrix, lower=True, lwork=shape[-1] * WORKSPACE_COLUMNS, overwrite_a=True
        )

    packed = column_major(shape, A.dtype).copy_(A).tril_()
    pivots, info = _ops.empty(shape[:-1], dtype=int32), _ops.zeros(shape[:-2], dtype=int32)
    if (shrink := shrinkage(packed)) is not None:
        packed.mul_(shrink)
    for_each_matrix(step, packed, pivots, info)
    if shrink is not None:  # only D has the matrix's scale, and it has blocks of 1 and 2 rows
        is_block_open = (pivots < 0).cumsum(-1)[..., :-1] % 2 == 1
        packed.diagonal(0, -2, -1).div_(shrink[..., 0])
        packed.diagonal(-1, -2, -1).div_(shrink[..., 0].where(is_block_open, 1))
    if check_errors:
        check_nonsingular(op, info)
    return packed, pivots, info


@linalg_function.delegated.on_host
def ldl_factor(
    input: Tensor, *, hermitian: bool = False, out: Sequence[Tensor] | None = None
) -> Any:
    """The packed L D L^T or L D L^H factors of a lower triangle, and their pivots. Needs SciPy."""
    results = PackedLDL(ldl_factors("linalg.ldl_factor", input, hermitian, True)[:2])
    return deliver_all("linalg.ldl_factor", results, out)


@linalg_function.delegated.on_host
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


@linalg_function.delegated.on_host
def ldl_solve(
    LD: Tensor, pivots: Tensor, B: Tensor, *, hermitian: bool = False, out: Tensor | None = None
) -> Tensor:
    """X in A X = B, from what `ldl_factor` gives. Needs SciPy."""
    op = "linalg.ldl_solve"
    # LAPACK trusts what is checked below, so no other thread may change it afterwards.
    LD, pivots, B = LD[...], pivots.clone(), B[...]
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
