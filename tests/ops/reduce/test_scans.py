"""Running totals and softmax against NumPy, at sizes that need stretches, bands and threads."""

import math

import numpy as np
import pytest

import lmmc

from samples import (
    ALL_DTYPES,
    EPSILON,
    assert_holds,
    assert_same,
    bytes_of,
    kind,
    name_of,
    random_shape,
    refused,
    rounded,
    sample,
    tensor_of,
    threads,
    values_of,
)

FLOATS = [dtype for dtype in ALL_DTYPES if kind(dtype) == "f"]
REAL = [dtype for dtype in ALL_DTYPES if kind(dtype) != "c"]
SHAPES = [(9001,), (2, 4500), (4500, 3), (70, 131), (9, 1100), (1100, 17), (40, 5, 3), (3, 66, 35)]


def cases(rng):
    for shape in [*SHAPES, *(random_shape(rng) for _ in range(6))]:
        for axis in range(len(shape)):
            for layout in (None, rng):
                yield shape, axis, layout


def log_softmax(x, axis):
    shifted = x - x.max(axis, keepdims=True, initial=-np.inf)
    with np.errstate(divide="ignore"):
        return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def assert_near(result, expected, dtype, roundings, floor=0):
    """Within some roundings of the expected size, or of `floor` where that is larger."""
    assert (name_of(result.dtype), result.shape) == (dtype, expected.shape)
    bound = EPSILON[dtype] * (1 if result.itemsize == 2 else roundings)
    if dtype == "float16":
        floor = max(floor, 2**-14)
    assert (abs(values_of(result) - expected) <= bound * np.maximum(abs(expected), floor)).all()


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_running_sums_and_products(dtype, isa):
    """Small whole terms and unit factors keep every total exact."""
    rng = np.random.default_rng(0)
    wide = {"b": "int64", "i": "int64", "f": "float64", "c": "complex128"}[kind(dtype)]
    wide = "uint64" if dtype == "uint64" else wide
    units = [1, -1, 1j] if kind(dtype) == "c" else [1, -1]
    for shape, axis, layout in cases(rng):
        terms = factors = sample(rng, shape, dtype)
        if kind(dtype) in "fc":
            terms, factors = np.round(4 * terms), rounded(rng.choice(units, shape), dtype)
        elif kind(dtype) == "i":
            factors = factors | 1
        for name, x in (("cumsum", terms), ("cumprod", factors)):
            result = getattr(tensor_of(x, dtype, layout), name)(axis)
            expected = getattr(np, name)(x.astype(wide), axis)
            assert_holds(result, expected, wide if kind(dtype) in "bi" else dtype)


@pytest.mark.parametrize("dtype", REAL)
def test_running_extremes(dtype, isa):
    rng = np.random.default_rng(1)
    for shape, axis, layout in cases(rng):
        x = sample(rng, shape, dtype)
        if kind(dtype) == "f":
            x = np.where(rng.random(shape) < 0.001, np.nan, np.round(4 * x))
        positions = np.indices(shape)[axis]
        name, choose = [("cummin", np.minimum), ("cummax", np.maximum)][rng.integers(2)]
        values, indices = getattr(tensor_of(x, dtype, layout), name)(axis)
        expected = choose.accumulate(x, axis)
        assert_holds(values, expected, dtype)
        assert_same(indices, np.maximum.accumulate(positions * ((x == expected) | (x != x)), axis))


@pytest.mark.parametrize("dtype", FLOATS)
def test_softmax_and_logcumsumexp(dtype, isa):
    rng = np.random.default_rng(2)
    for shape, axis, layout in cases(rng):
        x = rounded(np.round(rng.standard_normal(shape) * 64) / 64, dtype)
        tensor, x = tensor_of(x, dtype, layout), x.astype("longdouble" if "64" in dtype else "d")
        logs = log_softmax(x, axis)
        assert_near(tensor.softmax(axis), np.exp(logs), dtype, 4)
        assert_near(tensor.log_softmax(axis), logs, dtype, 4, floor=1)
        running = np.log(np.exp(x).cumsum(axis))
        assert_near(tensor.logcumsumexp(axis), running, dtype, 4, floor=1)


@pytest.mark.parametrize("shape", [(1, 2_000_000), (2_000_000, 1), (250_000, 16)])
def test_long_float32_axes_stay_accurate(shape):
    x = np.random.default_rng(3).random(shape, "float32")
    axis, tensor, wide = int(np.argmax(shape)), lmmc.from_numpy(x), x.astype("float64")
    assert_near(tensor.cumsum(axis), wide.cumsum(axis), "float32", 0.501)
    assert_near(tensor.softmax(axis), np.exp(log_softmax(wide, axis)), "float32", 4)


@pytest.mark.parametrize("lines", [1, 9])
def test_long_float64_axes_stay_accurate(lines, isa):
    """Equal terms and equal steps round the same way each time, so their errors would pile up."""
    count = 100_000
    steps = np.arange(count)[:, None].repeat(lines, 1)
    tenths = lmmc.full((count, lines), 0.1, dtype=lmmc.float64)
    assert_near(tenths.cumsum(0), 0.1 * (steps + 1), "float64", 4)
    both_parts = (tenths * (1 - 2j)).cumsum(0)
    assert_near(both_parts.imag, -0.2 * (steps + 1), "float64", 4)

    tenths[0] = 1
    terms = np.exp(np.where(steps, 0.1, 1) - 1)
    assert_near(tenths.softmax(0), terms / math.fsum(terms[:, 0]), "float64", 8)
    assert_near(tenths.logcumsumexp(0), 1 + np.log1p(steps * terms[1]), "float64", 4)
    for rise in (2.0**-20, 2.0**-12):
        geometric = np.log(np.expm1(rise * (steps + 1)) / np.expm1(rise))
        assert_near(lmmc.tensor(rise * steps).logcumsumexp(0), geometric, "float64", 4, floor=1)


