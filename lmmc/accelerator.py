"""The machine's GPU, of whichever kind: "cuda" if there is one, and otherwise "opencl".

An OpenCL device that is the CPU, as PoCL's is, does not count. A function's `device` may be an
index of that kind, or may name any "cuda" or "opencl" device.
"""

from __future__ import annotations as _annotations

from typing import TYPE_CHECKING as _TYPE_CHECKING

from lmmc._gpu import gpu as _gpu
from lmmc._ops._framework.registry import checked as _checked
from lmmc._tensor import device as _devices
from lmmc._tensor.dispatch.modes import swap_current as _swap_current

if _TYPE_CHECKING:
    from typing import Any

    from lmmc._typing import Device

__all__ = [
    "counters", "current_accelerator", "current_device_index", "device_count", "empty_cache",
    "get_device_name", "is_available", "max_memory_allocated", "max_memory_reserved",
    "memory_allocated", "memory_reserved", "memory_stats", "reset_peak_memory_stats",
    "set_device_index", "synchronize",
]  # fmt: skip


@_checked
def is_available() -> bool:
    """Whether there is a GPU that lmmc can use."""
    return _gpu.accelerator_kind() is not None


@_checked
def current_accelerator(check_available: bool = False) -> _devices.device | None:
    """Its device, or None."""
    kind = _gpu.accelerator_kind()
    return None if kind is None else _devices.device(kind)


@_checked
def device_count() -> int:
    """How many GPUs of its kind there are."""
    kind = _gpu.accelerator_kind()
    return 0 if kind is None else sum(_gpu.survey(kind))


@_checked
def current_device_index() -> int:
    """The index that this thread's devices of its kind have, if they are given none."""
    return _gpu.chosen_gpu("current_device_index", None).index


@_checked
def set_device_index(device: Device, /) -> None:
    """Makes a GPU this thread's current one of its kind."""
    gpu = _gpu.chosen_gpu("set_device_index", device)
    _swap_current(_devices.GPU_KINDS[gpu.place.type], gpu.index)


@_checked
def get_device_name(device: Device | None = None) -> str:
    """What its driver calls it."""
    return _gpu.chosen_gpu("get_device_name", device).driver.name


@_checked
def synchronize(device: Device | None = None) -> None:
    """Waits for the work that is queued, and raises any error that it has met."""
    _gpu.chosen_gpu("synchronize", device).synchronize()


@_checked
def empty_cache() -> None:
    """Gives the memory that no tensor holds back to the drivers, on every GPU in use."""
    for gpu in list(_gpu.opened.values()):
        gpu.pool.release()


@_checked
def memory_allocated(device: Device | None = None) -> int:
    """The bytes that tensors hold."""
    return _gpu.chosen_gpu("memory_allocated", device).pool.allocated


@_checked
def max_memory_allocated(device: Device | None = None) -> int:
    """The most that tensors have held at once."""
    return _gpu.chosen_gpu("max_memory_allocated", device).pool.most_allocated


@_checked
def memory_reserved(device: Device | None = None) -> int:
    """The bytes that tensors and the cache hold together."""
    return _gpu.chosen_gpu("memory_reserved", device).pool.reserved


@_checked
def max_memory_reserved(device: Device | None = None) -> int:
    """The most that tensors and the cache have held at once."""
    return _gpu.chosen_gpu("max_memory_reserved", device).pool.most_reserved


@_checked
def memory_stats(device: Device | None = None) -> dict[str, int]:
    """Those four figures, under PyTorch's keys."""
    pool = _gpu.chosen_gpu("memory_stats", device).pool
    return {
        "allocated_bytes.all.current": pool.allocated,
        "allocated_bytes.all.peak": pool.most_allocated,
        "reserved_bytes.all.current": pool.reserved,
        "reserved_bytes.all.peak": pool.most_reserved,
    }


@_checked
def reset_peak_memory_stats(device: Device | None = None) -> None:
    """Starts the two peaks again from the present figures."""
    pool = _gpu.chosen_gpu("reset_peak_memory_stats", device).pool
    pool.most_allocated, pool.most_reserved = pool.allocated, pool.reserved


@_checked
def counters(device: Device | None = None) -> dict[str, Any]:
    """So far: `launches`, `kernels` loaded, `waits`, and by name the `host_ops` done for it."""
    gpu = _gpu.chosen_gpu("counters", device)
    counts = {"launches": gpu.launches, "kernels": len(gpu.kernels), "waits": gpu.waits}
    return {**counts, "host_ops": gpu.host_ops.copy()}
