"""Gradients of determinants and of their logarithms."""

from __future__ import annotations

from cmath import rect
from math import inf, tau

from lmmc import _ops, linalg
from lmmc._ops._framework.value_checks import is_usual
from lmmc._ops.interop.numpy_dtypes import DOUBLE_OF, EPSILON
from lmmc._ops.linalg.determinants import balancing
from lmmc._ops.linalg.matrices import eye_like
from lmmc._tensor.dtypes import complex128
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules.table import gradient

NULL_MARGIN = 8  # roundings per row, within which elimination may have taken a value for zero


def for_each_matrix(values: Tensor) -> Tensor:
    return values[..., None, None]


def unchecked_inverse(A: Tensor) -> Tensor:
    """NaN for a singular matrix, which should not stop the rest of its batch."""
    inverse: Tensor = linalg.inv_ex(A).inverse
    return inverse


def adjugate_of_regular(A: Tensor, determinant: Tensor) -> Tensor:
    """Near singularity the two factors' errors cancel, as they come from the same elimination."""
    packed, pivots, _ = linalg.lu_factor_ex(A)
    inverse = linalg.lu_solve(packed, pivots, eye_like(A))
    return for_each_matrix(determinant) * inverse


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
        total = total + adjugate_of_regular(shifted, shifted.det())
    noise = total.detach() * (nullity > 1)  # then every minor is 0, though its slope may not be
    return (total - noise) / count


def adjugate(A: Tensor) -> Tensor:
    determinant = A.det()
    is_singular = determinant == 0
    if is_usual(~is_singular.any()):
        return adjugate_of_regular(A, determinant)
    regular = A.where(for_each_matrix(~is_singular), eye_like(A))
    result = adjugate_of_regular(regular, determinant)
    rest = adjugate_of_singular(A[is_singular])
    result[is_singular] = rest if A.is_complex() else rest.real
    return result


def through_det(grad: Tensor, A: Tensor) -> Tensor:
    """The cofactors may be in range where the determinant is not, so it is found afresh."""
    wide = A.to(DOUBLE_OF[A.dtype])
    if (shifts := balancing(wide)) is None:
        return for_each_matrix(grad) * adjugate(wide).mH
    rows, columns = shifts
    cofactors = for_each_matrix(grad) * adjugate(wide.ldexp(-rows - columns)).mH
    return cofactors.ldexp((rows + columns.mT).sum(-2, True) - rows - columns)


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
gradient("det", input=lambda grad, input: through_det(grad, input))
gradient("logdet", input=through_logdet)
gradient("linalg.slogdet", A=through_slogdet)
gradient("slogdet", input=lambda grad, input, result: through_slogdet(grad, input, result))
