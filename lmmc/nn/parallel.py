"""For programs that are ready for several GPUs. lmmc runs the whole batch on one device."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any

import lmmc
from lmmc._arguments import check_kind, typechecked
from lmmc._tensor.tensor import Tensor
from lmmc.nn.modules.module import Module

if TYPE_CHECKING:
    from collections.abc import Iterable

    from lmmc._typing import Device

__all__ = ["DataParallel", "data_parallel"]


def _moved(value: Any, device: Device) -> Any:
    if isinstance(value, Tensor):
        return value.to(device)
    if type(value) is dict:
        return {key: _moved(item, device) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)([_moved(item, device) for item in value])
    return value


class DataParallel(Module):
    """Calls `module`, with the arguments moved to its device. `device_ids` and `dim` are hints."""

    @typechecked
    def __init__(
        self,
        module: Module,
        device_ids: Iterable[Device] | None = None,
        output_device: Device | None = None,
        dim: int = 0,
    ) -> None:
        super().__init__()
        self.module, self.output_device, self.dim = module, output_device, dim
        self.device_ids: list[Device] = []
        for each in () if device_ids is None else device_ids:
            check_kind("DataParallel", "device_ids", each, int | str | lmmc.device, "devices")
            self.device_ids.append(each)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        state = next(chain(self.module.parameters(), self.module.buffers()), None)
        if state is None or state.is_cpu:
            return self.module(*inputs, **kwargs)
        output = self.module(*_moved(inputs, state.device), **_moved(kwargs, state.device))
        return output if self.output_device is None else _moved(output, self.output_device)


@typechecked
def data_parallel(
    module: Module,
    inputs: Any,
    device_ids: Iterable[Device] | None = None,
    output_device: Device | None = None,
    dim: int = 0,
    module_kwargs: Mapping[str, Any] | None = None,
) -> Any:
    """One call of a `DataParallel`."""
    inputs = inputs if isinstance(inputs, tuple) else (inputs,)
    return DataParallel(module, device_ids, output_device, dim)(*inputs, **module_kwargs or {})
