"""Joins, repeats and triangles against NumPy, at sizes that reach every path of their walks."""

import numpy as np
import pytest

import lmmc

from samples import NUMPY_DTYPES, assert_same, in_random_layout, random_values, refused


def as_tensors(arrays, layouts):
    return [lmmc.from_numpy(in_random_layout(layouts, a) if layouts else a) for a in arrays]


@pytest.mark.parametrize(
    ("shape", "axis", "sizes"),
    [
        ((1,), 0, [50_000, 1, 0, 33_333]),
        ((1,), 0, [3, 0, 40] * 900),
        ((1, 300), 0, [100, 7, 90]),
        ((3, 1), 1, [20_000, 5, 9000]),
        ((100, 1), 1, [500, 1, 64]),
        ((9000, 1), 1, [1, 3, 2]),
        ((150, 1), 1, [1] * 300),
        ((4, 20, 1, 9), 2, [30, 1, 40]),
    ],
    ids=str,
)
def test_cat(isa, shape, axis, sizes):
    rng = np.random.default_rng(len(sizes))
    for layouts in (None, rng):
        dtype = str(rng.choice(NUMPY_DTYPES))
        arrays = [random_values(rng, (*shape[:axis], n, *shape[axis + 1 :]), dtype) for n in sizes]
        tensors, expected = as_tensors(arrays, layouts), np.concatenate(arrays, axis)
        assert_same(lmmc.cat(tensors, axis), expected)
        [out] = as_tensors([np.zeros_like(expected)], layouts)
        assert_same(lmmc.cat(tensors, axis, out=out), expected)


@pytest.mark.parametrize(("shape", "count"), [((130, 101), 3), ((20_000,), 2), ((4, 5), 100)])
def test_stack_promotes(isa, shape, count):
    rng = np.random.default_rng(count)
    dtypes = ["int16", "float32", "bool", "uint8"]
    arrays = [random_values(rng, shape, dtypes[i % 4]) for i in range(count)]
    for layouts in (None, rng):
        for axis in range(len(shape) + 1):
            assert_same(lmmc.stack(as_tensors(arrays, layouts), axis), np.stack(arrays, axis))


@pytest.mark.parametrize("size", [6, 60_000])
def test_the_output_may_overlap_the_inputs(size, no_leaks):
    tensor = lmmc.arange(size)
    assert lmmc.cat([tensor[2:], tensor[:2]], out=tensor) is tensor
    assert_same(tensor, np.roll(np.arange(size), -2))


def test_an_empty_input_may_be_the_output():
    grown = lmmc.empty(0)
    assert lmmc.cat([grown, lmmc.ones(2, 2)], out=grown).tolist() == [[1, 1], [1, 1]]


def test_the_output_takes_the_promoted_values():
    parts = [lmmc.tensor([2049]), lmmc.ones(1, dtype=lmmc.float16)]
    assert lmmc.cat(parts, out=lmmc.empty(2)).tolist() == [2048, 1]


def test_refusals():
    with refused(ValueError, r"cat: shapes \(2, 3\) and \(2, 4\), of tensors 0 and 2"):
        lmmc.cat([lmmc.ones(2, 3), lmmc.ones(1, 3), lmmc.ones(2, 4)])
    with refused(ValueError, "too large"):
        lmmc.cat([lmmc.ones(1, dtype=lmmc.bool).expand(2**62)] * 4)
    with refused(ValueError, "rank 17"):
        lmmc.stack([lmmc.ones((1,) * 16)])
    with refused(ValueError, "overlaps itself"):
        lmmc.cat([lmmc.ones(2)], out=lmmc.ones(1).expand(2))
    with refused(ValueError, "cannot repeat"):
        lmmc.ones(4).repeat(2**62)


def test_a_subclass_among_the_inputs_gives_its_class():
    class Tagged(lmmc.Tensor):
        pass

    assert type(lmmc.cat([lmmc.ones(2), Tagged(2)])) is Tagged


def test_repeating_every_axis_at_the_highest_rank():
    array = np.arange(4).reshape(2, *(1,) * 14, 2)
    assert_same(lmmc.from_numpy(array).repeat((2,) * 16), np.tile(array, (2,) * 16))


def test_triangles(isa):
    rng = np.random.default_rng(0)
    for shape in [(300, 201), (5000, 3, 3), (2, 20_000)]:
        array = random_values(rng, shape, "float32")
        for diagonal in (0, 2, -1, 150):
            [tensor] = as_tensors([array], rng)
            assert_same(tensor.tril(diagonal), np.tril(array, diagonal))
            assert_same(tensor.triu_(diagonal), np.triu(array, diagonal))


def test_a_corner_of_a_huge_triangle_is_listed_without_visiting_the_rest():
    last = 10**9 - 1
    assert lmmc.tril_indices(last + 1, last + 1, -last).tolist() == [[last], [0]]
    assert lmmc.triu_indices(last + 1, last + 1, last).tolist() == [[0], [last]]
