"""Neural networks: modules, their layers, and the same layers as functions."""

from lmmc.nn import functional as functional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc.nn import init as init
    from lmmc.nn import modules as modules
    from lmmc.nn import parameter as parameter
    from lmmc.nn import utils as utils
    from lmmc.nn.modules import *  # noqa: F403
    from lmmc.nn.parameter import *  # noqa: F403
else:
    # All but the functions are imported on first use, so that a program of those starts quickly.
    _SUBMODULES = ("init", "modules", "parameter", "utils")
    _TENSORS = ("Buffer", "Parameter", "UninitializedBuffer", "UninitializedParameter")

    def __getattr__(name):
        if name in _SUBMODULES:
            __import__(f"lmmc.nn.{name}")
        elif name in _TENSORS:
            globals()[name] = getattr(__getattr__("parameter"), name)
        elif name == "__all__":
            return ["functional", *_SUBMODULES, *_TENSORS, *__getattr__("modules").__all__]
        elif name[:1].isupper() and name in __getattr__("modules").__all__:
            globals()[name] = getattr(globals()["modules"], name)
        else:
            raise AttributeError(f"module 'lmmc.nn' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return __getattr__("__all__")


del TYPE_CHECKING
