"""Checks of values. A kernel cannot raise, so it leaves a record that the next wait finds."""

from __future__ import annotations

import threading
from functools import cache, partial
from typing import Any

from lmmc._enums import Status
from lmmc._errors import Error, error
from lmmc._gpu.gpu import FAULTS, gpu_of
from lmmc._gpu.launching import Walk, launch
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

ZERO = Status.DIVISION_BY_ZERO, "integer division by zero"
INDEX = Status.INDEX_OUT_OF_BOUNDS, "index {} is out of bounds for an axis of size {}"
TARGET = Status.INDEX_OUT_OF_BOUNDS, "target {} is out of bounds for {} classes"

lock = threading.Lock()


def queued_error(op: str, kind: tuple[Status, str], is_unsigned: bool, *numbers: int) -> Error:
    message = kind[1].format(*(number % 2**64 if is_unsigned else number for number in numbers))
    return error(kind[0], f"{op}: {message}; that op was queued earlier on the GPU")


@cache
def code_for(op: str, kind: tuple[Status, str], is_unsigned: bool) -> int:
    with lock:
        FAULTS.append(partial(queued_error, op, kind, is_unsigned))
        return len(FAULTS)


class Checks:
    """Those of one op. `is_refused` is a flag on the device, by which its writes can be skipped."""

    def __init__(self, op: str, like: Tensor) -> None:
        self.op, self.gpu = op, gpu_of(like)
        self.is_refused = like.new_zeros((), dtype=dtypes.bool)
        with lock:
            if self.gpu.fault is None:
                self.gpu.fault = like.new_zeros(3, dtype=dtypes.int64)

    def launch(self, name: str, kind: tuple[Status, str], x: Tensor, *arguments: Any) -> None:
        """The kernel has a thread for each element of x, and takes three more arguments."""
        code = code_for(self.op, kind, x.dtype is dtypes.uint64)
        with self.gpu.fault_lock:
            self.gpu.checkers.add(threading.current_thread())
            launch(name, x.numel(), x, *arguments, self.gpu.fault, self.is_refused, code)

    def locate(
        self, index: Tensor, size: int, stride: int, wraps: bool, earlier: Tensor | None = None
    ) -> Tensor:
        """The offsets that an index names along an axis, added to any earlier ones of its shape."""
        if size == 0 and index.numel():
            message = f"{self.op}: any index is out of bounds for an axis of size 0"
            raise error(Status.INDEX_OUT_OF_BOUNDS, message)
        places = index.new_empty(index.shape, dtype=dtypes.int64) if earlier is None else earlier
        elements = Walk(index.shape, places, index)
        self.launch("locate", INDEX, index, places, earlier, elements, size, stride, wraps)
        return places


def refusal_of_divisor(op: str, divisor: Tensor) -> Tensor | None:
    """The flag for an integer division. A divisor on the host is checked at once, and has none."""
    if divisor.is_cpu:
        if not divisor:
            raise error(ZERO[0], f"{op}: {ZERO[1]}")
        return None
    checks = Checks(op, divisor)
    checks.launch("find_zero", ZERO, divisor, Walk(divisor.shape, divisor, by_memory=True))
    return checks.is_refused
