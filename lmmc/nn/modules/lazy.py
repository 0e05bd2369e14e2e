"""Modules that take their sizes from their first input."""

from __future__ import annotations

from typing import Any

from lmmc._enums import Status
from lmmc._errors import error, invalid
from lmmc.nn.modules.module import Module
from lmmc.nn.parameter import UninitializedBuffer, UninitializedParameter, is_lazy


class LazyModuleMixin(Module):
    """Calls `initialize_parameters` at the first call, and then becomes `cls_to_become`."""

    cls_to_become: type[Any] | None = None
    _is_initialized = False

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._is_initialized:
            return super().__call__(*args, **kwargs)
        self.initialize_parameters(*args, **kwargs)
        if self.has_uninitialized_params():
            raise invalid(f"{self._get_name()}: a tensor still has no shape")
        if self.cls_to_become is None:
            self._is_initialized = True
        else:
            self.__class__ = self.cls_to_become
        return self(*args, **kwargs)

    def initialize_parameters(self, *args: Any, **kwargs: Any) -> None:
        """Gives each tensor its shape, from the arguments of the first call."""
        raise error(Status.NOT_IMPLEMENTED, f"{self._get_name()}: define initialize_parameters")

    def has_uninitialized_params(self) -> bool:
        """Whether any of its own parameters or buffers has no shape yet."""
        return any(is_lazy(x) for _, x in self._own("_parameters") + self._own("_buffers"))

    def _forget_shapes(self) -> None:
        """For a layer that was made with an input size of zero."""
        for name, x in self._own("_parameters"):
            setattr(self, name, UninitializedParameter(device=x.device, dtype=x.dtype))
        for name, x in self._own("_buffers"):
            if x.ndim:
                setattr(self, name, UninitializedBuffer(device=x.device, dtype=x.dtype))

    def _materialize(self, **shapes: tuple[int, ...]) -> None:
        """Unless a state dict has been loaded meanwhile."""
        if self.has_uninitialized_params():
            for name, shape in shapes.items():
                if is_lazy(tensor := getattr(self, name)):
                    tensor.materialize(shape)
            self.reset_parameters()

    def reset_parameters(self) -> None:
        """Draws first values, once there are shapes."""
        if not self.has_uninitialized_params():
            super().reset_parameters()  # type: ignore[misc]
