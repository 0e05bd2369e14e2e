"""Rows, `flat`, `ndenumerate` and `nditer`."""

import numpy as np
import pytest

import lmmc
from lmmc import capi

from samples import NUMPY_DTYPES, broadcastable_shape, random_array, random_shape, refused

pytestmark = pytest.mark.usefixtures("no_leaks")


@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
def test_row_major_order_on_any_layout(dtype):
    rng = np.random.default_rng(0)
    for _ in range(20):
        array = random_array(rng, random_shape(rng), dtype)
        tensor = lmmc.from_numpy(array)
        assert tensor.tolist() == array.tolist()
        assert list(tensor.flat) == list(lmmc.nditer(tensor)) == array.ravel().tolist()
        assert list(lmmc.ndenumerate(tensor)) == [(i, x.item()) for i, x in np.ndenumerate(array)]
        if array.ndim:
            assert [row.tolist() for row in tensor] == array.tolist()


def test_nditer_broadcasts():
    rng = np.random.default_rng(1)
    for _ in range(50):
        shape = random_shape(rng)
        dtypes = rng.choice(NUMPY_DTYPES, rng.integers(2, 9))
        arrays = [random_array(rng, broadcastable_shape(rng, shape), dtype) for dtype in dtypes]
        columns = [x.ravel().tolist() for x in np.broadcast_arrays(*arrays)]
        assert list(lmmc.nditer(*map(lmmc.from_numpy, arrays))) == list(zip(*columns, strict=True))


def test_rows_are_views():
    x = lmmc.zeros(2, 2)
    for i, row in enumerate(x.T):
        row += i
        assert row.base is x
    assert x.tolist() == [[0, 1], [0, 1]]
    assert [row.item() for row in reversed(x[0])] == [1, 0]


def test_flat_gets_and_sets():
    x = lmmc.arange(6).view(2, 3).T
    assert (len(x.flat), x.flat[1], x.flat[-2]) == (6, 3, 2)
    x.flat[3] = 9
    assert x.tolist() == [[0, 3], [1, 9], [2, 5]]
    for position in (6, -7):
        with refused(IndexError):
            x.flat[position] = 0


@pytest.mark.parametrize("walk", [iter, lmmc.nditer, lmmc.ndenumerate])
def test_iterators_keep_the_memory_and_stay_exhausted(walk):
    iterator = walk(lmmc.arange(3))
    assert len(list(iterator)) == 3
    assert list(iterator) == list(iterator) == []


def test_contains():
    assert 2 in lmmc.arange(4).view(2, 2)
    assert 2.5 not in lmmc.arange(4)


def test_bad_operands():
    with refused(TypeError, "0-d"):
        iter(lmmc.tensor(1))
    for operands in [[], [lmmc.ones(1)] * 9, [lmmc.ones(2), lmmc.ones(3)]]:
        with refused(ValueError):
            lmmc.nditer(*operands)


@pytest.mark.parametrize(
    "key", [np.s_[::5], np.s_[::-2], np.s_[7:3], [0, -1, 4], [[1], [2]], np.arange(12) % 3 == 0]
)
def test_flat_takes_slices_lists_and_masks(key):
    array = np.arange(12).reshape(3, 4).T
    tensor = lmmc.tensor(array)
    assert tensor.flat[key].tolist() == array.flat[key].tolist()
    array.flat[key] = tensor.flat[key] = -1
    assert tensor.tolist() == array.tolist()


def test_flat_slices_of_the_smallest_tensors():
    assert lmmc.tensor(5).flat[:].tolist() == [5]
    assert lmmc.zeros(0, 3).flat[::-1].tolist() == []


def test_a_callback_sees_the_old_values_in_row_major_order():
    x, seen = lmmc.arange(4).view(2, 2), []
    x.T.map_(x, lambda a, b: seen.append((a, b)) or 10 * a + b)
    assert seen == [(0, 0), (2, 1), (1, 2), (3, 3)]
    assert x.tolist() == [[0, 12], [21, 33]]


def test_a_callback_that_fails_changes_nothing(no_leaks):
    x = lmmc.tensor([1, 2], dtype=lmmc.int8)
    with refused(OverflowError, "apply_"):
        x.apply_(lambda a: a * 100)
    with refused(TypeError, "apply_"):
        x.apply_(lambda a: None)
    with pytest.raises(ZeroDivisionError):
        x.apply_(lambda a: 5 // (a - 2))
    assert x.tolist() == [1, 2]


@pytest.mark.parametrize(
    "change", [capi.tensor_destroy, lmmc.Tensor.set_, lambda tensor: tensor.resize_(9, 9999)]
)
def test_a_callback_may_take_the_memory_away(change, no_leaks):
    x, y, seen = lmmc.arange(50), lmmc.arange(50), []

    def callback(a, b, c):
        if not seen:
            change(x), change(y)
            lmmc.full((50,), -1), lmmc.full((50,), -1)  # would reuse the blocks, were they freed
        seen.append(a + b + c)
        return 0

    assert x.map2_(y, x, callback) is x
    assert seen == list(range(0, 150, 3))
