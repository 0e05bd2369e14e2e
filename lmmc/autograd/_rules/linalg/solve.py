"""Gradients of inverses, square systems and the matrix exponential."""

from __future__ import annotations

from lmmc import _ops, linalg
from lmmc._ops.linalg.matrices import holds_vectors
from lmmc.autograd._rules.table import gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set

    from lmmc._tensor.tensor import Tensor


def through_inverse(grad: Tensor, result: Tensor) -> Tensor:
    adjoint = result.mH
    return -(adjoint @ grad @ adjoint)


gradient("linalg.inv", A=through_inverse)
gradient("inverse", input=through_inverse)
gradient("linalg.inv_ex", A=lambda grad, result: through_inverse(grad[0], result[0]))


def coefficient_gradient(of_B: Tensor, X: Tensor, left: bool) -> Tensor:
    """A's gradient in A X = B, or in X A = B if not `left`, from B's."""
    return -(of_B @ X.mH if left else X.mH @ of_B)


def through_solve(
    grad: Tensor, A: Tensor, B_shape: tuple[int, ...], left: bool, result: Tensor, needs: Set[str]
) -> dict[str, Tensor]:
    is_vector = holds_vectors(A, B_shape)
    if is_vector:
        grad, result = grad.unsqueeze(-1), result.unsqueeze(-1)
    of_B = linalg.solve_ex(A.mH, grad, left=left).result
    gradients = {"B": of_B.squeeze(-1) if is_vector else of_B}
    if "A" in needs:
        gradients["A"] = coefficient_gradient(of_B, result, left)
    return gradients


gradient("linalg.solve", jointly=through_solve)
gradient(
    "linalg.solve_ex",
    jointly=lambda grad, A, B_shape, left, result, needs: through_solve(
        grad[0], A, B_shape, left, result[0], needs
    ),
)


def through_triangular_solve(
    grad: Tensor,
    input: Tensor,
    upper: bool,
    left: bool,
    unitriangular: bool,
    result: Tensor,
    needs: Set[str],
) -> dict[str, Tensor]:
    of_B = linalg.solve_triangular(
        input.mH, grad, upper=not upper, left=left, unitriangular=unitriangular
    )
    gradients = {"B": of_B}
    if "input" in needs:
        whole, skipped = coefficient_gradient(of_B, result, left), int(unitriangular)
        gradients["input"] = whole.triu(skipped) if upper else whole.tril(-skipped)
    return gradients


gradient("linalg.solve_triangular", jointly=through_triangular_solve)


def through_exponential(grad: Tensor, input: Tensor) -> Tensor:
    """The exponential of [[A, E], [0, A]] holds that of A's derivative along E."""
    order, adjoint = input.size(-1), input.mH
    # A large E would only add squarings, and each of those costs accuracy.
    scale = grad.detach().abs().clamp(min=1).amax((-2, -1), True) if order else 1
    top = _ops.cat((adjoint, grad / scale), -1)
    bottom = _ops.cat((_ops.zeros_like(adjoint), adjoint), -1)
    return _ops.cat((top, bottom), -2).matrix_exp()[..., :order, order:] * scale


gradient("linalg.matrix_exp", input=through_exponential)
gradient("matrix_exp", input=through_exponential)
