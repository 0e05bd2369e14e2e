import copy
import gc
import multiprocessing
import os
import pickle
from multiprocessing import reduction, resource_sharer
from pathlib import Path

import numpy as np
import pytest
from shared_workers import Hidden, Labelled, add_shifted, fill_with_label, serve

import lmmc
from lmmc._ops.io import shared_memory

from samples import NUMPY_DTYPES, assert_same, random_array, random_shape

# Python warns of any fork in a process with threads, and lmmc's workers are threads.
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")


@pytest.fixture(params=["fork", "spawn"])
def context(request):
    return multiprocessing.get_context(request.param)


def segments_held():
    links = [os.path.realpath(entry) for entry in Path("/proc/self/fd").iterdir()]
    return sum(
        "memfd:lmmc" in line for line in [*links, *Path("/proc/self/maps").read_text().split()]
    )


@pytest.fixture(autouse=True)
def no_segment_left():
    yield
    gc.collect()
    assert segments_held() == 0


def finish(process):
    process.join(60)
    assert process.exitcode == 0


def test_sharing_keeps_the_values():
    rng = np.random.default_rng(0)
    for dtype in NUMPY_DTYPES * 5:
        array = random_array(rng, random_shape(rng), dtype)
        array.flags.writeable = rng.random() < 0.7
        tensor = lmmc.from_numpy(array)
        assert not tensor.is_shared() and tensor.share_memory_() is tensor
        assert_same(tensor, array)
        assert tensor.is_shared() and tensor[...].is_shared() and not tensor.clone().is_shared()
        assert tensor.readonly != array.flags.writeable
        assert tensor.data_ptr() == tensor.share_memory_().data_ptr() and segments_held()


def test_views_are_never_left_behind():
    tensor = lmmc.zeros(4)
    for other in (lambda: tensor[1:], tensor.numpy):
        held = other()
        with pytest.raises(ValueError, match="left behind"):
            tensor.share_memory_()
    del held
    with pytest.raises(ValueError, match="left behind"):
        tensor[1:].share_memory_()
    view = lmmc.zeros(4).view(2, 2)
    assert tensor.share_memory_().is_shared() and view.share_memory_().is_shared()


def test_a_child_writes_through_overlapping_views(context):
    tensor, private = (2 ** lmmc.arange(40)).share_memory_(), lmmc.ones(2)
    process = context.Process(target=add_shifted, args=(tensor[1:], tensor[:-1], private))
    process.start()
    finish(process)
    assert tensor.tolist() == [1] + [3 << i for i in range(39)] and private.tolist() == [1, 1]


def test_queues_pass_shared_tensors_both_ways(context):
    requests, replies = context.SimpleQueue(), context.Queue()
    process = context.Process(target=serve, args=(requests, replies))
    process.start()
    tensor = Labelled([[1, 2], [3, 4]]).share_memory_()
    column = tensor[::-1, 1]
    column.label = "second"
    requests.put(column)
    cls, label, strides, theirs = replies.get(timeout=60)
    theirs.fill_(5)
    requests.put(None)
    finish(process)
    assert (cls, label, strides) == (Labelled, "second", (-2,))
    assert tensor.tolist() == [[1, -2], [3, -4]] and theirs.tolist() == [5, 5]


def test_any_class_of_view_and_quantized_weights_cross_by_reference():
    tensor, weights = (
        lmmc.zeros(4).share_memory_(),
        lmmc.quantize(lmmc.full((2, 32), 127.0), "int8"),
    )
    view = tensor[2:].as_subclass(Hidden).detach().requires_grad_()
    view.label = 2
    assert not weights.is_shared() and weights.share_memory_() is weights
    process = multiprocessing.get_context("spawn").Process(
        target=fill_with_label, args=(view, weights)
    )
    process.start()
    finish(process)
    assert tensor.tolist() == [0, 0, 254, 254]


def test_a_plain_tensor_crosses_with_its_attributes():
    tensor = lmmc.zeros(2)
    tensor.tag = 1
    ours, theirs = multiprocessing.Pipe()
    with ours, theirs:
        ours.send(tensor.share_memory_())
        received = theirs.recv()
    resource_sharer.stop()  # its thread closes the descriptor only after sending it
    assert (received.tag, received.data_ptr()) == (1, tensor.data_ptr())


def test_plain_pickle_copies():
    assert not pickle.loads(pickle.dumps(lmmc.ones(2).share_memory_())).is_shared()


def test_a_segment_has_no_name_to_outlive_a_killed_process():
    tensor = lmmc.ones(1000).share_memory_()
    paths = Path("/proc/self/fd").iterdir()
    links = [path.stat().st_nlink for path in paths if "memfd:lmmc" in os.path.realpath(path)]
    assert tensor.is_shared() and set(links) == {0}


def test_a_reader_that_gave_its_buffer_back_does_not_dangle():
    tensor = lmmc.ones(1000)
    reader = np.ndarray(1000, np.float32, buffer=tensor)
    tensor.share_memory_()
    others = [lmmc.full(1000, 7.0) for _ in range(9)]
    assert reader.tolist() == [1] * 1000 and others


@pytest.mark.parametrize(
    "place, wrong, message",
    [(0, b"", "Segment"), (1, 0.5, "int"), (1, 99, "offset 99"), (2, "int8", "dtype"),
     (3, (99,), "as_strided"), (5, None, "bool"), (6, int, "subclass")],
)  # fmt: skip
def test_a_damaged_reference_is_refused(place, wrong, message):
    rebuild, (*arguments,), _ = shared_memory.reducer_override(None, lmmc.ones(2).share_memory_())
    arguments[place] = wrong
    with pytest.raises(lmmc.Error, match=message):
        rebuild(*arguments)


def test_received_views_stay_tied_in_a_deep_copy():
    whole = lmmc.zeros(6).share_memory_()
    views = [pickle.loads(reduction.ForkingPickler.dumps(view)) for view in (whole[:4], whole[2:])]
    front, back, twin = copy.deepcopy([*views, whole])
    front += 1
    assert back.tolist() == [1, 1, 0, 0]
    assert twin.tolist() == [1, 1, 1, 1, 0, 0]
    assert not whole.any()
