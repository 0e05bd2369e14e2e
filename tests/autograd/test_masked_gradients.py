"""An element that does not reach the loss gets a gradient of zero, whatever its slope."""

from math import inf, nan

import numpy as np
import pytest

import lmmc
from lmmc.nn import functional

from op_samples import approximate, exact

pytestmark = pytest.mark.any_device

HAZARDS = [0.0, -1.0, 1.0, 1e30, inf, -inf, nan]
ROWS = [row for row in exact.ROWS if "f" in row.kinds and row.result != "bool"]
FUNCTIONS = {row.name: (row, row.arity) for row in ROWS}
FUNCTIONS |= {
    function.name: (getattr(lmmc, function.name), function.arity)
    for function in approximate.FUNCTIONS
    if function.name in dir(lmmc)
}
FUNCTIONS |= {
    name: (getattr(functional, name), 1)
    for name in "elu selu softplus mish softsign tanhshrink hardswish logsigmoid leaky_relu".split()
}
FUNCTIONS |= {f"power {n}": (lambda x, n=n: x**n, 1) for n in (2, 3, 0.5, -0.5, -1, -2, 1.7)}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_what_is_masked_out_has_no_gradient(name):
    function, arity = FUNCTIONS[name]
    operands = [lmmc.tensor(grid).float() for grid in np.meshgrid(*[HAZARDS] * arity)]
    leaves = [x.requires_grad_() for x in operands]
    result = function(*leaves)
    for grad in lmmc.autograd.grad(result, leaves, lmmc.zeros_like(result), allow_unused=True):
        assert grad is None or not grad.any()


def test_the_branch_that_is_not_taken():
    x = lmmc.tensor([-1.0, 0.0, 4.0], requires_grad=True)
    lmmc.where(x > 0, x.sqrt() + x.log() + 1 / x, 0).sum().backward()
    assert x.grad.tolist() == [0, 0, 1 / 4 + 1 / 4 - 1 / 16]


def test_a_zero_gradient_still_has_its_own_derivative():
    """As when two backward passes give a directional derivative."""
    x, weight = lmmc.tensor([4.0], requires_grad=True), lmmc.zeros(1, requires_grad=True)
    (grad,) = lmmc.autograd.grad(x.sqrt() + x * x, x, weight, create_graph=True)
    assert lmmc.autograd.grad(grad, weight)[0].item() == 1 / 4 + 8


def test_a_slope_out_of_range_with_a_gradient_in_range():
    for function, power in [(lmmc.reciprocal, -1), (lmmc.rsqrt, -0.5), (lambda x: 1 / x, -1)]:
        x = lmmc.tensor(2.0**-100, requires_grad=True)
        function(x).log().backward()
        assert x.grad.item() == power * 2.0**100


@pytest.mark.parametrize("values", [lmmc.linalg.svdvals, lmmc.linalg.eigvalsh])
def test_a_matrix_whose_values_are_unused(values):
    A = lmmc.tensor([[[2.0, 0], [0, 3]], [[inf, 1], [1, 1]]], requires_grad=True)
    values(A)[0].sum().backward()
    assert A.grad.tolist() == [[[1, 0], [0, 1]], [[0, 0], [0, 0]]]
