"""Error bounds of the vectorised functions, in units in the last place."""

import functools
import math

import mpmath as mp
import numpy as np
import pytest

import lmmc

from op_samples.approximate import FUNCTIONS, named, points

every_function = pytest.mark.parametrize("function", FUNCTIONS, ids=str)
both_precisions = pytest.mark.parametrize("dtype", ["float32", "float64"])


def ulp(values, dtype):
    limits = np.finfo(dtype)
    return np.ldexp(1.0, np.frexp(np.maximum(abs(values), limits.tiny))[1] - limits.nmant - 1)


def applied(function, *operands):
    return function(*map(lmmc.from_numpy, operands)).numpy()


def precisely(function, *operands):
    """The exact results as sums of two floats."""
    with mp.workprec(120):
        exact = [function(*map(mp.mpf, row)) for row in np.transpose(operands).tolist()]
        return np.array([(float(y), float(y - float(y))) for y in exact]).T


def assert_within(bound, result, operands, high, low=0, scale=0):
    """Errors count in last places of the exact result, or of `scale` where that is larger."""
    with np.errstate(all="ignore"):
        nearest = high.astype(result.dtype)
        errors = abs(result - high - low) / ulp(np.maximum(abs(high), scale), result.dtype)
    finite = np.isfinite(nearest)
    np.testing.assert_array_equal(result[~finite], nearest[~finite])
    errors[~finite] = 0
    assert errors.max() <= bound, [x[errors.argmax()] for x in operands]


@functools.cache
def float32_cases(function):
    rng = np.random.default_rng(0)
    x = points(rng, "float32", 10_000)
    if function.name.startswith("logaddexp"):
        x = abs(x)
    operands = [rng.permutation(x) for _ in range(function.arity)]
    with np.errstate(all="ignore"):
        return operands, function.double(*(x.astype("float64") for x in operands))


@every_function
def test_float32(function, isa):
    operands, exact = float32_cases(function)
    assert_within(function.bound, applied(function, *operands), operands, exact)


@functools.cache
def float64_cases(function):
    rng = np.random.default_rng(1)
    x = points(rng, "float64", 40 if function.name in ("erfinv", "trigamma") else 120)
    x = x[(function.domain[0] < x) & (x < function.domain[1])]
    operands = [rng.permutation(x) for _ in range(function.arity)]
    return operands, precisely(function.precise, *operands)


@every_function
def test_float64(function, isa):
    operands, exact = float64_cases(function)
    assert_within(function.bound, applied(function, *operands), operands, *exact)


@both_precisions
@pytest.mark.parametrize("function", named("exp", "exp2", "expm1", "sinh", "cosh", "i0"), ids=str)
def test_results_overflow_no_sooner_than_they_must(function, dtype, isa):
    limit = np.finfo(dtype).maxexp * (1 if function.name == "exp2" else math.log(2))
    x = (limit + np.linspace(-1, 5, 61)).astype(dtype)
    assert_within(function.bound, applied(function, x), [x], *precisely(function.precise, x))


@both_precisions
def test_powers_across_the_range(dtype, isa):
    """Bases near 1 need large exponents, which magnify the logarithm's error the most."""
    rng = np.random.default_rng(2)
    x = np.concatenate([rng.uniform(0.7, 1.42, 600), np.exp(rng.uniform(-80, 80, 200))])
    reach = -math.log(np.finfo(dtype).smallest_subnormal)
    x, y = x.astype(dtype), (rng.uniform(-reach, reach, x.size) / np.log(x)).astype(dtype)
    assert_within(1, applied(lmmc.pow, x, y), [x, y], *precisely(mp.power, x, y))


@both_precisions
def test_powers_and_logarithms_that_fit_are_exact(dtype, isa):
    limit = 2 ** (np.finfo(dtype).nmant + 1)
    cases = [(x, y, x**y) for x in range(-300, 300) for y in range(54) if abs(x**y) <= limit]
    x, y, powers = np.array(cases, dtype).T
    np.testing.assert_array_equal(applied(lmmc.pow, x, y), powers)
    np.testing.assert_array_equal(applied(lmmc.log10, powers[x == 10]), y[x == 10])
    limits = np.finfo(dtype)
    n = np.arange(limits.minexp - limits.nmant, limits.maxexp)
    powers = np.ldexp(np.ones(1, dtype), n)
    np.testing.assert_array_equal(applied(lmmc.exp2, n.astype(dtype)), powers)
    np.testing.assert_array_equal(applied(lmmc.log2, powers), n)
    x = abs(points(np.random.default_rng(3), dtype, 1000))
    np.testing.assert_array_equal(applied(lmmc.pow, x, np.ones_like(x)), x)


REFLECTED = {
    "lgamma": (lambda x: mp.loggamma(x).real, lambda a: abs(math.lgamma(a)) + 1),
    "digamma": (mp.digamma, lambda a: math.log(1 + a) + math.pi),
    "trigamma": (lambda x: mp.psi(1, x), lambda a: 0),
}


@functools.cache
def reflected_cases(name):
    rng = np.random.default_rng(4)
    x = -np.concatenate([rng.uniform(0, 6, 150), rng.uniform(0, 200, 30), 10.0 ** -np.arange(1, 9)])
    precise, terms = REFLECTED[name]
    return x, precisely(precise, x), [terms(-value) for value in x]


@pytest.mark.parametrize("function", named(*REFLECTED), ids=str)
def test_float64_gammas_of_negative_numbers(function, isa):
    """These subtract two terms, and are accurate against the size of those."""
    x, exact, scale = reflected_cases(function.name)
    assert_within(6, applied(function, x), [x], *exact, scale)


@both_precisions
@pytest.mark.parametrize("function", named("logaddexp", "logaddexp2"), ids=str)
def test_logaddexp_is_accurate_against_one_where_it_cancels(function, dtype, isa):
    operands = np.random.default_rng(5).uniform(-5, 1, (2, 300)).astype(dtype)
    exact = precisely(function.precise, *operands)
    assert_within(function.bound, applied(function, *operands), operands, *exact, scale=1)


@both_precisions
def test_gelu_tanh(dtype, isa):
    x = np.linspace(-8, 8, 20_001, dtype=dtype)
    wide = x.astype(np.longdouble)
    exact = wide / (1 + np.exp(-2 * math.sqrt(2 / math.pi) * (wide + 0.044715 * wide**3)))
    result = lmmc.gelu(lmmc.from_numpy(x), approximate="tanh").numpy()
    # The rounding of the exponent, which reaches 50, passes into the result.
    np.testing.assert_allclose(result, exact, rtol=128 * np.finfo(dtype).eps)


@pytest.mark.parametrize("dtype", [lmmc.float32, lmmc.float64])
def test_activations_reach_their_limits(dtype, isa):
    x = lmmc.tensor([-np.inf, np.inf], dtype=dtype)
    for result in (x.clone().gelu_(), x.gelu(approximate="tanh"), x.silu(), x.clone().silu_()):
        assert result.tolist() == [0, np.inf]
