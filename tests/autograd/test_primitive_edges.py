"""Gradients where random samples do not go: zeros, infinities, and the ends of the range."""

import math

import mpmath
import numpy as np
import pytest

import lmmc

from samples import refused

pytestmark = pytest.mark.any_device

INF, NAN = math.inf, math.nan


def leaf(values, dtype=lmmc.float64):
    return lmmc.tensor(values, dtype=dtype, requires_grad=True)


def gradient_of(function, x, create_graph=False):
    return lmmc.autograd.grad(function(x).sum(), x, create_graph=create_graph)[0]


@pytest.mark.parametrize(
    ("function", "values", "expected"),
    [
        (lambda x: x.logsumexp(0), [-INF, 0, 0], [0, 0.5, 0.5]),
        (lambda x: x.softmax(0)[1], [-INF, 0, 0], [0, 0.25, -0.25]),
        (lambda x: x.log_softmax(0)[1], [-INF, 0, 0], [0, 0.5, -0.5]),
        (lambda x: x.logcumsumexp(0), [0, -INF, 0], [2.5, 0, 0.5]),
        (lambda x: x.logcumsumexp(0), [-INF, -INF, 0], [0, 0, 1]),
        (lambda x: x.logaddexp(0), [-INF, INF, 1000], [0, 1, 1]),
        (lambda x: x.max(), [1, NAN, NAN], [0, 0.5, 0.5]),
        (lambda x: x.max(0).values, [3, 1, 3], [1, 0, 0]),
        (lambda x: x.median(), [2, 1, 2], [0.5, 0, 0.5]),
        (lambda x: x.nansum(), [1, NAN], [1, 0]),
        (lambda x: x.nanmean(), [1, NAN, 3], [0.5, 0, 0.5]),
        (lambda x: x.nan_to_num(0, 0, 0), [1, NAN, INF], [1, 0, 0]),
        (lambda x: x.relu().sqrt(), [-1, 0, 4], [0, 0, 0.25]),
        (lambda x: x.clamp(min=lmmc.zeros(2)), [0, -1], [1, 0]),
        (lambda x: x.maximum(lmmc.zeros(2)), [0, -1], [0.5, 0]),
        (lambda x: x.norm(), [0, 0], [0, 0]),
        (lambda x: x.norm(), [3e200, 4e200], [0.6, 0.8]),
        (lambda x: x.norm(3), [0, 0], [0, 0]),
        (lambda x: x.std(), [2, 2], [0, 0]),
        (lambda x: x.asinh(), [1e200], [1e-200]),
        (lambda x: x.prod(), [1e-200, 1e-200, 1], [1e-200, 1e-200, 0]),
        (lambda x: x.gelu(), [-INF, -1e200, 1e200, INF], [0, 0, 1, 1]),
        (lambda x: x.gelu("tanh"), [-INF, -1e200, 1e200, INF], [0, 0, 1, 1]),
        (lambda x: lmmc.cdist(x, x), [[1, 2]] * 2, [[0, 0]] * 2),
        (lambda x: lmmc.cdist(x, x), [[1, 2]] * 30, [[0, 0]] * 30),
    ],
)
def test_known_gradients(function, values, expected):
    np.testing.assert_allclose(
        gradient_of(function, leaf(values)).numpy(force=True), expected, rtol=1e-14
    )


@pytest.mark.parametrize("values", [[0, 2, 3], [2, 0, 0], [0, 3, 0], [0, 0, 0]])
@pytest.mark.parametrize(
    "product",
    [
        lambda x: x.prod(),
        lambda x: x.cumprod(0)[-1],
        lambda x: x.new_ones(1).scatter_reduce(0, lmmc.zeros(3, dtype=lmmc.int64), x, "prod"),
    ],
)
def test_a_product_has_two_derivatives_at_zeros(product, values):
    x, (a, b, c) = leaf(values), values
    first = gradient_of(product, x, create_graph=True)
    second = [lmmc.autograd.grad(slope, x, retain_graph=True)[0].tolist() for slope in first]
    assert first.tolist() == [b * c, a * c, a * b]
    assert second == [[0, c, b], [c, 0, a], [b, a, 0]]


@pytest.mark.parametrize("dtype", [lmmc.float32, lmmc.float64])
@pytest.mark.parametrize(
    ("name", "slope", "points"),
    [
        ("i0", lambda x: mpmath.besseli(1, x), [0, 1e-9, *np.linspace(-80, 80, 100)]),
        ("sinc", lambda x: mpmath.diff(mpmath.sincpi, x), [1e-9, *np.linspace(-0.9, 0.9, 40)]),
    ],
)
def test_slopes_that_are_approximated_here(name, slope, points, dtype):
    x = leaf(list(map(float, points)), dtype)
    with mpmath.workdps(50):
        expected = [float(slope(mpmath.mpf(point))) for point in x.tolist()]
    found = gradient_of(getattr(lmmc, name), x).numpy(force=True)
    np.testing.assert_allclose(found, expected, rtol=8 * lmmc.finfo(dtype).eps)


@pytest.mark.parametrize(
    "function",
    [
        lambda x, number: x.add(x, alpha=number),
        lambda x, number: x.addcmul(x, x, value=number),
        lambda x, number: x.addmm(x, x, beta=number),
        lambda x, number: x.norm(number),
        lambda x, number: lmmc.trapezoid(x, dx=number),
    ],
)
def test_a_tensor_is_never_detached_by_standing_for_a_number(function):
    with refused(TypeError, "requires grad"):
        function(lmmc.ones(2, 2), leaf(2))
    with lmmc.no_grad():
        function(lmmc.ones(2, 2), leaf(2))


@pytest.mark.parametrize("size", [lmmc.abs, lambda x: x[:, None].norm(1, 1)])
def test_the_magnitude_of_a_masked_nan_has_no_gradient(size):
    x = lmmc.tensor([lmmc.nan, -2], requires_grad=True)
    size(x)[1].backward()
    assert x.grad.tolist() == [0, -1]
