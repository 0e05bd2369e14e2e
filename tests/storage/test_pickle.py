import copy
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


@pytest.mark.parametrize("cls", [Labelled, Slotted])
@pytest.mark.parametrize("duplicate", [round_trip, copy.copy, copy.deepcopy])
def test_a_subclass_keeps_its_attributes(cls, duplicate):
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
