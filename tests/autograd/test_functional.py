"""Jacobians, Hessians and their products."""

import pytest

import lmmc
from lmmc.autograd import functional
from lmmc.testing import assert_close

FUNCTIONS = {
    "smooth": lambda x, y: (x.exp() @ y).sin().sum() * y[0],
    "linear": lambda x, y: x.sum() + 2 * y.sum(),
    "ignoring an input": lambda x, y: (x**3).sum(),
    "constant": lambda x, y: x.detach().sum(),
    "several outputs": lambda x, y: (x * y, y, y.detach(), y.cumprod(0)),
}
NAMES = ["jacobian", "hessian", "vjp", "jvp", "vhp", "hvp"]


def outcome(library, name, function, **options):
    x = library.linspace(-1, 1, 6, dtype=library.float64).view(2, 3)
    inputs = x, x[0] * 2 + 0.5
    if name not in ("jacobian", "hessian"):
        like = function(*inputs) if name == "vjp" else inputs
        options["v"] = tuple(y.cos() for y in like) if isinstance(like, tuple) else like.cos()
    try:
        return as_lists(getattr(library.autograd.functional, name)(function, inputs, **options))
    except RuntimeError:
        return None


def as_lists(value):
    return tuple(map(as_lists, value)) if isinstance(value, tuple) else value.tolist()


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("name", NAMES)
def test_against_pytorch(torch, name, function, strict):
    ours, theirs = (
        outcome(each, name, FUNCTIONS[function], strict=strict) for each in (lmmc, torch)
    )
    assert ours is None if theirs is None else assert_close(ours, theirs) is None


@pytest.mark.any_device
def test_known_derivatives():
    x, v = lmmc.tensor([1.0, 2.0]), lmmc.tensor([1.0, -1.0])

    def cubes(x):
        return (x**3).sum() + x[0] * x[1]

    with lmmc.no_grad():
        assert functional.jacobian(lambda x: x * x[0], x).tolist() == [[2, 0], [2, 1]]
        assert functional.hessian(cubes, x).tolist() == [[6, 1], [1, 12]]
    assert as_lists(functional.vjp(lambda x: x * x[0], x, v)) == ([1, 2], [0, -1])
    assert as_lists(functional.jvp(lambda x: x * x[0], x, v)) == ([1, 2], [2, 1])
    assert (
        as_lists(functional.vhp(cubes, x, v))
        == as_lists(functional.hvp(cubes, x, v))
        == (11, [5, -11])
    )
    assert not x.requires_grad


def test_a_tensor_that_is_passed_twice_is_two_inputs():
    x = lmmc.tensor(3.0, requires_grad=True)
    found = functional.jacobian(lambda a, b: a * 2 + b * x, (x, x), create_graph=True)
    assert as_lists(found) == (2, 3) and x.grad is None


def test_an_empty_output():
    assert functional.jacobian(lambda x: x[:0], lmmc.ones(3)).shape == (0, 3)


@pytest.mark.parametrize("name", NAMES)
def test_an_answer_can_be_differentiated(name):
    def answer(x, create_graph=True):
        vector = [] if name in ("jacobian", "hessian") else [x.sum() if name == "vjp" else x.sin()]
        found = getattr(functional, name)(lambda x: x.prod().sin(), x, *vector, create_graph)
        return found[1] if vector else found

    x = lmmc.tensor([0.5, 1.5], dtype=lmmc.float64, requires_grad=True)
    assert lmmc.autograd.gradcheck(answer, x)
    assert not answer(x, False).requires_grad


def test_refusals():
    x = lmmc.ones(2)
    with pytest.raises(ValueError, match="^vjp: v can be left out only"):
        functional.vjp(lmmc.exp, x)
    with pytest.raises(ValueError, match=r"^jvp: v must have the shapes \[\(2,\)\]"):
        functional.jvp(lmmc.exp, x, lmmc.ones(3))
    with pytest.raises(ValueError, match="^hessian: func must give one tensor of one element"):
        functional.hessian(lmmc.exp, x)
