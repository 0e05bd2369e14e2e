"""einsum: diagonals and sums within each operand, then batched products of two at a time."""

from __future__ import annotations

from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_tensors
from lmmc._ops._framework.registry import function
from lmmc._ops.products.contraction import contract_groups
from lmmc._ops.products.einsum_plan import Preparation, Step, plan_einsum, spell
from lmmc._ops.products.operand_checks import (
    check_not_bool,
    common_dtype,
    computing_dtype,
    is_inexact,
)
from lmmc._ops.products.products import dot_last_axes
from lmmc._tensor.dtypes import int64, uint64
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def prepare(operand: Tensor, preparation: Preparation) -> Tensor:
    diagonals, squeezed, summed = preparation
    for first, second in diagonals:
        operand = operand.diagonal(0, first, second)
    if squeezed:
        operand = operand.squeeze(squeezed)
    if summed:
        check_not_bool("einsum", operand, operand)
        operand = operand.sum(summed, dtype=operand.dtype)
    return operand


def multiply(a: Tensor, b: Tensor, step: Step) -> Tensor:
    a, b = a.permute(step.first_order), b.permute(step.second_order)
    if step.depth_axes:
        check_not_bool("einsum", a, b)
        if a.ndim == b.ndim == step.batch_axes + step.depth_axes:
            return dot_last_axes(a, b, step.depth_axes)
        return contract_groups(a, b, step.batch_axes, step.depth_axes)
    rows, columns = a.ndim - step.batch_axes, b.ndim - step.batch_axes
    for _ in range(columns):
        a = a.unsqueeze(-1)
    for _ in range(rows):
        b = b.unsqueeze(step.batch_axes)
    return a * b


@function
def einsum(*args: Any) -> Tensor:
    """Einstein summation: `einsum("ij,jk->ik", a, b)`, or `einsum(a, [0, 1], b, [1, 2])`."""
    if len(args) < 2:
        raise invalid("einsum: needs an equation and operands, or operands and their subscripts")
    equation, given = args[0], args[1:]
    if not isinstance(equation, str):
        equation, given = ",".join(map(spell, args[1::2])), args[:-1:2]
        if len(args) % 2:
            equation += f"->{spell(args[-1])}"
    elif len(given) == 1 and isinstance(given[0], (list, tuple)):
        given = tuple(given[0])
    plan = plan_einsum(equation, *[operand.shape for operand in as_tensors("einsum", given)])

    dtype = common_dtype(*given)
    if plan.sums_alone and not is_inexact(dtype) and dtype is not uint64:
        dtype = int64
    wide = computing_dtype(dtype) if plan.roundings > 1 else dtype
    operands = list(map(prepare, [operand.to(wide) for operand in given], plan.preparations))
    for step in plan.steps:
        operands[step.first] = multiply(operands[step.first], operands.pop(step.second), step)
    return operands[0].to(dtype).permute(plan.order)
