"""`lmmc.custom_op`: any function of tensors, as one step of a graph, with a gradient."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, wrong_type
from lmmc._ops._framework.registry import checked
from lmmc._tensor.dispatch.watching import current_tracer
from lmmc._tensor.tensor import Tensor
from lmmc.autograd.function import Function


def as_tensors(result: Any, takes_none: bool = False) -> Any:
    if isinstance(result, tuple | list):
        return tuple(as_tensors(item, takes_none) for item in result)
    is_ready = isinstance(result, Tensor) or (takes_none and result is None)
    return result if is_ready else _ops.as_tensor(result)


class Step:
    """What a trace takes for an opaque op's entry."""

    __module__ = "lmmc"

    def __init__(self, name: str, forward: Callable[..., Any]) -> None:
        self.__name__, self.forward, self.__wrapped__ = name, forward, self.run_unwatched

    def run_unwatched(self, arguments: tuple[Any, ...], _options: dict[str, Any]) -> Any:
        result = self.forward(*[x.detach() if isinstance(x, Tensor) else x for x in arguments])
        if result is None:
            raise wrong_type(self.__name__, "a tensor or an array as its result", result)
        return as_tensors(result)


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
        if ctx._function.gradient is None:
            name = ctx._function.__name__
            raise error(Status.NOT_IMPLEMENTED, f"backward: {name} was given no backward")
        pairs = zip(ctx.saved_tensors, ctx.others, strict=True)
        inputs = [other if x is None else x for x, other in pairs]
        return as_tensors(ctx._function.gradient(*grads, *inputs), takes_none=True)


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
    name = str(getattr(forward, "__name__", "custom_op"))
    members = {"step": Step(name, forward), "gradient": backward}
    differentiated: Any = type(name, (Differentiated,), members)

    @functools.wraps(forward, updated=())
    def op(*inputs: Any) -> Any:
        return differentiated.apply(*inputs)

    return op


custom_op.__module__ = "lmmc"
