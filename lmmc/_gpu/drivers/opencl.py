"""The driver of "opencl", on PyOpenCL."""

from __future__ import annotations

import itertools
import threading
from functools import cache
from typing import Any

import pyopencl
from pyopencl.characterize import has_src_build_cache

from lmmc._gpu.drivers.cache import cached
from lmmc._gpu.drivers.driver import Driver, unavailable
from lmmc._gpu.source import GROUP, MOST_WORDS

cl: Any = pyopencl  # whose stubs differ from one release to the next

# OpenCL's buffers have no addresses, so each is given a range past what a process can map.
FIRST_ADDRESS, ADDRESS_RANGE, RANGES = 1 << 60, 1 << 38, 1 << 22
serials = itertools.count()


def is_gpu(device: Any) -> bool:
    return bool(device.type & cl.device_type.GPU) and not device.type & cl.device_type.CPU


@cache
def devices() -> list[Any]:
    """Real GPUs come first."""
    try:
        found = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    except cl.Error:
        found = []
    usable = [d for d in found if d.double_fp_config and d.max_work_group_size >= GROUP]
    if not usable:
        raise unavailable(
            "opencl",
            f"{found[0].name} lacks float64, or groups of {GROUP} threads, which lmmc needs"
            if found
            else "no driver has a device; install your GPU's OpenCL driver, or PoCL for the CPU",
        )
    return sorted(usable, key=is_gpu, reverse=True)


class OpenCL(Driver):
    @staticmethod
    def survey() -> list[bool]:
        return [is_gpu(device) for device in devices()]

    def __init__(self, index: int) -> None:
        self.device = device = devices()[index]
        self.name, self.total_memory = device.name.strip(), device.global_mem_size
        self.largest_block = min(device.max_mem_alloc_size, ADDRESS_RANGE)
        self.context = cl.Context([device])
        self.queue = cl.CommandQueue(self.context)
        self.lock = threading.RLock()  # a kernel holds its arguments until it is queued
        self.options = ["-w"]
        if device.single_fp_config & cl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT:
            self.options.append("-cl-fp32-correctly-rounded-divide-sqrt")

    def allocate(self, size: int) -> tuple[Any, int, int] | None:
        if size > self.largest_block:
            return None
        try:
            buffer = cl.Buffer(self.context, cl.mem_flags.READ_WRITE, size)
            self.clear(buffer, 1)  # most drivers find the memory only at its first use
        except cl.MemoryError:
            return None
        address = FIRST_ADDRESS + next(serials) % RANGES * ADDRESS_RANGE
        return buffer, address, address

    def free(self, buffer: Any) -> None:
        buffer.release()

    def allocate_pinned(self, size: int) -> Any:
        buffer = cl.Buffer(self.context, cl.mem_flags.ALLOC_HOST_PTR, size)
        flags = cl.map_flags.READ | cl.map_flags.WRITE
        return cl.enqueue_map_buffer(self.queue, buffer, flags, 0, size, "u1")[0]

    def clear(self, buffer: Any, size: int) -> None:
        cl.enqueue_fill_buffer(self.queue, buffer, b"\0", 0, size)

    def staged(self, data: bytes | memoryview) -> Any:
        flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.context, flags, hostbuf=data)

    def upload(self, buffer: Any, offset: int, data: memoryview) -> None:
        # A direct write would have to wait for the queue.
        source = self.staged(data)
        cl.enqueue_copy(self.queue, buffer, source, byte_count=len(data), dst_offset=offset)

    def download(self, buffer: Any, offset: int, data: memoryview) -> None:
        cl.enqueue_copy(self.queue, data, buffer, src_offset=offset)

    def compile(self, source: str, name: str) -> Any:
        device, program = self.device, cl.Program(self.context, source)
        if not has_src_build_cache(device):  # PyOpenCL's cache fails if it cannot be written
            key = f"{device.platform.version} {device.driver_version} {self.name} {source}"
            code = cached(key, lambda: self.built(program).binaries[0])
            program = cl.Program(self.context, [device], [code])
        return self.built(program).all_kernels()[0]

    def built(self, program: Any) -> Any:
        return program.build(self.options, cache_dir=False)

    def launch(self, kernel: Any, groups: int, buffers: list[Any], words: bytes) -> None:
        arguments = *buffers, words if len(words) <= 8 * MOST_WORDS else self.staged(words)
        with self.lock:
            for position, argument in enumerate(arguments):
                kernel.set_arg(position, argument)
            cl.enqueue_nd_range_kernel(self.queue, kernel, (groups * GROUP,), (GROUP,))

    def synchronize(self) -> None:
        self.queue.finish()
