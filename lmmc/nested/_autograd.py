"""A nested tensor's gradient is that of its values, nested like it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import lmmc
from lmmc._errors import wrong_type
from lmmc._tensor.tensor import Tensor
from lmmc.nested._elementwise import unwrapped
from lmmc.nested._rules import method_rule, rule
from lmmc.nested._tensor import NestedTensor


@method_rule("register_hook")
def register_hook(op: Any, input: NestedTensor, hook: Callable[[Tensor], Any]) -> Any:
    if not callable(hook):
        raise wrong_type("register_hook", "a callable", hook)
    model = input._with(input._values.detach())  # the input would make a cycle through its history

    def dense_hook(grad: Tensor) -> Tensor | None:
        result = hook(model._with(grad))
        return None if result is None else model._values_of("register_hook", result)

    return input._values.register_hook(dense_hook)


def listed(op: str, tensors: Any) -> list[Any]:
    tensors = tensors.values() if isinstance(tensors, Mapping) else tensors
    is_many = isinstance(tensors, Iterable) and not isinstance(tensors, Tensor)
    items = [*tensors] if is_many else [tensors]
    if not all(isinstance(item, Tensor | None) for item in items):
        raise wrong_type(op, "one or more tensors", tensors)
    return items


def on_values(op: Any, outputs: Any, gradients: Any, inputs: Any, options: dict[str, Any]) -> Any:
    """Calls autograd's `backward` or `grad`. A nested output's gradient is nested like it."""
    name, outputs = op.__name__, listed(op.__name__, outputs)
    for flag in options.values():
        if not isinstance(flag, bool | None):
            raise wrong_type(name, "a bool", flag)
    if gradients is not None:
        gradients = listed(name, gradients)
        for output, gradient in zip(outputs, gradients, strict=False):
            if isinstance(output, NestedTensor) and gradient is not None:
                output._values_of(name, gradient)
            elif isinstance(gradient, NestedTensor):
                raise wrong_type(name, "a dense gradient for a dense output", gradient)
        gradients = [*map(unwrapped, gradients)]
    inputs = None if inputs is None else [*map(unwrapped, listed(name, inputs))]
    seeds = {"grad_outputs" if name == "grad" else "grad_tensors": gradients}
    return op([*map(unwrapped, outputs)], inputs=inputs, **seeds, **options)


@rule("backward", lmmc.autograd.backward)
def backward(op: Any, outputs: Any, inputs: Any, **options: Any) -> None:
    gradients = options.pop("gradient" if op is Tensor.backward else "grad_tensors")
    on_values(lmmc.autograd.backward, outputs, gradients, inputs, options)


@rule("", lmmc.autograd.grad)
def grad(op: Any, outputs: Any, inputs: Any, grad_outputs: Any, **options: Any) -> Any:
    wanted = listed("grad", inputs)
    found = tuple(
        input._with(each) if isinstance(input, NestedTensor) and each is not None else each
        for input, each in zip(
            wanted, on_values(op, outputs, grad_outputs, wanted, options), strict=True
        )
    )
    return dict(zip(inputs, found, strict=True)) if isinstance(inputs, Mapping) else found
