"""The small value types that describe a tensor: Size, device and memory_format."""

from __future__ import annotations

import enum
from operator import index as as_index

from lmmc._enums import Status
from lmmc._errors import error, wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEVICE_TYPES = ("cpu", "meta")  # in the order of the engine's numbers


def length_of(op: str, sequence: Any) -> int:
    """For a sequence that may not hold its items, as a range does not."""
    try:
        return len(sequence)
    except OverflowError:
        raise error(Status.OUT_OF_RANGE, f"{op}: a length does not fit in 64 bits") from None


class Size(tuple[int, ...]):
    """A tensor's shape: a tuple of ints, whose slices and concatenations are Sizes too."""

    __module__ = "lmmc"
    __slots__ = ()

    def numel(self) -> int:
        """The number of elements in a tensor of this shape."""
        count = 1
        for size in self:
            count *= size
        return count

    def __add__(self, other: tuple[Any, ...]) -> Size:
        return Size((*self, *other)) if isinstance(other, tuple) else NotImplemented

    def __radd__(self, other: tuple[Any, ...]) -> Size:
        return Size((*other, *self)) if isinstance(other, tuple) else NotImplemented

    def __repr__(self) -> str:
        return f"lmmc.Size({list(self)})"


class device:
    """Where a tensor is: `device("cpu")`, or `device("meta")`, which has shapes but no memory."""

    __module__ = "lmmc"
    # A pickle that holds nothing but the class is of the CPU.
    _type = "cpu"
    _index: int | None = None

    def __init__(self, type: str | device, index: int | None = None) -> None:
        if not isinstance(type, str | device):
            raise wrong_type("device", 'a name such as "cpu"', type)
        try:
            index = None if index is None else as_index(index)
        except TypeError:
            raise wrong_type("device", "an int as index", index) from None
        if index is not None and index.bit_length() > 63:
            raise error(Status.OUT_OF_RANGE, "device: the index does not fit in 64 bits")
        name = str(type) if index is None else f"{type}:{index}"
        self._type, _, number = name.partition(":")
        if self._type not in DEVICE_TYPES or name not in (self._type, f"{self._type}:0"):
            message = f"device {name!r}: lmmc has only 'cpu' and 'meta', each with the index 0"
            raise error(Status.NOT_IMPLEMENTED, message)
        self._index = int(number) if number else None

    @property
    def type(self) -> str:
        return self._type

    @property
    def index(self) -> int | None:
        return self._index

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


class memory_format(enum.Enum):
    """How axes nest in memory: row-major, as a source's do, or with axis 1 innermost."""

    __module__ = "lmmc"
    contiguous_format = 0
    preserve_format = 1
    channels_last = 2
    channels_last_3d = 3

    def __repr__(self) -> str:
        return f"lmmc.{self.name}"

    __str__ = __repr__


DEVICES = tuple(map(device, DEVICE_TYPES))
CPU = DEVICES[0]
contiguous_format = memory_format.contiguous_format
preserve_format = memory_format.preserve_format
channels_last = memory_format.channels_last
channels_last_3d = memory_format.channels_last_3d
