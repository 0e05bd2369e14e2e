"""Making a module without the cost of its first values."""

from typing import Any, TypeVar

import lmmc
from lmmc._errors import wrong_type
from lmmc.nn.modules.module import Module

Made = TypeVar("Made", bound=Module)


def skip_init(module_cls: type[Made], *args: Any, **kwargs: Any) -> Made:
    """A module whose tensors are not initialised. Its class must take `device`."""
    if not (isinstance(module_cls, type) and issubclass(module_cls, Module)):
        raise wrong_type("skip_init", "a subclass of Module", module_cls)
    device = kwargs.pop("device", None)
    module = module_cls(*args, device="meta", **kwargs)
    return module.to_empty(device=lmmc.get_default_device() if device is None else device)
