"""The leading singular values and vectors, by the random projection of Halko et al. (2009)."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_int, check_inexact, check_rank
from lmmc._ops._framework.registry import function
from lmmc._ops.linalg.eig_svd import linalg_svd
from lmmc._ops.linalg.qr import linalg_qr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.tensor import Tensor

DEFAULT_RANK, DEFAULT_ITERATIONS = 6, 2


def leading_triples(
    op: str, matrix: Tensor, q: int | None, niter: int | None
) -> tuple[Tensor, Tensor, Tensor]:
    rank = DEFAULT_RANK if q is None else as_int(op, q)
    iterations = DEFAULT_ITERATIONS if niter is None else as_int(op, niter)
    if rank < 0 or iterations < 0:
        raise invalid(f"{op}: q and niter cannot be negative, and are {rank} and {iterations}")
    shape = matrix.size(-1), min(rank, *matrix.shape[-2:])
    probes = _ops.randn(shape, dtype=matrix.dtype, device=matrix.device)
    basis = linalg_qr(matrix @ probes).Q
    for _ in range(iterations):  # made orthogonal at each step, or the weak directions are lost
        basis = linalg_qr(matrix @ linalg_qr(matrix.mH @ basis).Q).Q
    u, s, vh = linalg_svd(basis.mH @ matrix, full_matrices=False)
    return basis @ u, s, vh.mH


@function
def svd_lowrank(
    A: Tensor, q: int | None = 6, niter: int | None = 2, M: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    """`(U, S, V)` of rank `q`, such that `A - M` is about `U @ diag(S) @ V.mH`. It is random."""
    check_rank("svd_lowrank", A, 2)
    check_inexact("svd_lowrank", A)
    return leading_triples("svd_lowrank", A if M is None else _ops.sub(A, M), q, niter)


@function
def pca_lowrank(
    A: Tensor, q: int | None = None, center: bool = True, niter: int = 2
) -> tuple[Tensor, Tensor, Tensor]:
    """`svd_lowrank` of rows less their mean. The columns of `V` are the principal directions."""
    check_rank("pca_lowrank", A, 2)
    check_inexact("pca_lowrank", A)
    if q is not None and as_int("pca_lowrank", q) > min(A.shape[-2:]):
        raise invalid(f"pca_lowrank: shape {tuple(A.shape)} has no {q} components")
    return leading_triples("pca_lowrank", A - A.mean(-2, True) if center else A, q, niter)
