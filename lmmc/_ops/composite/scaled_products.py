"""addmm and its kin: beta * input + alpha * product. A zero beta ignores the input's values."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import mismatch, wrong_type
from lmmc._ops.composite.products import (
    check_factors,
    check_ranks,
    common_dtype,
    computing_dtype,
    is_inexact,
)
from lmmc._ops.contraction import contract_groups
from lmmc._ops.outputs import deliver, write_back
from lmmc._ops.registry import function_and_method, method
from lmmc._tensor.dtypes import bool as boolean
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.dtypes import dtype as _dtype
    from lmmc._typing import Number


def as_factor(op: str, value: Any, dtype: _dtype) -> Any:
    """A Python number of the dtype's kind. As in PyTorch, a float is cut to a whole one."""
    if (type(value) is int and value == 1) or (type(value) is float and is_inexact(dtype)):
        return value
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if not isinstance(value, (int, float, complex) if dtype.is_complex else (int, float)):
        raise wrong_type(op, f"a number that can scale {dtype}", value)
    return value if is_inexact(dtype) else _ops.full((), value, dtype=dtype).item()


def check_broadcasts(op: str, input: Tensor, shape: tuple[int, ...]) -> None:
    added = input.shape
    if added == shape or added == shape[-1:]:
        return
    sizes = zip(reversed(added), reversed(shape), strict=False)
    if len(added) > len(shape) or any(ours not in (1, theirs) for ours, theirs in sizes):
        raise mismatch(
            f"{op}: shape {tuple(added)} does not broadcast to the product's shape {tuple(shape)}"
        )


def add_contraction(
    op: str,
    input: Tensor,
    a: Tensor,
    b: Tensor,
    batch_axes: int,
    depth_axes: int,
    beta: Number,
    alpha: Number,
    out: Tensor | None,
) -> Tensor:
    dtype = common_dtype(input, a, b)
    beta, alpha = as_factor(op, beta, dtype), as_factor(op, alpha, dtype)
    total = contract_groups(a, b, batch_axes, depth_axes, computing_dtype(dtype))
    check_broadcasts(op, input, total.shape)
    if alpha != 1:
        total.mul_(alpha)
    if beta != 0:
        total.add_(input, alpha=beta)
    return deliver(op, total.to(dtype), out)


@function_and_method.in_place
def addmm(
    input: Tensor,
    mat1: Tensor,
    mat2: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """beta * input + alpha * mm(mat1, mat2). A zero beta ignores NaN in the input."""
    check_factors("addmm", mat1, mat2, 2, 2)
    return add_contraction("addmm", input, mat1, mat2, 0, 1, beta, alpha, out)


@function_and_method.in_place
def addmv(
    input: Tensor,
    mat: Tensor,
    vec: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """beta * input + alpha * mv(mat, vec). A zero beta ignores NaN in the input."""
    check_factors("addmv", mat, vec, 2, 1)
    return add_contraction("addmv", input, mat, vec, 0, 1, beta, alpha, out)


@function_and_method.in_place
def baddbmm(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """beta * input + alpha * bmm(batch1, batch2). A zero beta ignores NaN in the input."""
    check_factors("baddbmm", batch1, batch2, 3, 3)
    return add_contraction("baddbmm", input, batch1, batch2, 1, 1, beta, alpha, out)


@function_and_method.in_place
def addbmm(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """beta * input + alpha * bmm(batch1, batch2).sum(0). A zero beta ignores NaN in the input."""
    check_factors("addbmm", batch1, batch2, 3, 3)
    return add_contraction("addbmm", input, batch1.transpose(0, 1), batch2, 0, 2, beta, alpha, out)


@function_and_method
def addr(
    input: Tensor,
    vec1: Tensor,
    vec2: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """beta * input + alpha * outer(vec1, vec2). A zero beta ignores NaN in the input."""
    check_ranks("addr", vec1, vec2, 1, 1)
    dtype = common_dtype(input, vec1, vec2)
    for factor in beta, alpha:
        if isinstance(factor, float) and not is_inexact(dtype):
            raise wrong_type("addr", f"a number that can scale {dtype}", factor)
    beta, alpha = as_factor("addr", beta, dtype), as_factor("addr", alpha, dtype)
    check_broadcasts("addr", input, (len(vec1), len(vec2)))
    if beta == 1 and dtype is not boolean:
        return input.addcmul(vec1.unsqueeze(1), vec2, value=alpha, out=out)
    total = (vec1.to(computing_dtype(dtype)) * alpha).unsqueeze(1) * vec2
    if beta != 0:
        total.add_(input, alpha=beta)
    return deliver("addr", total.to(dtype), out)


@method
def addr_(
    input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`addr`, in place."""
    if input.numel() == 0:  # as `out`, it would take the result's shape
        return write_back("addr_", input, addr(input, vec1, vec2, beta=beta, alpha=alpha))
    return addr(input, vec1, vec2, beta=beta, alpha=alpha, out=input)
