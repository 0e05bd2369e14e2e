"""Kernels that take a quicker way where a block's values allow it give the same answers."""

import numpy as np
import pytest

import lmmc

COUNT = 20_011
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DIVISIONS = pytest.mark.parametrize("name", ["fmod", "remainder", "floor_divide"])
both_precisions = pytest.mark.parametrize("dtype", ["float32", "float64"])


def assert_same(result, expected):
    np.testing.assert_array_equal(result.numpy(), expected, strict=True)
    zeros = expected == 0
    np.testing.assert_array_equal(np.signbit(result.numpy()[zeros]), np.signbit(expected[zeros]))


def assert_divides_as_numpy(name, a, b):
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(a, b)
    assert_same(getattr(lmmc.tensor(a), name)(lmmc.tensor(b)), expected)
    assert_same(getattr(lmmc.tensor(a), f"{name}_")(lmmc.tensor(b)), expected)


def lone_outliers(ordinary, outliers):
    """Copies of `ordinary`, each with one outlier at a place of its own."""
    rows = np.tile(ordinary, (len(outliers), 1))
    rows[np.arange(len(outliers)), np.arange(len(outliers)) * 37 % len(ordinary)] = outliers
    return rows


@DIVISIONS
@both_precisions
def test_float_division_beside_whole_quotients(name, dtype, isa):
    rng, limits = np.random.default_rng(0), np.finfo(dtype)
    whole = np.floor(2 ** rng.uniform(-1, limits.nmant + 4, COUNT))
    powers = rng.uniform(limits.minexp - limits.nmant, limits.maxexp - 1, COUNT)
    with np.errstate(over="ignore"):
        b = (2**powers * rng.choice([-1, 1], COUNT)).astype(dtype)
        a = (b * whole * rng.choice([-1, 1], COUNT)).astype(dtype)
    for dividend in (a, np.nextafter(a, 0), np.nextafter(a, np.inf), rng.permutation(a)):
        assert_divides_as_numpy(name, dividend, b)
    ends = np.array([0, limits.smallest_subnormal, 1, 3, limits.max, np.inf, np.nan], dtype)
    assert_divides_as_numpy(name, *np.meshgrid(*[np.concatenate([ends, -ends])] * 2))


@DIVISIONS
@pytest.mark.parametrize("dtype", INTEGERS)
def test_integer_division_at_each_width(name, dtype, isa):
    rng, limits = np.random.default_rng(0), np.iinfo(dtype)
    for bits in (7, 8, 15, 16, 30, 31, 32, 64):
        low, high = max(limits.min, -(2**bits)), min(limits.max, 2**bits - 1)
        a, b = rng.integers(low, high, (2, 3001), dtype, endpoint=True)
        b >>= rng.integers(0, min(bits, limits.bits), len(b), dtype)
        a[:4], b[:4] = [low, low, high, high], [max(low, -1), high, low, 1]
        b[b == 0] = 1
        assert_divides_as_numpy(name, a, b)


@both_precisions
@pytest.mark.parametrize("target", INTEGERS)
def test_one_float_in_a_block_saturates(dtype, target, isa):
    limits = np.iinfo(target)
    edges = np.array([1, 2**7, 2**8, 2**15, 2**16, 2**31, 2**32, 2**63, 2**64, np.inf], dtype)
    edges = np.concatenate([edges, np.nextafter(edges, 0), edges + 1])
    for x in lone_outliers(np.linspace(0, 99, 70, dtype=dtype), [*edges, *-edges, np.nan]):
        expected = [int(min(max(v, limits.min), limits.max)) if v == v else 0 for v in x.tolist()]
        assert lmmc.tensor(x).to(getattr(lmmc, target)).tolist() == expected


@both_precisions
@pytest.mark.parametrize("source", ["int64", "uint64"])
def test_one_wide_integer_in_a_block_converts(dtype, source, isa):
    edges = np.array([2**31 - 1, 2**31, 2**31 + 1, 2**32, 2**63 - 1, 2**63], "uint64")
    for x in lone_outliers(np.arange(70, dtype="uint64"), [*edges, *-edges]).view(source):
        assert_same(lmmc.tensor(x).to(getattr(lmmc, dtype)), x.astype(dtype))


@both_precisions
def test_one_value_in_a_block_is_made_finite(dtype, isa):
    parts = lone_outliers(np.arange(1402, dtype=dtype), [np.nan, np.inf, -np.inf] * 13)
    for x in (parts, parts.view(np.result_type(dtype, "complex64"))):
        expected = np.nan_to_num(x, nan=1, posinf=2, neginf=3)
        np.testing.assert_array_equal(lmmc.tensor(x).nan_to_num(1, 2, 3), expected)
        np.testing.assert_array_equal(lmmc.tensor(x).nan_to_num_(1, 2, 3), expected)


@both_precisions
def test_one_nan_in_a_group_wins(dtype, isa):
    ordinary = np.random.default_rng(0).normal(size=(3, 70, 141)).astype(dtype)
    for place in range(3):
        x, low, high = operands = ordinary.copy()
        operands[place] = lone_outliers(ordinary[place, 0], [np.nan] * 70)
        a, b, c = map(lmmc.tensor, operands)
        assert_same(a.maximum(b), np.maximum(x, low))
        assert_same(a.minimum(b), np.minimum(x, low))
        assert_same(a.clamp_(b, c), np.minimum(np.maximum(x, low), high))
