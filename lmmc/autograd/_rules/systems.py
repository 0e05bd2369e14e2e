"""Gradients of inverses, determinants, square systems and the matrix exponential."""

from __future__ import annotations

from cmath import rect
from math import inf, tau

from lmmc import _ops, linalg
from lmmc._ops.delegated.counterparts import DOUBLE_OF, EPSILON
from lmmc._ops.matrices import holds_vectors
from lmmc._tensor.dtypes import complex128
from lmmc.autograd._rules.table import gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set

    from lmmc._tensor.tensor import Tensor

NULL_MARGIN = 8  # roundings per row, within which elimination may have taken a value for zero


def for_each_matrix(values: Tensor) -> Tensor:
    return values[..., None, None]


def unchecked_inverse(A: Tensor) -> Tensor:
    """NaN for a singular matrix, which should not stop the rest of its batch."""
    inverse: Tensor = linalg.inv_ex(A).inverse
    return inverse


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


def adjugate_of_singular(A: Tensor) -> Tensor:
    """In complex128, as a mean over regular matrices, so that it has derivatives of every order.

    For W of rank k, the adjugate of A + t W is a polynomial in t of degree at most k. Its value at
    0 is then its mean over k + 1 roots of unity. W fills the null space, at the matrix's own scale.
    """
    U, S, Vh = linalg.svd(A.detach())
    is_null = S <= S[..., :1] * (NULL_MARGIN * A.size(-1) * EPSILON[A.dtype])
    least = S.masked_fill(is_null, inf).amin(-1, True).nan_to_num(posinf=1)
    W = ((U * (2 * least * is_null).unsqueeze(-2)) @ Vh).to(complex128)
    nullity = for_each_matrix(is_null.sum(-1))
    count = int(nullity.max()) + 1
    total = _ops.zeros_like(W)
    for turn in range(count):
        shifted = A + W * rect(1, tau * turn / count)
        total = total + for_each_matrix(shifted.det()) * unchecked_inverse(shifted)
    noise = total.detach() * (nullity > 1)  # then every minor is 0, though its slope may not be
    return (total - noise) / count


def adjugate(A: Tensor, determinant: Tensor) -> Tensor:
    """Near singularity the two factors' errors cancel, if they come from the same elimination."""
    wide = A.to(DOUBLE_OF[A.dtype])
    is_singular = determinant == 0
    if not is_singular.any():
        return for_each_matrix(determinant) * unchecked_inverse(wide)
    regular = wide.where(for_each_matrix(~is_singular), _ops.eye(A.size(-1), dtype=wide.dtype))
    result = for_each_matrix(determinant) * unchecked_inverse(regular)
    rest = adjugate_of_singular(wide[is_singular])
    result[is_singular] = rest if A.is_complex() else rest.real
    return result


def through_det(grad: Tensor, A: Tensor, result: Tensor) -> Tensor:
    return for_each_matrix(grad) * adjugate(A, result).mH


def through_logdet(grad: Tensor, input: Tensor) -> Tensor:
    return for_each_matrix(grad) * unchecked_inverse(input).mH


def through_slogdet(
    grad: tuple[Tensor | None, Tensor | None], A: Tensor, result: tuple[Tensor, Tensor]
) -> Tensor:
    """The magnitude's logarithm and the sign's angle are the two parts of `logdet`."""
    of_sign, of_logarithm = grad
    if of_logarithm is None:
        of_logarithm = _ops.zeros_like(result[1])
    if of_sign is not None and A.is_complex():
        of_logarithm = _ops.complex(of_logarithm, (of_sign * result[0].conj()).imag)
    return through_logdet(of_logarithm, A)


gradient("linalg.det", A=through_det)
gradient("det", input=lambda grad, input, result: through_det(grad, input, result))
gradient("logdet", input=through_logdet)
gradient("linalg.slogdet", A=through_slogdet)
gradient("slogdet", input=lambda grad, input, result: through_slogdet(grad, input, result))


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
