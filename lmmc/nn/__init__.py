"""Neural networks: modules, their layers, and the same layers as functions."""

from lmmc.nn import functional as functional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc.nn import attention as attention
    from lmmc.nn import init as init
    from lmmc.nn import modules as modules
    from lmmc.nn import parallel as parallel
    from lmmc.nn import parameter as parameter
    from lmmc.nn import utils as utils
    from lmmc.nn.modules import *  # noqa: F403
    from lmmc.nn.parallel import DataParallel as DataParallel
    from lmmc.nn.parameter import *  # noqa: F403
else:
    # All but the functions are imported on first use, so that a program of those starts quickly.
    _SUBMODULES = ("attention", "init", "modules", "parallel", "parameter", "utils")
    _HOMES = {"DataParallel": "parallel"} | dict.fromkeys(
        ("Buffer", "Parameter", "UninitializedBuffer", "UninitializedParameter"), "parameter"
    )

    def __getattr__(name):
        if name in _SUBMODULES:
            __import__(f"lmmc.nn.{name}")
        elif name in _HOMES:
            globals()[name] = getattr(__getattr__(_HOMES[name]), name)
        elif name == "__all__":
            return ["functional", *_SUBMODULES, *_HOMES, *__getattr__("modules").__all__]
        elif name[:1].isupper() and name in __getattr__("modules").__all__:
            globals()[name] = getattr(globals()["modules"], name)
        else:
            raise AttributeError(f"module 'lmmc.nn' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return __getattr__("__all__")


del TYPE_CHECKING
