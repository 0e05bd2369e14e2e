import collections
import itertools
import operator

import numpy as np
import pytest

import lmmc

from samples import NUMPY_DTYPES, assert_same, refused

ARRAY = np.array([[3, 1], [4, 2]])
OPERATORS = "add sub mul floordiv mod pow matmul eq ne lt le gt ge and_ or_ xor lshift rshift"


@pytest.mark.parametrize("name", OPERATORS.split())
def test_an_array_on_either_side_gives_a_tensor(name):
    apply = getattr(operator, name)
    assert_same(apply(ARRAY, lmmc.tensor(ARRAY.T)), apply(ARRAY, ARRAY.T))
    assert_same(apply(lmmc.tensor(ARRAY), ARRAY.T), apply(ARRAY, ARRAY.T))


@pytest.mark.parametrize("name", ["add", "mul", "truediv"])
def test_an_array_promotes_as_in_numpy(name):
    apply = getattr(operator, name)
    for first, second in itertools.product(NUMPY_DTYPES, repeat=2):
        a, b = np.ones(2, first), np.ones(2, second)
        assert_same(apply(a, lmmc.tensor(b)), apply(a, b))
        assert_same(apply(lmmc.tensor(a), b), apply(a, b))


@pytest.mark.parametrize("name", "add sub mul truediv floordiv mod matmul eq ne lt ge".split())
def test_an_array_keeps_its_digits(name):
    apply, whole = getattr(operator, name), np.array([1700000001, 1700000001])
    for other in (np.array([1700000000, 1], "float32"), np.array([1700000000, 1])):
        for a, b in ((whole, other), (other, whole)):
            assert_same(apply(a, lmmc.tensor(b)), apply(a, b))
            assert_same(apply(lmmc.tensor(a), b), apply(a, b))


def test_a_scalar_is_a_number_on_either_side():
    tensor, tenth = lmmc.tensor([0.1]), np.float64(0.1)
    assert (tenth * tensor).dtype is (tensor * tenth).dtype is lmmc.float32
    assert (tenth == tensor).item() and (tensor == tenth).item()
    assert not (np.int64(2**24 + 1) <= lmmc.tensor([2.0**24])).item()


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_product_with_a_numpy_matrix_is_refused():
    matrix, tensor = np.matrix(ARRAY), lmmc.tensor(ARRAY)
    for apply, operands in itertools.product(
        (operator.mul, operator.imul), itertools.permutations((matrix, tensor))
    ):
        with refused(TypeError, r"tensor\.numpy\(\).*numpy\.asarray"):
            apply(*operands)
    assert_same(matrix + tensor, ARRAY + ARRAY)
    assert_same(tensor @ matrix, ARRAY @ ARRAY)
    assert_same(np.multiply(matrix, tensor), ARRAY * ARRAY)


def test_an_array_with_its_own_ufuncs_is_not_taken_for_bare_numbers():
    class Metres(np.ndarray):
        def __array_ufunc__(self, *args, **kwargs):
            return "metres"

    lengths, tensor = ARRAY.view(Metres), lmmc.tensor(ARRAY)
    assert lengths * tensor == np.maximum(tensor, lengths) == "metres"
    for apply in (operator.add, lmmc.mul):
        with refused(TypeError, "Metres"):
            apply(tensor, lengths)


def test_a_ufunc_is_known_by_more_than_its_name():
    class Namesake:
        __name__, nout = "power", 1
        __call__ = np.subtract

    tensor = lmmc.tensor(ARRAY.T)
    assert_same(tensor.__array_ufunc__(Namesake(), "__call__", ARRAY, tensor), ARRAY - ARRAY.T)


def gradient_after(use):
    weight, x = lmmc.ones(2, 2, requires_grad=True), lmmc.tensor(ARRAY, dtype=lmmc.float64)
    loss = (weight * x).sum()
    eval(use, {"np": np, "x": x, "a": ARRAY * 1.0})
    loss.backward()
    return weight.grad


@pytest.mark.parametrize(
    "write",
    [
        "np.multiply(x, 10, out=x)", "np.negative(a, x)", "np.divmod(a, 2, out=(None, x))",
        "np.add.at(x, 0, 1)", "np.add.reduce(a, out=x[0])", "np.copyto(x, 0)",
        "np.sum(a, 0, out=x[1])", "np.clip(x, 0, 1, x)", "np.dot(a, a, x)",
        "np.concatenate([a[0]], out=x[0])", "np.put(a=x, ind=0, v=1)", "np.putmask(x, a > 1, 0)",
        "np.place(x, a > 1, 0)", "np.fill_diagonal(x, 0)", "np.nan_to_num(x, False)",
        "np.put_along_axis(x, a.argsort(), 0, 0)", "np.median(x, overwrite_input=True)",
    ],
)  # fmt: skip
def test_a_write_by_numpy_counts(write):
    with refused(ValueError, "modified by an in-place operation"):
        gradient_after(write)


@pytest.mark.parametrize(
    "read",
    ["np.sin(x, out=a)", "np.add.at(a, 0, x[0])", "np.copyto(a, x)", "np.atleast_1d(x)",
     "np.dot(a, x)", "np.nan_to_num(x)", "np.median(x, overwrite_input=False)"],
)  # fmt: skip
def test_a_read_by_numpy_does_not_count(read):
    assert gradient_after(read).tolist() == ARRAY.tolist()


@pytest.mark.peers
def test_matplotlib_takes_a_matrixs_columns():
    from matplotlib.cbook import boxplot_stats

    assert [box["mean"] for box in boxplot_stats(lmmc.tensor(ARRAY))] == [3.5, 1.5]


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
