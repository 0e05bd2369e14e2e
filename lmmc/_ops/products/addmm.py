"""addmm and its kin: beta * input + alpha * product. A zero factor ignores its term's values."""

from __future__ import annotations

from lmmc._errors import wrong_type
from lmmc._ops._framework.outputs import deliver, write_back
from lmmc._ops._framework.registry import function_and_method, method
from lmmc._ops.products.contraction import add_contraction, add_outer
from lmmc._ops.products.operand_checks import (
    as_scale,
    check_addend,
    check_factors,
    check_ranks,
    common_dtype,
    computing_dtype,
    is_inexact,
)
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._typing import Number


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
    """beta * input + alpha * mm(mat1, mat2). A zero factor ignores even NaN."""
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
    """beta * input + alpha * mv(mat, vec). A zero factor ignores even NaN."""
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
    """beta * input + alpha * bmm(batch1, batch2). A zero factor ignores even NaN."""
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
    """beta * input + alpha * bmm(batch1, batch2).sum(0). A zero factor ignores even NaN."""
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
    """beta * input + alpha * outer(vec1, vec2). A zero factor ignores even NaN."""
    check_ranks("addr", vec1, vec2, 1, 1)
    dtype = common_dtype(input, vec1, vec2)
    for factor in beta, alpha:
        if isinstance(factor, float) and not is_inexact(dtype):
            raise wrong_type("addr", f"a number that can scale {dtype}", factor)
    beta, alpha = as_scale("addr", beta, dtype), as_scale("addr", alpha, dtype)
    check_addend("addr", input, (len(vec1), len(vec2)))
    if alpha == 0:  # even NaN has no effect, on the result or on a gradient
        vec1, vec2 = vec1.where(False, False), vec2.where(False, False)
    column = (vec1 if alpha == 1 else vec1.to(computing_dtype(dtype)) * alpha).unsqueeze(1)
    if beta == 1 and (alpha == 1 or column.dtype is dtype):
        return add_outer(input, column, vec2, out)
    total = column.to(computing_dtype(dtype)) * vec2
    if beta != 0:
        total.add_(input, alpha=beta)
    elif input.requires_grad:  # its gradient is zero
        total.where_(True, input)
    return deliver("addr", total.to(dtype), out)


@method
def addr_(
    input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`addr`, in place."""
    if input.numel() == 0:  # as `out`, it would take the result's shape
        return write_back("addr_", input, addr(input, vec1, vec2, beta=beta, alpha=alpha))
    return addr(input, vec1, vec2, beta=beta, alpha=alpha, out=input)
