"""igamma and igammac against mpmath, in both tails and across each change of method."""

import functools
import itertools
import math

import mpmath as mp
import numpy as np
import pytest

import lmmc

both_precisions = pytest.mark.parametrize("dtype", ["float32", "float64"])


def both_functions(a, x):
    a, x = lmmc.from_numpy(a), lmmc.from_numpy(x)
    return np.array([a.igamma(x).numpy(), a.igammac(x).numpy()])


def tail_by_quadrature(a, x):
    """The lesser of P and Q, for an `a` at which mpmath's series are too slow."""
    side, step = (1 if x >= a else -1), min(mp.sqrt(a), x / (abs(x - a) + 1))

    def density(u):  # relative to that at x
        return mp.exp((a - 1) * mp.log1p(side * u * step / x) - side * u * step)

    area = mp.quad(density, [0, 4, 16, 64], method="gauss-legendre", maxdegree=4)
    return area * step * mp.exp((a - 1) * mp.log(x) - x - mp.loggamma(a))


def precisely(a, x):
    with mp.workdps(30 + max(int(math.log10(a)), 0)):
        a, x = mp.mpf(a), mp.mpf(x)
        if a > 5000:
            tail = tail_by_quadrature(a, x)
        elif x >= a:
            tail = mp.gammainc(a, x, regularized=True) if a > 1e-20 else a * mp.e1(x)
        else:
            tail = mp.gammainc(a, 0, x, regularized=True)
            if a < 1e-3:
                return tail, a * mp.e1(x) if a < 1e-20 else mp.gammainc(a, x, regularized=True)
        return (1 - tail, tail) if x >= a else (tail, 1 - tail)


def points(rng, dtype, count):
    def spread(low, high):
        return 10 ** rng.uniform(low, high, count)

    least = math.log10(np.finfo(dtype).tiny)
    moderate, huge = spread(0.5, 3.5), spread(4, 30)[: count // 4]
    regions = [
        (rng.uniform(0, 2, count), rng.uniform(0, 3, count)),
        (rng.uniform(0, 14, count), rng.uniform(0, 30, count)),
        (rng.uniform(11, 16, count), rng.uniform(2, 45, count)),
        (spread(least, 0), spread(least, 1)),
        (spread(-8, 1), spread(-8, 2.85)),
        (moderate, moderate * spread(-0.7, 0.6)),
        (moderate, moderate * spread(-0.1, 0.1)),
        (huge, huge + np.sqrt(huge) * rng.uniform(-30, 30, len(huge))),
    ]
    return np.concatenate(regions, axis=1).astype(dtype)


@functools.cache
def cases(dtype, count=40):
    a, x = points(np.random.default_rng(0), dtype, count)
    return a, x, np.array(list(map(precisely, a.tolist(), x.tolist())), dtype=float).T


@both_precisions
def test_accuracy(dtype, isa):
    a, x, exact = cases(dtype)
    limits = np.finfo(dtype)
    scale = np.maximum(exact, float(limits.tiny))
    # A tail is an exponential, which magnifies the rounding of its exponent.
    bound = 1 if dtype == "float32" else 64 + 8 * abs(np.log(scale))
    excess = (abs(both_functions(a, x) - exact) / scale / limits.eps / bound).max(axis=0)
    assert excess.max() <= 1, (a[excess.argmax()], x[excess.argmax()])


@both_precisions
def test_a_result_does_not_depend_on_its_neighbours(dtype, isa):
    a, x = points(np.random.default_rng(1), dtype, 2001)
    order = np.random.default_rng(2).permutation(len(a))
    shuffled = both_functions(a[order], x[order])
    np.testing.assert_array_equal(shuffled, both_functions(a, x)[:, order])


@both_precisions
def test_every_magnitude_gives_two_shares_of_one(dtype, isa):
    limits = np.finfo(dtype)
    powers = np.linspace(limits.minexp, limits.maxexp - 1, 150)
    sizes = np.array([limits.smallest_subnormal, *2**powers, limits.max], dtype)
    lower, upper = both_functions(sizes[:, None], sizes)
    np.testing.assert_allclose(lower + upper, 1, rtol=64 * limits.eps)
    assert min(lower.min(), upper.min()) >= 0
    assert lower[-1, -1] == 0.5
    assert (lower[-1, :-1] == 0).all()
    assert (upper[:-1, -1] == 0).all()


@both_precisions
def test_edges(dtype, isa):
    for a, x in itertools.product([math.nan, -math.inf, -1, -0.0, 0, 2, math.inf], repeat=2):
        if (a, x) != (2, 2):
            lower = float(x > a) if a >= 0 and x >= 0 and a != x else math.nan
            result = both_functions(np.array([a], dtype), np.array([x], dtype))
            np.testing.assert_array_equal(result[:, 0], [lower, 1 - lower])
