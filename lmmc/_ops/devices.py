"""Choosing devices, and the methods that only concern GPUs."""

from __future__ import annotations

from lmmc._errors import invalid
from lmmc._ops._framework.registry import function, method
from lmmc._tensor.device import DEVICES, device, gpu_module, number_of
from lmmc._tensor.dispatch.modes import DEFAULT, current, swap_current
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.attributes import memory_format
    from lmmc._typing import Device


@function
def get_default_device() -> device:
    """Where this thread's factories make tensors, if they are given no device."""
    return DEVICES[current(DEFAULT)]


@function
def set_default_device(device: Device | None, /) -> None:
    """Sets where this thread's factories make tensors. None is the CPU."""
    swap_current(DEFAULT, 0 if device is None else number_of(device))


@method
def cuda(
    input: Tensor,
    device: Device | None = None,
    non_blocking: bool = False,
    *,
    memory_format: memory_format | None = None,
) -> Tensor:
    """`to` a CUDA device: the given one, or else the current one."""
    place = DEVICES[number_of("cuda" if device is None else device)]
    if place.type != "cuda":
        raise invalid(f"cuda: {place} is not a CUDA device; use to()")
    return input.to(place, memory_format=memory_format)


@method
def pin_memory(input: Tensor, device: Device | None = None) -> Tensor:
    """A copy in page-locked memory, which a GPU reads faster; or the tensor, if it is there."""
    if not input.is_cpu:
        raise invalid(f"pin_memory: only the host's memory can be pinned, not {input.device}'s")
    return input if is_pinned(input) else gpu_module("pinned").pinned_copy(input, device)


@method
def is_pinned(input: Tensor) -> bool:
    """Whether its memory came from `pin_memory`."""
    return input.is_cpu and input.untyped_storage().data_ptr() in PINNED


@method
def record_stream(input: Tensor, stream: Any) -> None:
    """Says that another library's stream uses it, so that its memory is not reused too soon."""
    if input.is_cpu or input.is_meta:
        raise invalid(f"record_stream: {input.device} has no streams")
    if input.is_symbolic:
        raise invalid("record_stream: a symbolic tensor has no memory")
    gpu_module("storage").block_of(input).is_shared = True


PINNED: set[int] = set()  # the addresses of the live blocks
