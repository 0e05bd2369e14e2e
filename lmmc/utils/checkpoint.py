"""Saving memory by computing a function's intermediate results again, in the backward pass.

The function's graph is recorded as usual, and then its nodes drop the tensors that they saved. The
first node to need one has the function run again, and each takes what its twin in that run saved.
"""

from __future__ import annotations

import contextlib
import dataclasses
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from lmmc import _ops
from lmmc._arguments import as_count, as_list, check_callable, check_choice, check_flags
from lmmc._errors import Error, invalid, wrong_type
from lmmc._ops._framework.replays import SUPPLIER, supplying
from lmmc._ops._framework.value_checks import require
from lmmc._ops.grad_modes import enable_grad
from lmmc._ops.named.tensor import unnamed
from lmmc._ops.random.generator import default_generator
from lmmc._tensor import dtypes
from lmmc._tensor.dispatch.watching import is_tracing
from lmmc._tensor.tensor import Tensor
from lmmc.amp.autocast_mode import autocast_as, autocast_state
from lmmc.autograd._operations import change_detector
from lmmc.autograd._saved import (
    defer,
    next_sequence,
    saved_by,
    savers_behind,
    summary_of,
)
from lmmc.compiler import disable

__all__ = ["checkpoint", "checkpoint_sequential"]
__dir__ = __all__.copy

WORDS = {1: dtypes.int8, 2: dtypes.int16, 4: dtypes.int32}
_untraced = disable(reason="a checkpoint keeps a layer's state from being updated twice")


def _plain(tensor: Any) -> list[Tensor]:
    if tensor.is_quantized:  # which never changes, and has no gradient
        return []
    return [tensor.values() if tensor.is_nested else unnamed(tensor)]


def _tensors_in(value: Any) -> list[Tensor]:
    """Inside containers and dataclasses too."""
    found, unvisited, seen = [], [value], set()
    while unvisited:
        if isinstance(value := unvisited.pop(), Tensor):
            found += _plain(value)
        elif id(value) not in seen:
            seen.add(id(value))
            if isinstance(value, list | tuple | Mapping):
                unvisited += value.values() if isinstance(value, Mapping) else value
            elif dataclasses.is_dataclass(value):
                unvisited += [getattr(value, field.name) for field in dataclasses.fields(value)]
    return found


def _checksum(tensor: Tensor) -> Tensor:
    """A sum of its bits, since that of its values can be constant, as after `softmax`."""
    return tensor.detach().contiguous().view(-1).view(WORDS[min(tensor.itemsize, 4)]).sum()


def _differs(what: str) -> Error:
    return invalid(
        f"checkpoint: run again for backward, the function {what}, so its gradient would be wrong; "
        "something that it reads has changed, or it draws from a generator of its own"
    )


@contextlib.contextmanager
def _replaying(state: Tensor) -> Iterator[None]:
    # `set_state` would not bring back whether forked children reseed.
    present = vars(default_generator).copy()
    default_generator.set_state(state)
    try:
        yield
    finally:
        vars(default_generator).update(present)


class _Slot:
    """Stands in for what one node saved."""

    def __init__(self, region: _Region) -> None:
        self.region: _Region | None = region
        self.saved: object = None

    def __call__(self) -> object:
        if (region := self.region) is not None:
            region.refill()
        return self.saved


