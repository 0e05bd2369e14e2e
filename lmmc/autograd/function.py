"""Ops with a gradient of the user's own."""

from __future__ import annotations

import copy
import functools
import inspect
import weakref
from collections.abc import Callable
from typing import Any

from lmmc import _ops
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import broadcasts
from lmmc._ops._framework.outputs import count_as_written
from lmmc._ops._framework.registry import checked
from lmmc._ops.grad_modes import no_grad
from lmmc._tensor.attributes import strided
from lmmc._tensor.device import device
from lmmc._tensor.dispatch.watching import current_tracer
from lmmc._tensor.dtypes import dtype
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._backward import refuse_tracing
from lmmc.autograd._opaque import Custom

__all__ = ["Function", "FunctionCtx", "once_differentiable"]
__dir__ = __all__.copy


def _only_tensors(op: str, values: tuple[Any, ...], allows_none: bool = False) -> tuple[Any, ...]:
    for value in values:
        if not isinstance(value, Tensor) and not (allows_none and value is None):
            raise wrong_type(op, "only tensors", value)
    return values


def _hides_gradient(value: Any) -> bool:
    """Whether a tensor that requires grad is inside it, where no gradient could reach."""
    if not isinstance(value, list | tuple | dict):
        return False
    items = value.values() if isinstance(value, dict) else value
    return any(x.requires_grad if isinstance(x, Tensor) else _hides_gradient(x) for x in items)


def _is_made_of_parts(value: Any) -> bool:
    """Whether it requires grad, but keeps its history in dense parts, as a nested tensor does."""
    if type(value) is Tensor or not isinstance(value, Tensor):
        return False
    return value.layout is not strided and value.requires_grad


def _is_plain(value: Any) -> bool:
    """Whether it can hold no tensor."""
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, int | float | complex | str | dtype | device)


def _in_order(
    name: str, forward: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]
) -> tuple[Any, ...]:
    """Every argument by position, with the defaults, as that is how gradients are matched."""
    bound = inspect.signature(forward).bind(*arguments, **options)
    bound.apply_defaults()
    if options.keys() & bound.kwargs.keys():
        raise invalid(f"{name}: apply cannot pass arguments that forward takes only by keyword")
    return bound.args


class FunctionCtx:
    """What `forward` leaves for `backward`. It also takes any attribute."""

    needs_input_grad: tuple[bool, ...]

    def __init__(self, function: type[Function]) -> None:
        self._function = function
        self._to_save: tuple[Tensor | None, ...] = ()
        self._dirty: tuple[Tensor, ...] = ()
        self._constants: tuple[Tensor, ...] = ()
        self._materializes = True
        self._node: Callable[[], Custom | None] = lambda: None
        self._input_shapes: list[tuple[int, ...] | None] = []
        self._output_kinds: list[Any] = []

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        """Keeps tensors until `backward`, which is refused if one has been written meanwhile."""
        self._to_save = _only_tensors("save_for_backward", tensors, allows_none=True)

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        node = self._node()
        return self._to_save if node is None else node._saved_tensors()

    def mark_dirty(self, *tensors: Tensor) -> None:
        """Names the arguments that `forward` wrote in place, and which it must return."""
        self._dirty = _only_tensors("mark_dirty", tensors)

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        """Names the outputs that need no gradient."""
        self._constants = _only_tensors("mark_non_differentiable", tensors)

    @checked
    def set_materialize_grads(self, value: bool) -> None:
        """With False, `backward` gets None for an unused output, not zeros."""
        self._materializes = value

    def _record(self, node: Custom, arguments: tuple[Any, ...], results: tuple[Any, ...]) -> Any:
        if not all(any(tensor is result for result in results) for tensor in self._dirty):
            raise invalid(f"{self._function.__name__}: forward must return what it marks dirty")
        self._input_shapes = [x.shape if isinstance(x, Tensor) else None for x in arguments]
        self._output_kinds = [
            isinstance(x, Tensor) and (x.shape, x.dtype, x.device) for x in results
        ]
        results = node._finish(arguments, results, self._to_save, self._dirty, self._constants)
        self._node, self._to_save, self._dirty, self._constants = weakref.ref(node), (), (), ()
        return results

    def _can_be_traced(self) -> bool:
        """Only what `save_for_backward` holds is replaced in each run of a graph."""
        ours = "_function", "_to_save", "_constants", "_node"
        return all(_is_plain(value) for name, value in vars(self).items() if name not in ours)

    def _copy_for(self, node: Custom) -> FunctionCtx:
        twin = copy.copy(self)
        nested = {k: v for k, v in vars(self).items() if isinstance(v, list | tuple)}
        vars(twin).update(copy.deepcopy(nested))
        twin._node = weakref.ref(node)
        return twin

    def _differentiate(self, grads: tuple[Tensor | None, ...]) -> tuple[Any, ...]:
        refuse_tracing()  # no guard would watch what `backward` reads from Python
        if self._materializes:
            grads = tuple(
                _ops.zeros(kind[0], dtype=kind[1], device=kind[2])
                if grad is None and kind
                else grad
                for grad, kind in zip(grads, self._output_kinds, strict=True)
            )
        answer = self._function.backward(self, *grads)
        answers = answer if isinstance(answer, tuple) else (answer,)
        op, count = f"{self._function.__name__}.backward", len(self._input_shapes)
        if len(answers) < count or any(extra is not None for extra in answers[count:]):
            raise mismatch(f"{op}: gave {len(answers)} gradients for {count} arguments")
        _only_tensors(op, answers, allows_none=True)
        for i, (gradient, shape) in enumerate(zip(answers, self._input_shapes, strict=False)):
            if gradient is not None and shape is None:
                raise invalid(f"{op}: gave a gradient for argument {i}, which is no tensor")
            if gradient is None or shape is None or not self.needs_input_grad[i]:
                continue
            if not broadcasts(shape, gradient.shape):
                raise mismatch(
                    f"{op}: gave a gradient of shape {tuple(gradient.shape)} for argument {i}, "
                    f"of shape {tuple(shape)}"
                )
        return answers


