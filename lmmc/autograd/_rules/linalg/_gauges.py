"""A factorization may pick its vectors from many that serve as well.

Only a loss that does not depend on the pick has a gradient. For such a loss, the vectors' inner
products with their gradients are Hermitian within each set that can be mixed.
"""

from __future__ import annotations

from lmmc._errors import invalid
from lmmc._ops._framework.value_checks import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.tensor import Tensor

TOLERANCE = 1e-2  # far above rounding, since the aim is only to catch a mistaken loss


def check_vanishes(op: str, residue: Tensor, products: Tensor, choice: str) -> None:
    if residue.numel():
        scale = products.detach().abs().amax((-2, -1), True).clamp(min=1)
        fault = invalid(f"{op}: there is no gradient, as the loss depends on {choice}")
        require(~(residue.detach().abs() > scale * TOLERANCE).any(), fault)


def check_phases_unused(op: str, products: Tensor) -> None:
    """Any complex vector may be multiplied by a number of magnitude 1."""
    if products.is_complex():
        residue = products.diagonal(0, -2, -1).imag.unsqueeze(-1)
        check_vanishes(op, residue, products, "the arbitrary phases of complex vectors")


def leading_columns(
    op: str, Q: Tensor, grad: Tensor | None, count: int
) -> tuple[Tensor, Tensor | None]:
    """The first columns of a unitary Q, and their gradient.

    The rest are any basis of what is orthogonal to those, and move only so as to stay orthogonal.
    """
    if Q.size(-1) == count:
        return Q, grad
    first, rest = Q[..., :count], Q[..., count:]
    if grad is None:
        return first, None
    of_rest = grad[..., count:]
    products = rest.detach().mH @ of_rest.detach()
    choice = f"the arbitrary vectors that follow the first {count}; use the reduced form"
    check_vanishes(op, products - products.mH, products, choice)
    return first, grad[..., :count] - rest @ (of_rest.mH @ first)
