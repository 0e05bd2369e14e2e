import collections
import operator

import numpy as np
import pytest

import lmmc

from samples import assert_same

ARRAY = np.array([[3, 1], [4, 2]])
OPERATORS = "add sub mul floordiv mod pow matmul eq ne lt le gt ge and_ or_ xor lshift rshift"


@pytest.mark.parametrize("name", OPERATORS.split())
def test_an_array_on_either_side_gives_a_tensor(name):
    apply = getattr(operator, name)
    assert_same(apply(ARRAY, lmmc.tensor(ARRAY.T)), apply(ARRAY, ARRAY.T))
    assert_same(apply(lmmc.tensor(ARRAY), ARRAY.T), apply(ARRAY, ARRAY.T))


def test_promotion_is_lmmcs_on_either_side():
    tensor = lmmc.ones(2)
    assert (ARRAY / tensor).dtype is (tensor / ARRAY).dtype is lmmc.float32
    assert (np.float64(2) * tensor).dtype is (tensor * np.float64(2)).dtype is lmmc.float32


def test_an_array_is_updated_in_place():
    target = alias = ARRAY.copy()
    target += lmmc.tensor([10, 20])
    assert target is alias and target.tolist() == [[13, 21], [14, 22]]


def test_ufuncs_give_tensors():
    tensor = lmmc.tensor(ARRAY, dtype=lmmc.float64)
    assert_same(np.sin(tensor), np.sin(ARRAY))
    assert_same(np.sin(tensor[0, 0]), np.sin(3))
    assert_same(np.add.reduce(tensor, axis=1), [4.0, 6.0])
    for ours, theirs in zip(np.divmod(tensor, 2), np.divmod(ARRAY, 2.0), strict=True):
        assert_same(ours, theirs)
    assert np.negative(tensor, out=tensor, where=tensor > 2) is tensor
    assert np.add.at(tensor, (0, lmmc.tensor([1, 1])), 5) is None
    assert tensor.tolist() == [[-3, 11], [-4, 2]]


def test_other_numpy_functions_see_arrays():
    tensor = lmmc.tensor(ARRAY)
    assert (np.sum(tensor), np.mean(tensor), np.max(tensor), np.size(tensor)) == (10, 2.5, 4, 4)
    assert np.reshape(tensor, -1).tolist() == [3, 1, 4, 2]
    assert np.concatenate([tensor, ARRAY]).shape == (4, 2)
    assert np.stack(collections.deque([tensor, tensor])).shape == (2, 2, 2)


def test_a_third_library_answers_for_itself():
    class Foreign:
        def __array_ufunc__(self, *args, **kwargs):
            return "ufunc"

        def __array_function__(self, *args):
            return "function"

    assert np.add(lmmc.ones(1), Foreign()) == "ufunc"
    assert np.concatenate([lmmc.ones(1), Foreign()]) == "function"


def test_array_copies_only_when_it_must():
    tensor = lmmc.arange(3.0)
    for copy in (None, False):
        assert tensor.__array__(np.float32, copy=copy).ctypes.data == tensor.data_ptr()
    assert tensor.__array__(copy=True).ctypes.data != tensor.data_ptr()
    assert np.array(tensor).ctypes.data != tensor.data_ptr()
    assert tensor.__array__(np.int8).tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="copy"):
        tensor.__array__(np.float64, copy=False)


def test_a_tensor_of_one_element_indexes_an_array_as_an_array_does():
    array = np.array([5.0])
    array[lmmc.tensor([False])] = 9
    assert array.tolist() == [5] and ARRAY[lmmc.tensor([1])].tolist() == [[4, 2]]
    assert ARRAY[lmmc.tensor(True)].shape == (1, 2, 2) and ARRAY[lmmc.tensor(1)].shape == (2,)
    assert bytes(lmmc.tensor([3], dtype=lmmc.uint8)) == b"\3"


@pytest.mark.parametrize("use", [operator.mul, np.maximum, lmmc.Tensor.copy_])
def test_a_mask_is_never_dropped(use):
    with pytest.raises(TypeError, match="filled"):
        use(lmmc.ones(2), np.ma.array([1.0, -999], mask=[False, True]))


def test_the_array_interface_is_read():
    class Image:
        __array_interface__ = ARRAY.__array_interface__

    assert_same(lmmc.tensor(Image()), ARRAY)
