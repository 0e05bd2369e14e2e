"""A result whose gradient is zero has no effect, even if it came of a NaN or an infinity."""

from __future__ import annotations

from lmmc._ops._framework.value_checks import has_values
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules._operands import is_finite


def where_used(gradient: Tensor, grad: Tensor) -> Tensor:
    """Finite values stay, for the sake of their own derivatives."""
    if (has_values(grad) and grad.all()) or is_finite(gradient):
        return gradient
    return gradient.where(gradient.isfinite() | (grad != 0), 0)
