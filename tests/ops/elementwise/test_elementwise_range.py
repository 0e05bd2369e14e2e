"""Elementwise ops at the ends of the range, with weights of zero, and on wide integers."""

from fractions import Fraction
from math import inf, nan

import mpmath
import numpy as np
import pytest

import lmmc
from lmmc.nn import functional

from samples import EPSILON, tensor_of

FLOATS = ["float32", "float64"]
LENGTHS = [1, 67, 1000]  # a partial vector, a tail, and whole groups of vectors


@pytest.mark.parametrize("dtype", [*FLOATS, "complex64", "complex128"])
@pytest.mark.parametrize("length", LENGTHS)
def test_no_step_overflows(isa, dtype, length):
    half = 2.0 ** (np.finfo(dtype).maxexp - 1)
    big, four = (tensor_of([x] * length, dtype) for x in (half, 4))
    for result, expected in [
        (lmmc.lerp(-big, big, 0.5), 0),
        (lmmc.lerp(-big, big, four / 16), -half / 2),
        (lmmc.add(-big, big, alpha=2), half),
        (lmmc.sub(big, big, alpha=2), -half),
        (lmmc.addcmul(four * 0, big, 1 / four, value=4), half),
        (lmmc.addcdiv(four * 0, big, four, value=4), half),
    ]:
        assert result.tolist() == [expected] * length


@pytest.mark.parametrize("dtype", [*FLOATS, "bfloat16", "complex64"])
@pytest.mark.parametrize("hidden", [nan, inf, -inf])
@pytest.mark.parametrize("length", LENGTHS)
def test_a_weight_of_zero_hides_its_operand(isa, dtype, hidden, length):
    x, bad = (tensor_of([value] * length, dtype) for value in (3, hidden))
    for result in [
        x.add(bad, alpha=0),
        x.sub(bad, alpha=0),
        x.addcmul(bad, bad, value=0),
        x.addcdiv(bad, x * 0, value=0),
        x.lerp(bad, 0),
        x.lerp(bad, x * 0),
        bad.lerp(x, 1),
        x.clone().lerp_(bad, 0),
    ]:
        assert result.equal(x)


@pytest.mark.parametrize("dtype", FLOATS)
def test_limits_at_infinity(isa, dtype):
    ends = tensor_of([-inf, inf, nan], dtype)
    for result, expected in [
        (functional.mish(ends), [0, inf, nan]),
        (functional.hardswish(ends), [0, inf, nan]),
        (functional.softsign(ends), [-1, 1, nan]),
        (functional.tanhshrink(ends), [-inf, inf, nan]),
        (functional.leaky_relu(ends, 0), [0, inf, nan]),
        (ends.lerp(ends, 0.25), [-inf, inf, nan]),
        (ends.lerp(lmmc.ones_like(ends), 0.25), [-inf, inf, nan]),
    ]:
        np.testing.assert_array_equal(result.numpy(), expected)


@pytest.mark.parametrize("dtype", FLOATS)
def test_tanhshrink_does_not_cancel(isa, dtype):
    x = tensor_of([*np.geomspace(1e-9, 1, 40), *np.linspace(-3, 3, 40)], dtype)
    with mpmath.workdps(60):
        expected = [float(value - mpmath.tanh(value)) for value in x.tolist()]
    np.testing.assert_allclose(functional.tanhshrink(x).numpy(), expected, 8 * EPSILON[dtype])


@pytest.mark.parametrize("order", [2, 3, 6])
def test_polygamma_far_below_zero(order):
    points = [-1e-30, -0.5, -7.25, -1e9 - 0.5, -1e15 - 0.25]
    with mpmath.workdps(80):  # by the reflection formula
        expected = [
            (-1) ** order * mpmath.psi(order, 1 - mpmath.mpf(x))
            - mpmath.pi * mpmath.diff(lambda t: mpmath.cot(mpmath.pi * t), x, order, relative=False)
            for x in points[1:]
        ]
        expected = [mpmath.psi(order, points[0]), *expected]
    found = lmmc.polygamma(order, tensor_of(points, "float64"))
    np.testing.assert_allclose(found.numpy(), np.array(expected, float), 1e-13)


@pytest.mark.parametrize("dtype", ["int32", "int64", "uint32", "uint64"])
@pytest.mark.parametrize("length", LENGTHS)
def test_wide_integers_do_not_pass_through_float32(dtype, length):
    start = 1_700_000_000  # which float32 holds
    integers = np.arange(length) + start + 1
    times, origin = tensor_of(integers, dtype), lmmc.full((length,), float(start))

    def formulas(times, origin):
        return times - float(start), origin - times, times % 2.5, times.sin(), origin - times[0]

    expected = [
        integers - start,
        start - integers,
        [Fraction(int(n)) % Fraction(5, 2) for n in integers],
        np.sin(integers),
        [-1] * length,
    ]
    for run in (formulas, lmmc.compile(formulas)):
        for result, values in zip(run(times, origin), expected, strict=True):
            assert result.dtype is lmmc.float32
            np.testing.assert_allclose(result.numpy(), np.float32(values), 2**-23)
    assert origin.sub_(times[0]).tolist() == [-1] * length


@pytest.mark.parametrize(("op", "factor"), [(lmmc.addcmul, 2.0**127), (lmmc.addcdiv, 2.0**-126)])
def test_terms_of_a_broadcast_gradient_may_overflow_and_cancel(op, factor):
    x = lmmc.zeros(1, requires_grad=True)
    op(lmmc.zeros(2), x, lmmc.full((2,), factor), value=4).backward(lmmc.tensor([2, -1.875]))
    assert x.grad.item() == max(factor, 1 / factor) / 2
