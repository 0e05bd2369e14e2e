import numpy as np
import pytest

import lmmc

from samples import assert_same, from_array, refused

pytestmark = pytest.mark.any_device

ARRAY = np.arange(24).reshape(2, 3, 4)


class Position:
    def __init__(self, value, effect=lambda: None):
        self.value, self.effect = value, effect

    def __index__(self):
        self.effect()
        return self.value

    def __repr__(self):  # part of a test's id, which must be the same in every process
        return f"Position({self.value})"


def test_negative_steps_give_views():
    tensor = lmmc.arange(5)
    view = tensor[::-2]
    assert view.tolist() == [4, 2, 0] and view.base is tensor


def test_a_write_acts_as_if_its_inputs_were_read_first():
    rows = lmmc.tensor([[1, 2, 4, 8]] * 2)
    rows[:, 1:] += rows[:, :-1]
    assert rows.tolist() == [[1, 3, 6, 12]] * 2
    a = lmmc.tensor([5, 6, 7])
    a[[2, 1, 0]] = a
    assert a.tolist() == [7, 6, 5]


def test_the_last_duplicate_wins():
    a = lmmc.zeros(2, dtype=lmmc.int64)
    a[[0, 0]] = lmmc.tensor([1, 2])
    assert a.tolist() == [2, 0]


def test_an_int_does_not_separate_or_join_index_tensors():
    assert lmmc.tensor(ARRAY)[0, :, [1, 2]].shape == (3, 2)  # NumPy gives (2, 3)
    assert lmmc.tensor(ARRAY)[[0, 1], :, [1, 2]].shape == (2, 3)


@pytest.mark.parametrize(
    "index",
    [
        (), [], ([[]],), ([[0], [1]],), [[0], [1], [0], [1]], range(2), ((0, 1), (2, 0)), True,
        False, np.True_, (False, 1), (True, False), [True, False], np.int8(-1), np.uint8(1),
        np.array(1), (..., []), (slice(None), [], []), (..., np.ones((2, 3), np.uint8)),
        Position(1), slice(Position(0), None, Position(2)), slice(-(10**30), 10**30, 10**30),
        [np.int64(1), 0], np.array([1, 0], ">i4"), np.array([1, 1, 0], np.uint8),
    ],
    ids=repr,
)  # fmt: skip
def test_index_forms(index):
    assert_same(lmmc.tensor(ARRAY)[index], ARRAY[index])
    expected, tensor = ARRAY.copy(), lmmc.tensor(ARRAY)
    expected[index] = tensor[index] = -1
    assert_same(tensor, expected)


def assert_ambiguous(index, message):
    tensor = lmmc.tensor(ARRAY)
    with refused(IndexError, message):
        tensor[index]
    with refused(IndexError, message):
        tensor[index] = -1
    assert_same(tensor, ARRAY)


@pytest.mark.parametrize("form", [np.asarray, lmmc.tensor])
@pytest.mark.parametrize(
    ("before", "shape"),
    [((), ()), ((), (2,)), ((), (2, 3)), ((0, None), (3,)), ((...,), (3, 4)), (([0],), (3,))],
)
def test_bytes_in_the_shape_of_a_mask_are_refused(form, before, shape):
    assert_ambiguous((*before, form(np.ones(shape, np.uint8))), r"\.bool\(\).*\.long\(\)")


def test_index_put_refuses_bytes_in_the_shape_of_a_mask():
    tensor, index = lmmc.zeros(3), lmmc.tensor([1, 0, 1], dtype=lmmc.uint8)
    with refused(IndexError, r"\.bool\(\).*\.long\(\)"):
        tensor.index_put_((index,), lmmc.tensor(1.0))
    assert tensor.index_put_((index[:2],), lmmc.tensor(1.0)).tolist() == [1, 1, 0]


