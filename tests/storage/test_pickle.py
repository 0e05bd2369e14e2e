import copy
import itertools
import pickle
import pickletools
import sys

import numpy as np
import pytest

import lmmc

from samples import NUMPY_DTYPES, assert_same, random_array, random_shape


class Labelled(lmmc.Tensor):
    pass


class Slotted(lmmc.Tensor):
    __slots__ = ("label",)


def round_trip(tensor, protocol=5):
    return pickle.loads(pickle.dumps(tensor, protocol))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_dtype_and_layout_comes_back_writable(protocol, no_leaks):
    rng = np.random.default_rng(protocol)
    for dtype in NUMPY_DTYPES * 15:
        array = random_array(rng, random_shape(rng), dtype)
        array.flags.writeable = rng.random() < 0.7
        result = round_trip(lmmc.from_numpy(array), protocol)
        assert_same(result, array)
        assert not result.readonly and not np.shares_memory(result.numpy(), array)
    del result
    assert round_trip(lmmc.tensor([1.5, -2]).bfloat16(), protocol).tolist() == [1.5, -2]


def test_a_view_stores_only_its_elements():
    assert len(pickle.dumps(lmmc.zeros(100_000)[5:7])) < 1000


@pytest.mark.parametrize("axes", [(0, 1, 2), (2, 0, 1)])
def test_out_of_band_data_is_not_copied(axes):
    tensor = lmmc.arange(6000).view(10, 20, 30).permute(axes)
    buffers = []
    stream = pickle.dumps(tensor, 5, buffer_callback=buffers.append)
    result = pickle.loads(stream, buffers=buffers)
    assert len(stream) < 200 and len(buffers) == 1
    assert (result.data_ptr(), result.stride()) == (tensor.data_ptr(), tensor.stride())

    raw = bytes(buffers[0])
    assert pickle.loads(stream, buffers=[memoryview(raw)]).readonly
    misaligned = memoryview(bytearray(b"x" + raw))[1:]
    assert_same(pickle.loads(stream, buffers=[misaligned]), tensor.numpy())


def test_a_pickle_names_one_public_function():
    operations = pickletools.genops(pickle.dumps(lmmc.ones(2), 3))
    assert [name for op, name, _ in operations if op.name == "GLOBAL"] == ["lmmc rebuild_tensor"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ((2, "int8", (1,), (0,), b"a"), "version 1, not 2"),
        ((True, "int8", (1,), (0,), b"a"), "version 1, not True"),
        ((np.ones(2), "int8", (1,), (0,), b"a"), "version 1, not array"),
        ((1, "int8", (np.ones(2),), (0,), b"a"), "no layout"),
        ((1, "int9", (1,), (0,), b"a"), "int9"),
        ((1, "int8", (1,), (1,), b"a"), "no layout"),
        ((1, "int8", (-1,), (0,), b"a"), "no layout"),
        ((1, "float32", (100,), (0,), b"abcd"), r"\(100,\)"),
        ((1, "float32", (1,), (0,), b"abc"), "whole"),
        ((1, "int8", (1,), (0,), "a"), "buffer"),
        ((1, "int8", (1,), (0,), b"a", dict), "subclass"),
    ],
)
def test_a_damaged_pickle_is_refused(arguments, message):
    with pytest.raises(lmmc.Error, match=message):
        lmmc.rebuild_tensor(*arguments)


@pytest.mark.parametrize("cls", [lmmc.Tensor, Labelled, Slotted])
@pytest.mark.parametrize("duplicate", [round_trip, copy.copy, copy.deepcopy])
def test_a_tensor_keeps_its_class_and_attributes(cls, duplicate):
    tensor = cls([1, 2])
    tensor.label = ["x"]
    result = duplicate(tensor)
    assert (type(result), result.label, result.tolist()) == (cls, ["x"], [1, 2])
    is_shallow = duplicate is copy.copy
    assert (result.label is tensor.label) == (result.data_ptr() == tensor.data_ptr()) == is_shallow


