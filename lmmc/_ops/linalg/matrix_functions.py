"""Powers and exponentials of matrices, and the rest of `linalg` that only rearranges."""

from __future__ import annotations

from math import factorial, isqrt, nan, prod

from lmmc import _ops
from lmmc._errors import invalid, mismatch, unsupported
from lmmc._ops._framework.checks import as_axes, as_int, check_inexact
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops.interop.numpy_dtypes import DOUBLE_OF
from lmmc._ops.linalg.matrices import check_square, eye_like
from lmmc._ops.linalg.solve import inv, solve
from lmmc._tensor import dtypes
from lmmc._tensor.attributes import contiguous_format

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Shape

# The degrees of exp's Taylor series that 1, 2, 3... products reach, each with the greatest 1-norm
# at which cutting the series there changes the matrix by no more than rounding it does.
TAYLOR_RADII = {
    dtypes.float32: {2: 5.9e-4, 4: 0.051, 6: 0.24, 9: 0.77, 12: 1.46, 16: 2.0},
    dtypes.float64: {2: 2.5e-8, 4: 3.3e-4, 6: 0.009, 9: 0.089, 12: 0.29, 16: 0.75},
}
GREATEST_SINGLE_NORM = 256  # past which the squarings magnify float32's roundings too much


def power(op: str, A: Tensor, n: int) -> Tensor:
    check_square(op, A, any_dtype=True)
    n = as_int(op, n)
    if n == 0:  # written over a copy, through which a gradient of zero reaches A
        return A.clone(memory_format=contiguous_format).copy_(eye_like(A))
    if n == 1:
        return A.clone()
    base = inv(A) if n < 0 else A
    if base.is_floating_point():
        base = in_working_precision(base)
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


def taylor_series(A: Tensor, degree: int) -> Tensor:
    """exp(A) - I, as a polynomial in a power that divides the degree (Paterson and Stockmeyer)."""
    block, powers = isqrt(degree), [A]
    while len(powers) < block:
        powers.append(powers[-1] @ A)
    total = powers[-1] * (1 / factorial(degree))
    for term in range(degree - 1, 0, -1):
        if term % block:
            total.add_(powers[term % block - 1], alpha=1 / factorial(term))
        else:
            total.diagonal(0, -2, -1).add_(1 / factorial(term))
            total = total @ powers[-1]
    return total


def squared_repeatedly(rest: Tensor, times: Tensor) -> Tensor:
    """Squares each I + `rest` that many times.

    A 1 on the diagonal is kept apart, or it would round away the slow rates of a matrix that also
    has fast ones. It joins the rest once that element has decayed, and would cancel it.
    """
    ones, fewest = rest.new_ones(rest.shape[:-1]), times.min().item()
    for done in range(int(times.max().item())):
        diagonal = rest.diagonal(0, -2, -1)
        joining = ones * (diagonal.real < -0.5)
        diagonal.add_(joining)
        ones.sub_(joining)
        square = (rest @ rest).addcmul_(rest, ones.unsqueeze(-1) + ones.unsqueeze(-2))
        rest = square if done < fewest else square.where(times > done, rest)
    rest.diagonal(0, -2, -1).add_(ones)
    return rest


def exponential(op: str, input: Tensor) -> Tensor:
    """Halves each matrix until the series converges, and squares the sum as many times."""
    order = check_square(op, input, any_dtype=True)[-1]
    check_inexact(op, input)
    if order == 1 or not input.numel():
        return input.exp()
    A = in_working_precision(input)
    norms = A.abs().sum(-2, True).amax(-1, True)
    radii, greatest = TAYLOR_RADII[norms.dtype], norms.max().item()
    for degree, radius in radii.items():
        if greatest <= radius:
            result = taylor_series(A, degree)
            result.diagonal(0, -2, -1).add_(1)
            return result.to(input.dtype)
    is_large = norms[..., 0, 0] > GREATEST_SINGLE_NORM
    if norms.dtype is dtypes.float32 and is_large.any():
        result = _ops.empty(input.shape, dtype=input.dtype)
        result[is_large] = exponential(op, A[is_large].to(DOUBLE_OF[A.dtype])).to(input.dtype)
        result[~is_large] = exponential(op, input[~is_large])
        return result
    degree = max(radii)
    halvings = (norms / radii[degree]).log2().ceil().clamp(min=0)
    is_finite = halvings.isfinite()
    rest = taylor_series(A * (-halvings).exp2().where(is_finite, nan), degree)
    return squared_repeatedly(rest, halvings.where(is_finite, 0)).to(input.dtype)


@linalg_function.named("matrix_exp").on_host
def linalg_matrix_exp(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The exponential of each matrix."""
    return deliver("linalg.matrix_exp", exponential("linalg.matrix_exp", input), out)


@function_and_method.on_host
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
    inverse = inv(as_square_matrix(op, input, ind))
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
    X = solve(as_square_matrix(op, input, other.ndim), other.reshape(-1))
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
