"""How code can tell that `lmmc.compile` is tracing it, or keep it from doing so."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from lmmc._errors import wrong_type
from lmmc._ops.grad_modes import as_flag
from lmmc._tensor.dispatch.watching import is_tracing

__all__ = ["disable", "is_compiling", "is_dynamo_compiling", "is_exporting"]


def is_compiling() -> bool:
    """Whether this thread is tracing a graph."""
    return is_tracing()


is_dynamo_compiling = is_compiling


def is_exporting() -> bool:
    """False: lmmc has no `export`."""
    return False


def disable(
    fn: Callable[..., Any] | None = None, recursive: bool = True, *, reason: str | None = None
) -> Any:
    """Decorates a function that must not be traced.

    A graph has no breaks, so a compiled call that reaches the function runs eagerly as a whole,
    whatever `recursive` says.
    """
    as_flag("disable", recursive)
    if not isinstance(reason, str | None):
        raise wrong_type("disable", "a str as reason", reason)
    if fn is None:
        return partial(disable, reason=reason)
    if not callable(fn):
        raise wrong_type("disable", "a function", fn)

    @wraps(fn, updated=())
    def call(*arguments: Any, **options: Any) -> Any:
        if is_tracing():
            from lmmc._graph.guarding.outside import Unguardable

            why = f": {reason}" if reason else ""
            raise Unguardable(f"it calls a function under compiler.disable{why}")
        return fn(*arguments, **options)

    return call
