"""Conversions, against exact rational arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest

import lmmc

from samples import (
    ALL_DTYPES,
    assert_holds,
    held_as,
    kind,
    rounded,
    sample,
    special_values,
    tensor_of,
    values_of,
)

# Significant bits, the exponent of the least subnormal, and the power of two that overflows.
FORMATS = {"float16": (11, -24, 16), "bfloat16": (8, -133, 128), "float32": (24, -149, 128)}
FORMATS |= {"float64": (53, -1074, 1024)}
PARTS = {"complex64": "float32", "complex128": "float64"}
HALVES = ["float16", "bfloat16"]


def nearest(number, dtype):
    if number == 0 or not math.isfinite(number):
        return float(number)
    digits, least, limit = FORMATS[dtype]
    exponent = number.bit_length() if isinstance(number, int) else math.frexp(number)[1]
    unit = Fraction(2) ** max(exponent - digits, least)
    size = abs(round(Fraction(number) / unit) * unit)
    return math.copysign(math.inf if size >= 2**limit else size, number)


def converted(number, dtype):
    if dtype == "bool":
        return number != 0
    if dtype in PARTS:
        return complex(nearest(number.real, PARTS[dtype]), nearest(number.imag, PARTS[dtype]))
    number = number.real
    if dtype in FORMATS:
        return nearest(number, dtype)
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    if isinstance(number, int):
        return (number - low) % (high - low + 1) + low
    return 0 if math.isnan(number) else int(min(max(number, low), high))


def hard_values(dtype):
    """Limits of every dtype, and the neighbours of ties, which double rounding gets wrong."""
    ties = [2**e + odd * 2 ** (e - d) for e in (30, 62, 63) for d in (8, 11, 24) for odd in (1, 3)]
    whole = [n + step for n in [*ties, 257, 2049, 65520, 2**62 + 2**9] for step in (-1, 0, 1)]
    whole += [2**e + step for e in (7, 8, 15, 16, 31, 32, 63, 64) for step in (-1, 0, 1)]
    whole += [-n for n in whole]
    if kind(dtype) == "b":
        return special_values(dtype)
    if kind(dtype) == "i":
        limits = np.iinfo(dtype)
        return np.array([n for n in whole if limits.min <= n <= limits.max], dtype)
    ties = [1 + 2**-8, 1 + 2**-11, 1 + 2**-24, 2**-25, 2**-134, 2**-150, 65520, 127.5, -0.9]
    near = [tie * (1 + nudge) for tie in ties for nudge in (-(2**-40), 0, 2**-40)]
    return rounded([*map(float, whole), *near, *special_values(PARTS.get(dtype, dtype))], dtype)


@pytest.mark.parametrize("source", ALL_DTYPES)
def test_every_pair(source, isa):
    rng = np.random.default_rng(0)
    values = np.concatenate([hard_values(source), sample(rng, 40, source)])
    for target in ALL_DTYPES:
        expected = np.array([converted(x, target) for x in values.tolist()], held_as(target))
        for shape in [values.shape, (9, *values.shape)]:
            tensor = tensor_of(np.broadcast_to(values, shape), source, rng)
            result = tensor.to(getattr(lmmc, target))
            assert_holds(result, np.broadcast_to(expected, shape), target)


def every_value(dtype):
    return lmmc.from_numpy(np.arange(65536, dtype="uint16")).view(getattr(lmmc, dtype))


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("wide", ["float32", "float64"])
def test_every_half_value_widens_and_returns(dtype, wide, isa):
    halves = every_value(dtype)
    expected, widened = rounded(values_of(halves), wide), halves.to(getattr(lmmc, wide))
    assert_holds(widened, expected, wide)
    numbers = ~np.isnan(expected)
    returned = widened.to(halves.dtype)
    assert (returned.view(lmmc.uint16).numpy() == np.arange(65536))[numbers].all()
    assert np.isnan(values_of(returned)[~numbers]).all()


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("wide", ["float32", "float64"])
def test_every_half_tie_rounds_to_even(dtype, wide, isa):
    values = rounded(values_of(every_value(dtype)), "float64")
    finite = values[: np.argmax(values == np.inf)]
    ties = ((finite + np.append(finite[1:], 2.0 ** FORMATS[dtype][2])) / 2).astype(wide)
    below = np.arange(len(ties))
    cases = [(np.nextafter(ties, -1), below), (ties, below + below % 2)]
    for inputs, bits in [*cases, (np.nextafter(ties, np.inf), below + 1)]:
        for sign, sign_bit in [(1, 0), (-1, 0x8000)]:
            result = lmmc.from_numpy(sign * inputs).to(getattr(lmmc, dtype))
            np.testing.assert_array_equal(result.view(lmmc.uint16).numpy(), bits | sign_bit)


@pytest.mark.parametrize("dtype", HALVES)
def test_a_nan_with_a_low_payload_stays_nan(dtype, isa):
    bits = np.resize(np.array([0x7F800001, 0xFF800001, 0x7FFFFFFF, 0xFFFFFFFF], "uint32"), 71)
    result = lmmc.from_numpy(bits).view(lmmc.float32).to(getattr(lmmc, dtype))
    assert np.isnan(values_of(result)).all()


@pytest.mark.parametrize("dtype", FORMATS)
def test_python_numbers_round_once(dtype):
    ties = [2**e + 2 ** (e - d) for e in (62, 63, 64, 100, 1023) for d in (8, 24, 53)]
    numbers = [sign * (tie + step) for tie in ties for step in (-1, 0, 1) for sign in (1, -1)]
    numbers += hard_values("float64").tolist()
    result = lmmc.tensor(numbers, dtype=getattr(lmmc, dtype))
    assert_holds(result, [nearest(number, dtype) for number in numbers], dtype)
