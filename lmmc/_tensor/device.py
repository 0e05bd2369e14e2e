"""The names of devices, and their numbers in the engine."""

from __future__ import annotations

from _thread import _local
from operator import index as as_index

from lmmc._enums import Status
from lmmc._errors import error, invalid, wrong_type
from lmmc._tensor.dispatch.modes import DEFAULT, current, swap_current

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# As _core/tensor/device.pxd has them.
MOST_GPUS = 16
FIRST_NUMBERS = {"cpu": 0, "meta": 1, "cuda": 2, "opencl": 2 + MOST_GPUS}
GPU_KINDS = {"cuda": 1, "opencl": 2}  # each with the thread's setting that has its current index

entered = _local()  # for each thread, the defaults that its `with` blocks have replaced


class device:
    """Where a tensor is: "cpu", a GPU such as "cuda", "cuda:1" or "opencl", or "meta".

    An int is an index of "cuda". Inside `with device(...)`, factories make their tensors there.
    """

    __module__ = "lmmc"
    # A pickle that holds nothing but the class is of the CPU.
    _type = "cpu"
    _index: int | None = None

    def __init__(self, type: str | int | device, index: int | None = None) -> None:
        if index is None and hasattr(type, "__index__") and not isinstance(type, bool):
            type, index = "cuda", type  # type: ignore[assignment]
        if not isinstance(type, str | device):
            raise wrong_type("device", 'a name such as "cpu"', type)
        try:
            index = None if index is None else as_index(index)
        except TypeError:
            raise wrong_type("device", "an int as index", index) from None
        if index is not None and index.bit_length() > 63:
            raise error(Status.OUT_OF_RANGE, "device: the index does not fit in 64 bits")
        name = str(type) if index is None else f"{type}:{index}"
        self._type, colon, number = name.partition(":")
        if self._type not in FIRST_NUMBERS:
            message = f"device {name!r}: lmmc has only 'cpu', 'cuda', 'opencl' and 'meta'"
            raise error(Status.NOT_IMPLEMENTED, message)
        if colon:
            count = MOST_GPUS if self._type in GPU_KINDS else 1
            if number not in map(str, range(count)):
                message = f"device {name!r}: the index must be from 0 to {count - 1}"
                raise error(Status.NOT_IMPLEMENTED, message)
            self._index = int(number)

    @property
    def type(self) -> str:
        return self._type

    @property
    def index(self) -> int | None:
        return self._index

    def __enter__(self) -> device:
        former = swap_current(DEFAULT, number_of(self))
        vars(entered).setdefault("defaults", []).append(former)
        return self

    def __exit__(self, *_failure: object) -> None:
        if not vars(entered).get("defaults"):
            raise invalid("device: this thread is in no `with device(...)` block")
        swap_current(DEFAULT, entered.defaults.pop())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return device, (str(self),)

    def __str__(self) -> str:
        return self._type if self._index is None else f"{self._type}:{self._index}"

    def __repr__(self) -> str:
        index = "" if self._index is None else f", index={self._index}"
        return f"device(type={self._type!r}{index})"


class Devices(dict[int, device]):
    """By number. A GPU's is made when it is first needed."""

    def __missing__(self, number: int) -> device:
        kind = "cuda" if number < FIRST_NUMBERS["opencl"] else "opencl"
        return self.setdefault(number, device(kind, number - FIRST_NUMBERS[kind]))


CPU = device("cpu")
DEVICES = Devices({0: CPU, 1: device("meta")})


def gpu_module(name: str) -> Any:
    """The one way up to `lmmc._gpu`, which nothing imports until a GPU is asked for."""
    return __import__(f"lmmc._gpu.{name}", fromlist=["_"])


def number_of(given: Any) -> int:
    """A GPU is opened. Without an index it is the thread's current one."""
    place = given if type(given) is device else device(given)
    number = FIRST_NUMBERS[place._type]
    if place._type in GPU_KINDS:
        number += current(GPU_KINDS[place._type]) if place._index is None else place._index
        gpu_module("gpu").gpu_at(number)
    return number
