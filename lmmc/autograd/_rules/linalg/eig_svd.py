"""Gradients of eigensystems and singular systems.

A vector's gradient divides by the gaps between the values, so where two are equal it is not finite.
A loss of the values alone has no such trouble.
"""

from __future__ import annotations

from lmmc import linalg
from lmmc._ops.linalg.matrices import eye_like
from lmmc.autograd._rules._unused import where_used
from lmmc.autograd._rules.linalg._gauges import check_phases_unused, leading_columns
from lmmc.autograd._rules.table import gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor


def over_gaps(products: Tensor, values: Tensor) -> Tensor:
    """Element (i, j) divided by `values[j] - values[i]`, and 0 on the diagonal."""
    is_diagonal = eye_like(products).bool()
    halves = values / 2  # whose gaps cannot overflow
    gaps = halves.unsqueeze(-2) - halves.unsqueeze(-1)
    return (products / 2 / gaps.masked_fill(is_diagonal, 1)).masked_fill(is_diagonal, 0)


def plus_diagonal(matrices: Tensor, diagonal: Tensor | None) -> Tensor:
    return matrices if diagonal is None else matrices + diagonal.diag_embed()


def with_values(U: Tensor, values: Tensor, V: Tensor) -> Tensor:
    values = values.unsqueeze(-2)
    return where_used((U * values) @ V.mH, values.any(-1, True))


def through_eigh(grad: Sequence[Any], result: Sequence[Tensor]) -> Tensor:
    """As in PyTorch, the input counts as Hermitian, so both triangles share the gradient."""
    (of_values, of_V), (values, V) = grad, result
    if of_V is None:
        return with_values(V, of_values, V)
    products = V.mH @ of_V
    check_phases_unused("linalg.eigh", products)
    return V @ plus_diagonal(over_gaps((products - products.mH) / 2, values), of_values) @ V.mH


def through_eig(grad: Sequence[Any], result: Sequence[Tensor]) -> Tensor:
    (of_values, of_V), (values, V) = grad, result
    Vh = V.mH
    if of_V is None:
        inner = of_values.unsqueeze(-1) * Vh
    else:
        products = Vh @ of_V
        check_phases_unused("linalg.eig", products)
        stretches = products.diagonal(0, -2, -1).real.unsqueeze(-2)  # which normalising undoes
        turns = over_gaps(products - (Vh @ V) * stretches, values.conj())
        inner = plus_diagonal(turns, of_values) @ Vh
    solution: Tensor = linalg.solve_ex(Vh, inner).result
    return solution


def through_eigvals(grad: Tensor, input: Tensor, result: Tensor) -> Tensor:
    """LAPACK may order the values otherwise when it also finds vectors, so they are matched."""
    values, V = linalg.eig(input)
    if grad.numel():
        distances = (values.detach().unsqueeze(-1) - result.detach().unsqueeze(-2)).abs()
        least, nearest = distances.min(-1)
        grad = grad.where(distances.diagonal(0, -2, -1) <= least, grad.gather(-1, nearest))
    return through_eig((grad, None), (values, V))


gradient("linalg.eigh", input=through_eigh)
gradient(
    "linalg.eigvalsh",
    input=lambda grad, input, UPLO: through_eigh((grad, None), linalg.eigh(input, UPLO)),
)
gradient("linalg.eig", input=through_eig)
gradient("linalg.eigvals", input=through_eigvals)


def turns_of_vectors(left: Tensor, right: Tensor, S: Tensor) -> Tensor:
    """U^H times the gradient times V, from each side's vectors times their own gradients."""
    together, apart = left + right, left - right
    check_phases_unused("linalg.svd", together)
    means = S.unsqueeze(-2) / 2 + S.unsqueeze(-1) / 2
    if not apart.is_complex():  # then the diagonal is 0, even for a singular value of 0
        means = means.masked_fill(eye_like(means).bool(), 1)
    return (over_gaps(together - together.mH, S) + (apart - apart.mH) / 2 / means) / 2


def through_svd(grad: Sequence[Tensor | None], result: Sequence[Tensor]) -> Tensor:
    (of_U, of_S, of_Vh), (U, S, Vh) = grad, result
    count = S.size(-1)
    U, of_U = leading_columns("linalg.svd", U, of_U, count)
    V, of_V = leading_columns("linalg.svd", Vh.mH, None if of_Vh is None else of_Vh.mH, count)
    if of_U is None and of_V is None and of_S is not None:
        return with_values(U, of_S, V)
    none = U.new_zeros(*S.shape, count)
    left = none if of_U is None else U.mH @ of_U
    right = none if of_V is None else V.mH @ of_V
    columns = U @ plus_diagonal(turns_of_vectors(left, right, S), of_S)
    if of_U is not None and U.size(-2) > count:  # the vectors can also leave their span
        columns = columns + (of_U - U @ left) / S.unsqueeze(-2)
    total = columns @ V.mH
    if of_V is not None and V.size(-2) > count:
        total = total + (U / S.unsqueeze(-2)) @ (of_V - V @ right).mH
    return total


def through_svdvals(grad: Tensor, A: Tensor) -> Tensor:
    return through_svd((None, grad, None), linalg.svd(A, False))


gradient("linalg.svd", A=through_svd)
gradient("linalg.svdvals", A=through_svdvals)
