"""The size of a ragged axis, and the row numbers that follow from it."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NoReturn

import lmmc
from lmmc._enums import Status
from lmmc._errors import error, mismatch
from lmmc._tensor.tensor import Tensor


class Ragged:
    """Stands in a shape for the sequences' lengths. As Python's ints, they cannot be written to."""

    def __init__(self, lengths: Iterable[int]) -> None:
        self.lengths = tuple(lengths)
        self.offsets = tuple(accumulate(self.lengths, initial=0))

    @cached_property
    def groups(self) -> list[list[int]]:
        return grouped(self.lengths)

    def owners(self, device: lmmc.device) -> Tensor:
        """The sequence that each row is in."""
        return lmmc.repeat_interleave(integers(self.lengths, device), output_size=self.offsets[-1])

    def rows_from(self, starts: Sequence[int], device: lmmc.device) -> Tensor:
        """The numbers of the rows in runs of these lengths, which begin at `starts`."""
        shifts = integers(starts, device) - integers(self.offsets[:-1], device)
        return shifts[self.owners(device)] + lmmc.arange(self.offsets[-1], device=device)

    def check_equal(self, op: str, other: Ragged) -> None:
        if self != other:
            both = " and ".join(reprlib.repr(list(each.lengths)) for each in (self, other))
            raise mismatch(f"{op}: the nested tensors have different lengths, {both}")

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Ragged) and self.lengths == other.lengths)

    def __hash__(self) -> int:
        return hash(self.lengths)

    def __index__(self) -> NoReturn:
        raise error(Status.WRONG_TYPE, "the size of a ragged axis is no int; see lengths()")

    def __repr__(self) -> str:
        return "j"


def integers(numbers: Sequence[int], device: lmmc.device) -> Tensor:
    return lmmc.tensor(numbers, dtype=lmmc.int64, device=device)


def grouped(keys: Iterable[object]) -> list[list[int]]:
    """The positions of each distinct key."""
    groups: dict[object, list[int]] = {}
    for position, key in enumerate(keys):
        groups.setdefault(key, []).append(position)
    return list(groups.values())
