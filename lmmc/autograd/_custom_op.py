"""`lmmc.custom_op`: any function of tensors, as one step of a graph, with a gradient."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, wrong_type
from lmmc._ops._framework.registry import checked
from lmmc._ops.grad_modes import no_grad
from lmmc._tensor.dispatch.watching import current_tracer
from lmmc._tensor.tensor import Tensor
from lmmc.autograd.function import Function


def holds_elements(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return any(map(holds_elements, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Tensor | np.ndarray)


def as_tensor(op: str, value: Any) -> Tensor:
    if isinstance(value, Tensor):
        return value
    if value is None or isinstance(value, list | tuple):
        raise wrong_type(op, "a tensor or an array as its result", value)
    return _ops.as_tensor(np.asarray(value) if isinstance(value, float | complex) else value)


class Step:
    """What a trace takes for an opaque op's entry."""

    __module__ = "lmmc"

    def __init__(self, name: str, forward: Callable[..., Any]) -> None:
        self.__name__, self.forward, self.__wrapped__ = name, forward, self.run_unwatched

    def run_unwatched(self, arguments: tuple[Any, ...], _options: dict[str, Any]) -> Any:
        """Results are copied, as a graph would copy them, since they may share any memory."""
        with no_grad():
            result = self.forward(*[x.detach() if isinstance(x, Tensor) else x for x in arguments])
            results = result if isinstance(result, tuple) else (result,)
            copies = tuple(as_tensor(self.__name__, x).clone() for x in results)
        return copies if isinstance(result, tuple) else copies[0]


class Differentiated(Function):
    """Each op has a subclass, with its name."""

    step: Step
    gradient: Callable[..., Any] | None

    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> Any:
        ctx.save_for_backward(*[x if isinstance(x, Tensor) else None for x in inputs])
        ctx.others = [None if isinstance(x, Tensor) else x for x in inputs]
        step, tracer = ctx._function.step, current_tracer()
        return tracer.record_opaque(step, inputs) if tracer else step.run_unwatched(inputs, {})

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        name = ctx._function.__name__
        if ctx._function.gradient is None:
            raise error(Status.NOT_IMPLEMENTED, f"backward: {name} was given no backward")
        pairs = zip(ctx.saved_tensors, ctx.others, strict=True)
        inputs = [other if x is None else x for x, other in pairs]
        answer = ctx._function.gradient(*grads, *inputs)
        answers = answer if isinstance(answer, tuple | list) else [answer]
        return tuple(None if x is None else as_tensor(f"{name}.backward", x) for x in answers)


@checked
def custom_op(
    forward: Callable[..., Any], backward: Callable[..., Any] | None = None
) -> Callable[..., Any]:
    """An op that calls `forward` with detached tensors, which a compiled graph does at each run.

    `backward` takes the gradient of each result and then the inputs. It gives a gradient, or None,
    for each input. Both may give arrays.
    """
    for function in (forward,) if backward is None else (forward, backward):
        if not callable(function):
            raise wrong_type("custom_op", "a callable", function)
    if current_tracer():  # the functions could close over symbolic tensors
        raise invalid("custom_op: make the op outside the compiled function")
    name = str(getattr(forward, "__name__", "custom_op"))
    members = {"step": Step(name, forward), "gradient": backward}
    differentiated: Any = type(name, (Differentiated,), members)

    def op(*inputs: Any) -> Any:
        given = [_ops.as_tensor(x) if isinstance(x, np.ndarray) else x for x in inputs]
        if any(not isinstance(x, Tensor) and holds_elements(x) for x in given):
            raise invalid(f"{name}: pass each tensor or array as an argument of its own")
        return differentiated.apply(*given)

    op.__name__ = op.__qualname__ = name
    op.__doc__ = forward.__doc__
    return op


custom_op.__module__ = "lmmc"