class Function:
    """Subclass it with static methods `forward` and `backward`, and call `apply`.

    `forward(ctx, *arguments)` runs with gradients off. `backward(ctx, *grads)` takes a gradient
    for each output, and gives one, or None, for each argument. If the class also has
    `setup_context(ctx, inputs, output)`, then `forward` takes no `ctx`.
    """

    __module__ = "lmmc.autograd"

    @staticmethod
    def forward(*arguments: Any, **options: Any) -> Any:
        raise NotImplementedError("a Function must define forward")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        raise NotImplementedError("this Function's forward takes its context itself")

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        raise NotImplementedError("a Function must define backward to be differentiated")

    @classmethod
    def apply(cls, /, *arguments: Any, **options: Any) -> Any:
        ctx = FunctionCtx(cls)
        takes_context = cls.setup_context is Function.setup_context
        if takes_context and options:
            arguments = _in_order(cls.__name__, cls.forward, (ctx, *arguments), options)[1:]
        elif not takes_context and (options or getattr(cls.forward, "__defaults__", None)):
            arguments = _in_order(cls.__name__, cls.forward, arguments, options)
        if any(map(_hides_gradient, arguments)) and _ops.is_grad_enabled():
            raise invalid(
                f"{cls.__name__}: a tensor inside a list, tuple or dict would get no gradient; "
                "pass it as an argument of its own, or detach it"
            )
        if any(map(_is_made_of_parts, arguments)) and _ops.is_grad_enabled():
            raise invalid(f"{cls.__name__}: only a dense tensor can get a gradient; pass values()")
        node = Custom(cls.__name__, arguments, ctx)
        ctx.needs_input_grad = node._needs
        is_recorded = any(ctx.needs_input_grad)
        if is_recorded and (tracer := current_tracer()) and not tracer.allows_gradients:
            refuse_tracing()
        with no_grad():
            if takes_context:
                output = cls.forward(ctx, *arguments)
            else:
                output = cls.forward(*arguments)
                cls.setup_context(ctx, arguments, output)
        for tensor in ctx._dirty:
            count_as_written(tensor)
        results = output if isinstance(output, tuple) else (output,)
        if is_recorded:
            if current_tracer() and not ctx._can_be_traced():
                raise invalid(
                    f"{cls.__name__}: a graph takes no Function that writes an argument, or that "
                    "keeps objects other than numbers and text outside save_for_backward"
                )
            results = ctx._record(node, arguments, results)
        else:
            results = tuple(
                x.detach()
                if isinstance(x, Tensor) and x.requires_grad and not any(x is y for y in ctx._dirty)
                else x
                for x in results
            )
        return results if isinstance(output, tuple) else results[0]


class _Final(Function):
    """Makes gradients depend on what they were computed from, by a step that raises."""

    @staticmethod
    def forward(ctx: Any, gradients: Callable[[], Any], *sources: Any) -> Any:
        return gradients()

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        raise invalid("backward: a Function marked once_differentiable has no second derivative")


def once_differentiable(backward: Callable[..., Any]) -> Callable[..., Any]:
    """For a `backward` that is not made of ops: differentiating its answer then raises."""

    @functools.wraps(backward)
    def guarded(ctx: FunctionCtx, *grads: Any) -> Any:
        with no_grad():
            answer = backward(ctx, *grads)
        if not _ops.is_grad_enabled():
            return answer
        answers = answer if isinstance(answer, tuple) else (answer,)
        return _Final.apply(lambda: answers, *grads, *ctx.saved_tensors)

    return guarded
