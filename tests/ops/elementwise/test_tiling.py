"""Sizes and strides on both sides of each threshold in the iterator and the tile copier."""

import itertools

import numpy as np
import pytest

import lmmc

from samples import (
    NUMPY_DTYPES,
    assert_same,
    broadcastable_shape,
    in_random_layout,
    random_array,
    random_values,
    threads,
)

ONE_PER_SIZE = ["uint8", "int16", "float32", "float64", "complex64", "complex128"]
# complex128 holds every dtype's values but these.
LOSSLESS = {"int64": "uint64", "uint64": "int64"}
every_size = pytest.mark.parametrize("dtype", ONE_PER_SIZE)


def check_moves(array):
    """Reads the layout by a copy, a cast and an op, and then writes it by each."""
    tensor, before = lmmc.from_numpy(array), array.copy()
    dense = lmmc.from_numpy(before)
    assert_same(tensor.contiguous(), before)
    other = LOSSLESS.get(array.dtype.name, "complex128")
    wide = tensor.to(getattr(lmmc, other), memory_format=lmmc.contiguous_format, copy=True)
    assert_same(wide, before.astype(other))
    assert_same(dense + tensor, before + before)
    lmmc.add(dense, dense, out=tensor)
    assert_same(tensor, before + before)
    assert_same(tensor.copy_(wide), before)
    assert_same(tensor.zero_().copy_(dense), before)


@every_size
def test_transposes(dtype, isa):
    rng = np.random.default_rng(0)
    for shape in itertools.product([1, 2, 7, 8, 17, 31, 33, 64, 131], repeat=2):
        check_moves(random_values(rng, shape, dtype).T)
    check_moves(random_values(rng, (259, 301), dtype).T)


@every_size
def test_transposes_with_crowding_strides(dtype, isa):
    rng = np.random.default_rng(1)
    width = 2048 // np.dtype(dtype).itemsize
    for rows, columns in [(9, 15), (17, 65), (70, 64), (129, 127), (200, width)]:
        memory = random_values(rng, (rows, width), dtype)
        rest = memory[:, columns:].copy()
        check_moves(memory[:, :columns].T)
        check_moves(memory[::-1, :columns].T)
        np.testing.assert_array_equal(memory[:, columns:], rest)


@every_size
@pytest.mark.parametrize("channels", [2, 3, 4, 5])
def test_interleaving(dtype, channels, isa):
    rng = np.random.default_rng(2)
    for pixels in [3, 8, 67, 9001]:
        check_moves(random_values(rng, (pixels, channels), dtype).T)
        check_moves(random_values(rng, (channels, pixels), dtype).T)
        check_moves(random_values(rng, (pixels, channels), dtype)[:, ::-1])
        check_moves(random_values(rng, (pixels, channels), dtype)[:, 1])
    check_moves(random_values(rng, (2, 9, 31, channels), dtype).transpose(0, 3, 1, 2))


@every_size
def test_rows_of_every_short_length_write_only_their_own_elements(dtype, isa):
    rng = np.random.default_rng(4)
    for columns in range(1, 132):
        wide = random_values(rng, (19, columns + 2), dtype)
        crossed = random_values(rng, (columns, 19), dtype).T
        for source in (wide[:, 2:], crossed, wide[:, :1]):
            memory = random_values(rng, (21, columns + 3), dtype)
            expected = memory.copy()
            expected[1:-1, 1:-2] = source
            lmmc.from_numpy(memory)[1:-1, 1:-2] = lmmc.from_numpy(source)
            assert_same(lmmc.from_numpy(memory), expected)


@pytest.mark.parametrize("count", [1, 2, 7])
@pytest.mark.parametrize("size", [2047, 2049, 32767, 32768, 100_003])
def test_long_runs(size, count):
    a, b = random_values(np.random.default_rng(3), (2, size), "float32")
    with threads(count):
        assert_same(lmmc.from_numpy(a) * lmmc.from_numpy(b), a * b)
        assert_same(lmmc.from_numpy(a) * 3, a * 3)
        assert_same(lmmc.from_numpy(a).double(), a.astype("float64"))
        check_moves(a[::-1])


def large_shape(rng):
    while True:
        shape = rng.choice([1, 2, 3, 4, 7, 16, 31, 33, 64, 130, 257, 2100], rng.integers(1, 5))
        if 100 < shape.prod() < 150_000:
            return tuple(shape.tolist())


