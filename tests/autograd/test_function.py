"""Function, gradcheck, and the examples."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lmmc
from lmmc.autograd import Function, GradcheckError, grad, gradcheck, gradgradcheck
from lmmc.autograd.function import once_differentiable

pytestmark = pytest.mark.any_device

EXAMPLES = Path(__file__).parents[2] / "examples"


def leaf():
    return lmmc.tensor([0.5, 2.0], dtype=lmmc.float64, requires_grad=True)


def function(forward, backward):
    members = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Mine", (Function,), members).apply


class ExpAndProduct(Function):
    @staticmethod
    def forward(x, factor):
        return x.exp(), x * x * factor, x.sign(), "text"

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(inputs[0], output[0])
        ctx.mark_non_differentiable(output[2])
        ctx.factor = inputs[1]

    @staticmethod
    def backward(ctx, first, second, _sign, _text):
        assert ctx.needs_input_grad == (True, False)
        x, exp = ctx.saved_tensors
        return first * exp + second * 2 * x * ctx.factor, None


def test_several_outputs_to_the_second_order(no_leaks):
    assert gradcheck(ExpAndProduct.apply, (leaf(), 3))
    assert gradgradcheck(ExpAndProduct.apply, (leaf(), 3))
    _, second, sign, _ = ExpAndProduct.apply(leaf(), 3)
    assert second.output_nr == 1 and not sign.requires_grad
    assert second.grad_fn.name() == "ExpAndProductBackward"


def test_an_argument_may_be_returned_or_written():
    def doubled(ctx, x):
        ctx.mark_dirty(x.mul_(2))
        return x

    x = leaf()
    reversed_ = function(lambda ctx, x: x, lambda ctx, gradient: -gradient)(x)
    assert grad(reversed_.sum(), x)[0].tolist() == [-1, -1] and x.is_leaf
    y = x * 1
    function(doubled, lambda ctx, gradient: 2 * gradient)(y[1:])
    assert grad(y.sum(), x)[0].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("backward", "message"),
    [
        (lambda ctx, gradient: (gradient, gradient), "2 gradients for 1"),
        (lambda ctx, gradient: gradient[0], "shape"),
        (lambda ctx, gradient: 1.0, "only tensors"),
    ],
)
def test_a_bad_backward_is_refused(backward, message):
    with pytest.raises(lmmc.Error, match=message):
        function(lambda ctx, x: x * 2, backward)(leaf()).sum().backward()


def test_saved_tensors_keep_their_history():
    def sine(ctx, x):
        ctx.save_for_backward(x)
        return x.sin()

    def recomputed(ctx, gradient):
        (x,) = ctx.saved_tensors
        with lmmc.enable_grad():
            return grad(x.sin(), x, gradient) if x.requires_grad else None

    assert gradcheck(lambda x: function(sine, recomputed)(x * 2), leaf())


def test_a_result_that_is_kept_on_the_context_has_its_history():
    def exp(ctx, x):
        ctx.result = x.exp()
        return ctx.result

    assert gradgradcheck(function(exp, lambda ctx, gradient: gradient * ctx.result), leaf())


def test_results_do_not_share_memory():
    def twice(ctx, x):
        return (x * 2,) * 2

    def written(x):
        first, second = function(twice, lambda ctx, a, b: (a + b) * 2)(x)
        return first.mul_(3) + second

    assert gradcheck(written, leaf())


@pytest.mark.parametrize("requires_grad", [False, True])
@pytest.mark.cpu_only
def test_what_is_marked_dirty_counts_as_written(requires_grad):
    def doubled(ctx, x):
        x.detach().numpy()[:] *= 2
        ctx.mark_dirty(x)
        return x

    factor = leaf().requires_grad_(requires_grad) * 1
    product = factor * leaf()
    function(doubled, None)(factor)
    with pytest.raises(lmmc.Error, match="modified by an in-place"):
        product.sum().backward()


def test_backward_may_write_to_its_gradient():
    def without_the_first(ctx, gradient):
        gradient[0] = 0
        return gradient

    x, y = leaf(), leaf()
    (y * 1 + function(lambda ctx, x: x * 1, without_the_first)(x)).mean().backward()
    assert x.grad.tolist() == [0, 0.5] and y.grad.tolist() == [0.5, 0.5]


def test_arguments_may_be_named_or_left_out():
    class Scaled(ExpAndProduct):
        @staticmethod
        def forward(x, factor=3):
            return ExpAndProduct.forward(x, factor)

    assert gradcheck(Scaled.apply, leaf())
    assert gradcheck(lambda x: Scaled.apply(factor=2, x=x), leaf())
    total = function(lambda ctx, a, b: a + 2 * b, lambda ctx, gradient: (gradient, 2 * gradient))
    assert gradcheck(lambda a, b: total(b=b, a=a), (leaf(), leaf()))
    with pytest.raises(lmmc.Error, match="only by keyword"):
        function(lambda ctx, *, x: x * 1, None)(x=leaf())


def test_once_differentiable_has_no_second_derivative():
    def square(ctx, x):
        ctx.save_for_backward(x)
        return x * x

    backward = once_differentiable(lambda ctx, gradient: 2 * ctx.saved_tensors[0] * gradient)
    x = leaf()
    (slope,) = grad(function(square, backward)(x).sum(), x, create_graph=True)
    assert slope.tolist() == [1, 4]
    with pytest.raises(lmmc.Error, match="once_differentiable"):
        slope.sum().backward()


def test_gradcheck_finds_wrong_and_missing_gradients():
    x = leaf()
    for wrong in (function(lambda ctx, x: x * 2, lambda ctx, g: g * 2.1), lambda x: x.detach()):
        assert not gradcheck(wrong, x, raise_exception=False)
        with pytest.raises(GradcheckError, match="input 0"):
            gradcheck(wrong, x)
    unconjugated = function(lambda ctx, z: z * 1j, lambda ctx, gradient: gradient * 1j)
    assert not gradcheck(unconjugated, x.cdouble(), raise_exception=False)
    assert x.tolist() == [0.5, 2]


@pytest.mark.cpu_only
def test_the_example_with_cython_kernels():
    command = [sys.executable, EXAMPLES / "custom_function.py"]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert "0.1192, 0.2689, 0.5000, 0.7311, 0.8808" in printed and printed.endswith("True\n")


@pytest.mark.cpu_only
def test_the_digits_example_follows_pytorch(torch):
    example = runpy.run_path(str(EXAMPLES / "digits.py"))
    torch.manual_seed(0)
    models = {xp: example["network"](xp) for xp in (lmmc, torch)}
    weights = models[torch].state_dict()
    models[lmmc].load_state_dict({name: lmmc.from_dlpack(x) for name, x in weights.items()})
    ours, theirs = (
        list(example["train"](xp, model, *example["digits"](xp), 100))
        for xp, model in models.items()
    )
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-4)
    assert ours[-1] < ours[0] / 4


def test_a_tensor_in_a_container_does_not_lose_its_gradient_in_silence():
    total, x = function(lambda ctx, terms: lmmc.ones(1), lambda ctx, grad: None), leaf()
    for terms in ([x], (1, [x]), {"x": x}):
        with pytest.raises(ValueError, match=r"^Mine: .* argument of its own, or detach"):
            total(terms)
        with lmmc.no_grad():
            total(terms)
    total([x.detach()])
