"""Eigenvalues and singular values.

These iterate, and on NaN or an infinity LAPACK may print, or never finish. So it sees neither.
"""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import invalid
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops.interop.numpy_dtypes import COMPLEX_OF, REAL_OF
from lmmc._ops.linalg import lapack
from lmmc._ops.linalg.failures import are_finite, failure, is_surely_finite
from lmmc._ops.linalg.matrices import check_matrices, check_square, column_major, identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor

Eigensystem = named_result("linalg_eig", "eigenvalues eigenvectors")
HermitianEigensystem = named_result("linalg_eigh", "eigenvalues eigenvectors")
LinalgSingularSystem = named_result("linalg_svd", "U S Vh")
SingularSystem = named_result("svd", "U S V")


def iterate(op: str, name: str, A: Tensor, values: Tensor, *outputs: Tensor) -> None:
    """Runs a routine on finite matrices. `values` is one of its `outputs`."""
    lapack.run(name, A, *outputs)
    if not is_surely_finite(values) and (failed := values.isnan().any(-1)).any():
        raise failure(op, Status.CONVERGENCE_FAILED, failed, "the iteration did not converge")


def iterate_where_finite(op: str, name: str, A: Tensor, values: Tensor, *outputs: Tensor) -> None:
    """`iterate`, giving NaN for the matrices that are not finite."""
    is_finite = are_finite(A)
    iterate(op, name, A.where(is_finite[..., None, None], 0), values, *outputs)
    for output in outputs:
        output[~is_finite] = float("nan")


def refuse_any(op: str, failed: Tensor, content: str) -> None:
    if failed.any():
        raise failure(op, Status.CONVERGENCE_FAILED, failed, f"the matrix holds {content}")


def eigensystem(op: str, A: Tensor, with_vectors: bool) -> list[Tensor]:
    shape = check_square(op, A)
    outputs = [_ops.empty(shape[:-1], dtype=COMPLEX_OF[A.dtype])]
    if with_vectors:
        outputs.append(column_major(shape, COMPLEX_OF[A.dtype]))
    if not is_surely_finite(A):
        refuse_any(op, ~are_finite(A), "NaN or an infinity")
    if A.numel():
        iterate(op, "eig" if with_vectors else "eigvals", A, outputs[0], *outputs)
    return outputs


@linalg_function.delegated.on_host
def eig(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Any:
    """The complex eigenvalues in no set order, and eigenvectors of length 1 as columns."""
    return deliver_all("linalg.eig", Eigensystem(eigensystem("linalg.eig", input, True)), out)


@linalg_function.delegated.on_host
def eigvals(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex eigenvalues, in no set order."""
    return deliver("linalg.eigvals", eigensystem("linalg.eigvals", input, False)[0], out)


def hermitian_eigensystem(op: str, A: Tensor, with_vectors: bool, UPLO: str = "L") -> list[Tensor]:
    shape = check_square(op, A)
    if UPLO not in ("L", "U", "l", "u"):
        raise invalid(f"{op}: UPLO must be 'L' or 'U', not {UPLO!r}")
    upper = UPLO in "Uu"
    name = ("eigh" if with_vectors else "eigvalsh") + ("_up" if upper else "_lo")
    outputs = [_ops.empty(shape[:-1], dtype=REAL_OF[A.dtype])]
    if with_vectors:
        outputs.append(column_major(shape, A.dtype))
    if not is_surely_finite(A):
        iterate_where_finite(op, name, A.triu() if upper else A.tril(), outputs[0], *outputs)
    elif A.numel():
        iterate(op, name, A, outputs[0], *outputs)
    return outputs


@linalg_function.delegated.on_host
def eigh(input: Tensor, UPLO: str = "L", *, out: Sequence[Tensor] | None = None) -> Any:
    """The rising eigenvalues and the eigenvectors of Hermitian matrices, from one triangle."""
    results = HermitianEigensystem(hermitian_eigensystem("linalg.eigh", input, True, UPLO))
    return deliver_all("linalg.eigh", results, out)


@linalg_function.delegated.on_host
def eigvalsh(input: Tensor, UPLO: str = "L", *, out: Tensor | None = None) -> Tensor:
    """The rising eigenvalues of Hermitian matrices, from one triangle."""
    values = hermitian_eigensystem("linalg.eigvalsh", input, False, UPLO)[0]
    return deliver("linalg.eigvalsh", values, out)


def run_svd(op: str, name: str, A: Tensor, values: Tensor, *outputs: Tensor) -> None:
    if is_surely_finite(A):
        iterate(op, name, A, values, *outputs)
    else:
        refuse_any(op, A.isnan().any((-2, -1)), "NaN")
        iterate_where_finite(op, name, A, values, *outputs)


def singular_values(op: str, A: Tensor) -> Tensor:
    *batch, rows, columns = check_matrices(op, A)
    S = _ops.empty(*batch, min(rows, columns), dtype=REAL_OF[A.dtype])
    if A.numel():
        run_svd(op, "svd", A, S, S)
    return S


def singular_system(op: str, A: Tensor, is_full: bool = False) -> tuple[Tensor, Tensor, Tensor]:
    *batch, rows, columns = check_matrices(op, A)
    count = min(rows, columns)
    left_shape = (*batch, rows, rows if is_full else count)
    right_shape = (*batch, columns if is_full else count, columns)
    S = _ops.empty(*batch, count, dtype=REAL_OF[A.dtype])
    if not A.numel():
        return identity(left_shape, A.dtype), S, identity(right_shape, A.dtype)
    U, Vh = column_major(left_shape, A.dtype), column_major(right_shape, A.dtype)
    run_svd(op, "svd_f" if is_full else "svd_s", A, S, U, S, Vh)
    return U, S, Vh


def check_no_driver(op: str, driver: str | None) -> None:
    if driver is not None:
        raise invalid(f"{op}: the CPU has no choice of driver, so it cannot be {driver!r}")


@linalg_function.delegated.on_host.named("svd")
def linalg_svd(
    A: Tensor,
    full_matrices: bool = True,
    *,
    driver: str | None = None,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """U, the falling singular values S, and Vh, with A = U diag(S) Vh."""
    check_no_driver("linalg.svd", driver)
    results = LinalgSingularSystem(singular_system("linalg.svd", A, full_matrices))
    return deliver_all("linalg.svd", results, out)


@linalg_function.delegated.on_host
def svdvals(A: Tensor, *, driver: str | None = None, out: Tensor | None = None) -> Tensor:
    """The falling singular values."""
    check_no_driver("linalg.svdvals", driver)
    return deliver("linalg.svdvals", singular_values("linalg.svdvals", A), out)


@function_and_method
def svd(
    input: Tensor,
    some: bool = True,
    compute_uv: bool = True,
    *,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """The older `linalg.svd`, which gives V itself, and is reduced unless told otherwise."""
    if compute_uv:
        U, S, Vh = linalg_svd(input, not some)
        V = Vh.mH
    else:
        S = svdvals(input)
        U, V = [input.new_zeros(*S.shape[:-1], n, n) for n in input.shape[-2:]]
    return deliver_all("svd", SingularSystem((U, S, V)), out)
