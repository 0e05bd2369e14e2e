"""Automatic differentiation, in reverse mode."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._ops._framework.registry import overridable
from lmmc._ops.grad_modes import enable_grad, inference_mode, no_grad, set_grad_enabled
from lmmc._tensor.tensor import Tensor
from lmmc.autograd import _rules, function, functional  # noqa: F401
from lmmc.autograd._backward import accumulate_gradients, find_gradients
from lmmc.autograd._checking import GradcheckError, gradcheck, gradgradcheck
from lmmc.autograd._differentiator import install
from lmmc.autograd._variable import Variable
from lmmc.autograd.function import Function

__all__ = [
    "Function",
    "GradcheckError",
    "Variable",
    "backward",
    "enable_grad",
    "function",
    "functional",
    "grad",
    "gradcheck",
    "gradgradcheck",
    "inference_mode",
    "no_grad",
    "set_grad_enabled",
]
__dir__ = __all__.copy
gradcheck.__module__ = gradgradcheck.__module__ = __name__

install()


@overridable
def backward(
    tensors: Tensor | Sequence[Tensor],
    grad_tensors: Tensor | Sequence[Tensor | None] | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    inputs: Tensor | Iterable[Tensor] | Mapping[str, Tensor] | None = None,
) -> None:
    """`Tensor.backward`, for the sum of several tensors."""
    accumulate_gradients(tensors, grad_tensors, retain_graph, create_graph, inputs)


@overridable
def grad(
    outputs: Tensor | Sequence[Tensor],
    inputs: Tensor | Iterable[Tensor] | Mapping[str, Tensor],
    grad_outputs: Tensor | Sequence[Tensor | None] | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    *,
    materialize_grads: bool = False,
) -> Any:
    """The gradient of the outputs' sum for each input: a tuple, or a dict for a dict.

    An input that the outputs do not depend on is an error, unless `allow_unused` asks for None in
    its place, or `materialize_grads` for zeros. No leaf's `grad` changes, so `only_inputs` has no
    effect, as in PyTorch.
    """
    if materialize_grads and allow_unused is False:
        raise invalid("grad: materialize_grads cannot go with allow_unused=False")
    given: Any = inputs.values() if isinstance(inputs, Mapping) else inputs
    if isinstance(given, Iterable):
        given = (given,) if isinstance(given, Tensor) else tuple(given)
    found = find_gradients(outputs, grad_outputs, retain_graph, create_graph, given)
    for i, input in enumerate(given):
        if found[i] is None and materialize_grads:
            found[i] = _ops.zeros_like(input, requires_grad=create_graph)
        elif found[i] is None and not allow_unused:
            raise invalid(
                f"grad: input {i} was not used in the graph; allow_unused=True permits that"
            )
    return dict(zip(inputs, found, strict=True)) if isinstance(inputs, Mapping) else tuple(found)
