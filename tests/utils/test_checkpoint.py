"""A checkpoint gives the same gradients as a plain call, from less memory."""

import contextlib
import copy
import dataclasses
import gc
from functools import partial

import pytest

import lmmc
from lmmc import nn
from lmmc.nn.functional import dropout
from lmmc.testing import assert_close
from lmmc.utils.checkpoint import checkpoint, checkpoint_sequential


class Cube(lmmc.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x**3

    @staticmethod
    def backward(ctx, grad):
        return 3 * ctx.saved_tensors[0] * ctx.saved_tensors[0] * grad


def plainly(function, *args, **kwargs):
    return function(*args, **kwargs)


def with_writes(x, w):
    y = x @ w
    y[0] *= y[1]
    return y.relu_().T[[0, 0, 2]]


PROGRAMS = {
    "captured weights": lambda call, x, w: call(lambda x: (x @ w).tanh(), x.detach()) * x,
    "dropout": lambda call, x, w: dropout(call(lambda x: dropout(x.exp() @ w), x)),
    "containers": lambda call, x, w: call(
        lambda d, *, k: {"y": [d[0][0].sin() * k]}, {0: [x]}, k=w
    )["y"][0],
    "an unused output": lambda call, x, w: call(lambda: (x.exp(), x.argmax(), (x * w).sin(), 1))[2],
    "a captured result": lambda call, x, w: call(partial(lmmc.addcmul, x.exp(), w), x),
    "nested": lambda call, x, w: call(
        lambda x: call(lambda y: dropout(y * w).sin(), dropout(x)).exp(), x
    ),
    "a Function": lambda call, x, w: call(lambda x: Cube.apply(x * w).sin(), x),
    "writes and views": lambda call, x, w: call(with_writes, x, w),
    "a result that is written": lambda call, x, w: call(lambda: x.sin() @ w).mul_(w),
    "linear algebra": lambda call, x, w: call(lambda x: lmmc.linalg.solve(w, x.sin()), x),
    "a compiled function": lambda call, x, w: call(lmmc.compile(lambda x, w: (x * w).sin()), x, w),
    "compiled": lambda call, x, w: lmmc.compile(lambda x: call(lambda: dropout(x * w).sin()))(x),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_gradients_and_random_numbers_are_unchanged(name):
    def outcome(call):
        lmmc.manual_seed(0)
        x, w = (lmmc.randn(3, 3, dtype=lmmc.float64, requires_grad=True) for _ in "xw")
        loss = PROGRAMS[name](call, x, w).square().sum()
        slopes = lmmc.autograd.grad(loss, (x, w), create_graph=True)
        (loss + sum(slope.square().sum() for slope in slopes)).backward()
        return loss, slopes, x.grad, w.grad, lmmc.rand(2)

    assert_close(outcome(checkpoint), outcome(plainly))


class FunctionalNorm(nn.BatchNorm1d):
    def forward(self, x):
        return nn.functional.batch_norm(x, self.running_mean, self.running_var, training=True)


STATEFUL = {
    "batch norm": lambda: nn.BatchNorm1d(3),
    "cumulative batch norm": lambda: nn.BatchNorm1d(3, momentum=None),
    "functional batch norm": lambda: FunctionalNorm(3),
    "instance norm": lambda: nn.InstanceNorm1d(3, track_running_stats=True),
    "spectral norm": lambda: nn.utils.parametrizations.spectral_norm(nn.Linear(4, 4)),
    "hooked spectral norm": lambda: nn.utils.spectral_norm(nn.Linear(4, 4)),
}


@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize("name", STATEFUL)
def test_a_layers_state_is_updated_once(name, is_compiled):
    def outcome(call, layer):
        lmmc.manual_seed(0)
        x = lmmc.randn(2, 3, 4, requires_grad=True)
        run = lmmc.compile(layer) if is_compiled else layer
        y = run(x + 0)  # which leaves a graph for the calls below to find
        y = call(lambda y: call(run, run(y + 1).sin()).exp(), y)
        call(run, y).sin().sum().backward()
        return x.grad, layer.state_dict()

    layer = STATEFUL[name]()
    assert_close(outcome(checkpoint, copy.deepcopy(layer)), outcome(plainly, layer))


@dataclasses.dataclass
class Output:
    value: lmmc.Tensor


@pytest.mark.parametrize("step", [lmmc.sin, Cube.apply, lambda x: checkpoint(lmmc.sin, x)])
def test_only_the_arguments_are_kept(step, no_leaks):
    def chain(x):
        for _ in range(10):
            x = step(x)
        return Output(x)

    def held():
        return (lmmc.memory_stats()["live_bytes"] - before) // x.nbytes

    x = lmmc.ones(1 << 14, requires_grad=True)
    before = lmmc.memory_stats()["live_bytes"]
    gc.disable()
    try:
        loss = checkpoint(chain, x + 0).value.sum()
        assert held() == 1
        loss.backward()
        assert held() == 1  # now the gradient
        checkpoint(chain, x + 0)
        assert held() == 1
    finally:
        gc.enable()


def test_a_sequence_holds_one_segment_at_a_time():
    peaks = []

    def step(x):
        peaks.append(lmmc.memory_stats()["live_bytes"])
        return x.sin()

    x, expected = (lmmc.ones(1 << 14, requires_grad=True) for _ in range(2))
    checkpoint_sequential([step] * 38, 6, x).sum().backward()
    assert len(peaks) == 38 + 30 and max(peaks) - peaks[0] < 14 * x.nbytes
    checkpoint_sequential([lmmc.sin] * 38, 1, expected).sum().backward()
    assert x.grad.equal(expected.grad)


def test_the_second_run_has_the_settings_of_the_first():
    seen = []

    def function(x):
        seen.append((lmmc.is_autocast_enabled("cpu"), lmmc.ones(1).device.type))
        return (x @ x).sin()

    @contextlib.contextmanager
    def noting(name):
        seen.append(name)
        yield

    x = lmmc.ones(2, 2, requires_grad=True)
    with lmmc.autocast("cpu"), lmmc.device("meta"):
        y = checkpoint(function, x, context_fn=lambda: (noting(1), noting(2)))
    y.sum().backward()
    assert seen == [1, (True, "meta"), 2, (True, "meta")]


def test_on_meta():
    x = lmmc.ones(3, device="meta", requires_grad=True)
    checkpoint(lmmc.sin, x).sum().backward()
    assert x.grad.is_meta


def test_hooks_run_once():
    x, calls = lmmc.ones(2, requires_grad=True), []

    def function(x):
        (y := x.exp()).register_hook(lambda _: calls.append("inside"))
        return y.sin()

    x.register_hook(lambda _: calls.append("outside"))
    checkpoint(function, x).sum().backward()
    assert calls == ["inside", "outside"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: s["x"].neg_(), "an argument has been modified"),
        (lambda s: s["w"].neg_(), "modified in place"),
        (lambda s: s["b"].add_(1), "other values"),
        (lambda s: s.update(op=lmmc.cos), "other ops"),
    ],
)
def test_a_second_run_that_differs_is_an_error(change, message):
    s = {name: lmmc.tensor([0.5, 1.0], requires_grad=True) for name in "xwb"} | {"op": lmmc.sin}
    y = checkpoint(lambda x: s["op"](x * s["w"] + s["b"]).softmax(0), s["x"])
    with lmmc.no_grad():
        change(s)
    with pytest.raises(lmmc.Error, match=f"checkpoint: .*{message}"):
        y[0].backward()


def test_the_check_of_values_can_be_turned_off():
    x, own = lmmc.ones(9, requires_grad=True), lmmc.Generator()
    y = checkpoint(lambda: x * lmmc.rand(9, generator=own), determinism_check="none")
    y.sum().backward()
    assert not x.grad.equal(y)
