# Written by tools/generate. Do not edit.
from lmmc._errors import LinAlgError as LinAlgError
import builtins
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

from lmmc._ops.random.generator import Generator
from lmmc._ops.quantized.tensor import QuantizedTensor
from lmmc._tensor.attributes import Size, memory_format
from lmmc._tensor.device import device as _device
from lmmc._typing import *
from lmmc._tensor.dtypes import dtype as _dtype
from lmmc._tensor.tensor import Tensor

def cholesky(input: Tensor, *, upper: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """The lower triangular L with A = L L^H, or with `upper` L^H. It reads that triangle of A."""
def cholesky_ex(input: Tensor, *, upper: builtins.bool = False, check_errors: builtins.bool = False, out: Sequence[Tensor] | None = None) -> Any:
    """`cholesky`, and the order of the first minor that is not positive definite, or 0."""
def det(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The determinant of each matrix."""
def slogdet(A: Tensor, *, out: Sequence[Tensor] | None = None) -> Any:
    """The sign of each determinant, and the logarithm of its magnitude."""
def eig(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Any:
    """The complex eigenvalues in no set order, and eigenvectors of length 1 as columns."""
def eigvals(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex eigenvalues, in no set order."""
def eigh(input: Tensor, UPLO: str = "L", *, out: Sequence[Tensor] | None = None) -> Any:
    """The rising eigenvalues and the eigenvectors of Hermitian matrices, from one triangle."""
def eigvalsh(input: Tensor, UPLO: str = "L", *, out: Tensor | None = None) -> Tensor:
    """The rising eigenvalues of Hermitian matrices, from one triangle."""
def svd(A: Tensor, full_matrices: builtins.bool = True, *, driver: str | None = None, out: Sequence[Tensor] | None = None) -> Any:
    """U, the falling singular values S, and Vh, with A = U diag(S) Vh."""
def svdvals(A: Tensor, *, driver: str | None = None, out: Tensor | None = None) -> Tensor:
    """The falling singular values."""
def ldl_factor(input: Tensor, *, hermitian: builtins.bool = False, out: Sequence[Tensor] | None = None) -> Any:
    """The packed L D L^T or L D L^H factors of a lower triangle, and their pivots. Needs SciPy."""
def ldl_factor_ex(input: Tensor, *, hermitian: builtins.bool = False, check_errors: builtins.bool = False, out: Sequence[Tensor] | None = None) -> Any:
    """`ldl_factor`, and the place from 1 of the first zero pivot, or 0. Needs SciPy."""
def ldl_solve(LD: Tensor, pivots: Tensor, B: Tensor, *, hermitian: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """X in A X = B, from what `ldl_factor` gives. Needs SciPy."""
def matrix_rank(input: Tensor, tol: Tensor | builtins.float | None = None, hermitian: builtins.bool = False, *, atol: Tensor | builtins.float | None = None, rtol: Tensor | builtins.float | None = None, out: Tensor | None = None) -> Tensor:
    """How many singular values are above `atol`, and above `rtol` times the largest."""
def pinv(input: Tensor, rcond: Tensor | builtins.float | None = None, hermitian: builtins.bool = False, *, atol: Tensor | builtins.float | None = None, rtol: Tensor | builtins.float | None = None, out: Tensor | None = None) -> Tensor:
    """The pseudo-inverse, which takes as zero the singular values that `matrix_rank` does."""
def lstsq(input: Tensor, b: Tensor, rcond: builtins.float | None = None, *, driver: str | None = None, out: Sequence[Tensor] | None = None) -> Any:
    """The shortest X that brings A X nearest to B. `driver` picks only which extras are filled."""
def lu_factor(A: Tensor, *, pivot: builtins.bool = True, out: Sequence[Tensor] | None = None) -> Any:
    """L and U in one matrix, and the row from 1 that each was swapped with."""
def lu_factor_ex(A: Tensor, *, pivot: builtins.bool = True, check_errors: builtins.bool = False, out: Sequence[Tensor] | None = None) -> Any:
    """`lu_factor`, and the place from 1 of the first zero pivot, or 0."""
def lu(A: Tensor, *, pivot: builtins.bool = True, out: Sequence[Tensor] | None = None) -> Any:
    """A permutation P, unit lower triangular L and upper U, with A = P L U."""
def lu_solve(LU: Tensor, pivots: Tensor, B: Tensor, *, left: builtins.bool = True, adjoint: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """`solve` for A or its adjoint, from what `lu_factor` gives."""
def matrix_power(input: Tensor, n: builtins.int, *, out: Tensor | None = None) -> Tensor:
    """Each matrix to a whole power, which may be negative."""
def matrix_exp(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The exponential of each matrix."""
def tensorinv(input: Tensor, ind: builtins.int = 2, *, out: Tensor | None = None) -> Tensor:
    """The inverse under `tensordot`, where the first `ind` axes make the rows."""
def tensorsolve(input: Tensor, other: Tensor, dims: Shape | None = None, *, out: Tensor | None = None) -> Tensor:
    """X in `tensordot(input, X, X.ndim) = other`, once the axes `dims` are moved to the end."""
def diagonal(A: Tensor, *, offset: builtins.int = 0, dim1: builtins.int = -2, dim2: builtins.int = -1) -> Tensor:
    """A view of each matrix's diagonal."""
def vander(x: Tensor, *, N: builtins.int | None = None) -> Tensor:
    """The powers from 0 to N - 1 of each element, along a new last axis. Square by default."""
def matrix_norm(input: Tensor, ord: builtins.float | str = "fro", dim: Shape = (-2, -1), keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
    """A norm of each matrix: 'fro', 'nuc', or of order 1, 2 or inf, or the negative of one."""
def norm(input: Tensor, ord: builtins.float | str | None = None, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
    """`vector_norm` over one axis, or `matrix_norm` over two. By default, the 2-norm of all."""
def cond(input: Tensor, p: builtins.float | str | None = None, *, out: Tensor | None = None) -> Tensor:
    """The norm of each matrix times that of its inverse, in the 2-norm by default."""
def qr(A: Tensor, mode: str = "reduced", *, out: Sequence[Tensor] | None = None) -> Any:
    """Q with orthonormal columns and upper triangular R: 'reduced', 'complete', or just 'r'."""
def householder_product(input: Tensor, tau: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The first columns of Q, from what `geqrf` gives."""
def inv(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of each matrix."""
def inv_ex(A: Tensor, *, check_errors: builtins.bool = False, out: Sequence[Tensor] | None = None) -> Any:
    """`inv`, and the place from 1 of the first zero pivot, or 0."""
def solve(A: Tensor, B: Tensor, *, left: builtins.bool = True, out: Tensor | None = None) -> Tensor:
    """X in A X = B, where B holds matrices or vectors; or in X A = B if not `left`."""
def solve_ex(A: Tensor, B: Tensor, *, left: builtins.bool = True, check_errors: builtins.bool = False, out: Sequence[Tensor] | None = None) -> Any:
    """`solve`, and the place from 1 of the first zero pivot, or 0."""
def solve_triangular(input: Tensor, B: Tensor, *, upper: builtins.bool, left: builtins.bool = True, unitriangular: builtins.bool = False, out: Tensor | None = None) -> Tensor:
    """X in A X = B, or in X A = B if not `left`, reading only one triangle of A."""
def cross(input: Tensor, other: Tensor, *, dim: builtins.int = -1, out: Tensor | None = None) -> Tensor:
    """The cross products of the 3-vectors along an axis. The other axes broadcast."""
def matmul(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The same as `lmmc.matmul`."""
def vecdot(x: Tensor, y: Tensor, *, dim: builtins.int = -1, out: Tensor | None = None) -> Tensor:
    """The sums of products along an axis, after broadcasting, with the first conjugated."""
def multi_dot(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The product of a chain of matrices, in the cheapest order. Either end may be a vector."""
def vector_norm(x: Tensor, ord: builtins.float = 2, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: DType | None = None, out: Tensor | None = None) -> Tensor:
    """`sum(abs(x) ** ord) ** (1 / ord)` over some axes, or all. Order 0 counts the non-zeros."""