def test_a_float64_sum_neither_falls_nor_moves_on_a_zero(isa):
    rng = np.random.default_rng(5)
    x = rng.random((9, 5000)) ** 40 * rng.integers(2, size=(9, 5000))
    sums = lmmc.from_numpy(x).cumsum(1)
    rises = np.diff(sums.numpy())
    assert (rises >= 0).all()
    assert not rises[x[:, 1:] == 0].any()
    assert bytes_of(lmmc.from_numpy(x.T.copy()).cumsum(0).T) == bytes_of(sums)


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_a_lone_line_has_the_bits_that_it_has_among_others(dtype, isa):
    x = lmmc.from_numpy(sample(np.random.default_rng(7), (5, 3001), dtype))
    for scan in (lmmc.cumsum, lambda x, axis: (x / x.abs()).cumprod(axis)):
        assert bytes_of(scan(x[1], 0)) == bytes_of(scan(x, 1)[1])


@pytest.mark.parametrize("shape", [(40, 1100), (1100, 40)])
def test_more_complex128_lines_than_a_stretch_holds(shape, isa):
    x = np.round(4 * sample(np.random.default_rng(6), shape, "complex128"))
    assert_same(lmmc.from_numpy(x).cumsum(int(np.argmin(shape))), x.cumsum(np.argmin(shape)))


@pytest.mark.parametrize("axis", [0, 1])
def test_running_sums_keep_infinities(axis, isa):
    x = np.tile([1, np.inf, *[1] * 70, -np.inf, 1], (9, 1))
    x = np.ascontiguousarray(x if axis else x.T)
    with np.errstate(invalid="ignore"):
        assert_same(lmmc.from_numpy(x).cumsum(axis), x.cumsum(axis))


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_infinities_and_extreme_magnitudes(dtype, axis, isa):
    inf, nan = np.inf, np.nan
    lines = [[-inf, 0, 0], [-inf, -inf, -inf], [1, inf, inf], [0, nan, 1], [-1e30, 1e30, 1e30]]
    half = np.log(0.5)
    answers = {
        "softmax": [[0, 0.5, 0.5], [nan] * 3] * 2 + [[0, 0.5, 0.5]],
        "log_softmax": [[-inf, half, half], [nan] * 3] * 2 + [[-2e30, half, half]],
        "logcumsumexp": [[-inf, 0, -half], lines[1], lines[2], [0, nan, nan], lines[4]],
    }
    for padding in (0, 40):  # of terms that add nothing
        x = np.pad(np.tile(lines, (2, 1)), [(0, 0), (padding, 0)], constant_values=-inf)
        tensor = tensor_of(x if axis else x.T, dtype)
        for name, expected in answers.items():
            result = getattr(tensor, name)(axis).numpy()
            np.testing.assert_allclose((result if axis else result.T)[:5, padding:], expected, 1e-6)


@pytest.mark.parametrize("name", ["cumsum", "cumprod", "logcumsumexp", "softmax", "log_softmax"])
def test_threads_and_writing_over_the_input_change_no_bit(name):
    rng = np.random.default_rng(4)
    scan = getattr(lmmc, name)
    for dtype in ("float32", "float64", "bfloat16"):
        for shape, axis, layout in cases(rng):
            x = tensor_of(sample(rng, (2, *shape), dtype), dtype, layout)
            results = set()
            for count in (1, 2, 7):
                with threads(count):
                    results.add(bytes_of(scan(x, axis + 1)))
            assert len(results) == 1
            expected = scan(x, axis + 1).double().numpy()
            assert scan(x, axis + 1, out=x) is x
            np.testing.assert_allclose(values_of(x), expected, 8 * EPSILON[dtype], EPSILON[dtype])


def test_an_overlapping_output_sees_the_input_as_it_was():
    x = lmmc.tensor([1, 2, 4, 8])
    lmmc.cumsum(x[:-1], 0, out=x[1:])
    assert x.tolist() == [1, 1, 3, 7]


def test_a_repeated_input():
    rows = lmmc.tensor([1.0, 2.0] * 20).expand(50, 40)
    assert_same(rows.cumsum(0), rows.numpy().cumsum(0))
    assert_same(rows.cumsum(1), rows.numpy().cumsum(1))


def test_dtype_converts_the_terms_first():
    x = lmmc.tensor([1.75, 2049, 100])
    assert_holds(x.cumsum(0, dtype=lmmc.int32), [1, 2050, 2150], "int32")
    assert_holds(x[1:].cumsum(0, dtype=lmmc.float16), [2048, 2148], "float16")
    assert lmmc.tensor([100, 100], dtype=lmmc.int8).cumsum_(0).tolist() == [100, -56]
    wide = lmmc.cumsum(lmmc.tensor([1, 2.0**-40]), 0, out=lmmc.empty(2, dtype=lmmc.float64))
    assert wide.tolist() == [1, 1 + 2**-40]


def test_refusals(no_leaks):
    x = lmmc.ones(2, 3)
    with refused(IndexError, "cumsum: axis 2"):
        x.cumsum(2)
    with refused(TypeError, "softmax: not defined for int64"):
        x.long().softmax(0)
    with refused(TypeError, "in place"):
        x.cumsum_(0, dtype=lmmc.float64)
    with refused(TypeError, "int64"):
        lmmc.cummax(x, 0, out=(x, lmmc.empty(0, dtype=lmmc.int8)))
