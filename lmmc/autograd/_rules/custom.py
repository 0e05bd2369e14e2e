"""The gradient of a user's kernel, which is the user's too."""

from __future__ import annotations

import re
from typing import Any

from lmmc._enums import Status
from lmmc._errors import error, mismatch, wrong_type
from lmmc._ops._framework.checks import broadcasts
from lmmc._ops.custom.kernel import KERNELS
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._backward import refuse_tracing
from lmmc.autograd._rules.table import gradient


def fitted(op: str, answer: Any, operand: Tensor) -> Tensor:
    """Summed over the axes along which the operand was broadcast."""
    if not isinstance(answer, Tensor):
        raise wrong_type(op, "a Tensor or None for each input", answer)
    if not broadcasts(operand.shape, answer.shape):
        shapes = f"{tuple(answer.shape)} for an input of shape {tuple(operand.shape)}"
        raise mismatch(f"{op}: gave a gradient of shape {shapes}")
    return answer.sum_to_size(operand.shape)


def of_kernel(
    grad: Tensor, a: Any, b: Any, c: Any, d: Any, address: int, axis: int, needs: tuple[bool, ...]
) -> list[Tensor | None]:
    kernel = KERNELS[address]
    op = f"{kernel.__name__}.backward"
    if kernel.backward is None:
        raise error(Status.NOT_IMPLEMENTED, f"backward: {kernel.__name__} was given no backward")
    refuse_tracing()  # no guard would watch what it reads from Python
    has_core = [bool(core.strip()) for core in re.findall(r"\((.*?)\)", kernel.signature)]
    is_moved = [axis != -1 and each for each in has_core]
    operands = (a, b, c, d)[: len(has_core) - 1]
    tensors = [x if isinstance(x, Tensor) else grad.new_full((), x) for x in operands]
    given = zip([*tensors, grad], is_moved, strict=True)
    *inputs, grad = [x.movedim(axis, -1) if moves else x for x, moves in given]
    answers = kernel.backward(grad, *inputs)
    answers = answers if isinstance(answers, tuple | list) else [answers]
    if len(answers) != len(inputs):
        raise mismatch(f"{op}: gave {len(answers)} gradients for {len(inputs)} inputs")
    found = [
        fitted(op, answer, x) if is_needed and answer is not None else None
        for answer, x, is_needed in zip(answers, inputs, needs, strict=False)
    ]
    pairs = zip(found, is_moved, strict=False)
    return [x.movedim(-1, axis) if moves and x is not None else x for x, moves in pairs]


gradient("kernel", jointly=of_kernel)
