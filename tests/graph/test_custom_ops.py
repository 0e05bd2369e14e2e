"""`custom_op` and `Function`, eagerly and as steps of a graph."""

import numpy as np
import pytest

import lmmc
from lmmc.autograd import Function, grad, gradcheck, gradgradcheck

from samples import refused

pytestmark = pytest.mark.usefixtures("no_leaks")

cube = lmmc.custom_op(lambda x: np.asarray(x) ** 3, backward=lambda grad, x: 3 * x * x * grad)


def leaf():
    return lmmc.tensor([0.5, -2.0, 3.0], dtype=lmmc.float64, requires_grad=True)


def test_a_function_of_arrays_gets_a_gradient_and_a_place_in_a_graph():
    x, compiled = leaf(), lmmc.compile(lambda x: (cube(x * 2) + 1).sum())
    assert cube(x).tolist() == [0.125, -8, 27] and gradcheck(cube, x) and gradgradcheck(cube, x)
    for argument in x, x.detach():
        assert "opaque" in str(compiled.graph(argument)) and compiled(argument) == 156
    assert grad(compiled(x), x)[0].tolist() == [6, 96, 216] and gradgradcheck(compiled, x)


def test_several_results_and_inputs_that_are_no_tensors():
    def backward(first, second, x, power):
        return np.asarray(first * power * x ** (power - 1) + second.flip(0)), None

    def forward(x, power):
        return x**power, x.numpy()[::-1]

    op = lmmc.custom_op(forward, backward)
    compiled = lmmc.compile(lambda x: op(x + 1, 3))
    assert "opaque forward(" in str(compiled.graph(leaf())) and op.__name__ == "forward"
    assert gradcheck(compiled, leaf()) and gradcheck(lambda x: op(x, 2)[1], leaf())


def test_each_run_calls_the_functions_again():
    factors = {"forward": 2, "backward": 2}
    op = lmmc.custom_op(lambda x: x * factors["forward"], lambda g, x: g * factors["backward"])
    x, compiled = leaf(), lmmc.compile(lambda x: op(x).sum())
    for factor in 2, 5:
        factors.update(forward=factor, backward=-factor)
        assert compiled(x) == 1.5 * factor and grad(compiled(x), x)[0].tolist() == [-factor] * 3


def test_what_no_trace_could_guard_is_a_step_all_the_same(capsys):
    table, weight = np.ones(3), leaf()

    def forward(x):
        print(end=".")
        return x * table + weight + lmmc.is_grad_enabled()

    op = lmmc.custom_op(forward)
    compiled, x = lmmc.compile(lambda x: op(x) * 2), leaf().detach()
    assert "opaque" in str(compiled.graph(x)) and capsys.readouterr().out == "."
    table[:] = 3
    assert compiled(x).tolist() == [4, -16, 24] and capsys.readouterr().out == "."


@pytest.mark.parametrize("wrap", [lambda function: function, lmmc.compile])
def test_results_share_no_memory(wrap):
    op = lmmc.custom_op(
        lambda x: (x, x if x.max() <= 2 else x.clamp(max=2), x.numpy()[::-1], 6 / 7)
    )
    x = lmmc.tensor([1.0, 2, 3])
    results = wrap(lambda x: [y.mul_(2) for y in op(x)])(x)
    assert [y.tolist() for y in (x, *results)] == [
        [1, 2, 3],
        [2, 4, 6],
        [2, 4, 4],
        [6, 4, 2],
        12 / 7,
    ]


def test_an_op_that_is_made_inside_a_compiled_function_runs_eagerly():
    def total(x):
        factor = x.detach() * 2
        return lmmc.custom_op(lambda x: x, lambda grad, x: grad * factor)(x).sum()

    assert grad(lmmc.compile(total)(x := leaf()), x)[0].tolist() == [1, -4, 6]


def test_refusals():
    array, scale = np.ones(3), lmmc.custom_op(lambda x, a: x * a, lambda g, x, a: (g * a, None))
    total, array[0] = scale(leaf(), array).sum(), 5
    with refused(ValueError, "modified through an array"):
        total.backward()
    with refused(ValueError, "an argument of its own"):
        scale(leaf(), [array])
    varying = lmmc.custom_op(lambda x: (x,) * int(x.max()))
    with refused(ValueError, "number of results depends"):
        lmmc.compile(lambda x: varying(x))(leaf().detach())
    with refused(TypeError, "a callable"):
        lmmc.custom_op(abs, 3)
    with refused(NotImplementedError, "abs was given no backward"):
        lmmc.custom_op(abs)(leaf()).sum().backward()
    with refused(TypeError, "its result, not NoneType"):
        lmmc.custom_op(lambda x: None)(leaf())
    positives = lmmc.custom_op(lambda x: x[x > 0])
    with refused(ValueError, "depends on the data"):
        lmmc.compile(lambda x: positives(x))(leaf().detach())


class Scaled(Function):
    """Its gradient is not its slope, so it shows which one was used."""

    @staticmethod
    def forward(ctx, x, factor, keeps=None):
        result = x.exp()
        ctx.save_for_backward(x, result)
        ctx.factor, ctx.kept = factor, keeps and keeps(x)
        return result, x.sign()

    @staticmethod
    def backward(ctx, gradient, _):
        x, result = ctx.saved_tensors
        return gradient * ctx.factor * (x if ctx.kept is None else ctx.kept[0]) * result, None, None


@pytest.mark.parametrize("keeps", [None, lambda x: [x * 1]])
def test_a_function_traces_unless_it_keeps_tensors_aside(keeps):
    def total(x, factor):
        return Scaled.apply(x * 2, factor, keeps)[0].sum()

    compiled, xs = lmmc.compile(total), [leaf(), leaf() / 4, leaf() / 2]
    cases = list(zip(xs, [3, 3, 4], strict=True))
    totals = [compiled(x, factor) for x, factor in cases]
    for found, (x, factor) in zip(totals, cases, strict=True):
        values = 2 * x.detach().numpy()
        np.testing.assert_allclose(grad(found, x)[0], 2 * factor * values * np.exp(values), 1e-14)
    if keeps is None:
        assert "exp(" in str(compiled.graph(leaf(), 3))
    else:
        with refused(ValueError, "outside save_for_backward"):
            compiled.graph(leaf(), 3)


def test_backward_sees_the_attributes_of_a_saved_argument():
    class Tagged(Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * 2

        @staticmethod
        def backward(ctx, gradient):
            return gradient * getattr(ctx.saved_tensors[0], "tag", 1)

    x, compiled = leaf(), lmmc.compile(lambda x: Tagged.apply(x).sum())
    assert grad(compiled(x), x)[0].tolist() == [1] * 3
    x.tag = 7
    assert grad(compiled(x), x)[0].tolist() == [7] * 3


def test_each_run_has_its_own_context():
    class Spending(Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(lmmc.zeros(3))
            ctx.stock = ([1, 2],)
            return x * 2

        @staticmethod
        def backward(ctx, gradient):
            return ctx.saved_tensors[0].add_(gradient) * ctx.stock[0].pop()

    x, compiled = leaf(), lmmc.compile(lambda x: Spending.apply(x).sum())
    assert compiled.graph(x) and [grad(compiled(x), x)[0].tolist() for _ in "abc"] == [[2] * 3] * 3
