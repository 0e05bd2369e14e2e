"""Error bounds of the vectorised functions, in units in the last place."""

import functools

import mpmath
import numpy as np
import pytest
from elementwise_table import ROWS

import lmmc

from samples import assert_holds, values_of

BOUNDS = dict.fromkeys(["exp", "log", "sin", "cos", "tanh", "erf"], 2)
BOUNDS |= {"sigmoid": 3, "silu": 4, "gelu": 5}
ROW = {row.name: row for row in ROWS}
PRECISE = {
    "sigmoid": lambda x: 1 / (1 + mpmath.exp(-x)),
    "silu": lambda x: x / (1 + mpmath.exp(-x)),
    "gelu": lambda x: x * mpmath.ncdf(x),
}


def ulp(values, dtype):
    limits = np.finfo(dtype)
    return np.ldexp(1.0, np.frexp(np.maximum(abs(values), limits.tiny))[1] - limits.nmant - 1)


@functools.cache
def float32_cases(name):
    rng = np.random.default_rng(0)
    anywhere = rng.integers(0, 2**32, 60_000, "uint32").view("float32")
    near = [rng.uniform(-reach, reach, 40_000) for reach in (2, 15, 110)]
    zeros = np.arange(1, 20_000) * (np.pi / 2)
    x = np.concatenate([anywhere[np.isfinite(anywhere)], *near, zeros], dtype="float32")
    with np.errstate(all="ignore"):
        exact = ROW[name].reference(x.astype("float64"))
    fits = abs(exact) <= np.finfo("float32").max
    return x[fits], exact[fits]


@pytest.mark.parametrize("name", BOUNDS)
def test_float32(name, isa):
    x, exact = float32_cases(name)
    errors = abs(ROW[name](lmmc.from_numpy(x)).numpy() - exact) / ulp(exact, "float32")
    assert errors.max() <= BOUNDS[name], x[errors.argmax()]


@functools.cache
def float64_cases(name):
    """The exact results as sums of two floats."""
    rng = np.random.default_rng(1)
    reach = 1000 if name in ("log", "sin", "cos", "tanh") else 8
    anywhere = rng.choice([-1, 1], 300) * np.exp2(rng.uniform(-1074, reach, 300))
    near = [rng.uniform(-reach, reach, 300) for reach in (2, 8, 39)]
    x = np.concatenate([anywhere, *near, rng.uniform(-750, 709, 300), np.arange(1, 99) * np.pi / 2])
    x = abs(x) if name == "log" else x
    with mpmath.workprec(120):
        exact = [(PRECISE.get(name) or getattr(mpmath, name))(mpmath.mpf(v)) for v in x.tolist()]
        return x, np.array([(float(y), float(y - float(y))) for y in exact]).T


@pytest.mark.parametrize("name", BOUNDS)
def test_float64(name, isa):
    x, (high, low) = float64_cases(name)
    errors = abs(ROW[name](lmmc.from_numpy(x)).numpy() - high - low) / ulp(high, "float64")
    assert errors.max() <= BOUNDS[name], x[errors.argmax()]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_gelu_tanh(dtype, isa):
    x = np.linspace(-8, 8, 20_001, dtype=dtype)
    exact = ROW["gelu_tanh"].reference(x.astype(np.longdouble))
    result = lmmc.gelu(lmmc.from_numpy(x), approximate="tanh").numpy()
    # The rounding of the exponent, which reaches 50, passes into the result.
    np.testing.assert_allclose(result, exact, rtol=128 * np.finfo(dtype).eps)


def test_float32_pow(isa):
    rng = np.random.default_rng(2)
    x = np.exp(rng.uniform(-10, 10, 50_000)).astype("float32")
    y = rng.uniform(-8, 8, 50_000).astype("float32")
    exact = x.astype("float64") ** y
    result = (lmmc.from_numpy(x) ** lmmc.from_numpy(y)).numpy()
    assert (abs(result - exact) / ulp(exact, "float32")).max() <= 1


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("name", [*BOUNDS, "sqrt"])
def test_halves_round_the_float32_result_once(name, dtype):
    halves = lmmc.from_numpy(np.arange(65536, dtype="uint16")).view(getattr(lmmc, dtype))
    with np.errstate(invalid="ignore"):  # Arm flags the signalling NaNs
        singles = lmmc.from_numpy(values_of(halves).astype("float32"))
    assert_holds(ROW[name](halves), ROW[name](singles).numpy(), dtype)


@pytest.mark.parametrize("name", ["gelu", "gelu_tanh", "silu"])
@pytest.mark.parametrize("dtype", [lmmc.float32, lmmc.float64])
def test_activations_reach_their_limits(name, dtype, isa):
    assert ROW[name](lmmc.tensor([-np.inf, np.inf], dtype=dtype)).tolist() == [0, np.inf]