def test_a_list_that_could_be_several_indices_is_refused():
    rows, one = lmmc.tensor([0, 1]), lmmc.tensor(1)
    for index in ([rows, rows], [rows], [one, one], [one] * 40):
        assert_ambiguous(index, r"tuple\(items\).*stack\(items\)")
    for index in (
        [[0, 1], [1, 0]],
        [[]],
        [0, one],
        [rows.numpy(force=True)] * 2,
        [range(2), (0, 1)],
    ):
        assert_ambiguous(index, r"tuple\(items\).*tensor\(items\)")
    assert_ambiguous((0, [rows[:1], rows[1:]]), r"stack\(items\).*cat\(items\)")
    assert_same(lmmc.tensor(ARRAY)[:, [one, one]], ARRAY[:, [1, 1]])


def test_zero_dimensional_tensors_are_ints_and_bools():
    tensor = lmmc.tensor(ARRAY)
    assert tensor[lmmc.tensor(1), lmmc.tensor(-1, dtype=lmmc.int8)].base is tensor
    assert_same(tensor[lmmc.tensor(1)], ARRAY[1])
    assert_same(tensor[lmmc.tensor(False)], ARRAY[False])
    assert lmmc.tensor(7)[lmmc.tensor(True)].tolist() == [7]
    assert lmmc.tensor(7)[None, ...].tolist() == [7]


def test_another_librarys_tensor_indexes(torch):
    assert_same(lmmc.tensor(ARRAY)[torch.tensor([1]), torch.tensor(2)], ARRAY[[1], 2])


def test_sixteen_index_tensors():
    array = np.arange(2**16).reshape((2,) * 16)
    index = tuple(np.random.default_rng(0).integers(0, 2, (16, 5)))
    assert_same(from_array(array)[index], array[index])


@pytest.mark.parametrize(
    "value", [7, 7.9, True, [1, 2, 3, 4], [[[1, 2, 3, 4]]], np.float16(3), np.ones((1, 1, 1, 4))]
)
@pytest.mark.parametrize("index", [(0, 1), ([0, 1], 1), (0, slice(0, 0))], ids=repr)
def test_value_forms(index, value):
    expected, tensor = ARRAY.copy(), lmmc.tensor(ARRAY)
    expected[index] = np.asarray(value).squeeze()
    tensor[index] = value
    assert_same(tensor, expected)


def test_a_list_is_read_in_the_targets_dtype():
    tensor = lmmc.zeros(2, dtype=lmmc.float64)
    tensor[[0, 1]] = [0.1, 0.2]
    assert tensor.tolist() == [0.1, 0.2]


@pytest.mark.parametrize(
    "index, value, kind, message",
    [
        ([0, 99], 1, IndexError, r"index 99 .* axis 0 of shape \(2, 3, 4\)"),
        ((0, [0, -4]), 1, IndexError, "index -4 is out of bounds"),
        (np.array([2**64 - 1], np.uint64), 1, IndexError, "index 18446744073709551615 "),
        (([5], slice(0, 0)), 1, IndexError, "index 5 "),
        ((1, 3), 1, IndexError, r"3 is out of bounds for axis 1 of shape \(2, 3, 4\)"),
        (10**30, 1, IndexError, "past 64 bits"),
        ([10**30], 1, IndexError, "does not fit"),
        ((0, 0, 0, 0), 1, IndexError, "4 indices are too many"),
        ((..., ...), 1, IndexError, "only one"),
        (1.0, 1, IndexError, "integers or bools"),
        ([0.5], 1, IndexError, "integers or bools"),
        ("a", 1, IndexError, "str"),
        ([slice(None)], 1, IndexError, "slice"),
        ([True] * 3, 1, IndexError, r"mask of shape \(3,\) does not match shape \(2, 3, 4\)"),
        (([0, 1], [0, 1, 2]), 1, IndexError, r"\(2,\) and \(3,\) do not broadcast"),
        (slice(None, None, 0), 1, ValueError, "step cannot be zero"),
        (slice(0.5), 1, TypeError, "slice"),
        ((None,) * 14, 1, ValueError, "rank 17"),
        (np.zeros((1,) * 15, int), 1, ValueError, "rank 17"),
        (0, np.ones((4, 3)), ValueError, r"\(4, 3\) .* \(3, 4\)"),
        ([0], np.ones(12), ValueError, r"\(12,\) .* \(1, 3, 4\)"),
        (0, np.ones((2, 3, 4)), ValueError, r"\(2, 3, 4\) .* \(3, 4\)"),
        (ARRAY < 5, [1, 2], ValueError, r"\(2,\) .* \(5,\)"),
        ([0], 2**63, OverflowError, "int64"),
        ((0, 0), [1, 2, 3, 2**70], OverflowError, "int64"),
        ([0], 1j, TypeError, "complex"),
        (0, "text", TypeError, "str"),
        (0, None, TypeError, "NoneType"),
    ],
    ids=lambda value: str(value)[:20],
)
@pytest.mark.cpu_only
def test_a_refused_write_changes_nothing(no_leaks, index, value, kind, message):
    tensor = lmmc.tensor(ARRAY)
    with pytest.raises(kind, match=message) as caught:
        tensor[index] = value
    assert isinstance(caught.value, lmmc.Error)
    assert_same(tensor, ARRAY)
    if kind is IndexError:
        with pytest.raises(kind, match=message):
            tensor[index]
    del caught, tensor


