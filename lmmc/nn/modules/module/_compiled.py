"""What `lmmc.compile` makes of a module."""

from __future__ import annotations

from types import MethodType
from typing import Any

import lmmc
from lmmc.nn.modules.module import Module

OWN = {
    "__call__",
    "__copy__",
    "__deepcopy__",
    "__reduce_ex__",
    "_options",
    "_orig_mod",
    "_run",
    "forward",
}
# These give their module back, as in `model = model.to(device)`.
CHAINED = set(
    """_apply apply bfloat16 cpu cuda double eval float half requires_grad_ share_memory to
    to_empty train type""".split()
)


def call(module: Module, /, *args: Any, **kwargs: Any) -> Any:
    return module(*args, **kwargs)


class CompiledModule(Module):
    """Runs a module's calls as graphs. Every attribute is the module's own, and so is its state."""

    __slots__ = ("_options", "_orig_mod", "_run")

    def __init__(self, module: Module, options: dict[str, Any]) -> None:
        run = lmmc.compile(MethodType(call, module), **options)
        for name, value in ("_orig_mod", module), ("_options", options), ("_run", run):
            object.__setattr__(self, name, value)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return object.__getattribute__(self, "_run")(*args, **kwargs)

    forward = __call__

    def __getattribute__(self, name: str) -> Any:
        if name in OWN:
            return object.__getattribute__(self, name)
        module = self._orig_mod
        if name == "graph" and not hasattr(module, name):
            return self._run.graph
        found = getattr(module, name)
        if name not in CHAINED or not isinstance(found, MethodType):
            return found

        def chained(*args: Any, **kwargs: Any) -> Any:
            result = found(*args, **kwargs)
            return self if result is module else result

        return chained

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"{self._get_name()!r} object has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._orig_mod, name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self._orig_mod, name)

    def __bool__(self) -> bool:
        return bool(self._orig_mod)

    def __len__(self) -> int:
        return len(self._orig_mod)

    def __getitem__(self, key: Any) -> Any:
        return self._orig_mod[key]

    def __copy__(self) -> CompiledModule:
        return CompiledModule(self._orig_mod, self._options)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return CompiledModule, (self._orig_mod, self._options)

    def __repr__(self) -> str:
        return f"compile({self._orig_mod!r})"
