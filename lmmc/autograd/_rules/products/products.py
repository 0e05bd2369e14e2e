"""Gradients of the sums of products."""

from __future__ import annotations

from lmmc._ops.products.contraction import contract_groups
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules.table import gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc.autograd._rules._operands import Ints


def with_groups_swapped(x: Tensor, batch_axes: int, second: int) -> Tensor:
    """The adjoint, where the rows and the columns are groups of axes that meet at `second`."""
    return x.permute(
        (*range(batch_axes), *range(second, x.ndim), *range(batch_axes, second))
    ).conj()


def of_left_groups(grad: Tensor, b: Tensor, batch_axes: int, depth_axes: int) -> Tensor:
    return contract_groups(
        grad,
        with_groups_swapped(b, batch_axes, batch_axes + depth_axes),
        batch_axes,
        b.ndim - batch_axes - depth_axes,
    )


def of_right_groups(grad: Tensor, a: Tensor, batch_axes: int, depth_axes: int) -> Tensor:
    return contract_groups(
        with_groups_swapped(a, batch_axes, a.ndim - depth_axes),
        grad,
        batch_axes,
        a.ndim - batch_axes - depth_axes,
    )


def of_left_factor(grad: Tensor, b: Tensor, a_shape: Ints) -> Tensor:
    if b.ndim == 1:
        return grad.unsqueeze(-1) * b.conj()
    if b.ndim > 2 and len(a_shape) <= 2:  # it served the whole batch, which one product can sum
        rows = grad if len(a_shape) == 1 else grad.movedim(-2, 0)
        return contract_groups(rows, b.mH, 0, b.ndim - 1)
    return grad @ b.mH


def of_right_factor(grad: Tensor, a: Tensor, b_shape: Ints) -> Tensor:
    if a.ndim == 1:
        return grad * a.conj() if len(b_shape) == 1 else a.conj().unsqueeze(1) * grad.unsqueeze(-2)
    if a.ndim > 2 and len(b_shape) <= 2:  # likewise
        return of_right_groups(grad, a, 0, 1)
    return a.mH @ grad


gradient("dot", lambda grad, b: grad * b.conj(), lambda grad, a: grad * a.conj())
gradient("matmul", of_left_factor, of_right_factor)
gradient("contract", of_left_groups, of_right_groups)
