from collections.abc import Callable, Iterable
from typing import Any

def turn_overrides_off(off: bool) -> bool: ...
def find_overriders(values: Iterable[Any]) -> list[Any]: ...
def ask_overriders(
    function: Callable[..., Any],
    found: list[Any],
    arguments: tuple[Any, ...],
    options: dict[str, Any],
) -> Any: ...
