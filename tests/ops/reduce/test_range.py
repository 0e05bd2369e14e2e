"""Reductions, scans, pools and norms whose steps would leave the range, unlike their results."""

import math
from fractions import Fraction

import numpy as np
import pytest

import lmmc
from lmmc.nn import functional as F

from samples import bytes_of, tensor_of, threads, values_of

FLOATS = ["float32", "float64"]
SHAPES = [(3,), (1000,), (40_001,), (70, 3), (3, 70), (67, 130), (5, 9, 11)]


def assert_close(result, expected, roundings=8):
    expected = np.asarray(expected)
    tolerance = roundings * lmmc.finfo(result.dtype).eps
    np.testing.assert_allclose(values_of(result), expected, tolerance, 0)


def greatest_power(dtype):
    return 2.0 ** (np.finfo(dtype).maxexp - 1)


@pytest.mark.parametrize("dtype", [*FLOATS, "complex64", "complex128"])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_means_of_the_greatest_numbers(isa, dtype, shape):
    rng, unit = np.random.default_rng(0), greatest_power(dtype)
    small = rng.uniform(1, 1.9, shape).astype("float32").astype("float64")
    if "complex" in dtype:
        small = small + 1j * small[::-1]
    x = tensor_of((small * unit).astype(dtype), dtype, rng)
    for axis in (None, *range(len(shape))):
        assert_close(x.mean(axis), small.mean(axis) * unit)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("count", [2, 9, 200, 30_000])
def test_sums_that_come_back(isa, dtype, count):
    unit = greatest_power(dtype)
    signs = np.repeat([1.0, -1.0], [count, count - 1])
    x, ones = lmmc.tensor((signs * unit).astype(dtype)), lmmc.tensor(np.ones(len(signs), dtype))
    assert x.sum().item() == x.nansum().item() == unit
    assert x.dot(ones).item() == (x / 4).dot(ones * 4).item() == unit
    assert lmmc.stack([x, ones], 1).sum(0).tolist() == [unit, 1.0 * len(signs)]
    for sums in (x.cumsum(0), x.clone().cumsum_(0), x.expand(9, -1).T.contiguous().cumsum(0)[:, 8]):
        assert sums[[0, 1, -2, -1]].tolist() == [unit, math.inf, math.inf, unit]
    x[-1] = -math.inf
    assert x.sum().item() == x.cumsum(0)[-1].item() == -math.inf


def test_a_sum_that_is_redone_leaves_the_others_and_has_the_same_bits_everywhere():
    rng = np.random.default_rng(0)
    x = lmmc.tensor(rng.standard_normal((300, 400), np.float32))
    before = x.abs().mean(1)
    x[7], x[9, 3] = 1e38, math.nan
    after = x.abs().mean(1)
    assert after[7].item() == np.float32(1e38)
    assert after[9].isnan()
    assert bytes_of(after[10:]) == bytes_of(before[10:])
    with threads(1):
        assert bytes_of(lmmc.compile(lambda x: x.abs().mean(1))(x)) == bytes_of(after)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("exponent", [-1000, -660, 510, 660, 1023])
def test_deviations_of_very_large_and_small_doubles(shape, exponent):
    rng, unit = np.random.default_rng(0), 2.0**exponent
    small = rng.uniform(-1, 1, shape)
    x = tensor_of(small * unit, "float64", rng)
    for axis in (None, *range(len(shape))):
        assert_close(x.std(axis), small.std(axis, ddof=1) * unit)
        if exponent == 510:
            assert_close(x.var(axis), small.var(axis, ddof=1) * unit * unit)
    assert lmmc.full(shape, unit, dtype=lmmc.float64).std().item() == 0


def test_a_deviation_mends_overflow_and_underflow_together():
    x = lmmc.tensor([[1e200, -1e200], [1e-200, -1e-200], [1, -1], [1e200] * 2], dtype=lmmc.float64)
    assert_close(x.std(1), np.array([1e200, 1e-200, 1, 0]) * 2**0.5)


