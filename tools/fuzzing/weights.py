"""What docs/quantization.md promises of stored weights, from a file or from a pickle."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

import lmmc
from fuzzing.inputs import EDGES, draw_shape, rarely

FORMATS = {"int8": 8, "int4": 4, "fp8": 8, "fp4": 4}  # bits in a code
WORD_BITS = 32


def draw_layout(rng: Random) -> tuple[str, tuple[int, ...], int]:
    """A format, a shape and a group size."""
    rows = draw_shape(rng) if rarely(rng, 0.3) else [rng.choice([0, 1, 3, 16, 17, 40])]
    shape = [*rows[-3:], rng.choice([0, 1, 7, 8, 32, 33, 100, 257])]
    if rarely(rng, 0.1):  # it is empty, so no size of a part bounds the other axes
        shape[rng.randrange(len(shape))] = abs(rng.choice(EDGES))
        shape.insert(rng.randint(0, len(shape)), 0)
    return rng.choice(list(FORMATS)), tuple(shape), rng.choice([16, 32, 32, 64, 128, 256])


def part_sizes(format: str, shape: Sequence[int], group_size: int) -> tuple[int, int]:
    """The bytes of codes, and the number of scales."""
    rows, columns = math.prod(shape[:-1]), shape[-1]
    words = -(-columns * FORMATS[format] // WORD_BITS)
    return rows * words * WORD_BITS // 8, rows * -(-columns // group_size)


def check_weights(weights: lmmc.QuantizedTensor, codes: lmmc.Tensor, scales: lmmc.Tensor) -> None:
    """That the parts are large enough, and that every reader of them works."""
    if weights._transposed:
        weights = weights.T
    sizes = part_sizes(weights.format, weights.shape, weights.group_size)
    assert (codes.dtype, scales.dtype) == (lmmc.uint8, lmmc.uint16)
    assert (*codes.shape, *scales.shape) == sizes
    dense, integers, factors = weights.dequantize(), weights.int_repr(), weights.scales
    assert dense.shape == integers.shape == weights.shape
    if not dense.numel():
        return
    if weights.format.startswith("int"):
        groups = [column // weights.group_size for column in range(dense.shape[-1])]
        with np.errstate(all="ignore"):
            expected = integers.numpy() * factors.numpy()[..., groups]
        assert np.array_equal(dense.numpy(), expected, equal_nan=True)
    if weights.ndim == 2:
        rows, columns = weights.shape
        assert (weights @ lmmc.ones(columns)).shape == (rows,)
        assert (lmmc.ones(2, rows) @ weights).shape == (2, columns)
        last = lmmc.nn.functional.embedding(lmmc.tensor(rows - 1), weights)
        assert np.array_equal(last.numpy(), dense.numpy()[-1], equal_nan=True)
