"""Powers and exponentials of matrices, and the rest of `linalg` that only rearranges."""

from __future__ import annotations

from math import factorial, nan, prod

from lmmc import _ops
from lmmc._errors import invalid, mismatch, unsupported
from lmmc._ops.checks import as_axes, as_int, check_inexact
from lmmc._ops.delegated.systems import inverted, solved
from lmmc._ops.matrices import check_square
from lmmc._ops.outputs import deliver
from lmmc._ops.registry import function_and_method, linalg_function
from lmmc._tensor import dtypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Shape

# The 1-norms up to which exp's Taylor series, cut after degree 16, is exact to rounding.
TAYLOR_RADIUS = {dtypes.float32: 2.0, dtypes.float64: 0.75}
TAYLOR_DEGREE, TAYLOR_BLOCK = 16, 4


def power(op: str, A: Tensor, n: int) -> Tensor:
    shape, n = check_square(op, A, any_dtype=True), as_int(op, n)
    if n == 0:
        return _ops.eye(shape[-1], dtype=A.dtype).expand(shape).contiguous()
    if n == 1:
        return A.clone()
    base = inverted(op, A)[0] if n < 0 else A
    if base.is_floating_point() and base.itemsize == 2:
        base = base.float()
    result = base
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result
        if bit == "1":
            result = result @ base
    return result.to(A.dtype)


@linalg_function.named("matrix_power")
def linalg_matrix_power(input: Tensor, n: int, *, out: Tensor | None = None) -> Tensor:
    """Each matrix to a whole power, which may be negative."""
    return deliver("linalg.matrix_power", power("linalg.matrix_power", input, n), out)


@function_and_method
def matrix_power(input: Tensor, n: int, *, out: Tensor | None = None) -> Tensor:
    """Each matrix to a whole power, which may be negative."""
    return deliver("matrix_power", power("matrix_power", input, n), out)


def taylor_exponential(A: Tensor) -> Tensor:
    """In six products, as a polynomial in the fourth power (Paterson and Stockmeyer)."""
    powers = [_ops.eye(A.size(-1), dtype=A.dtype), A]
    while len(powers) <= TAYLOR_BLOCK:
        powers.append(powers[-1] @ A)
    total = powers[TAYLOR_BLOCK] * (1 / factorial(TAYLOR_DEGREE))
    for degree in reversed(range(TAYLOR_DEGREE)):
        total.add_(powers[degree % TAYLOR_BLOCK], alpha=1 / factorial(degree))
        if degree and degree % TAYLOR_BLOCK == 0:
            total = total @ powers[TAYLOR_BLOCK]
    return total


def exponential(op: str, input: Tensor) -> Tensor:
    """Halves each matrix until the series converges, and squares the sum as many times."""
    order = check_square(op, input, any_dtype=True)[-1]
    check_inexact(op, input)
    if order == 1 or not input.numel():
        return input.exp()
    A = input.float() if input.itemsize == 2 else input
    norms = A.abs().sum(-2, True).amax(-1, True)
    halvings = (norms / TAYLOR_RADIUS[norms.dtype]).log2().ceil().clamp(min=0)
    is_finite = halvings.isfinite()
    result = taylor_exponential(A * (-halvings).exp2().where(is_finite, nan))
    halvings = halvings.where(is_finite, 0)
    fewest = halvings.min().item()
    for done in range(int(halvings.max().item())):
        square = result @ result
        result = square if done < fewest else square.where(halvings > done, result)
    return result.to(input.dtype)


@linalg_function.named("matrix_exp")
def linalg_matrix_exp(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The exponential of each matrix."""
    return deliver("linalg.matrix_exp", exponential("linalg.matrix_exp", input), out)


@function_and_method
def matrix_exp(input: Tensor) -> Tensor:
    """The exponential of each matrix."""
    return exponential("matrix_exp", input)


def as_square_matrix(op: str, input: Tensor, row_axes: int) -> Tensor:
    rows, columns = prod(input.shape[:row_axes]), prod(input.shape[row_axes:])
    if rows != columns:
        raise mismatch(f"{op}: shape {tuple(input.shape)} is not square, split at axis {row_axes}")
    return input.reshape(rows, columns)


@linalg_function
def tensorinv(input: Tensor, ind: int = 2, *, out: Tensor | None = None) -> Tensor:
    """The inverse under `tensordot`, where the first `ind` axes make the rows."""
    op = "linalg.tensorinv"
    if not 0 < (ind := as_int(op, ind)) <= input.ndim:
        raise invalid(f"{op}: ind must be from 1 to the rank, {input.ndim}, not {ind}")
    inverse, _ = inverted(op, as_square_matrix(op, input, ind))
    return deliver(op, inverse.reshape(input.shape[ind:] + input.shape[:ind]), out)


@linalg_function
def tensorsolve(
    input: Tensor, other: Tensor, dims: Shape | None = None, *, out: Tensor | None = None
) -> Tensor:
    """X in `tensordot(input, X, X.ndim) = other`, once the axes `dims` are moved to the end."""
    op = "linalg.tensorsolve"
    if dims is not None:
        axes = as_axes(op, dims, input.ndim)
        input = input.movedim(axes, tuple(range(-len(axes), 0)))
    X, _ = solved(op, as_square_matrix(op, input, other.ndim), other.reshape(-1))
    return deliver(op, X.reshape(input.shape[other.ndim :]), out)


@linalg_function
def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """A view of each matrix's diagonal."""
    return A.diagonal(offset, dim1, dim2)


@linalg_function
def vander(x: Tensor, *, N: int | None = None) -> Tensor:
    """The powers from 0 to N - 1 of each element, along a new last axis. Square by default."""
    if x.dtype is dtypes.bool:
        raise unsupported("linalg.vander", x.dtype)
    column = _ops.atleast_1d(x).unsqueeze(-1)
    count = column.size(-2) if N is None else as_int("linalg.vander", N)
    if count < 2:
        raise invalid(f"linalg.vander: N must be at least 2, not {count}")
    factors = (_ops.ones_like(column), column.expand(*column.shape[:-1], count - 1))
    return _ops.cat(factors, -1).cumprod(-1)
