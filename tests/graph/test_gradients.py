"""Compiled functions and graphs, where gradients are wanted and where they are not."""

import numpy as np
import pytest

import lmmc

from samples import refused

pytestmark = pytest.mark.usefixtures("no_leaks")
VALUES = np.array([0.5, -1.0, 2.0])


def leaf():
    return lmmc.tensor(VALUES, requires_grad=True)


def test_an_argument_gets_its_gradient_whether_or_not_a_graph_is_cached():
    function = lmmc.compile(lambda x: (x[1:].sin() * x.detach()[1:]).sum())
    for _ in range(2):
        assert not function(lmmc.tensor(VALUES)).requires_grad
        (gradient,) = lmmc.autograd.grad(function(x := leaf()), x)
        np.testing.assert_allclose(gradient.numpy(), np.cos(VALUES) * VALUES * [0, 1, 1])
        with lmmc.no_grad():
            assert not function(x).requires_grad and "fused" in str(function.graph(x))
    assert "backward(" in str(function.graph(x))


def test_a_captured_tensor_gets_its_gradient_whenever_it_needs_one():
    weight = lmmc.tensor(VALUES)
    function = lmmc.compile(lambda x: (x * weight[::-1]).sum())
    for requires_grad in (False, True, False, True):
        weight.requires_grad_(requires_grad)
        result = function(lmmc.tensor(VALUES))
        assert result.requires_grad == requires_grad and result.item() == VALUES @ VALUES[::-1]
        if requires_grad:
            assert lmmc.autograd.grad(result, weight)[0].tolist() == VALUES[::-1].tolist()
        else:
            assert "fused" in str(function.graph(lmmc.tensor(VALUES)))


@pytest.mark.parametrize("function", [lambda x: x, lambda x: x[1:], lambda x: lmmc.fft.fft(x).real])
def test_views_and_opaque_ops_pass_gradients_on(function):
    ours, theirs = leaf(), leaf()
    lmmc.compile(function)(ours).sum().backward()
    function(theirs).sum().backward()
    assert ours.grad.tolist() == theirs.grad.tolist()


def test_a_function_may_differentiate_inside():
    @lmmc.compile
    def slope(x):
        x = x.detach().requires_grad_()
        return lmmc.autograd.grad((x**3).sum(), x)[0]

    @lmmc.compile
    @lmmc.enable_grad()
    def doubled(x):
        return x * 2

    for scale in (1, 2):
        assert slope(lmmc.tensor(VALUES * scale)).tolist() == (3 * (VALUES * scale) ** 2).tolist()
    with lmmc.no_grad():
        assert doubled(leaf()).requires_grad


def test_an_update_under_no_grad_is_compiled_and_seen_by_the_version_counter():
    @lmmc.compile
    @lmmc.no_grad()
    def step(parameter, gradient):
        parameter -= 0.5 * gradient

    x = leaf()
    loss = (x * x).sum()
    step(x, lmmc.ones_like(x))
    assert "fused" in str(step.graph(x, lmmc.ones_like(x)))
    assert x.tolist() == (VALUES - 0.5).tolist()
    with pytest.raises(lmmc.Error, match="in-place"):
        loss.backward()


def test_a_graph_refuses_rather_than_detach():
    with lmmc.Graph() as graph:
        x = graph.input(3, lmmc.float64)
        graph.compile(x * 2)
    with refused(NotImplementedError, "no gradients"):
        graph(leaf())
    weight = leaf()
    with refused(NotImplementedError, "no gradients"), lmmc.Graph() as other:
        other.input(3) * weight
    with lmmc.no_grad():
        assert graph(weight).tolist() == (VALUES * 2).tolist()


class Steep(lmmc.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x * x

    @staticmethod
    def backward(ctx, grad):
        return grad * 7


@pytest.mark.parametrize("part", [lambda x: x, lambda x: x[::-1], lambda x: (x * 1).expand(2, 3)])
def test_a_custom_function_gives_its_own_gradient(part):
    for function in (Steep.apply, lambda x: Steep.apply(x[..., :])):
        result = lmmc.compile(function)(part(x := leaf()))
        result.sum().backward()
        assert x.grad.tolist() == [7 * result.numel() / 3] * 3


def test_a_function_sees_which_arguments_require_grad():
    @lmmc.compile
    @lmmc.no_grad()
    def decay(parameters):
        for parameter in parameters:
            if parameter.requires_grad:
                parameter *= 0.5

    trained, frozen = leaf(), lmmc.tensor(VALUES)
    decay([trained, frozen])
    assert (trained.tolist(), frozen.tolist()) == ((VALUES / 2).tolist(), VALUES.tolist())
    assert "mul" in str(decay.graph([trained, frozen]))
    is_leaf = lmmc.compile(lambda x: x.is_leaf)
    assert is_leaf(trained) and not is_leaf(trained * 1)
    lmmc.compile(lambda x: x.requires_grad_(False))(trained)
    assert not trained.requires_grad


def test_each_mode_has_its_own_graph():
    scale = lmmc.compile(lambda x: x * (2 if lmmc.is_grad_enabled() else 3))
    double = lmmc.compile(lmmc.enable_grad()(lambda x: x * 2))
    x = leaf()
    assert scale(lmmc.ones(1)).item() == 2
    with lmmc.inference_mode():
        assert not double(x).requires_grad
    with lmmc.no_grad():
        assert scale(lmmc.ones(1)).item() == 3 and double(x).requires_grad
        assert lmmc.compile(lambda: lmmc.randn(2, requires_grad=True))().requires_grad


def test_a_function_may_leave_another_mode_on():
    @lmmc.compile
    def freeze(x):
        lmmc.set_grad_enabled(False)
        return x * 2

    for _ in range(2):
        with lmmc.enable_grad():
            assert not freeze(leaf()).requires_grad and not lmmc.is_grad_enabled()


def test_a_function_cannot_catch_the_end_of_its_trace():
    @lmmc.compile
    def guarded(x):
        try:
            return x * 2
        except lmmc.Error:
            return lmmc.zeros(3)

    assert guarded(leaf()).requires_grad
