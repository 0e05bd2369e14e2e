"""The exact elementwise ops that a row of the table cannot describe."""

import numpy as np
import pytest

import lmmc

from samples import (
    ALL_DTYPES,
    EPSILON,
    FLOATS,
    INTEGERS,
    assert_holds,
    assert_same,
    bytes_of,
    random_array,
    refused,
    rounded,
    sample,
    special_values,
    tensor_of,
    values_of,
)


def any_floats(rng, dtype, count=3000):
    """Random bit patterns, so of every magnitude, and the special values."""
    values = np.frombuffer(rng.bytes(count * np.dtype(dtype).itemsize), dtype)
    return np.concatenate([values[~np.isnan(values)], special_values(dtype)])


def assert_identical(tensor, expected):
    """`assert_same`, down to the signs of zeros."""
    assert_same(tensor, expected)
    assert (np.signbit(tensor.numpy()) == np.signbit(expected))[expected == 0].all()


@pytest.mark.parametrize("dtype", FLOATS)
def test_frexp_and_ldexp(dtype, isa):
    rng = np.random.default_rng(0)
    x = any_floats(rng, dtype)
    mantissa, exponent = tensor_of(x, dtype, rng).frexp()
    assert_identical(mantissa, np.frexp(x)[0])
    assert_same(exponent, np.where(np.isfinite(x), np.frexp(x)[1], 0))
    assert_identical(mantissa.ldexp(exponent), x)
    reach = 4 * np.finfo(dtype).maxexp
    powers = rng.integers(-reach, reach, x.shape, "int32") >> rng.integers(0, 4, x.shape, "int32")
    with np.errstate(all="ignore"):
        assert_identical(lmmc.ldexp(lmmc.tensor(x), lmmc.tensor(powers)), np.ldexp(x, powers))


@pytest.mark.parametrize("dtype", FLOATS)
def test_nextafter(dtype, isa):
    x, y = np.meshgrid(any_floats(np.random.default_rng(1), dtype, 300), special_values(dtype))
    with np.errstate(all="ignore"):
        expected = np.where(x == y, y, np.nextafter(x, y))
    assert_identical(lmmc.tensor(x).nextafter(lmmc.tensor(y)), expected)


def test_nextafter_in_bfloat16(isa):
    x = tensor_of([1, -1, 0, np.inf, np.nan], "bfloat16")
    expected = [1 + 2**-7, -1 + 2**-8, 2.0**-133, (2 - 2**-7) * 2.0**127, np.nan]
    assert_holds(x.nextafter(2), expected, "bfloat16")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_rounding_to_decimals(dtype, isa):
    x = random_array(np.random.default_rng(2), (300,), dtype) * 300
    for decimals in (-2, -1, 0, 1, 3):
        assert_identical(lmmc.from_numpy(x).round(decimals=decimals), np.round(x, decimals))
    extremes = np.array([np.finfo(dtype).max, -np.inf, np.nan, -0.0], dtype)
    for decimals in (3, 400):
        assert_identical(lmmc.tensor(extremes).round(decimals=decimals), extremes)
    assert lmmc.tensor(extremes[:2]).round(decimals=-400).tolist() == [0, -np.inf]


@pytest.mark.parametrize("exponent", [0, 1, 2, -1, -2, -0.5])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_cheap_powers_keep_the_special_values(dtype, exponent, isa):
    x = any_floats(np.random.default_rng(3), dtype)
    with np.errstate(all="ignore"):
        expected = rounded(np.power(x.astype("longdouble"), np.full(x.shape, exponent)), dtype)
    result = (lmmc.tensor(x) ** exponent).numpy()
    np.testing.assert_allclose(
        result, expected, 3 * EPSILON[dtype], np.finfo(dtype).smallest_subnormal
    )
    assert (np.signbit(result) == np.signbit(expected))[~np.isnan(expected)].all()


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_isclose(dtype, isa):
    rng = np.random.default_rng(4)
    a, b = sample(rng, (2, 300), dtype)
    if a.dtype.kind == "f":
        a, b = np.meshgrid(special_values(dtype), special_values(dtype))
    wide = a.dtype if a.dtype.kind in "fc" and dtype != "float16" else "float64"
    for equal_nan in (False, True):
        with np.errstate(all="ignore"):
            expected = np.isclose(a.astype(wide), b.astype(wide), 0.5, 0.25, equal_nan)
        found = tensor_of(a, dtype, rng).isclose(tensor_of(b, dtype, rng), 0.5, 0.25, equal_nan)
        assert_same(found, expected)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_the_distance_between_integers_is_exact(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    found = tensor_of([high, high - 1, high - 2, low], dtype).isclose(high, rtol=0, atol=1.5)
    assert found.tolist() == [True, True, False, False]


def test_equal_looks_at_every_slab():
    rng = np.random.default_rng(5)
    for shape in [(40_000,), (1, 200, 300), (3, 5000)]:
        values = sample(rng, shape, "int16")
        a, b = tensor_of(values, "int16", rng), tensor_of(values, "int32", rng)
        assert a.equal(b)
        for position in (0, 1023, 1024, 1025, values.size // 2, values.size - 1):
            b.flat[position] += 1
            assert not a.equal(b)
            b.flat[position] -= 1


@pytest.mark.parametrize("dtype", [*FLOATS, "bfloat16", "complex64"])
def test_nan_to_num_defaults_to_the_finite_extremes(dtype):
    greatest = (2 - 2**-7) * 2.0**127 if dtype == "bfloat16" else np.finfo(dtype).max
    x = tensor_of([np.nan, np.inf, -np.inf, 2], dtype)
    assert_holds(x.nan_to_num(), [0, greatest, -greatest, 2], dtype)


def test_prelu_weights_the_second_axis(isa):
    x, weights = random_array(np.random.default_rng(6), (2, 3, 50)), np.float32([0.5, -2, 3])
    found = lmmc.from_numpy(x).prelu(lmmc.tensor(weights))
    assert_same(found, np.where(x > 0, x, x * weights[:, None]))


def test_conj_copies_only_complex_tensors():
    z, x = lmmc.tensor([1 + 2j]), lmmc.ones(2)
    conjugate = z.conj()
    z.zero_()
    assert values_of(conjugate) == [1 - 2j]
    assert not conjugate.is_conj()
    assert x.conj() is x


def test_settings_are_real_numbers(no_leaks):
    x = lmmc.ones(2)
    before = bytes_of(x)
    for call in [
        lambda: x.nan_to_num_(1j),
        lambda: x.hardshrink(x),
        lambda: x.isclose(x, rtol="1"),
        lambda: x.addcmul_(x, x, value=None),
        lambda: x.round_(decimals=0.5),
    ]:
        with refused(TypeError):
            call()
    assert bytes_of(x) == before
