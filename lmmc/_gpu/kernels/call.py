"""What a runner is given, and the pieces of layout that several work out."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

from lmmc._gpu.source import GROUP
from lmmc._tensor.dtypes import dtype as DType
from lmmc._tensor.dtypes import uint8
from lmmc._tensor.tensor import Tensor

WARP = 32  # adjacent threads, whose loads should be adjacent too
BUSY_GROUPS = 1024  # enough to keep a large GPU busy
SCRATCH_ELEMENTS = 1 << 26  # the most that a runner aims to hold, if it can work in parts
STATE_BYTES = 64  # of the largest accumulator


class Call(NamedTuple):
    """A runner gets one of these, and then the op's inputs and attributes.

    Its tensors are private and on one GPU, and it may call any op on them.
    """

    op: str
    dtype: DType  # in which the op computes
    out: Tensor  # row-major, except that of a scatter
    extra: Tensor | None  # the second result, if it is wanted


class Lanes(NamedTuple):
    """How many threads share a row, and how far apart they are in their group."""

    number: int
    step: int

    def threads_for(self, rows: int) -> int:
        return ceil_div(rows * self.number, GROUP) * GROUP


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def power_of_two(least: int) -> int:
    return 1 << (max(least, 1) - 1).bit_length()


def lanes_for(length: int, step: int = 1, rows: int = 1, row_step: int = 0) -> Lanes:
    """Adjacent threads take whichever lie closer: a row's elements, or those of adjacent rows."""
    if not 0 < row_step < step:
        return Lanes(min(power_of_two(max(length // 8, min(length, WARP))), GROUP), 1)
    side_by_side = GROUP if rows >= BUSY_GROUPS * GROUP else min(power_of_two(rows), WARP)
    number = min(GROUP // side_by_side, power_of_two(length))
    return Lanes(number, GROUP // number)


def collapsed(shape: Sequence[int], axes: Container[int]) -> list[int]:
    return [1 if axis in axes else size for axis, size in enumerate(shape)]


def counter_along(axis: int, ndim: int) -> list[int]:
    """The strides by which a walk gives the position on one axis."""
    return [int(other == axis) for other in range(ndim)]


def room_for_states(like: Tensor, count: int) -> Tensor:
    return like.new_empty(count * STATE_BYTES, dtype=uint8)


def with_an_axis(x: Tensor) -> Tensor:
    return x if x.ndim else x.view(1)
