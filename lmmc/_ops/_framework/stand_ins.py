"""Tensors with made-up values, on which an opaque op is run to learn the shapes of its results."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from lmmc import _ops
from lmmc._errors import Error
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._tensor.tensor import Tensor

if TYPE_CHECKING:
    from collections.abc import Callable

SHAPE = re.compile(r"\([\d, ]+\)")


def stand_in_for(tensor: Tensor) -> Tensor:
    """Values that every such op accepts: probabilities, as positive definite matrices."""
    if tensor.ndim < 2 or not (tensor.is_floating_point() or tensor.is_complex()):
        return _ops.ones_like(tensor)
    result = _ops.full_like(tensor, 0.5 / max(*tensor.shape[-2:], 1))
    result.diagonal(0, -2, -1).fill_(1)
    return result


def run_on_meta(
    op: str, target: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]
) -> Any:
    """For an op whose results take their sizes from its operands.

    Each size is replaced by its rank among them, so the stand-ins are tiny and compare alike.
    """
    operands = [value for value in (*arguments, *options.values()) if isinstance(value, Tensor)]
    out, options = options.get("out"), {k: v for k, v in options.items() if k != "out"}
    sizes = sorted({0, 1, *(size for operand in operands for size in operand.shape)})

    def shrunk(value: Any) -> Any:
        if not isinstance(value, Tensor):
            return value
        return stand_in_for(_ops.empty([*map(sizes.index, value.shape)], dtype=value.dtype))

    def restored(small: Tensor) -> Tensor:
        order = small.dim_order()
        shape = [sizes[small.size(axis)] for axis in order]
        result = _ops.empty(shape, dtype=small.dtype, device="meta")
        return result.permute([*map(order.index, range(small.ndim))]).detach()

    def in_true_sizes(shape: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda size: str(sizes[int(size[0])]), shape[0])

    try:
        results = target(*map(shrunk, arguments), **{k: shrunk(v) for k, v in options.items()})
    except Error as failure:
        failure.args = (SHAPE.sub(in_true_sizes, str(failure)),)
        raise
    if isinstance(results, Tensor):
        return deliver(op, restored(results), out)
    return deliver_all(op, type(results)([*map(restored, results)]), out)
