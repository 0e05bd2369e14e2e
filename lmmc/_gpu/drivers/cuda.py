"""The driver of "cuda", on NVIDIA's bindings.

Work goes to the default stream of the device's primary context, as PyTorch's and CuPy's does.
"""

from __future__ import annotations

import ctypes
import os
import weakref
from collections.abc import Callable
from functools import cache
from typing import Any

from cuda.bindings import driver as cu

from lmmc._enums import Status
from lmmc._errors import error, invalid
from lmmc._gpu.drivers import nvrtc
from lmmc._gpu.drivers.cache import cached
from lmmc._gpu.drivers.driver import Driver, unavailable
from lmmc._gpu.source import GROUP

STREAM = cu.CUstream(1)  # the legacy default stream, as DLPack numbers it too
Attribute, Pointer = cu.CUdevice_attribute, cu.CUpointer_attribute


def result_of(answer: tuple[Any, ...]) -> Any:
    if answer[0]:
        is_full = answer[0] == cu.CUresult.CUDA_ERROR_OUT_OF_MEMORY
        status = Status.ALLOCATION_FAILED if is_full else Status.INVALID_ARGUMENT
        raise error(status, f"the CUDA driver failed with {answer[0].name}")
    return answer[-1]


def capability_of(index: int) -> int:
    device = result_of(cu.cuDeviceGet(index))
    major = Attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
    minor = Attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
    tens, ones = (result_of(cu.cuDeviceGetAttribute(each, device)) for each in (major, minor))
    return int(10 * tens + ones)


@cache
def device_count() -> int:
    """Up to the first that NVRTC cannot compile for. The driver lists the fastest first."""
    try:
        result_of(cu.cuInit(0))
    except RuntimeError as cause:
        advice = "it needs an NVIDIA GPU, and NVIDIA's driver for it"
        raise unavailable("cuda", f"{advice} ({str(cause).splitlines()[0]})") from cause
    if (installed := result_of(cu.cuDriverGetVersion()) // 1000) < (needed := nvrtc.version()[0]):
        raise unavailable("cuda", f"update NVIDIA's driver from CUDA {installed} to {needed}")
    least, count = nvrtc.least_capability(), int(result_of(cu.cuDeviceGetCount()))
    usable = next((index for index in range(count) if capability_of(index) < least), count)
    if count and not usable:
        raise unavailable("cuda", f"the GPU is older than compute capability {least / 10}")
    return usable


class Cuda(Driver):
    @staticmethod
    def survey() -> list[bool]:
        return [True] * device_count()

    @staticmethod
    def index_holding(address: int) -> int:
        status, index = cu.cuPointerGetAttribute(
            Pointer.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address
        )
        if status:
            raise invalid(f"__cuda_array_interface__: no CUDA device has memory at {address:#x}")
        return int(index)

    def __init__(self, index: int) -> None:
        device = result_of(cu.cuDeviceGet(index))
        self.name = result_of(cu.cuDeviceGetName(256, device)).partition(b"\0")[0].decode()
        self.total_memory = self.largest_block = result_of(cu.cuDeviceTotalMem(device))
        self.capability = capability_of(index)
        self.context = result_of(cu.cuDevicePrimaryCtxRetain(device))

    def call(self, function: Callable[..., tuple[Any, ...]], *arguments: Any) -> Any:
        """It puts the thread's context back, since that is other libraries' current device."""
        result_of(cu.cuCtxPushCurrent(self.context))
        try:
            return result_of(function(*arguments))
        finally:
            cu.cuCtxPopCurrent()

    def allocate(self, size: int) -> tuple[Any, int, int] | None:
        try:
            address = int(self.call(cu.cuMemAlloc, size))
        except MemoryError:
            return None
        return address, address, 0

    def free(self, buffer: Any) -> None:
        self.call(cu.cuMemFree, buffer)

    def allocate_pinned(self, size: int) -> Any:
        address = self.call(cu.cuMemHostAlloc, size, cu.CU_MEMHOSTALLOC_PORTABLE)
        memory = (ctypes.c_ubyte * size).from_address(address)
        weakref.finalize(memory, self.free_pinned, address, os.getpid()).atexit = False
        return memory

    def free_pinned(self, address: int, process: int) -> None:
        if process == os.getpid():
            self.call(cu.cuMemFreeHost, address)

    def clear(self, buffer: Any, size: int) -> None:
        self.call(cu.cuMemsetD8Async, buffer, 0, size, STREAM)

    def upload(self, buffer: Any, offset: int, data: memoryview) -> None:
        """The driver stages ordinary memory at once, but reads pinned memory only later."""
        self.call(cu.cuMemcpyHtoDAsync, offset, data, len(data), STREAM)
        address = ctypes.addressof(ctypes.c_ubyte.from_buffer(data))
        kinds = [Pointer.CU_POINTER_ATTRIBUTE_MEMORY_TYPE]
        if self.call(cu.cuPointerGetAttributes, 1, kinds, address)[0]:
            self.call(cu.cuStreamSynchronize, STREAM)

    def download(self, buffer: Any, offset: int, data: memoryview) -> None:
        self.call(cu.cuMemcpyDtoH, data, offset, len(data))

    def compile(self, source: str, name: str) -> Any:
        key = f"{nvrtc.version()} {self.capability} {source}"
        code = cached(key, lambda: nvrtc.compiled(source, self.capability))
        module = self.call(cu.cuModuleLoadData, code)
        return self.call(cu.cuModuleGetFunction, module, name.encode())

    def launch(self, kernel: Any, groups: int, buffers: list[Any], words: bytes) -> None:
        parameters = ctypes.c_char_p(words)  # a list of one, since the words hold the addresses
        grid = groups, 1, 1, GROUP, 1, 1
        self.call(cu.cuLaunchKernel, kernel, *grid, 0, STREAM, ctypes.addressof(parameters), 0)

    def synchronize(self) -> None:
        self.call(cu.cuCtxSynchronize)

    def order(self, first: int, then: int) -> None:
        """Makes one stream wait for the work that another has now."""
        event = self.call(cu.cuEventCreate, cu.CUevent_flags.CU_EVENT_DISABLE_TIMING)
        try:
            self.call(cu.cuEventRecord, event, cu.CUstream(first))
            self.call(cu.cuStreamWaitEvent, cu.CUstream(then), event, 0)
        finally:
            self.call(cu.cuEventDestroy, event)
