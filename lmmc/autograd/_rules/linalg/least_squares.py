"""Gradients of pseudo-inverses and least squares, among the matrices of the same rank."""

from __future__ import annotations

from lmmc import _ops, linalg
from lmmc._ops.linalg.least_squares import (
    as_driver,
    column_units,
    may_change_units,
    relative_cutoff,
)
from lmmc._ops.linalg.matrices import holds_vectors
from lmmc._ops.linalg.scaling import binade
from lmmc.autograd._rules._operands import zero
from lmmc.autograd._rules.linalg.eig_svd import through_svdvals
from lmmc.autograd._rules.table import constant, gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence, Set

    from lmmc._tensor.tensor import Tensor


def through_pinv(grad: Tensor, input: Tensor, result: Tensor) -> Tensor:
    """The products are grouped so that none is square in the longer axis."""
    if input.size(-2) < input.size(-1):
        return through_pinv(grad.mH, input.mH, result.mH).mH
    # The result's square may be out of range.
    unit = binade(result.detach().abs().amax((-2, -1), True)) if result.numel() else 1
    grad, input, result = grad * unit, input * unit, result / unit
    adjoint = result.mH
    columns = grad.mH @ (result @ adjoint)
    rows = result @ grad.mH
    inner = rows - rows @ (result @ input) - grad @ adjoint
    return (adjoint @ inner + columns - input @ (result @ columns)) * unit


def through_lstsq(
    grad: Sequence[Tensor | None],
    input: Tensor,
    b: Tensor,
    rcond: float | None,
    driver: str | None,
    result: Sequence[Tensor],
    needs: Set[str],
) -> dict[str, Tensor]:
    (of_X, of_residuals, _, of_values), X = grad, result[0]
    is_vector = holds_vectors(input, b.shape)
    B, X = (b.unsqueeze(-1), X.unsqueeze(-1)) if is_vector else (b, X)
    of_A, of_B = _ops.zeros_like(input), _ops.zeros_like(B)
    if of_X is not None:
        of_X = of_X.reshape(X.shape)
        driver = as_driver(driver)
        units = input.new_ones(1, 1)
        if may_change_units(input, rcond, driver):
            units = column_units(input)
        A = input / units
        inverse, of_X = linalg.pinv(A, relative_cutoff(input, rcond, driver)), of_X / units.mT
        of_B = inverse.mH @ of_X
        if "input" in needs:
            of_A = through_pinv(of_X @ B.mH, A, inverse) / units
    if of_residuals is not None and of_residuals.numel():
        of_errors = 2 * (input @ X - B) * of_residuals.unsqueeze(-2)  # X is at their minimum
        of_A, of_B = of_A + of_errors @ X.mH, of_B - of_errors
    if of_values is not None and of_values.numel():
        of_A = of_A.sum_to_size(input.shape) + through_svdvals(of_values, input)
    return {"input": of_A, "b": of_B.squeeze(-1) if is_vector else of_B}


gradient("linalg.pinv", input=through_pinv, rcond=zero, atol=zero, rtol=zero)
gradient("pinverse", input=through_pinv, rcond=zero)
gradient("linalg.lstsq", jointly=through_lstsq)
constant("linalg.matrix_rank")
