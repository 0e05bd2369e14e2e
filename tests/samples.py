"""Seeded random arrays of every dtype and layout, and how to compare tensors with them."""

import numpy as np

import lmmc

SIGNED = ["int8", "int16", "int32", "int64"]
UNSIGNED = ["uint8", "uint16", "uint32", "uint64"]
INTEGERS = SIGNED + UNSIGNED
FLOATS = ["float16", "float32", "float64"]
COMPLEX = ["complex64", "complex128"]
NUMPY_DTYPES = ["bool", *INTEGERS, *FLOATS, *COMPLEX]
ALL_DTYPES = [*NUMPY_DTYPES, "bfloat16"]


def random_values(rng, shape, dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return np.asarray(rng.integers(limits.min, limits.max, shape, dtype, endpoint=True))
    values = rng.standard_normal(shape)
    if dtype.kind == "c":
        values = values + 1j * rng.standard_normal(shape)
    return np.asarray(values, dtype)


def in_random_layout(rng, array):
    """The same values, in memory that may be permuted, stepped, reversed and offset."""
    order = rng.permutation(array.ndim) if rng.random() < 0.6 else np.arange(array.ndim)
    steps = rng.choice([1, 1, 1, 1, -1, 2, -2, 3], array.ndim)
    pads = rng.choice([0, 0, 1], array.ndim)
    sizes = [array.shape[axis] for axis in order]
    memory = np.zeros(
        [n * abs(s) + p for n, s, p in zip(sizes, steps, pads, strict=True)], array.dtype
    )
    view = memory[(*(slice(pad, None) for pad in pads), ...)]
    view = view[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order))
    view[...] = array
    return view


def random_array(rng, shape, dtype="float32"):
    return in_random_layout(rng, random_values(rng, shape, dtype))


def random_shape(rng, max_rank=4, sizes=(0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 9)):
    return tuple(int(size) for size in rng.choice(sizes, rng.integers(0, max_rank + 1)))


def assert_same(tensor, expected):
    """The same shape, dtype and values, where NaN equals NaN."""
    assert isinstance(tensor, lmmc.Tensor)
    np.testing.assert_array_equal(tensor.numpy(), np.asarray(expected), strict=True)
