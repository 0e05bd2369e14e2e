"""NVIDIA's GPUs. A function's `device` is a CUDA device or its index, by default the current one.

Every device draws from the one default generator, so the seeding functions are lmmc's own.
"""

from __future__ import annotations as _annotations

from typing import TYPE_CHECKING as _TYPE_CHECKING

import lmmc as _lmmc
from lmmc import accelerator as _accelerator
from lmmc._errors import MemoryError as OutOfMemoryError
from lmmc._gpu import gpu as _gpu
from lmmc._ops._framework.registry import checked as _checked
from lmmc._ops.creation import tensor_types as _types
from lmmc._tensor.device import GPU_KINDS as _GPU_KINDS
from lmmc._tensor.dispatch import modes as _modes
from lmmc.cuda import amp as amp

if _TYPE_CHECKING:
    from lmmc._typing import Device

__all__ = [
    "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor",
    "HalfTensor", "IntTensor", "LongTensor", "OutOfMemoryError", "ShortTensor", "amp",
    "current_device", "device", "device_count", "empty_cache",
    "get_device_name", "initial_seed", "is_available", "is_bf16_supported", "manual_seed",
    "manual_seed_all", "max_memory_allocated", "max_memory_reserved", "memory_allocated",
    "memory_reserved", "memory_stats", "reset_peak_memory_stats", "seed", "seed_all", "set_device",
    "synchronize",
]  # fmt: skip

empty_cache = _accelerator.empty_cache
initial_seed = _lmmc.initial_seed
manual_seed = manual_seed_all = _lmmc.manual_seed
seed = seed_all = _lmmc.seed

BFloat16Tensor = _types.on_cuda(_types.BFloat16Tensor)
BoolTensor = _types.on_cuda(_types.BoolTensor)
ByteTensor = _types.on_cuda(_types.ByteTensor)
CharTensor = _types.on_cuda(_types.CharTensor)
DoubleTensor = _types.on_cuda(_types.DoubleTensor)
FloatTensor = _types.on_cuda(_types.FloatTensor)
HalfTensor = _types.on_cuda(_types.HalfTensor)
IntTensor = _types.on_cuda(_types.IntTensor)
LongTensor = _types.on_cuda(_types.LongTensor)
ShortTensor = _types.on_cuda(_types.ShortTensor)


def _place(op: str, device: Device | None) -> _lmmc.device:
    return _gpu.chosen_gpu(op, device, "cuda").place


@_checked
def is_available() -> bool:
    """Whether the extra is installed, and the driver has a GPU."""
    return device_count() > 0


@_checked
def device_count() -> int:
    """How many GPUs there are."""
    return len(_gpu.survey("cuda"))


@_checked
def is_bf16_supported() -> bool:
    """Every dtype works on every GPU, so this is `is_available`."""
    return is_available()


@_checked
def current_device() -> int:
    """The index that "cuda" stands for in this thread."""
    return _gpu.chosen_gpu("current_device", None, "cuda").index


@_checked
def set_device(device: Device) -> None:
    """Makes a GPU this thread's current one."""
    _accelerator.set_device_index(_place("set_device", device))


class device:
    """Inside `with cuda.device(1)`, that GPU is the current one."""

    def __init__(self, device: Device) -> None:
        self._place = _place("device", device)
        self._formers: list[int] = []

    def __enter__(self) -> None:
        self._formers.append(_modes.swap_current(_GPU_KINDS["cuda"], self._place.index or 0))

    def __exit__(self, *_failure: object) -> None:
        _modes.swap_current(_GPU_KINDS["cuda"], self._formers.pop())


@_checked
def get_device_name(device: Device | None = None) -> str:
    """What the driver calls it."""
    return _accelerator.get_device_name(_place("get_device_name", device))


@_checked
def synchronize(device: Device | None = None) -> None:
    """Waits for the work that is queued, and raises any error that it has met."""
    _accelerator.synchronize(_place("synchronize", device))


@_checked
def memory_allocated(device: Device | None = None) -> int:
    """The bytes that tensors hold."""
    return _accelerator.memory_allocated(_place("memory_allocated", device))


@_checked
def max_memory_allocated(device: Device | None = None) -> int:
    """The most that tensors have held at once."""
    return _accelerator.max_memory_allocated(_place("max_memory_allocated", device))


@_checked
def memory_reserved(device: Device | None = None) -> int:
    """The bytes that tensors and the cache hold together."""
    return _accelerator.memory_reserved(_place("memory_reserved", device))


@_checked
def max_memory_reserved(device: Device | None = None) -> int:
    """The most that tensors and the cache have held at once."""
    return _accelerator.max_memory_reserved(_place("max_memory_reserved", device))


@_checked
def memory_stats(device: Device | None = None) -> dict[str, int]:
    """Those four figures, under PyTorch's keys."""
    return _accelerator.memory_stats(_place("memory_stats", device))


@_checked
def reset_peak_memory_stats(device: Device | None = None) -> None:
    """Starts the two peaks again from the present figures."""
    _accelerator.reset_peak_memory_stats(_place("reset_peak_memory_stats", device))
