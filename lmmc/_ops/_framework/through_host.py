"""Ops whose code takes only the host's tensors, on the other devices."""

from __future__ import annotations

from lmmc._ops._framework.checks import check_one_device
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._tensor.device import GPU_KINDS, gpu_module
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def count_host_op(op: str, tensor: Tensor) -> None:
    """For work that the host does in the place of this tensor's device, if that is a GPU."""
    if tensor.device.type in GPU_KINDS:
        gpu_module("gpu").gpu_of(tensor).host_ops[op] += 1


def run_off_host(
    op: str, target: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]
) -> Any:
    """A GPU's tensors are copied to the host, and the results back."""
    operands = [value for value in (*arguments, *options.values()) if isinstance(value, Tensor)]
    check_one_device(op, operands)
    model = next(operand for operand in operands if not operand.is_cpu)
    if model.is_meta:
        from lmmc._ops._framework.stand_ins import run_on_meta

        return run_on_meta(op, target, arguments, options)

    def on_host(value: Any) -> Any:
        return value.cpu() if isinstance(value, Tensor) else value

    count_host_op(op, model)
    given = {name: on_host(value) for name, value in options.items() if name != "out"}
    results, out = target(*map(on_host, arguments), **given), options.get("out")
    if isinstance(results, Tensor):
        return deliver(op, results.to(model.device), out)
    return deliver_all(op, type(results)([x.to(model.device) for x in results]), out)
