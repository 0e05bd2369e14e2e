"""A sparse tensor's gradient is that of its values, at the same positions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import lmmc
from lmmc._errors import mismatch, wrong_type
from lmmc._tensor.dispatch.watching import current_tracer
from lmmc._tensor.tensor import Tensor
from lmmc.sparse._coordinates import once_each, values_at
from lmmc.sparse._tensor import SparseTensor, implements


def as_gradient(x: Tensor, grad: Tensor | None) -> Tensor | None:
    """Each value at a repeated position has the whole gradient, so only the first one keeps it."""
    if grad is None or not isinstance(x, SparseTensor):
        return grad
    return x._with_values(once_each(x, grad))


def gradient_of_values(x: Tensor, grad: Tensor | None) -> Tensor | None:
    if grad is not None and not isinstance(grad, Tensor):
        raise wrong_type("grad", "a Tensor or None", grad)
    if grad is None or not isinstance(x, SparseTensor):
        return grad.to_dense() if isinstance(grad, SparseTensor) else grad
    if grad.shape != x.shape:
        raise mismatch(f"grad: shape {tuple(grad.shape)} does not fit shape {tuple(x.shape)}")
    return values_at(grad, x).contiguous()


def listed(tensors: Any) -> list[Any]:
    if isinstance(tensors, Tensor):
        return [tensors]
    return list(tensors.values() if isinstance(tensors, Mapping) else tensors)


def values_of(tensors: Any) -> list[Any]:
    return [x._stored if isinstance(x, SparseTensor) else x for x in listed(tensors)]


def gradients_for(outputs: Any, grads: Any) -> list[Tensor | None] | None:
    if grads is None:
        return None
    if len(listed(outputs)) != len(listed(grads)):
        raise mismatch("each output needs one gradient")
    return list(map(gradient_of_values, listed(outputs), listed(grads)))


@implements(lmmc.autograd.backward, "backward")
def backward(
    tensors: Any,
    grad_tensors: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Any = None,
    *,
    gradient: Any = None,
) -> None:
    grads = gradients_for(tensors, grad_tensors if gradient is None else gradient)
    leaves = None if inputs is None else values_of(inputs)
    lmmc.autograd.backward(values_of(tensors), grads, retain_graph, create_graph, inputs=leaves)


@implements(lmmc.autograd.grad)
def grad(outputs: Any, inputs: Any, grad_outputs: Any = None, *others: Any, **options: Any) -> Any:
    given, grads = listed(inputs), gradients_for(outputs, grad_outputs)
    found = lmmc.autograd.grad(values_of(outputs), values_of(given), grads, *others, **options)
    found = tuple(map(as_gradient, given, found))
    return dict(zip(inputs, found, strict=True)) if isinstance(inputs, Mapping) else found


@implements("detach")
def detach(input: SparseTensor) -> SparseTensor:
    return input._alias(input._stored.detach())


@implements("detach_")
def detach_(input: SparseTensor) -> SparseTensor:
    return requires_grad_(input, False) if input.is_leaf else rebound(input, input._values())


def rebound(x: SparseTensor, values: Tensor) -> SparseTensor:
    if (tracer := current_tracer()) is not None:
        tracer.note_altered(x)
    x._stored = values
    return x


@implements("requires_grad_")
def requires_grad_(input: SparseTensor, requires_grad: bool = True) -> SparseTensor:
    if requires_grad and not input.requires_grad:  # other tensors may hold the same values
        return rebound(input, input._values().requires_grad_())
    input._stored.requires_grad_(requires_grad)
    return input


@implements("register_hook")
def register_hook(input: SparseTensor, hook: Callable[[Any], Any]) -> Any:
    if not callable(hook):
        raise wrong_type("register_hook", "a callable", hook)
    pattern = detach(input)  # the tensor itself would make a cycle
    return input._stored.register_hook(
        lambda grad: gradient_of_values(pattern, hook(as_gradient(pattern, grad)))
    )
