"""Functions that run around a module's call, and around its part of the backward pass."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeAlias

import lmmc
from lmmc._errors import invalid, mismatch
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._differentiator import RemovableHandle
from lmmc.autograd.function import Function

Hook: TypeAlias = Callable[..., Any]
Values: TypeAlias = tuple[Any, ...]

CALL_HOOKS = ("_forward_pre_hooks", "_forward_hooks", "_backward_pre_hooks", "_backward_hooks")
OF_EVERY_MODULE: dict[str, OrderedDict[Any, Hook]] = {kind: OrderedDict() for kind in CALL_HOOKS}


class WithOptions:
    """A forward hook that takes the call's keywords, or that runs even if the call fails."""

    def __init__(self, hook: Hook, with_kwargs: bool, always_call: bool) -> None:
        self.hook, self.with_kwargs, self.always_call = hook, with_kwargs, always_call


def add_hook(
    op: str,
    hooks: OrderedDict[Any, Any],
    hook: Hook,
    prepend: bool = False,
    with_kwargs: bool = False,
    always_call: bool = False,
) -> RemovableHandle:
    handle = RemovableHandle(op, hooks, hook)
    key = next(reversed(hooks))
    if with_kwargs or always_call:
        hooks[key] = WithOptions(hook, with_kwargs, always_call)
    hooks.move_to_end(key, last=not prepend)
    return handle


def hooks_of(module: Any, kind: str) -> list[Any]:
    return [*OF_EVERY_MODULE[kind].values(), *getattr(module, kind).values()]


def as_tuple(value: Any) -> Values:
    return value if isinstance(value, tuple) else (value,)


def before_call(hook: Any, module: Any, args: Values, kwargs: Any) -> tuple[Values, Any]:
    if not isinstance(hook, WithOptions):
        answer = hook(module, args)
        return args if answer is None else as_tuple(answer), kwargs
    answer = hook.hook(module, args, kwargs)
    if answer is not None and not (isinstance(answer, tuple) and len(answer) == 2):
        raise invalid(f"{module._get_name()}: a hook with_kwargs must give (args, kwargs) or None")
    return answer or (args, kwargs)


def after_call(hook: Any, module: Any, args: Values, kwargs: Any, result: Any) -> Any:
    if not isinstance(hook, WithOptions):
        answer = hook(module, args, result)
    else:
        answer = hook.hook(module, args, *[kwargs] * hook.with_kwargs, result)
    return result if answer is None else answer


def call_with_hooks(module: Any, /, *args: Any, **kwargs: Any) -> Any:
    waiting, result, backward = hooks_of(module, "_forward_hooks"), None, None
    try:
        for hook in hooks_of(module, "_forward_pre_hooks"):
            args, kwargs = before_call(hook, module, args, kwargs)
        if hooks_of(module, "_backward_pre_hooks") or hooks_of(module, "_backward_hooks"):
            backward = BackwardHooks(module)
            args = backward.watch_inputs(args)
        result = module.forward(*args, **kwargs)
        while waiting:
            result = after_call(waiting.pop(0), module, args, kwargs, result)
    finally:
        for hook in waiting:
            if isinstance(hook, WithOptions) and hook.always_call:
                after_call(hook, module, args, kwargs, result)
    return result if backward is None else backward.watch_outputs(result)


class Tap(Function):
    """Passes tensors through, and their gradients through a callback."""

    @staticmethod
    def forward(ctx: Any, callback: Callable[[Values], Values], *tensors: Tensor) -> Any:
        ctx.set_materialize_grads(False)
        ctx.callback = callback
        return tensors

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        return None, *ctx.callback(grads)


def tapped(values: Values, callback: Callable[[Values], Values]) -> Values | None:
    """None if no value needs a gradient. The callback has one for each value, or None."""
    places = [i for i, x in enumerate(values) if isinstance(x, Tensor) and x.requires_grad]
    if not (places and lmmc.is_grad_enabled()):
        return None
    count = len(values)

    def on_gradients(grads: Values) -> Values:
        found = dict(zip(places, grads, strict=True))
        answers = callback(tuple(found.get(i) for i in range(count)))
        return tuple(answers[i] for i in places)

    results = dict(zip(places, Tap.apply(on_gradients, *[values[i] for i in places]), strict=True))
    return tuple(results.get(i, value) for i, value in enumerate(values))


class BackwardHooks:
    """Runs the hooks for one call, when the gradients of its outputs and then its inputs come."""

    def __init__(self, module: Any) -> None:
        self.module = module
        self.first = hooks_of(module, "_backward_pre_hooks")
        self.last = hooks_of(module, "_backward_hooks")
        self.grad_outputs: Values | None = None

    def watch_inputs(self, args: Values) -> Values:
        watched = tapped(args, self.on_inputs)
        self.has_inputs, self.input_count = watched is not None, len(args)
        return watched or args

    def watch_outputs(self, result: Any) -> Any:
        if not isinstance(result, Tensor | tuple):
            name = self.module._get_name()
            raise invalid(f"{name}: backward hooks need a result that is a tensor or a tuple")
        if (watched := tapped(as_tuple(result), self.on_outputs)) is None:
            return result
        if isinstance(result, Tensor):
            return watched[0]
        return getattr(type(result), "_make", tuple)(watched)

    def through(self, hooks: list[Hook], grads: Values, *others: Values) -> Values:
        for hook in hooks:
            if (answer := hook(self.module, grads, *others)) is not None:
                if len(answer := as_tuple(answer)) != len(grads):
                    counts = f"{len(answer)} gradients for {len(grads)}"
                    raise mismatch(f"{self.module._get_name()}: a backward hook gave {counts}")
                grads = answer
        return grads

    def on_outputs(self, grads: Values) -> Values:
        self.grad_outputs = grads = self.through(self.first, grads)
        if not self.has_inputs:
            self.on_inputs((None,) * self.input_count)
        return grads

    def on_inputs(self, grads: Values) -> Values:
        grad_outputs, self.grad_outputs = self.grad_outputs, None
        return grads if grad_outputs is None else self.through(self.last, grads, grad_outputs)
