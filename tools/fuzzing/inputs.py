"""What the targets draw from. An input that is not a file's bytes is the text of an expression."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

import lmmc

MAX_RANK = 16
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
NUMPY_DTYPES = ["bool", *INTEGERS, "float16", "float32", "float64", "complex64", "complex128"]
EDGES = [
    sign * 2**bits + nudge
    for bits in (0, 7, 8, 15, 30, 31, 32, 40, 60, 61, 62, 63, 64, 100)
    for sign in (1, -1)
    for nudge in (-1, 0, 1)
]
JUNK = [
    "None", "True", "False", "1.0", "-0.5", "float('nan')", "1j", "''", "'a'", "b''", "b'a'", "()",
    "[]", "{}", "{1}", "...", "int", "object()", "[None]", "[[], [0]]", "[0, [0]]", "(1, 'a')",
    "[0.5]", "slice(1)", "[slice(1)]", "np.ones(2)", "np.array(['a'])", "np.array([None])",
    "np.float32(1)", "tensor(np.ones(1))", "tensor(np.array(1j))", "lmmc.float32",
]  # fmt: skip


def rarely(rng: Random, chance: float = 0.05) -> bool:
    return rng.random() < chance


def near(rng: Random, number: int) -> int:
    """A number that is a little wrong, or at the edge of some integer type."""
    return rng.choice([number - 1, number + 1, -number, 2 * number, 0, *rng.choices(EDGES, k=3)])


def draw_shape(rng: Random, large: Sequence[int] = (17, 40)) -> tuple[int, ...]:
    if rarely(rng, 0.04):
        return tuple(rng.choices([1, 2], [4, 1], k=rng.randint(MAX_RANK - 3, MAX_RANK)))
    shape = rng.choices([0, 1, 2, 3, 4, 5], [1, 4, 5, 5, 3, 2], k=rng.choice([0, 1, 1, 2, 2, 3, 4]))
    if shape and rarely(rng):
        shape[rng.randrange(len(shape))] = rng.choice(large)
    return tuple(shape)


def draw_strides(rng: Random, shape: Sequence[int], overlaps: bool = True) -> tuple[int, ...]:
    """Row-major, or else permuted, stepped, reversed and perhaps broadcast."""
    axes, steps = list(reversed(range(len(shape)))), [1]
    if rarely(rng, 0.5):
        rng.shuffle(axes)
        steps = [1, 1, 1, -1, *[2, -3] * (len(shape) < 5), *[0] * overlaps]
    strides, reach = [0] * len(shape), 1
    for axis in axes:
        strides[axis] = reach * rng.choice(steps)
        reach = max(reach, abs(strides[axis]) * shape[axis])
    return tuple(strides)


def bounds(shape: Sequence[int], strides: Sequence[int]) -> tuple[int, int]:
    """The lowest and the highest offset of an element."""
    ends = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True) if size]
    return sum(end for end in ends if end < 0), sum(end for end in ends if end > 0)


def array(values: Sequence[int], dtype: str, shape: Sequence[int], strides: Sequence[int]) -> Any:
    """Its `base` is all of its memory. A bool keeps any byte, as one from a file may."""
    low, high = bounds(shape, strides)
    memory = np.zeros(high - low + 1, "uint8" if dtype == "bool" else dtype)
    layout = memory, -low * memory.itemsize, [stride * memory.itemsize for stride in strides]
    words = np.array([value % 2**64 for value in values], "uint64").view("int64")
    with np.errstate(over="ignore"):
        np.ndarray(shape, memory.dtype, *layout)[...] = np.resize(words, shape)
    return np.ndarray(shape, dtype, *layout)


def array_text(
    rng: Random, values: Sequence[int], dtype: str, shape: Sequence[int], overlaps: bool = True
) -> str:
    return f"array({values}, {dtype!r}, {tuple(shape)}, {draw_strides(rng, shape, overlaps)})"


class Position:
    """Something that is an integer only by way of `__index__`."""

    def __init__(self, value: int) -> None:
        self.value = value

    def __index__(self) -> int:
        return self.value


NAMES = {"np": np, "lmmc": lmmc, "array": array, "Position": Position, "tensor": lmmc.from_numpy}
