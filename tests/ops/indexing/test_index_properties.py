import numpy as np
import pytest
from random_indices import in_any_form, random_index, split_for_numpy

import lmmc

from samples import (
    NUMPY_DTYPES,
    assert_same,
    from_array,
    in_random_layout,
    random_array,
    random_shape,
)

pytestmark = pytest.mark.any_device

SIZES = (0, 1, 2, 3, 3, 4, 5, 6, 40)


def cases(seed, count, **options):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        shape = random_shape(rng, 4, SIZES)
        yield (
            rng,
            random_array(rng, shape, rng.choice(NUMPY_DTYPES)),
            random_index(rng, shape, **options),
        )


def value_for(rng, shape, dtype):
    """Broadcastable, perhaps with extra leading axes, and perhaps of a narrower dtype."""
    sizes = [size if rng.random() < 0.7 else 1 for size in shape[rng.integers(len(shape) + 1) :]]
    if len(sizes) == len(shape) < 14:
        sizes = [1] * rng.integers(3) + sizes
    return random_array(rng, sizes, rng.choice([dtype, dtype, "bool", "int8"]))


def assigned_in_order(view, picks, value):
    """NumPy does not promise that the last duplicate wins, so this writes one element at a time."""
    places = np.arange(view.size).reshape(view.shape)[picks]
    values = np.broadcast_to(
        value.reshape(value.shape[max(value.ndim - places.ndim, 0) :]), places.shape
    )
    for place, item in zip(places.flat, values.astype(view.dtype).flat, strict=True):
        view.flat[place] = item


def test_reading_matches_numpy(isa, no_leaks):
    for rng, array, index in cases(0, 1500):
        view, picks = split_for_numpy(array, index)
        result = from_array(array)[in_any_form(rng, index)]
        assert_same(result, view[picks])
        is_basic = not any(isinstance(item, np.ndarray | bool) for item in index)
        assert result.owns_data != is_basic


def test_writing_matches_numpy(isa, no_leaks):
    for rng, array, index in cases(1, 700):
        expected = array.copy()
        view, picks = split_for_numpy(expected, index)
        if view[picks].size > 5000:
            continue
        value = value_for(rng, view[picks].shape, array.dtype.name)
        assigned_in_order(view, picks, value)
        tensor = from_array(array)
        tensor[in_any_form(rng, index)] = rng.choice([np.asarray, from_array])(value)
        assert_same(tensor, expected)


def test_reading_and_writing_match_pytorch(torch):
    for rng, array, index in cases(2, 1500, forward_only=True):
        theirs = torch.from_numpy(array.real.astype(np.float64))
        ours = lmmc.tensor(theirs.numpy())
        their_index = tuple(
            torch.from_numpy(item.astype(bool if item.dtype == bool else np.int64))
            if isinstance(item, np.ndarray)
            else item
            for item in index
        )
        assert_same(ours[index], theirs[their_index].numpy())
        # A function of the old value, so that duplicates agree whichever of them wins.
        theirs[their_index] = theirs[their_index] * 2 + 1
        ours[in_any_form(rng, index)] = ours[index] * 2 + 1
        assert_same(ours, theirs.numpy())


def test_values_and_indices_may_alias_the_target():
    rng = np.random.default_rng(3)
    for size in [*range(1, 30), 1500, 70_000]:
        for form in ("a[a] = a[::-1]", "a[a[::-1]] = a", "a[a] = a[0]", "a[a % 2 == 0] = a[-1]"):
            array = rng.permutation(size)
            tensor = lmmc.tensor(array)
            exec(form, {"a": tensor})
            target, _, value = form.partition(" = ")
            old = {"a": array.copy()}
            array[eval(target[2:-1], old)] = eval(value, old)
            assert_same(tensor, array)


def test_a_mask_may_alias_the_target():
    array = np.random.default_rng(4).random(50_000) < 0.5
    tensor = lmmc.tensor(array)
    tensor[tensor[::-1]] = True
    assert_same(tensor, array | array[::-1])


LARGE = [
    ((200_003,), "i"), ((3001, 67), "i"), ((67, 3001), "si"), ((30_011, 3), "i"),
    ((30_011, 7), "si"), ((301, 5, 307), "isi"), ((5, 3001, 9), "si"), ((400, 500), "ii"),
    ((200_003,), "m"), ((3001, 67), "m"), ((67, 3001), "sm"), ((401, 503), "M"),
    ((3, 201, 203, 2), "sM"), ((101, 1031), "i"), ((7, 40_001), "i"),
]  # fmt: skip


@pytest.mark.parametrize("shape, kinds", LARGE)
@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex128"])
def test_large_selections_on_several_threads(isa, shape, kinds, dtype):
    rng = np.random.default_rng(5)
    array = random_array(rng, shape, dtype)
    count = min(shape[kinds.find("i")], 20_000) if kinds.count("i") == 1 else 300
    makers = {
        "s": lambda axis: slice(None),
        "i": lambda axis: rng.permutation(shape[axis])[:count] - shape[axis] * (axis % 2),
        "m": lambda axis: rng.random(shape[axis]) < rng.choice([0.001, 0.5, 1]),
        "M": lambda axis: in_random_layout(rng, rng.random(shape[axis : axis + 2]) < 0.5),
    }
    index = tuple(makers[kind](axis) for axis, kind in enumerate(kinds))
    tensor = from_array(array)
    assert_same(tensor[index], array[index])
    for value in (random_array(rng, array[index].shape, name) for name in (dtype, "bool")):
        expected = array.copy()
        expected[index] = value
        tensor[index] = value
        assert_same(tensor, expected)


@pytest.mark.parametrize("width", [3, 1001])
def test_the_last_duplicate_wins_in_a_large_write(width):
    tensor = lmmc.zeros(10, width, dtype=lmmc.int64)
    positions = lmmc.arange(100_000)
    tensor[positions % 10] = positions[:, None]
    assert tensor.tolist() == [[99_990 + row] * width for row in range(10)]