@pytest.mark.parametrize("seed", range(4))
def test_large_random_layouts(seed, isa):
    rng = np.random.default_rng(seed)
    for _ in range(25):
        shape, dtype = large_shape(rng), rng.choice(NUMPY_DTYPES[1:])
        mask, a, b = (
            random_array(rng, broadcastable_shape(rng, shape), each)
            for each in ("bool", dtype, rng.choice([dtype, "bool"]))
        )
        expected = np.where(mask, a, b)
        operands = [lmmc.from_numpy(x) for x in (mask, a, b)]
        out = lmmc.from_numpy(in_random_layout(rng, np.zeros_like(expected)))
        with threads(rng.choice([1, 3])):
            assert_same(lmmc.where(*operands), expected)
            assert_same(lmmc.where(*operands, out=out), expected)
            assert_same(out.add_(operands[2]), expected + b)
            check_moves(random_array(rng, shape, dtype))


def test_rank_16():
    rng = np.random.default_rng(4)
    array = random_values(rng, (2,) * 16, "float32").transpose(rng.permutation(16))
    check_moves(array)
    other = random_values(rng, (2, 1) * 8, "float32")
    assert_same(lmmc.from_numpy(array) - lmmc.from_numpy(other), array - other)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("op", [np.add, np.subtract, np.multiply, np.divide])
def test_a_value_that_a_row_or_a_whole_tensor_shares(op, dtype, isa):
    rng = np.random.default_rng(0)
    for shape in [(1, 5), (3, 33), (70, 1001)]:
        values = random_values(rng, shape, dtype)
        for shared in (random_array(rng, (shape[0], 1), dtype), random_values(rng, (), dtype)):
            ours, theirs = lmmc.tensor(values), lmmc.from_numpy(shared)
            function = getattr(lmmc, op.__name__)
            assert_same(function(ours, theirs), op(values, shared))
            assert_same(function(theirs, ours), op(shared, values))
            assert_same(function(ours, theirs, out=ours), op(values, shared))
        ours = lmmc.tensor(values)
        assert_same(function(ours, ours[0, 0], out=ours), op(values, values[0, 0]))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_shared_bound_gives_the_bits_that_a_tensor_of_it_does(dtype, isa):
    specials = [-np.inf, -1, -0.0, 0.0, 1, np.inf, np.nan]
    x = lmmc.tensor(np.tile(np.array(specials, dtype), 20))
    for low, high in itertools.product(specials, [*specials, None]):
        for bounds in ((low, high), (high, low)):
            whole = [None if bound is None else lmmc.full_like(x, bound) for bound in bounds]
            ours, expected = x.clamp(*bounds).numpy(), x.clamp(*whole).numpy()
            np.testing.assert_array_equal(ours, np.clip(x.numpy(), *bounds))
            assert (np.signbit(ours) == np.signbit(expected))[~np.isnan(ours)].all()


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_comparisons_in_place_and_fills_under_a_mask(dtype, isa):
    rng = np.random.default_rng(0)
    a, b = rng.choice(np.array([np.nan, -1, -0.0, 0.0, 2], dtype), (2, 70, 1001))
    for name in ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"):
        method = getattr(lmmc.Tensor, "eq_" if name == "equal" else f"{name}_")
        assert_same(method(lmmc.tensor(a), lmmc.tensor(b)), getattr(np, name)(a, b).astype(dtype))
    flags = rng.choice(np.array([0, 0, 1, 2, 255], "uint8"), a.shape)
    mask = lmmc.from_numpy(flags).view(lmmc.bool)
    assert_same(lmmc.tensor(a).masked_fill_(mask, 7), np.where(flags, 7, a))
    assert_same(mask.to(getattr(lmmc, dtype)), (flags != 0).astype(dtype))


@pytest.mark.parametrize("shape", [(3, 3), (70, 255), (130, 1100)])
@pytest.mark.parametrize("dtype", ["int8", "float32", "complex128"])
def test_many_staged_operands_share_the_buffers(shape, dtype):
    def mixed(a, b, c, d, e, f, g):
        return a + b * c - d * e + f * g

    rng = np.random.default_rng(0)
    arrays = [rng.integers(-4, 5, (shape[1], 2 * shape[0])).astype(dtype).T[::2] for _ in range(7)]
    arrays[1:4] = [np.repeat(array, 2, 1)[:, ::2] for array in arrays[1:4]]
    tensors = list(map(lmmc.from_numpy, arrays))
    np.testing.assert_array_equal(lmmc.compile(mixed)(*tensors), mixed(*arrays))
    out = lmmc.empty(*shape, 2, dtype=lmmc.complex128)[..., 0]
    lmmc.where(lmmc.from_numpy(arrays[0] != 0), tensors[4], tensors[5].cdouble(), out=out)
    np.testing.assert_array_equal(out, np.where(arrays[0] != 0, arrays[4], arrays[5]))
