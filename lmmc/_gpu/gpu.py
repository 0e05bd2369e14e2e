"""The GPUs that are open. Each has a driver, a pool of memory, its kernels and its faults."""

from __future__ import annotations

import atexit
import os
import threading
from collections import Counter
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any
from weakref import WeakKeyDictionary

from lmmc._enums import Status
from lmmc._errors import Error, error, invalid
from lmmc._gpu.drivers.driver import Driver, unavailable
from lmmc._gpu.pool import Pool
from lmmc._gpu.source import GROUP, program
from lmmc._gpu.storage import place_of
from lmmc._tensor.device import DEVICES, FIRST_NUMBERS, MOST_GPUS, device, number_of
from lmmc._tensor.tensor import Tensor

DRIVERS = {"cuda": "Cuda", "opencl": "OpenCL"}

# A kernel reports a fault by a code, which is a place in this list after the first. Each entry
# makes the error from the fault's two numbers.
FAULTS: list[Callable[[int, int], Error]] = []


class Gpu:
    def __init__(self, place: device, driver: Driver) -> None:
        self.place, self.driver, self.pool = place, driver, Pool(driver, str(place))
        self.index = place.index or 0
        self.kernels: dict[Any, Any] = {}
        self.fault: Tensor | None = None  # the record on the device, made at its first use
        self.fault_lock = threading.RLock()
        self.checkers: set[threading.Thread] = set()  # whose checks the record may hold
        self.owed: WeakKeyDictionary[threading.Thread, Callable[[], Error]] = WeakKeyDictionary()
        self.launches = self.waits = 0
        self.host_ops: Counter[str] = Counter()

    def run(self, key: Any, threads: int, buffers: list[Any], words: bytes) -> None:
        kernel = self.kernels.get(key)
        if kernel is None:
            name, settings, variants = key
            source = program(self.place.type, name, dict(settings), variants)
            kernel = self.kernels[key] = self.driver.compile(source, f"lmmc_{name}")
        self.driver.launch(kernel, -(-threads // GROUP), buffers, words)
        self.launches += 1

    def raise_fault(self) -> None:
        """Raises the first error that the queued work has met, if any.

        This thread may hold the spoiled values, and so may any that queued a check. Each is told.
        """
        with self.fault_lock:
            if self.checkers and self.fault is not None:
                record = memoryview(bytearray(self.fault.nbytes))
                buffer, offset = place_of(self.fault)
                self.driver.download(buffer, offset, record)
                code, culprit, limit = record.cast("q")
                if code:
                    self.driver.clear(buffer, len(record))
                    for thread in threading.current_thread(), *self.checkers:
                        self.owed.setdefault(thread, partial(FAULTS[code - 1], culprit, limit))
                self.checkers.clear()
            make_error = self.owed.pop(threading.current_thread(), None)
        if make_error is not None:
            failure = make_error()
            vars(failure)["was_queued"] = True
            raise failure

    def download(self, source: Tensor, data: memoryview) -> None:
        self.waits += 1
        self.raise_fault()
        self.driver.download(*place_of(source), data)

    def synchronize(self) -> None:
        self.waits += 1
        self.driver.synchronize()
        self.raise_fault()


opened: dict[int, Gpu] = {}
inherited: list[Gpu] = []  # from before a fork; they are kept so that nothing frees them
started: dict[str, int] = {}  # for each kind, the process that loaded its driver
opening = threading.RLock()


def driver_class(kind: str) -> type[Driver]:
    if started.get(kind, os.getpid()) != os.getpid():
        raise invalid(
            f"device {kind!r} was used before this process was forked, and its driver cannot be "
            "used again here; start processes with multiprocessing.get_context('spawn')"
        )
    try:
        module = import_module(f"lmmc._gpu.drivers.{kind}")
    except ImportError as cause:
        raise unavailable(kind, f"it needs an extra: pip install 'lmmc[{kind}]'") from cause
    found: type[Driver] = getattr(module, DRIVERS[kind])
    found.survey()
    started[kind] = os.getpid()
    return found


def survey(kind: str) -> list[bool]:
    """For each usable device of a kind, whether it is a real GPU."""
    try:
        return driver_class(kind).survey()[:MOST_GPUS]
    except Error:
        return []


def gpu_at(number: int) -> Gpu:
    """It opens the device at its first use."""
    if number in opened:
        return opened[number]
    from lmmc._gpu.backend import install

    place = DEVICES[number]
    index, make_driver = number - FIRST_NUMBERS[place.type], driver_class(place.type)
    if index >= (count := len(make_driver.survey())):
        raise unavailable(str(place), f"the index must be less than {count}, the number of devices")
    with opening:
        if number not in opened:
            install(number)
            opened[number] = Gpu(place, make_driver(index))
    return opened[number]


def accelerator_kind() -> str | None:
    """The first kind that has a real GPU."""
    return next((kind for kind in DRIVERS if any(survey(kind))), None)


def chosen_gpu(op: str, given: Any, kind: str | None = None) -> Gpu:
    """None or an index is of this kind, or else of the accelerator's."""
    if given is None or type(given) is int:
        if not (kind := kind or accelerator_kind()):
            advice = "with one, pip install 'lmmc[cuda]' or 'lmmc[opencl]'"
            raise error(Status.NOT_IMPLEMENTED, f"{op}: no GPU was found; {advice}")
        given = device(kind, given)
    place = device(given)
    if place.type not in ([kind] if kind else DRIVERS):
        raise invalid(f"{op}: expected {f'a {kind} device' if kind else 'a GPU'}, not {place}")
    return gpu_at(number_of(place))


def gpu_of(tensor: Tensor) -> Gpu:
    return gpu_at(FIRST_NUMBERS[tensor.device.type] + tensor.get_device())


def abandon_gpus() -> None:
    global opening
    inherited.extend(opened.values())
    opened.clear()
    opening = threading.RLock()


@atexit.register
def finish_work() -> None:
    """A driver may crash if it is unloaded while it works, and a last fault would go unseen."""
    for gpu in list(opened.values()):
        gpu.synchronize()


os.register_at_fork(after_in_child=abandon_gpus)
