from collections.abc import Callable
from typing import Any

class Entry:
    __name__: str
    __module__: str
    __qualname__: str
    __wrapped__: Any
    is_opaque: bool
    is_host_only: bool
    is_overridable: bool
    def __init__(self, name: str, module: str, source: str) -> None: ...
    def __call__(self, *arguments: Any, **options: Any) -> Any: ...
    def bind(self, target: Callable[..., Any]) -> None: ...
    def run_unwatched(self, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any: ...
