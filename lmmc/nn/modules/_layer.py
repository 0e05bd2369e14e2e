"""What the layers share, so that a simple one is just its settings and its `forward`."""

from __future__ import annotations

import math
from inspect import Parameter as Argument
from inspect import Signature
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, dataclass_transform

import lmmc
from lmmc._arguments import typechecked
from lmmc._errors import invalid, mismatch
from lmmc._tensor.tensor import Tensor
from lmmc.nn import init
from lmmc.nn.modules.module import Module
from lmmc.nn.parameter import Parameter

if TYPE_CHECKING:
    from collections.abc import Sequence

    from lmmc._typing import Device, DType

Class = TypeVar("Class", bound="type[Layer]")


class Layer(Module):
    """A module with no parameters, whose class lists its settings under `@with_settings`."""

    _settings: ClassVar[dict[str, Argument]] = {}

    def __post_init__(self) -> None:
        """Checks or completes the settings."""

    def extra_repr(self) -> str:
        names = [name for name in self._settings if name != "inplace"]
        return shown(self, *names, **{"inplace": False} if "inplace" in self._settings else {})


@dataclass_transform(eq_default=False)
def with_settings(cls: Class) -> Class:
    """Gives it an `__init__` that takes its annotated attributes, as a dataclass's does.

    A tensor becomes a buffer. No code is generated, which for all the layers would slow the import.
    """
    settings = cls._settings = dict(cls._settings)
    kind: Any = Argument.POSITIONAL_OR_KEYWORD
    for name, annotation in vars(cls).get("__annotations__", {}).items():
        if annotation == "KW_ONLY":
            kind = Argument.KEYWORD_ONLY
        elif "ClassVar" not in annotation:
            default = vars(cls).get(name, Argument.empty)
            settings[name] = Argument(name, kind, default=default, annotation=annotation)
            if default is not Argument.empty:
                delattr(cls, name)
    defaults = {name: setting.default for name, setting in settings.items()}
    tensors = [name for name, setting in settings.items() if "Tensor |" in setting.annotation]

    def __init__(self: Layer, /, *args: Any, **kwargs: Any) -> None:
        Module.__init__(self)
        for name, value in (defaults | dict(zip(defaults, args, strict=False)) | kwargs).items():
            if name in tensors:
                self.register_buffer(name, value)
            else:
                setattr(self, name, value)
        self.__post_init__()

    signature = Signature([Argument("self", Argument.POSITIONAL_ONLY), *settings.values()])
    vars(__init__).update(__signature__=signature)
    cls.__init__ = typechecked(__init__)  # type: ignore[assignment]
    return cls


def shown(module: Module, *names: str, **usual: Any) -> str:
    """Settings as `name=value`: those that are named, and those that lack their usual value."""
    names += tuple(name for name, value in usual.items() if getattr(module, name) != value)
    return ", ".join(f"{name}={getattr(module, name)}" for name in names)


def listed(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part != "")


def new_parameter(
    shape: Sequence[int], device: Device | None, dtype: DType | None, wanted: bool = True
) -> Any:
    """Not initialised, and None unless it is wanted."""
    return Parameter(lmmc.empty(shape, device=device, dtype=dtype)) if wanted else None


def fill_by_fan(fan: int, *tensors: Tensor | None) -> None:
    """Most layers start uniform within 1 / sqrt(fan) of zero."""
    bound = 1 / math.sqrt(fan) if fan > 0 else 0
    for tensor in tensors:
        if tensor is not None:
            init.uniform_(tensor, -bound, bound)


def check_axes(module: Module, input: Tensor, *ranks: int) -> None:
    if input.ndim not in ranks:
        wanted = " or ".join(f"{rank}D" for rank in ranks)
        raise mismatch(f"{module._get_name()}: expected {wanted} input, not {tuple(input.shape)}")


def check_positive(module: Module, **counts: int) -> None:
    for name, count in counts.items():
        if count < 1:
            raise invalid(f"{module._get_name()}: {name} must be positive, not {count}")


def check_chance(module: Module, p: float) -> None:
    if not 0 <= p <= 1:
        raise invalid(f"{module._get_name()}: the chance of dropout must be from 0 to 1, not {p}")
