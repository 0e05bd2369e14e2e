"""A write through `.data` fails `backward` only if it changes a saved value."""

import numpy as np
import pytest

import lmmc

pytestmark = pytest.mark.any_device

WRITES = {
    "assignment": lambda data, i: data.__setitem__((..., i), 9.0),
    "in place": lambda data, i: data[:, i].add_(1),
    "by indices": lambda data, i: data.__setitem__((..., [i]), 9.0),
    "whole": lambda data, i: data.index_fill_(1, lmmc.tensor([i]), 9.0),
    "out": lambda data, i: lmmc.neg(lmmc.ones(2), out=data[:, i]),
    "join": lambda data, i: lmmc.cat([lmmc.ones(1) * 9] * 2, out=data[:, i]),
    "random": lambda data, i: data[:, i].uniform_(8, 9),
}


def recorded(buffer):
    w = lmmc.ones(2, 2, requires_grad=True)
    return w, (buffer[:, :2] * w).sum()


def new_buffer():
    return lmmc.arange(6.0).view(2, 3)


@pytest.mark.parametrize("is_early", [False, True])
@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_only_a_change_to_a_saved_value_is_refused(write, is_early):
    buffer = new_buffer()
    data = buffer.data if is_early else None
    w, loss = recorded(buffer)
    write(data if is_early else buffer.data, 2)
    loss.backward(retain_graph=True)
    assert w.grad.tolist() == [[0, 1], [3, 4]]
    write(data if is_early else buffer.data, 1)
    with pytest.raises(lmmc.Error, match="has since been modified"):
        loss.backward()


@pytest.mark.parametrize("is_first", [False, True])
def test_it_excuses_no_other_write(is_first):
    buffer = new_buffer()
    _, loss = recorded(buffer)
    writes = [lambda: buffer.data[:, 2].fill_(9), lambda: buffer[0, 0].fill_(9)]
    for write in writes if is_first else reversed(writes):
        write()
    with pytest.raises(lmmc.Error, match="has since been modified"):
        loss.backward()


@pytest.mark.cpu_only
@pytest.mark.parametrize("shares", ["from_numpy", "share_memory_"])
def test_memory_that_others_can_reach(shares):
    array = np.ones((2, 3), "float32")
    buffer = lmmc.from_numpy(array) if shares == "from_numpy" else new_buffer().share_memory_()
    _, loss = recorded(buffer)
    buffer.data[:, 2] = 9
    loss.backward(retain_graph=True)
    buffer.data[0, 0] = 9
    with pytest.raises(lmmc.Error, match="has since been modified"):
        loss.backward()


def test_what_a_compiled_function_saved():
    buffer, w = new_buffer(), lmmc.ones(2, 2, requires_grad=True)
    loss = lmmc.compile(lambda x, w: (x * w).sum(), fullgraph=True)(buffer[:, :2], w)
    buffer.data[:, 2] = 9
    loss.backward(retain_graph=True)
    assert w.grad.tolist() == [[0, 1], [3, 4]]
    buffer.data[0, 0] = 9
    with pytest.raises(lmmc.Error, match="has since been modified"):
        loss.backward()


def test_data_can_become_a_leaf_of_its_own():
    x = lmmc.ones(2, requires_grad=True)
    first, second = x.data.requires_grad_(), x.data
    (first * 2).sum().backward()
    assert (first.grad.tolist(), second.grad, x.grad) == ([2, 2], None, None)
    assert not second.requires_grad and not x.data.requires_grad


class Place(lmmc.autograd.Function):
    """How a Runge-Kutta solver keeps its stages in one buffer."""

    @staticmethod
    def forward(ctx, stages, value, i):
        ctx.i = i
        stages.data[..., i] = value
        return stages

    @staticmethod
    def backward(ctx, grad):
        return grad, grad[..., ctx.i], None


@pytest.mark.parametrize("wrap", [lambda function: function, lmmc.compile])
def test_a_solver_that_fills_one_buffer(wrap):
    def step(y, h):
        stages = Place.apply(y.new_zeros(2, 3), y.sin(), 0)
        for i in (1, 2):
            stages = Place.apply(stages, (y + (stages[..., :i] * h).sum(-1)).sin(), i)
        return (stages * h).sum(-1)

    inputs = [lmmc.tensor(x, dtype=lmmc.float64, requires_grad=True) for x in ([0.3, 0.7], 0.1)]
    assert lmmc.autograd.gradcheck(wrap(step), inputs)
