"""addmm and its kin: beta * input + alpha * product. A zero beta ignores the input's values."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import mismatch, unsupported, wrong_type
from lmmc._ops.composite.products import (
    check_factors,
    check_ranks,
    common_dtype,
    computing_dtype,
    is_inexact,
)
from lmmc._ops.contraction import contract_groups
from lmmc._ops.outputs import deliver
from lmmc._ops.registry import function_and_method
from lmmc._tensor.dtypes import bool as boolean
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.dtypes import dtype as _dtype
    from lmmc._typing import Number


def as_factor(op: str, value: Any, dtype: _dtype) -> Any:
    """A Python number of the dtype's kind. As in PyTorch, a float is cut to a whole one."""
    if type(value) in (int, float) and is_inexact(dtype):
        return value
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if not isinstance(value, (int, float, complex) if dtype.is_complex else (int, float)):
        raise wrong_type(op, f"a number that can scale {dtype}", value)
    return value if is_inexact(dtype) else _ops.full((), value, dtype=dtype).item()


def add_scaled(
    op: str, input: Tensor, product: Tensor, beta: Any, alpha: Any, dtype: _dtype
) -> Tensor:
    """Works in place on `product`, which is new and has the dtype to compute in."""
    shape = product.shape
    if input.shape != shape:
        sizes = zip(input.shape[::-1], shape[::-1], strict=False)
        if input.ndim > len(shape) or any(ours not in (1, theirs) for ours, theirs in sizes):
            raise mismatch(
                f"{op}: shape {tuple(input.shape)} does not broadcast to "
                f"the product's shape {tuple(shape)}"
            )
    beta, alpha = as_factor(op, beta, dtype), as_factor(op, alpha, dtype)
    if alpha != 1:
        product.mul_(alpha)
    if beta != 0:
        product.add_(input, alpha=beta)
    return product.to(dtype)


def add_contraction(
    op: str, input: Tensor, a: Tensor, b: Tensor, batch_axes: int, depth_axes: int,
    beta: Number, alpha: Number, out: Tensor | None,
) -> Tensor:  # fmt: skip
    dtype = common_dtype(input, a, b)
    if dtype is boolean:
        raise unsupported(op, dtype)
    product = contract_groups(a, b, batch_axes, depth_axes, computing_dtype(dtype))
    return deliver(op, add_scaled(op, input, product, beta, alpha, dtype), out)


@function_and_method.in_place
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:  # fmt: skip
    """beta * input + alpha * mm(mat1, mat2). A zero beta ignores NaN in the input."""
    check_factors("addmm", mat1, mat2, 2, 2)
    return add_contraction("addmm", input, mat1, mat2, 0, 1, beta, alpha, out)


@function_and_method.in_place
def addmv(
    input: Tensor, mat: Tensor, vec: Tensor, *, beta: Number = 1, alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:  # fmt: skip
    """beta * input + alpha * mv(mat, vec). A zero beta ignores NaN in the input."""
    check_factors("addmv", mat, vec, 2, 1)
    return add_contraction("addmv", input, mat, vec, 0, 1, beta, alpha, out)


@function_and_method.in_place
def baddbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:  # fmt: skip
    """beta * input + alpha * bmm(batch1, batch2). A zero beta ignores NaN in the input."""
    check_factors("baddbmm", batch1, batch2, 3, 3)
    return add_contraction("baddbmm", input, batch1, batch2, 1, 1, beta, alpha, out)


@function_and_method.in_place
def addbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:  # fmt: skip
    """beta * input + alpha * bmm(batch1, batch2).sum(0). A zero beta ignores NaN in the input."""
    check_factors("addbmm", batch1, batch2, 3, 3)
    return add_contraction("addbmm", input, batch1.transpose(0, 1), batch2, 0, 2, beta, alpha, out)


@function_and_method.in_place
def addr(
    input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:  # fmt: skip
    """beta * input + alpha * outer(vec1, vec2). A zero beta ignores NaN in the input."""
    check_ranks("addr", vec1, vec2, 1, 1)
    dtype = common_dtype(input, vec1, vec2)
    for factor in beta, alpha:
        if isinstance(factor, float) and not is_inexact(dtype):
            raise wrong_type("addr", f"a number that can scale {dtype}", factor)
    column = vec1.to(computing_dtype(dtype)).unsqueeze(1)
    alpha = as_factor("addr", alpha, dtype)
    product = (column if alpha == 1 else column * alpha) * vec2
    return deliver("addr", add_scaled("addr", input, product, beta, 1, dtype), out)