def test_deepcopy_copies_each_tensor_once():
    tensor = lmmc.ones(2, 3).T
    first, second = copy.deepcopy([tensor, tensor])
    first.zero_()
    assert first is second and tensor.sum().item() == 6 and first.stride() == (1, 3)


VIEWS = [
    lambda x: x,
    lambda x: x.T,
    lambda x: x[2],
    lambda x: x[1:, ::2],
    lambda x: x[::-1, 3],
    lambda x: x[3, 1:2],
    lambda x: x[0, :0],
    lambda x: x.view(np.uint8 if type(x) is np.ndarray else lmmc.uint8)[1, 1:],
]


def test_deepcopy_keeps_views_tied_in_any_order(no_leaks):
    for views in itertools.permutations(VIEWS, 3):
        array = np.arange(24, dtype="int32").reshape(4, 6)
        tensor = lmmc.tensor(array)
        copies = copy.deepcopy([view(tensor) for view in views])
        for view, twin in zip(views, copies, strict=True):
            view(array)[...] += 100
            twin += 100
        for view, twin in zip(views, copies, strict=True):
            assert_same(twin, view(array))
        assert tensor.flatten().tolist() == list(range(24))
    del tensor, copies, twin


def test_tied_copies_keep_their_class_and_gradient():
    flat, grads = lmmc.arange(6.0), lmmc.zeros(6)
    first, second = [part.as_subclass(Labelled).detach().requires_grad_() for part in flat.chunk(2)]
    first.grad, second.grad = grads.chunk(2)
    first.label = "first"
    first, second, flat, grads = copy.deepcopy([first, second, flat, grads])
    flat += 1
    (first * second).sum().backward()
    assert (type(first), first.label, first.is_leaf) == (Labelled, "first", True)
    assert grads.tolist() == [4, 5, 6, 1, 2, 3] and not flat.requires_grad


def test_copies_of_repeated_or_read_only_elements_are_tied_too():
    tensor = lmmc.frombuffer(bytes([1, 2, 3]), dtype=lmmc.uint8)
    repeated, whole = copy.deepcopy([tensor[1:].expand(2, 2), tensor])
    whole[2] = 9
    assert repeated.tolist() == [[2, 9], [2, 9]]


def test_deepcopy_leaves_out_the_rest_of_a_large_storage():
    table = lmmc.zeros(1000, 1000)
    column = copy.deepcopy(table[:, 5])
    inputs, targets = copy.deepcopy((table[500, :-1], table[500, 1:]))
    assert column.untyped_storage().nbytes() == 4000
    assert inputs.untyped_storage().nbytes() < 10_000
    assert targets.data_ptr() == inputs.data_ptr() + 4
    rows = copy.deepcopy(list(table))
    assert len({row.untyped_storage().data_ptr() for row in rows}) == 1


class Restless(lmmc.Tensor):
    def __setstate__(self, state):
        state["change"](self)


@pytest.mark.parametrize(
    "change, expected",
    [(lambda x: x.fill_(7), [7, 7]), (lambda x: x.share_memory_().resize_(1), [1])],
)
def test_a_copy_keeps_what_its_setstate_did(change, expected):
    whole = lmmc.ones(4)
    part = whole[:2].as_subclass(Restless)
    part.change = change
    part, whole = copy.deepcopy([part, whole])
    assert part.tolist() == expected and whole[2:].tolist() == [1, 1]


@pytest.mark.parametrize("value", [lmmc.bfloat16, lmmc.Size([2, 3]), lmmc.device("cpu")], ids=repr)
def test_attributes_pickle(value):
    assert round_trip(value) == value and type(round_trip(value)) is type(value)


def test_errors_pickle():
    with pytest.raises(IndexError) as caught:
        lmmc.ones(1)[5]
    result = round_trip(caught.value)
    assert isinstance(result, IndexError) and result.status == caught.value.status


def test_getsizeof_counts_the_elements():
    assert 4000 < sys.getsizeof(lmmc.ones(1000)) < 5000