@pytest.mark.cpu_only
def test_a_bad_index_deep_in_a_large_gather_is_named():
    index = lmmc.zeros(300_000, dtype=lmmc.int32)
    index[-7] = 5
    with pytest.raises(IndexError, match="index 5 is out of bounds"):
        lmmc.ones(5)[index]


@pytest.mark.parametrize("index", [0, slice(None), [0], [True, False]], ids=repr)
def test_read_only_memory_is_not_written(index):
    with pytest.raises(ValueError, match="read-only"):
        lmmc.frombuffer(bytes(8), dtype=lmmc.int32)[index] = 1


@pytest.mark.parametrize("index", [slice(None), [0, 1, 2]], ids=repr)
def test_a_target_that_overlaps_itself_takes_only_a_fill(index):
    tensor = lmmc.ones(1).expand(3)
    with pytest.raises(ValueError, match="overlaps itself"):
        tensor[index] = [1, 2, 3]
    tensor[index] = 5
    assert tensor.tolist() == [5, 5, 5]


def test_an_index_that_destroys_the_tensor_does_no_harm():
    from lmmc import capi

    tensor = lmmc.arange(100_000).view(-1, 2)
    assert tensor[Position(-1, lambda: capi.tensor_destroy(tensor)), [1]].tolist() == [99_999]


def test_any_nonzero_byte_in_a_mask_is_true(isa):
    raw = np.tile(np.array([0, 2, 255, 0, 1], np.uint8), 50)
    assert_same(lmmc.arange(250)[from_array(raw).view(lmmc.bool)], np.flatnonzero(raw))


@pytest.mark.parametrize("shape", [(0,), (0, 3), (2, 0), (0, 0)])
def test_a_mask_may_have_size_0_on_any_axis(shape):
    values, mask = np.ones((2, 3, 4)), np.zeros(shape, bool)
    tensor = lmmc.tensor(values)
    assert tensor[lmmc.tensor(mask)].shape == values[mask].shape
    tensor[lmmc.tensor(mask)] = 7
    assert tensor.tolist() == values.tolist()
    with pytest.raises(IndexError, match="mask"):
        tensor[lmmc.zeros(0, 5, dtype=lmmc.bool)]


def test_a_value_may_run_backwards_along_an_axis_that_is_not_picked():
    tensor, expected = lmmc.zeros(2, 3, 4, dtype=lmmc.int64), np.zeros_like(ARRAY)
    tensor[:, [2, 0, 1]] = expected[:, [2, 0, 1]] = ARRAY[::-1]
    assert_same(tensor, expected)


@pytest.mark.cpu_only
def test_the_least_int64_is_named_in_its_refusal():
    with pytest.raises(IndexError, match=f"index {-(2**63)} is out of bounds"):
        lmmc.ones(2)[lmmc.tensor([-(2**63)])]
