"""Context managers and decorators that set whether this thread records gradients."""

from __future__ import annotations

from lmmc._errors import wrong_type
from lmmc._tensor.dispatch.modes import INFERENCE_BIT, NO_GRAD_BIT, get_mode, set_mode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, Self, TypeVar

    Function = TypeVar("Function", bound=Callable[..., Any])

GENERATOR_FLAG = 0x20  # of a code object


def as_flag(op: str, mode: object) -> bool:
    if not isinstance(mode, bool):
        raise wrong_type(op, "a bool", mode)
    return mode


class Mode:
    """Clears some bits of the thread's mode and sets others, for a block or for a function."""

    _cleared = _added = 0
    _formers: list[int]

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        is_bare_decorator = len(arguments) == 1 and callable(arguments[0])
        if is_bare_decorator and cls is not set_grad_enabled:
            return cls()(arguments[0])  # type: ignore[no-any-return]
        self = super().__new__(cls)
        self._formers = []
        return self

    def _switch(self) -> int:
        return set_mode(get_mode() & ~self._cleared | self._added)

    def __enter__(self) -> None:
        self._formers.append(self._switch())

    def __exit__(self, *failure: object) -> None:
        set_mode(self._formers.pop())

    def _run(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        former = self._switch()
        try:
            return function(*arguments, **options)
        finally:
            set_mode(former)

    def _drive(self, generator: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """`yield from`, with the mode in force only while the generator itself runs."""
        try:
            item = self._run(generator.send, None)
            while True:
                try:
                    sent = yield item
                except GeneratorExit:
                    self._run(generator.close)
                    raise
                except BaseException as thrown:
                    item = self._run(generator.throw, thrown)
                else:
                    item = self._run(generator.send, sent)
        except StopIteration as stop:
            return stop.value

    def __call__(self, function: Function) -> Function:
        from functools import wraps

        if not callable(function):
            raise wrong_type(type(self).__name__, "a function", function)

        def call(*arguments: Any, **options: Any) -> Any:
            return self._run(function, *arguments, **options)

        def generate(*arguments: Any, **options: Any) -> Any:
            return (yield from self._drive(function(*arguments, **options)))

        code = getattr(function, "__code__", None)
        wrapper = generate if code and code.co_flags & GENERATOR_FLAG else call
        return wraps(function)(wrapper)  # type: ignore[return-value]


class no_grad(Mode):
    """Within it, this thread records no gradients."""

    __module__ = "lmmc"
    _added = NO_GRAD_BIT


class enable_grad(Mode):
    """Undoes `no_grad` within it, but not `inference_mode`."""

    __module__ = "lmmc"
    _cleared = NO_GRAD_BIT


class set_grad_enabled(Mode):
    """`enable_grad` or `no_grad`. Called on its own, it sets the mode from then on."""

    __module__ = "lmmc"

    def __init__(self, mode: bool) -> None:
        self._cleared = NO_GRAD_BIT
        self._added = 0 if as_flag("set_grad_enabled", mode) else NO_GRAD_BIT
        self._at_creation: int | None = self._switch()

    def _undo_creation(self) -> None:
        if self._at_creation is not None:
            set_mode(self._at_creation)
        self._at_creation = None

    def __enter__(self) -> None:
        self._undo_creation()
        super().__enter__()

    def __call__(self, function: Function) -> Function:
        self._undo_creation()
        return super().__call__(function)


class inference_mode(Mode):
    """As `no_grad`, but `enable_grad` cannot undo it, and new tensors are `is_inference`."""

    __module__ = "lmmc"
    _cleared = NO_GRAD_BIT | INFERENCE_BIT

    def __init__(self, mode: bool = True) -> None:
        self._added = self._cleared if as_flag("inference_mode", mode) else 0
