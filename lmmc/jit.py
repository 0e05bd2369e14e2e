"""For code that is ready for TorchScript. lmmc has none, so such code runs as plain Python.

There is no `trace`, `save` or `load`. See `lmmc.compile`.
"""

from collections.abc import Callable
from typing import Any, Final, TypeVar

from lmmc._errors import wrong_type

__all__ = [
    "Final", "annotate", "export", "ignore", "is_scripting", "is_tracing", "script",
    "script_if_tracing", "unused",
]  # fmt: skip

T = TypeVar("T")


def is_scripting() -> bool:
    """False, always."""
    return False


def is_tracing() -> bool:
    """False, always. `lmmc.compiler.is_compiling` tells of `lmmc.compile`'s traces."""
    return False


def script(obj: T) -> T:
    """The function, class or module itself, as PyTorch gives with its JIT turned off."""
    if not callable(obj):
        raise wrong_type("script", "a function, a class or a module", obj)
    return obj


export = script_if_tracing = script


def unused(fn: T) -> T:
    """The function or property itself."""
    return fn if isinstance(fn, property) else script(fn)


def ignore(drop: Callable[..., Any] | bool = False, **_hints: bool) -> Any:
    """A decorator, with or without arguments, that leaves the function as it is."""
    return drop if callable(drop) else script


def annotate(the_type: object, the_value: T) -> T:
    """The value itself."""
    return the_value
