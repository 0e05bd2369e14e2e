"""The two sparse products are each other's gradients."""

from typing import Any

from lmmc._tensor.dispatch.attributes import primitive
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._rules.table import gradient


def times(a: Tensor, b: Tensor, values: Tensor, dense: Tensor, **attributes: Any) -> Tensor:
    return primitive("sparse_matmul", a, b, values, dense, **attributes)


def through_values(grad: Tensor, a: Tensor, b: Tensor, d: Tensor, transposed: bool) -> Tensor:
    factors = (d.conj(), grad) if transposed else (grad, d.conj())
    return primitive("sampled_matmul", a, b, *factors)


gradient(
    "sparse_matmul",
    None,
    None,
    through_values,
    lambda grad, a, b, c, columns, transposed: times(
        a, b, c.conj(), grad, columns=columns, transposed=not transposed
    ),
)
gradient(
    "sampled_matmul",
    None,
    None,
    lambda grad, a, b, d: times(a, b, grad, d.conj(), columns=len(d)),
    lambda grad, a, b, c, d_shape: times(a, b, grad, c.conj(), columns=d_shape[0], transposed=True),
)
