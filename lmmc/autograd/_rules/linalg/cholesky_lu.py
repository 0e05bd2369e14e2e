"""Gradients of the Cholesky and LU factors, and of what is computed from them."""

from __future__ import annotations

from lmmc import _ops, linalg
from lmmc._ops.linalg.matrices import zero_padded
from lmmc.autograd._rules.linalg.solve import coefficient_gradient
from lmmc.autograd._rules.table import gradient, no_gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence, Set

    from lmmc._tensor.tensor import Tensor


def through_cholesky(grad: Tensor, upper: bool, result: Tensor) -> Tensor:
    """As in PyTorch, the input counts as Hermitian, so both triangles share the gradient."""
    L, U = (result.mH, result) if upper else (result, result.mH)
    lower = (U @ (grad.mH if upper else grad)).tril()
    inner = linalg.solve_triangular(U, (lower + lower.tril(-1).mH) / 2, upper=True)
    return linalg.solve_triangular(L, inner, upper=False, left=False)


def through_cholesky_inverse(grad: Tensor, input: Tensor, upper: bool, result: Tensor) -> Tensor:
    outer = -(result @ (grad + grad.mH) @ result)
    return (input.triu() @ outer).triu() if upper else (outer @ input.tril()).tril()


gradient("linalg.cholesky", input=through_cholesky)
gradient("cholesky", input=through_cholesky)
gradient(
    "linalg.cholesky_ex",
    input=lambda grad, upper, result: through_cholesky(grad[0], upper, result[0]),
)
gradient("cholesky_inverse", input=through_cholesky_inverse)


def packed(L: Tensor | None, U: Tensor | None, shape: tuple[int, ...]) -> Tensor:
    """Both triangles in one matrix, without the diagonal of L. One of them may be absent."""
    rows, columns = shape[-2:]
    parts = [] if L is None else [zero_padded(L.tril(-1), 0, columns)]
    if U is not None:
        parts.append(zero_padded(U.triu().mT, 0, rows).mT)
    return sum(parts[1:], parts[0])


def through_elimination(grad: Tensor, P: Tensor, L: Tensor, U: Tensor) -> Tensor:
    """From a packed gradient. Beside the square block there may be more of U, or below it of L."""
    order = L.size(-1)
    head, tail = slice(order), slice(order, None)
    square, beside, below = grad[..., head, head], grad[..., head, tail], grad[..., tail, head]
    Lh, Uh = L.mH, U.mH
    lower = Lh[..., head] @ square - beside @ Uh[..., tail, :]
    upper = square @ Uh[..., head, :] - Lh[..., tail] @ below
    inner = lower.tril(-1) + upper.triu()

    def undo_L(B: Tensor) -> Tensor:
        return linalg.solve_triangular(Lh[..., head], B, upper=True, unitriangular=True)

    def undo_U(B: Tensor) -> Tensor:
        return linalg.solve_triangular(Uh[..., head, :], B, upper=False, left=False)

    if beside.size(-1):
        return P @ undo_L(_ops.cat((undo_U(inner), beside), -1))
    return P @ undo_U(_ops.cat((undo_L(inner), below), -2))


def through_lu(
    grad: Sequence[Tensor | None], A_shape: tuple[int, ...], result: Sequence[Tensor]
) -> Tensor:
    P, L, U = result
    return through_elimination(packed(grad[1], grad[2], A_shape), P, L, U)


def through_lu_factor(grad: Sequence[Tensor], result: Sequence[Tensor]) -> Tensor:
    return through_elimination(grad[0], *_ops.lu_unpack(result[0], result[1]))


def through_lu_unpack(
    grad: Sequence[Tensor | None], LU_data_shape: tuple[int, ...], unpack_data: bool
) -> Tensor | None:
    return packed(grad[1], grad[2], LU_data_shape) if unpack_data else None


gradient("linalg.lu", A=through_lu, constant_results=(0,))
gradient("linalg.lu_factor", A=through_lu_factor)
gradient("linalg.lu_factor_ex", A=through_lu_factor)
gradient("lu_unpack", LU_data=through_lu_unpack, constant_results=(0,))


def through_lu_solve(
    grad: Tensor,
    LU: Tensor,
    pivots: Tensor,
    left: bool,
    adjoint: bool,
    result: Tensor,
    needs: Set[str],
) -> dict[str, Tensor]:
    of_B = linalg.lu_solve(LU, pivots, grad, left=left, adjoint=not adjoint)
    gradients = {"B": of_B}
    if "LU" in needs:
        P, L, U = _ops.lu_unpack(LU, pivots)
        of_A = coefficient_gradient(of_B, result, left)
        of_product = P.mT @ (of_A.mH if adjoint else of_A)
        gradients["LU"] = (of_product @ U.mH).tril(-1) + (L.mH @ of_product).triu()
    return gradients


gradient("linalg.lu_solve", jointly=through_lu_solve)

no_gradient(
    "linalg.ldl_factor",
    "linalg.ldl_factor_ex",
    "linalg.ldl_solve",
    reason="none is derived for LAPACK's packed blocks and swaps; use linalg.solve",
)
