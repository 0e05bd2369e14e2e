"""A nested tensor's gradient is that of its values, nested like it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import lmmc
from lmmc._errors import wrong_type
from lmmc._tensor.tensor import Tensor
from lmmc.nested._elementwise import unwrapped
from lmmc.nested._rules import method_rule, rule
from lmmc.nested._tensor import NestedTensor, misfit


@method_rule("register_hook")
def register_hook(op: Any, input: NestedTensor, hook: Callable[[Tensor], Any]) -> Any:
    if not callable(hook):
        raise wrong_type("register_hook", "a callable", hook)
    model = input._with(input._values.detach())  # the input would make a cycle through its history

    def on_values(grad: Tensor) -> Tensor | None:
        result = hook(model._with(grad))
        return None if result is None else model._values_of("register_hook", result)

    return input._values.register_hook(on_values)


def listed(tensors: Any) -> Any:
    if isinstance(tensors, Mapping):
        return tensors.values()
    return [tensors] if isinstance(tensors, Tensor) else tensors


def all_unwrapped(tensors: Any) -> Any:
    return tensors if tensors is None else [*map(unwrapped, listed(tensors))]


def seeds(op: str, outputs: Any, gradients: Any) -> Any:
    """A nested output's gradient is nested like it."""
    if gradients is None:
        return None
    outputs, gradients = listed(outputs), listed(gradients)
    for output, gradient in zip(outputs, gradients, strict=False):
        if isinstance(output, NestedTensor) and gradient is not None:
            output._values_of(op, gradient)
        elif isinstance(gradient, NestedTensor):
            raise misfit(op, output, gradient)
    return all_unwrapped(gradients)


@rule("backward", lmmc.autograd.backward)
def backward(op: Any, outputs: Any, inputs: Any, **options: Any) -> None:
    given = options.pop("gradient" if op is Tensor.backward else "grad_tensors")
    gradients = seeds("backward", outputs, given)
    inputs = all_unwrapped(inputs)
    lmmc.autograd.backward(all_unwrapped(outputs), gradients, inputs=inputs, **options)


@rule("", lmmc.autograd.grad)
def grad(op: Any, outputs: Any, inputs: Any, grad_outputs: Any, **options: Any) -> Any:
    if isinstance(inputs, Mapping):
        found = grad(op, outputs, listed(inputs), grad_outputs, **options)
        return dict(zip(inputs, found, strict=True))
    wanted: Sequence[Tensor] = [*listed(inputs)]
    gradients = seeds("grad", outputs, grad_outputs)
    found = op(all_unwrapped(outputs), all_unwrapped(wanted), gradients, **options)
    return tuple(
        input._with(each) if isinstance(input, NestedTensor) and each is not None else each
        for input, each in zip(wanted, found, strict=True)
    )
