"""Tensors from Python data."""

import collections

import numpy as np
import pytest

import lmmc

from samples import assert_same, name_of, refused

pytestmark = pytest.mark.usefixtures("no_leaks")

DATA = [
    (True, "bool"),
    (3, "int64"),
    (0.5, "float32"),
    (1j, "complex64"),
    ([], "float32"),
    ([[], []], "float32"),
    ([True, 2], "int64"),
    ([[1, 2], (True, 0.5)], "float32"),
    ([1, 0.5, 1j], "complex64"),
    ([1, 2**70, 0.5], "float32"),
    ([2**63, 0.5], "float32"),
    (range(3), "int64"),
    (collections.deque([1, 2]), "int64"),
    (np.float64(0.1), "float64"),
    ([np.int8(1), np.int8(2)], "int8"),
    ([0.1, np.float64(0.1)], "float64"),
    ([np.arange(2, dtype="int16"), np.arange(2, dtype="uint8")], "int16"),
    ([np.arange(2), [0.5, 1]], "float32"),
]


@pytest.mark.parametrize(("data", "dtype"), DATA)
def test_inferred_dtypes(data, dtype):
    assert_same(lmmc.tensor(data), np.array(data, dtype))
    assert_same(lmmc.as_tensor(data), np.array(data, dtype))


@pytest.mark.filterwarnings("ignore:Creating a tensor from a list")
def test_inferred_dtypes_match_pytorch(torch):
    for data, dtype in DATA:
        assert name_of(torch.tensor(data).dtype) == dtype, data


def test_a_given_dtype():
    assert lmmc.tensor([0.1], dtype=float).tolist() == [0.1]
    assert lmmc.tensor([1.9, -1.9], dtype=lmmc.int8).tolist() == [1, -1]
    assert lmmc.tensor([2**64 - 1], dtype=lmmc.uint64).tolist() == [2**64 - 1]
    assert lmmc.tensor([0, 2**70, 1j], dtype=lmmc.bool).tolist() == [False, True, True]


def test_tensors_inside_lists():
    x = lmmc.arange(4).view(2, 2)
    assert lmmc.tensor([x.T[0], [x[1, 1], 9]]).tolist() == [[0, 2], [3, 9]]


def test_tensor_copies_and_as_tensor_shares():
    x = lmmc.ones(2)
    assert lmmc.tensor(x).data_ptr() != x.data_ptr()
    assert lmmc.as_tensor(x) is lmmc.as_tensor(x, dtype=lmmc.float32) is x
    assert lmmc.as_tensor(x, dtype=lmmc.int8).dtype is lmmc.int8


def test_the_class_takes_sizes_or_data():
    assert_same(lmmc.Tensor(3, 4), np.zeros((3, 4), "float32"))
    assert_same(lmmc.Tensor([3, 4]), np.array([3, 4], "float32"))
    assert lmmc.Tensor().shape == (0,)
    assert lmmc.Tensor(lmmc.Size([3, 4])).shape == (3, 4)
    assert lmmc.Tensor(lmmc.ones(2, 3, 4).shape[1:]).shape == (3, 4)


@pytest.mark.parametrize(
    "data",
    [[1, [2]], [[1], 2], [[1, 2], [3]], [[], [1]], [[1], []], [np.ones(2), np.ones(3)]],
    ids=str,
)
def test_ragged_data(data):
    with refused(ValueError, "ragged"):
        lmmc.tensor(data)


def test_lists_that_contain_themselves():
    first, last = [], [1]
    first += [first, first]
    last.append(last)
    for data in (first, last):
        with refused(ValueError):
            lmmc.tensor(data)


def test_the_rank_limit():
    data = np.ones((1,) * 16).tolist()
    assert lmmc.tensor(data).ndim == 16
    for deeper in ([data], [np.ones((1,) * 16)]):
        with refused(ValueError, "16"):
            lmmc.tensor(deeper)


@pytest.mark.parametrize("data", [None, "12", b"12", {1: 2}, {1}, [1, None], [["a"]], iter([1])])
def test_data_of_the_wrong_type(data):
    with refused(TypeError):
        lmmc.tensor(data)


@pytest.mark.parametrize("data", [2**63, [1, -(2**63) - 1], [[2**70], [1]], [0.5, 10**400]])
def test_ints_that_do_not_fit(data):
    with refused(OverflowError):
        lmmc.tensor(data)


@pytest.mark.parametrize("make", [lmmc.tensor, lmmc.as_tensor])
def test_a_numpy_scalar_does_not_wrap(make):
    for data in (np.int64(300), [np.int64(300)]):
        assert make(data, dtype=lmmc.int16).item() == 300
        with refused(OverflowError):
            make(data, dtype=lmmc.int8)


def test_a_list_that_shrinks_while_it_is_read():
    class Shrinker:
        def __array__(self):
            data.clear()
            return np.array(1.0)

    data = [1.0, Shrinker(), 2.0]
    with refused(ValueError, "ragged"):
        lmmc.tensor(data)