@pytest.mark.parametrize("dtype", [*FLOATS, "complex64", "complex128"])
@pytest.mark.parametrize("count", [3, 50, 9000])
@pytest.mark.parametrize("sign", [1, -1])
def test_products_that_come_back(isa, dtype, count, sign):
    step = sign * (np.finfo(dtype).maxexp - 20)
    powers = np.repeat([step, -step], count)
    phases = np.resize([1j, -1] if "complex" in dtype else [1, -1], 2 * count)
    factors = (np.ldexp(1.0, powers) * phases).astype(dtype)
    factors[0] *= 1.2345
    first = factors[0] / 2.0**step / phases[0]
    x = lmmc.tensor(factors)
    for lines, axis in ((x, 0), (x.repeat(9, 1), 1), (x[:, None].repeat(1, 19), 0)):
        assert_close(lines.prod(axis), first * phases.prod(), 1)
        running = lines.cumprod(axis)
        assert_close(running.select(axis, -1), first * phases.prod(), 1)
        assert_close(running.select(axis, -2), first * phases[:-1].prod() * 2.0**step, 1)


@pytest.mark.parametrize("dtype", FLOATS)
def test_products_with_zeros_infinities_and_subnormals(isa, dtype):
    def product(values):
        x = lmmc.tensor(np.array(values, dtype))
        np.testing.assert_equal(x.cumprod(0)[-1].item(), x.prod().item())
        return x.prod().item()

    least = float(np.finfo(dtype).smallest_subnormal)
    assert product(range(400)) == product(range(399, -1, -1)) == 0
    assert product(range(1, 400)) == product([1e-30] * 99 + [math.inf]) == math.inf
    assert math.isnan(product([0, *range(1, 400), math.inf]))
    assert product([3 * least, 0.375, greatest_power(dtype)]) == float(
        Fraction(least) * Fraction(greatest_power(dtype)) * Fraction(9, 8)
    )


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("shape", [(1, 2, 4, 6), (2, 17, 6, 150)], ids=str)
def test_average_pools_of_the_greatest_numbers(isa, dtype, shape):
    small = np.random.default_rng(0).uniform(1, 1.9, shape).astype(dtype)
    unit = greatest_power(dtype)
    expected = small.astype("float64").reshape(*shape[:2], -1, 2, shape[3] // 3, 3).mean((3, 5))
    x = lmmc.tensor(small) * unit
    for images in (x, x.contiguous(memory_format=lmmc.channels_last)):
        assert_close(F.avg_pool2d(images, (2, 3)), expected * unit)
        assert_close(F.adaptive_avg_pool2d(images, 1), small.mean((2, 3), "d", None, True) * unit)


@pytest.mark.parametrize(
    ("dtype", "exponent"),
    [("float32", -140), ("float32", 127), ("float64", -1060), ("float64", -600), ("float64", 600),
     ("float64", 1023)],
)  # fmt: skip
def test_norm_layers_at_any_scale(isa, dtype, exponent):
    small = np.random.default_rng(0).integers(-15, 16, (3, 37)) / 8
    x = lmmc.tensor(np.ldexp(small, exponent).astype(dtype))
    eps, bound = (1e-5 if exponent > 0 else 0), 16 * np.finfo(dtype).eps
    for layer, terms in ((F.layer_norm, small - small.mean(1, keepdims=True)), (F.rms_norm, small)):
        expected = terms / np.sqrt((terms**2).mean(1, keepdims=True))
        np.testing.assert_allclose(layer(x, (37,), eps=eps).numpy(), expected, 0, bound)
    assert not F.layer_norm(x[:1, :1].expand(2, 37), (37,), eps=1e-300).any()


@pytest.mark.parametrize("length", [4, 50])
def test_infinite_elements_share_a_softmax(isa, length):
    rows = np.ones((9, length), "float32")
    rows[:, [0, 2]] = np.inf
    expected = (rows == np.inf) / 2
    for x, axis in ((lmmc.tensor(rows), 1), (lmmc.tensor(rows.T.copy()), 0)):
        assert_close(x.softmax(axis).movedim(axis, 1), expected)
        assert_close(x.log_softmax(axis).exp().movedim(axis, 1), expected)


def test_a_pool_with_its_own_divisor():
    x = lmmc.full((1, 3, 3), 2.0**127)
    assert F.avg_pool2d(x, 3, divisor_override=-18).item() == -(2.0**126)


@pytest.mark.parametrize("unit", [2.0**600, 2.0**-600])
def test_a_weighted_mean_of_losses(unit):
    scores, weight = (lmmc.tensor(x, dtype=lmmc.float64) * unit for x in ([[1, 5]] * 2, [3, 1]))
    assert F.nll_loss(scores, lmmc.tensor([0, 1]), weight).item() == -2 * unit
