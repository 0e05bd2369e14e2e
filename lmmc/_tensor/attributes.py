"""The small value types that describe a tensor: Size, memory_format and layout."""

from __future__ import annotations

import enum

from lmmc._enums import Status
from lmmc._errors import error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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


contiguous_format = memory_format.contiguous_format
preserve_format = memory_format.preserve_format
channels_last = memory_format.channels_last
channels_last_3d = memory_format.channels_last_3d


class layout(enum.Enum):
    """How elements are stored: by strides, sparsely, or as sequences end to end."""

    __module__ = "lmmc"
    strided = 0
    sparse_coo = 1
    sparse_csr = 2
    sparse_csc = 3
    sparse_bsr = 4
    sparse_bsc = 5
    jagged = 7

    def __repr__(self) -> str:
        return f"lmmc.{self.name}"

    __str__ = __repr__


strided = layout.strided
jagged = layout.jagged
sparse_coo = layout.sparse_coo
sparse_csr = layout.sparse_csr
sparse_csc = layout.sparse_csc
sparse_bsr = layout.sparse_bsr
sparse_bsc = layout.sparse_bsc
