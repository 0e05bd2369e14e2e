"""Changing a tensor's shape or memory in place, and what that leaves to its other users."""

import itertools
import threading

import numpy as np
import pytest

import lmmc

from samples import refused

CHANGES = {
    "transpose_": lambda x: x.transpose_(0, 1),
    "unsqueeze_": lambda x: x.unsqueeze_(0),
    "as_strided_": lambda x: x.as_strided_((2,), (2,), 1),
    "shrink": lambda x: x.resize_(2),
    "grow": lambda x: x.resize_(100, 100).fill_(-1),
    "empty": lambda x: x.set_(),
    "set_": lambda x: x.set_(lmmc.full((7,), -1)),
}
HOLDERS = {
    "view": (lambda x: x[:], lmmc.Tensor.tolist),
    "rows": (iter, lambda rows: [row.tolist() for row in rows]),
    "flat": (lambda x: x.flat, lambda flat: np.reshape(list(flat), (2, 3)).tolist()),
    "storage": (lmmc.Tensor.storage, lambda storage: [storage[:3], storage[3:]]),
    "memoryview": (memoryview, memoryview.tolist),
    "numpy": (lmmc.Tensor.numpy, np.ndarray.tolist),
    "given-back buffer": (lambda x: np.ndarray((2, 3), "int64", x), np.ndarray.tolist),
    "capsule": (lmmc.Tensor.__dlpack__, lambda capsule: lmmc.from_dlpack(capsule).tolist()),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_holder_keeps_the_old_shape_and_memory(change, no_leaks):
    for name, (hold, read) in HOLDERS.items():
        x = lmmc.tensor([[0, 1, 2], [3, 4, 5]])
        held = hold(x)
        assert CHANGES[change](x) is x
        spoilers = [lmmc.full((2, 3), -1) for _ in range(8)]  # in the old block, were it freed
        assert read(held) == [[0, 1, 2], [3, 4, 5]], name
        del spoilers


def test_growing_often_keeps_no_old_memory():
    x = lmmc.ones(1000)
    before = lmmc.memory_stats()["live_bytes"]
    for size in range(1001, 1100):
        x.resize_(size).numpy()
    assert lmmc.memory_stats()["live_bytes"] < before + 1000


@pytest.mark.parametrize(
    "op",
    [
        lambda x: x + x,
        lambda x: x.sum(0),
        lambda x: x.double(),
        lambda x: x.mul_(1),
        lambda x: x @ x,
    ],
    ids=["add", "sum", "cast", "in place", "matmul"],
)
def test_another_thread_may_change_the_operand_of_a_running_op(op):
    x, stop = lmmc.ones(256, 256), threading.Event()

    def change():
        for side in itertools.cycle([200, 256, 300]):
            if stop.wait(0.0002):
                return
            x.set_(lmmc.ones(side, side)).t_().resize_(side - 1, side - 1)
            lmmc.full((side, side), -7.0)

    changer = threading.Thread(target=change)
    changer.start()
    try:
        for _ in range(200):
            result = op(x).clone()
            assert result.min() == result.max() > 0
    finally:
        stop.set()
        changer.join()


def test_an_argument_may_change_the_tensor():
    x = lmmc.ones(2, 3, 4)

    class Axis:
        def __index__(self):
            x.set_()
            return 2

    for use in [x.unsqueeze_, x.flatten, x.diagonal, lambda axis: x.narrow(axis, 0, 1), x.size]:
        x.resize_(2, 3, 4)
        with refused(IndexError):
            use(Axis())


def test_a_change_of_shape_keeps_the_owner():
    owner = lmmc.ones(1, 3)
    view = owner[:]
    assert owner.squeeze_().owns_data and owner.resize_(2).base is None
    assert view.t_().base is owner and view.shape == (3, 1)


def test_resize_within_the_storage_stays_there():
    x = lmmc.arange(6)
    tail = x[2:3]
    assert tail.resize_(2, 2).tolist() == [[2, 3], [4, 5]]
    assert tail.data_ptr() == x[2:].data_ptr()
    assert x.resize_(1).resize_(6).tolist() == [0, 1, 2, 3, 4, 5]
    assert x[::2].resize_(3).tolist() == [0, 2, 4]
    assert x[::2].resize_(3, memory_format=lmmc.contiguous_format).tolist() == [0, 1, 2]
    assert x[4:1:-1].resize_(4).tolist() == [2, 3, 4, 5]


def test_growing_moves_this_tensor_alone():
    x = lmmc.arange(1, 5)
    tail = x[2:]
    assert tail.resize_(2, 2).tolist() == [[3, 4], [0, 0]]
    assert tail.owns_data and tail.base is None
    tail.fill_(9)
    assert x.tolist() == [1, 2, 3, 4]
    assert lmmc.ones(0, 9)[:, 8].resize_(2).tolist() == [0, 0]


def test_resize_stays_inside_foreign_memory():
    array = np.arange(6)
    x = lmmc.from_numpy(array[1:3])
    assert x.resize_(4).tolist() == [1, 2, 0, 0]
    x.fill_(9)
    assert array.tolist() == [0, 1, 2, 3, 4, 5]


def test_read_only_memory_stays_read_only():
    x = lmmc.frombuffer(bytes(4), dtype=lmmc.uint8)
    assert x.resize_(2, 1).t_().readonly
    assert lmmc.empty(0).set_(x.untyped_storage()).readonly
    for write in [lambda: x.resize_(5), lambda: x.storage().fill_(1)]:
        with refused(ValueError, "read-only"):
            write()
    assert x.shape == (1, 2)


def test_shared_memory_does_not_grow():
    x = lmmc.ones(8).share_memory_()
    assert x.resize_(2, 2).is_shared() and x.storage().is_shared()
    with refused(ValueError, "shared"):
        x.resize_(100)
    assert x.shape == (2, 2)


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        (ValueError, lambda x: x.resize_(-1)),
        (ValueError, lambda x: x.resize_(2**62, 2**62)),
        (MemoryError, lambda x: x.resize_(2**59)),
        (ValueError, lambda x: x.resize_(9, memory_format=lmmc.channels_last)),
        (IndexError, lambda x: x.as_strided_((4,), (1,))),
        (IndexError, lambda x: x.set_(x.storage(), 1, (3,))),
        (IndexError, lambda x: x.set_(x.storage(), -1, (1,))),
        (ValueError, lambda x: x.set_(x.storage(), 0, (1,), (1, 1))),
        (TypeError, lambda x: x.set_(x.int())),
        (TypeError, lambda x: x.set_(x.byte())),
        (TypeError, lambda x: x.set_(x.int().storage())),
        (TypeError, lambda x: x.set_(x, 1)),
    ],
)
def test_a_refusal_changes_nothing(kind, change):
    x = lmmc.arange(3)
    before = x[:]
    with refused(kind):
        change(x)
    assert x.is_set_to(before)


