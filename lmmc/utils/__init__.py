"""Tools around training. Each is imported on first use."""

from importlib import import_module

__all__ = ["checkpoint", "data"]
__dir__ = __all__.copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc.utils import checkpoint, data


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'lmmc.utils' has no attribute {name!r}")
    return import_module(f"lmmc.utils.{name}")
