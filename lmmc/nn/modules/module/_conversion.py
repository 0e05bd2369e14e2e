"""What `Module.to` and its kin do to each tensor."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import lmmc
from lmmc._enums import Status
from lmmc._errors import error
from lmmc._ops.quantized.tensor import QuantizedTensor
from lmmc._tensor.tensor import Tensor


class Conversion:
    """A function on tensors, for one pass over a module. Buffers that are tied stay so."""

    def __init__(self, function: Callable[[Tensor], Tensor]) -> None:
        self.function = function
        self.buffers: dict[Any, Any] = {}

    def __call__(self, tensor: Tensor) -> Tensor:
        return self.function(tensor)

    def change_parameter(self, parameter: Tensor) -> None:
        """It stays the same object, so that optimizers keep hold of it. Its gradient follows."""
        with lmmc.no_grad():
            result = self(parameter)
        if result is not parameter:
            with lmmc.overrides.DisableTorchFunctionSubclass():
                parameter.data = result

    def moved(self, part: Any) -> Any:
        """Quantized weights' codes and scales keep their dtypes, which `type` would change."""
        if not isinstance(part, Tensor):
            return part
        result = self(part)
        return result if result.dtype is part.dtype else part.to(result.device)

    def replace_buffer(self, buffer: Any) -> Any:
        if buffer not in self.buffers:
            if isinstance(buffer, QuantizedTensor):
                parts: Any = list(map(self.moved, buffer._parts()))
                self.buffers[buffer] = QuantizedTensor(*parts)
            else:
                self.buffers[buffer] = self(buffer)
        return self.buffers[buffer]


def floats_to(dtype: lmmc.dtype) -> Callable[[Tensor], Tensor]:
    return lambda tensor: tensor.to(dtype) if tensor.is_floating_point() else tensor


def parse_to(*args: Any, memory_format: Any = None, **kwargs: Any) -> Callable[[Tensor], Tensor]:
    """The arguments are read by `Tensor.to`: they name a dtype if two different ones become it."""
    first = lmmc.empty(0, dtype=lmmc.int8, device="cpu").to(*args, **kwargs)
    second = lmmc.empty(0, dtype=lmmc.int16, device="cpu").to(*args, **kwargs)
    dtype = first.dtype if first.dtype is second.dtype else None
    if dtype is not None and not (dtype.is_floating_point or dtype.is_complex):
        message = f"to: a module takes a floating-point or complex dtype, not {dtype}"
        raise error(Status.WRONG_TYPE, message)
    target = args[0] if args else kwargs.get("tensor")
    names_device = not isinstance(target, lmmc.dtype | type | None)
    device = first.device if names_device or kwargs.get("device") is not None else None

    def convert(tensor: Tensor) -> Tensor:
        wanted = dtype if tensor.is_floating_point() else None
        if tensor.is_complex() and dtype is not None:  # a real dtype would lose half of it
            wanted = lmmc.promote_types(dtype, lmmc.complex64)
        ranks = {lmmc.channels_last: (4,), lmmc.channels_last_3d: (5,)}.get(memory_format, (4, 5))
        layout = memory_format if tensor.ndim in ranks else None
        return tensor.to(device=device, dtype=wanted, memory_format=layout)

    return convert