def test_set_to_a_tensor_or_a_storage():
    source, x = lmmc.arange(6), lmmc.tensor(0)
    assert x.set_(source[::-2]).is_set_to(source[::-2]) and not x.owns_data
    assert x.set_(source[3:].storage()).is_set_to(source)
    assert x.set_(source.untyped_storage(), 1, (2, 2)).tolist() == [[1, 2], [3, 4]]
    assert x.set_(source[1:], 1, (2,), (3,)).tolist() == [2, 5]
    assert x.set_(lmmc.zeros(9, dtype=lmmc.uint8).untyped_storage()).tolist() == [0]
    assert not x.is_set_to(x.clone()) and not source.is_set_to(source[:3])


def test_tensors_set_to_each_other_are_freed(no_leaks):
    a, b = lmmc.ones(4), lmmc.ones(4)
    of_a, of_b = a[1:], b[1:]
    a.set_(of_b).set_(a[1:])
    b.set_(of_a)


def test_storage():
    x = lmmc.arange(4, dtype=lmmc.int16)
    typed, untyped = x[3:0:-2].storage(), x[1].untyped_storage()
    assert typed.data_ptr() == untyped.data_ptr() == x.data_ptr()
    assert (len(typed), typed.size(), typed.nbytes(), typed.element_size()) == (4, 4, 8, 2)
    assert (len(untyped), untyped.nbytes(), untyped.element_size()) == (8, 8, 1)
    typed[0], untyped[3] = 7, 1
    assert x.tolist() == typed.tolist() == list(typed) == [7, 257, 2, 3]
    assert (typed[-1], untyped[2], typed.untyped()[0]) == (3, 1, 7)
    with refused(IndexError):
        typed[4]
