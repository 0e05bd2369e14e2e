"""The classes and functions that `load` admits from a PyTorch checkpoint, beyond plain data."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeAlias

from lmmc._errors import wrong_type
from lmmc._ops.io.formats.options import SAFE_GLOBALS, SAFE_IN_BLOCK

__all__ = ["add_safe_globals", "clear_safe_globals", "get_safe_globals", "safe_globals"]

_Global: TypeAlias = Callable[..., Any] | tuple[Callable[..., Any], str]


def _name_of(value: Any) -> str:
    return f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', '')}"


def _by_name(op: str, given: Iterable[_Global]) -> dict[str, Any]:
    if not isinstance(given, list | tuple | set):
        raise wrong_type(op, "a list of classes and functions", given)
    named = {}
    for item in given:
        match item:
            case tuple([value, str(name)]) if callable(value):
                named[name] = value
            case _ if callable(item) and hasattr(item, "__qualname__"):
                named[_name_of(item)] = item
            case _:
                raise wrong_type(op, "a class or a function, alone or with its full name", item)
    return named


def add_safe_globals(safe_globals: Iterable[_Global]) -> None:
    """Lets any file call these. A pair gives the name that files have for one."""
    SAFE_GLOBALS.update(_by_name("add_safe_globals", safe_globals))


def get_safe_globals() -> list[_Global]:
    """All that has been admitted."""
    named = SAFE_GLOBALS | dict(SAFE_IN_BLOCK.get())
    return [value if name == _name_of(value) else (value, name) for name, value in named.items()]


def clear_safe_globals() -> None:
    """Undoes every `add_safe_globals`."""
    SAFE_GLOBALS.clear()


def safe_globals(safe_globals: Iterable[_Global]) -> AbstractContextManager[None]:
    """Admits them for a `with` block, in this thread alone."""
    return _admitting(_by_name("safe_globals", safe_globals))


@contextmanager
def _admitting(named: dict[str, Any]) -> Iterator[None]:
    token = SAFE_IN_BLOCK.set((*SAFE_IN_BLOCK.get(), *named.items()))
    try:
        yield
    finally:
        SAFE_IN_BLOCK.reset(token)
