"""Seeded random arrays of every dtype and layout, and how to compare tensors with them."""

import contextlib

import numpy as np
import pytest

import lmmc

SIGNED = ["int8", "int16", "int32", "int64"]
UNSIGNED = ["uint8", "uint16", "uint32", "uint64"]
INTEGERS = SIGNED + UNSIGNED
FLOATS = ["float16", "float32", "float64"]
COMPLEX = ["complex64", "complex128"]
NUMPY_DTYPES = ["bool", *INTEGERS, *FLOATS, *COMPLEX]
ALL_DTYPES = [*NUMPY_DTYPES, "bfloat16"]
TORCH_DTYPES = [dtype for dtype in ALL_DTYPES if dtype not in UNSIGNED[1:]]  # those it has in full
EPSILON = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-23, "float64": 2**-52}
EPSILON |= {"complex64": 2**-23, "complex128": 2**-52}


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
    np.testing.assert_array_equal(tensor.cpu().numpy(), np.asarray(expected), strict=True)


def held_as(dtype):
    """NumPy has no bfloat16, so its values are held in float32."""
    return "float32" if dtype == "bfloat16" else dtype


def kind(dtype):
    """b(ool), i(nteger), f(loat) or c(omplex)."""
    return np.dtype(held_as(dtype)).kind.replace("u", "i")


def rounded(values, dtype):
    """The values in a dtype. It reaches bfloat16 by way of float32."""
    with np.errstate(all="ignore"):
        values = np.asarray(values).astype(held_as(dtype))
        if dtype != "bfloat16":
            return values
        bits = values.view("uint32")
        bits = np.asarray((bits + 0x7FFF + (bits >> 16 & 1)) >> 16 << 16, "uint32")
        return np.where(np.isnan(values), values, bits.view("float32"))


def sample(rng, shape, dtype):
    """`random_values`, for bfloat16 too."""
    return rounded(random_values(rng, shape, held_as(dtype)), dtype)


def special_values(dtype):
    if kind(dtype) == "b":
        return np.array([False, True])
    if kind(dtype) == "i":
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        near = [low, low + 1, -7, -2, -1, 0, 1, 2, 7, 8, 31, 32, 63, 64, high - 1, high]
        return np.array([value for value in near if value >= low], dtype)
    limits = np.finfo(held_as(dtype))
    sizes = [0, limits.smallest_subnormal, limits.tiny, 0.5, 1, 2, 3, 7.5, limits.max, np.inf]
    return rounded([*sizes, *(-float(size) for size in sizes), np.nan], dtype)


def promoted(a, b):
    """PyTorch's rule: the higher kind wins, and NumPy decides within a kind."""
    if a == b:
        return a
    low, high = sorted((a, b), key=lambda dtype: "bifc".index(kind(dtype)))
    if kind(low) in "bi" and kind(low) != kind(high):
        return high
    return np.promote_types(held_as(a), held_as(b)).name


def moved(tensor, device=None):
    """A copy with the same strides and offset, on a device that is by default the default."""
    device = lmmc.device(device or lmmc.get_default_device())
    if device == tensor.device:
        return tensor
    count = tensor.untyped_storage().nbytes() // tensor.itemsize
    memory = tensor.as_strided((count,), (1,), 0).to(device)
    return memory.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset()).detach()


def from_array(array):
    """On the default device, in the same layout. On the CPU it shares the memory."""
    return moved(lmmc.from_numpy(array))


def tensor_of(values, dtype, rng=None):
    """A copy of values that the dtype holds exactly: row-major, or with `rng` in any layout."""
    array = np.array(values, held_as(dtype), order="C")
    if dtype == "bfloat16":
        array = np.asarray(array.view("uint32") >> 16, "uint16")
    if rng is not None:
        array = in_random_layout(rng, array)
    return moved(lmmc.from_numpy(array).view(getattr(lmmc, dtype)))


def values_of(tensor):
    tensor = tensor.cpu()
    if tensor.dtype is not lmmc.bfloat16:
        return tensor.numpy()
    bits = tensor.view(lmmc.uint16).numpy().astype("uint32")
    return np.asarray(bits << 16, "uint32").view("float32")


def name_of(dtype):
    """For lmmc's dtypes and PyTorch's."""
    return str(dtype).partition(".")[2]


def bytes_of(tensor):
    return values_of(tensor).tobytes()


def assert_holds(tensor, expected, dtype):
    assert name_of(tensor.dtype) == dtype
    np.testing.assert_array_equal(values_of(tensor), rounded(expected, dtype), strict=True)


def broadcastable_shape(rng, shape):
    """A shape that broadcasts to the given one."""
    if rng.random() < 0.5:
        return shape
    kept = shape[rng.integers(0, len(shape) + 1) :] if rng.random() < 0.5 else shape
    return tuple(1 if rng.random() < 0.3 else size for size in kept)


@contextlib.contextmanager
def threads(count):
    before = lmmc.get_num_threads()
    lmmc.set_num_threads(count)
    try:
        yield
    finally:
        lmmc.set_num_threads(before)


@contextlib.contextmanager
def refused(kind, match=None):
    """Expects an exception that is both an `lmmc.Error` and the given built-in."""
    with pytest.raises(kind, match=match) as caught:
        yield
    assert isinstance(caught.value, lmmc.Error)
    assert caught.value.status != 0