class _Region:
    """One call of a function. It lives, with its arguments, until its slots are filled."""

    def __init__(
        self,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        is_checked: bool,
        contexts: list[Callable[[], AbstractContextManager[Any]]],
    ) -> None:
        self.function, self.args, self.kwargs = function, args, kwargs
        self.is_checked, self.contexts = is_checked, contexts
        self.detectors = list(map(change_detector, _tensors_in([args, kwargs])))
        self.states: list[Tensor] = []  # as the first run found them, in its order

    def _record(self) -> tuple[Any, list[Any], list[Tensor]]:
        """The function's result, the nodes behind that which saved tensors, and its checksums."""
        first = next_sequence()
        result = self.function(*self.args, **self.kwargs)
        outputs = [x for x in _tensors_in(result) if x.requires_grad]
        checksums = list(map(_checksum, outputs)) if self.is_checked else []
        return result, savers_behind(outputs, first), checksums

    def run(self) -> Any:
        outer = SUPPLIER.get()

        def noted(state: Tensor) -> Tensor:
            state = state if outer is None else outer(state)
            self.states.append(state.detach().clone())
            return state

        with supplying(_untraced(noted)):
            result, nodes, self.checksums = self._record()
        self.summaries = list(map(summary_of, nodes))
        self.slots = []
        for node in nodes:
            defer(node, slot := _Slot(self))
            self.slots.append(weakref.ref(slot))
        return result

    def refill(self) -> None:
        if any(has_changed() for has_changed in self.detectors):
            raise invalid(
                "checkpoint: an argument has been modified by an in-place operation, so the "
                "function cannot be run again for backward; give it a clone"
            )
        states = iter(self.states)
        copied = _untraced(lambda state: next(states, state).detach().clone())
        with contextlib.ExitStack() as stack, supplying(copied):
            for context in enable_grad, *self.contexts:
                stack.enter_context(context())
            _, nodes, checksums = self._record()
        summaries = list(map(summary_of, nodes))
        if [op for op, _ in summaries] != [op for op, _ in self.summaries]:
            raise _differs("used other ops")
        if self.is_checked and summaries != self.summaries:
            raise _differs("saved other tensors, or ones that were modified in place")
        for former, checksum in zip(self.checksums, checksums, strict=False):
            require(
                former == checksum,
                _differs('gave other values (determinism_check="none" permits that)'),
            )
        for reference, node in zip(self.slots, nodes, strict=True):
            if (slot := reference()) is not None:
                slot.saved, slot.region = saved_by(node), None


def _contexts_from(context_fn: Callable[[], Any] | None) -> tuple[Any, ...]:
    if context_fn is None:
        return contextlib.nullcontext(), contextlib.nullcontext()
    check_callable("checkpoint", context_fn=context_fn)
    pair = context_fn()
    if not (
        isinstance(pair, tuple | list) and [hasattr(x, "__enter__") for x in pair] == [True] * 2
    ):
        raise wrong_type("checkpoint", "two context managers from context_fn", pair)
    return tuple(pair)


def checkpoint(
    function: Callable[..., Any],
    *args: Any,
    use_reentrant: bool | None = None,
    context_fn: Callable[[], tuple[Any, Any]] | None = None,
    determinism_check: str = "default",
    debug: bool = False,
    early_stop: bool = True,
    preserve_rng_state: bool = True,
    **kwargs: Any,
) -> Any:
    """`function(*args, **kwargs)`, keeping only its arguments for the backward pass.

    That raises if the second run differs from the first, unless `determinism_check` is "none".
    `context_fn` gives a context manager for each run. `use_reentrant`, `debug` and `early_stop`
    are hints. In a compiled function, this is a plain call. Batch, instance and spectral norms
    update their state once. Any other side effect of the function happens in both runs.
    """
    op = "checkpoint"
    check_callable(op, function=function)
    check_choice(op, "determinism_check", determinism_check, ["default", "none"])
    check_flags(op, use_reentrant=use_reentrant, debug=debug, early_stop=early_stop)
    check_flags(op, preserve_rng_state=preserve_rng_state)
    first, second = _contexts_from(context_fn)
    if is_tracing() or not _ops.is_grad_enabled():
        with first:
            return function(*args, **kwargs)
    device = _ops.get_default_device()
    contexts: list[Callable[[], Any]] = [lambda: device, partial(autocast_as, autocast_state())]
    if preserve_rng_state:
        contexts.append(partial(_replaying, default_generator.get_state()))
    region = _Region(
        function, args, kwargs, determinism_check != "none", [*contexts, lambda: second]
    )
    with first:
        return region.run()


def checkpoint_sequential(
    functions: Iterable[Callable[[Any], Any]],
    segments: int,
    input: Any,
    use_reentrant: bool | None = None,
    *,
    preserve_rng_state: bool = True,
) -> Any:
    """Applies the functions in turn, with a `checkpoint` around each segment but the last."""
    op = "checkpoint_sequential"
    check_flags(op, use_reentrant=use_reentrant, preserve_rng_state=preserve_rng_state)
    steps = as_list(op, "functions", functions)
    for step in steps:
        check_callable(op, each_step=step)
    segments = min(as_count(op, "segments", segments, 1), len(steps) or 1)
    size = len(steps) // segments

    def run(value: Any, start: int, end: int | None) -> Any:
        for step in steps[start:end]:
            value = step(value)
        return value

    for i in range(segments - 1):
        input = checkpoint(
            run, input, i * size, (i + 1) * size, preserve_rng_state=preserve_rng_state
        )
    return run(input, (segments - 1) * size, None)
