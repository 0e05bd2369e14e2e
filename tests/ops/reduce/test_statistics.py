"""Products, truth tests, variances, norms and logsumexp, against NumPy in extended precision."""

import itertools
import math

import mpmath
import numpy as np
import pytest
from test_reductions import axis_subsets

import lmmc
from lmmc.linalg import vector_norm

from samples import (
    ALL_DTYPES,
    EPSILON,
    assert_holds,
    assert_same,
    bytes_of,
    kind,
    random_array,
    refused,
    rounded,
    sample,
    tensor_of,
    threads,
    values_of,
)

# Between them: one run, rows and columns with tails, short rows, several tiles, and chunks.
SHAPES = [(1,), (7,), (131,), (3, 5), (9, 35), (4, 1, 19), (40_003,), (11_001, 3), (37, 1100)]
ORDERS = [0, 1, 2, math.inf, -math.inf, 3, 0.5, -1.5]
FLOATS = ["float32", "float64"]
INEXACT = [*FLOATS, "float16", "bfloat16", "complex64", "complex128"]


def cases(rng, values, dtype):
    for axes in axis_subsets(values.ndim):
        yield tensor_of(values, dtype, rng if rng.random() < 0.5 else None), axes


def extended(values):
    return values.astype(np.clongdouble if values.dtype.kind == "c" else np.longdouble)


def exact_sum(terms, axes):
    """NumPy adds pairwise only along the last axis."""
    kept = [size for axis, size in enumerate(terms.shape) if axis not in axes]
    rows = np.moveaxis(terms, axes, range(-len(axes), 0)).reshape(*kept, -1)
    return np.ascontiguousarray(rows).sum(-1)


def exact_var(values, axes):
    values = extended(values)
    count = math.prod(values.shape[axis] for axis in axes)
    for _ in range(2):
        values = values - np.expand_dims(exact_sum(values, axes), axes) / count
    return exact_sum(abs(values) ** 2, axes) / count


def exact_norm(values, order, axes):
    magnitudes = abs(extended(values))
    if math.isinf(order):
        return magnitudes.max(axes) if order > 0 else magnitudes.min(axes)
    if order == 0:
        return np.count_nonzero(values, axes)
    with np.errstate(divide="ignore"):
        return exact_sum(magnitudes.astype("float64") ** order, axes) ** (1 / order)


def assert_near(tensor, expected, dtype, roundings, absolute=0):
    expected = np.asarray(expected, "complex128" if tensor.dtype.is_complex else "float64")
    with np.errstate(over="ignore"):
        overflows = np.isinf(rounded(expected, dtype)) & np.isfinite(expected)
    roundings = 1 if dtype in ("float16", "bfloat16") else roundings
    error = roundings * EPSILON[dtype]
    floor = 2**-24 * (dtype == "float16") + absolute * error
    assert tensor.shape == expected.shape
    actual = values_of(tensor)
    np.testing.assert_allclose(actual, np.where(overflows, np.inf, expected), error, floor)


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_truth(dtype, isa):
    rng = np.random.default_rng(0)
    for shape, share in itertools.product(SHAPES, [0.0001, 0.5, 0.9999]):
        values = sample(rng, shape, dtype)
        values = np.where(rng.random(shape) < share, values + (values == 0), 0).astype(values.dtype)
        truth_dtype = "uint8" if dtype == "uint8" else "bool"
        for tensor, axes in cases(rng, values, dtype):
            assert_holds(tensor.all(axes), values.all(axes), truth_dtype)
            assert_holds(tensor.any(axes), values.any(axes), truth_dtype)
            assert_holds(tensor.count_nonzero(axes), np.count_nonzero(values, axes), "int64")


def test_what_counts_as_non_zero(isa):
    assert lmmc.tensor([-0.0, 0, math.nan, 1e-45] * 50).count_nonzero().item() == 100
    assert lmmc.tensor([0, 1j, 1, complex(-0.0, -0.0)] * 50).count_nonzero().item() == 100
    flags = lmmc.tensor([[2, 128, 255, 1] * 50] * 20, dtype=lmmc.uint8).view(lmmc.bool)
    assert flags.all().item() and flags.all(0).all().item()
    assert flags.sum().item() == flags.count_nonzero(0).sum().item() == 4000


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", *INEXACT])
def test_prod(dtype, isa):
    rng = np.random.default_rng(1)
    for shape in SHAPES:
        if kind(dtype) in "fc":  # factors whose products are exact
            factors = [1, -1, 1j, -1j] if kind(dtype) == "c" else [1, -1]
            values = rounded(rng.choice(factors, shape), dtype)
            np.multiply.at(values.reshape(-1), rng.integers(values.size, size=4), [3, 5, 0.5, 2])
            result_dtype = dtype
        else:
            values = sample(rng, shape, dtype) | (dtype != "bool")
            result_dtype = "uint64" if dtype == "uint64" else "int64"
        for tensor, axes in cases(rng, values, dtype):
            assert_holds(tensor.prod(axes), values.prod(axes), result_dtype)


def test_float32_is_multiplied_in_float64():
    assert lmmc.tensor([2.0**100, 2.0**100, 2.0**-120]).prod().item() == 2.0**80


@pytest.mark.parametrize("dtype", INEXACT)
def test_nansum(dtype, isa):
    rng = np.random.default_rng(2)
    for shape in SHAPES:
        values = np.where(rng.random(shape) < 0.3, np.nan, rng.integers(-9, 10, shape))
        if kind(dtype) == "c":  # NaN in either part
            values = values.astype(dtype)
            values.imag = np.where(rng.random(shape) < 0.3, np.nan, 2)
        for tensor, axes in cases(rng, values, dtype):
            assert_holds(tensor.nansum(axes), np.nansum(values, axes), dtype)


def test_nanmean_of_complex_numbers():
    assert lmmc.tensor([1j, complex(5, math.nan), 2 + 3j]).nanmean().item() == 1 + 2j


def test_var_mean_keeps_an_infinite_mean():
    variance, mean = lmmc.var_mean(lmmc.tensor([1, math.inf, 2]))
    assert math.isnan(variance.item()) and mean.item() == math.inf


@pytest.mark.parametrize("dtype", INEXACT)
def test_var_and_std(dtype, isa):
    rng = np.random.default_rng(3)
    for shape, mean in itertools.product(SHAPES, [0, 0.01 / EPSILON[dtype]]):
        values = rounded(sample(rng, shape, dtype) + mean, dtype)
        for tensor, axes in cases(rng, values, dtype):
            expected = exact_var(values, axes)
            assert_near(tensor.var(axes, correction=0), expected, dtype, 8)
            assert_near(tensor.std(axes, correction=0), np.sqrt(expected), dtype, 4)


@pytest.mark.parametrize("dtype", FLOATS)
def test_var_of_trends_outliers_and_constants(dtype):
    count = 200_000
    outlier_first = np.r_[1e6, np.random.default_rng(4).standard_normal(count - 1)]
    for values in [np.arange(count) / 3 + 1e5, outlier_first, np.full(count, 0.1)]:
        values = rounded(values, dtype)
        column, expected = tensor_of(values, dtype)[:, None], exact_var(values, (0,))
        assert_near(column.var(correction=0), expected, dtype, 8)
        assert_near(column.expand(-1, 17).clone().var(0, False)[-1], expected, dtype, 8)


def test_std_of_float32_survives_its_whole_range():
    for scale in (2.0**126, 2.0**-140):
        assert lmmc.tensor([scale, -scale] * 50).std(correction=0).item() == scale
    assert lmmc.tensor([1e200, -1e200, 0], dtype=lmmc.float64).var().item() == math.inf


@pytest.mark.parametrize("dtype", INEXACT)
def test_vector_norm(dtype, isa):
    rng = np.random.default_rng(5)
    for shape in SHAPES:
        values = sample(rng, shape, dtype)
        for (tensor, axes), order in itertools.product(cases(rng, values, dtype), ORDERS):
            expected = exact_norm(values, order, axes)
            assert_near(vector_norm(tensor, order, axes), expected, dtype, 8)


def as_row_and_columns(values, dtype):
    """Tensors that each reduce to the same answer over axis 0."""
    row = tensor_of(values, dtype)
    return row, row[:, None].expand(-1, 19).clone()


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("order", [2, 3, 50, -2, 0.5])
def test_norms_overflow_only_if_the_result_does(order, dtype, isa):
    limits, rng = np.finfo(dtype), np.random.default_rng(6)
    sweep = np.exp2(np.linspace(limits.minexp, limits.maxexp - 20, 1100))
    noise = rng.uniform(1, 2, 40)
    for values in [noise * (limits.max / 2**13), noise * limits.tiny * 8, sweep, sweep[::-1]]:
        values = rounded(values, dtype)
        with mpmath.workprec(100):
            total = mpmath.fsum(mpmath.mpf(value) ** order for value in values.tolist())
            expected = float(total ** (1 / mpmath.mpf(order)))
        for tensor in as_row_and_columns(values, dtype):
            assert_near(vector_norm(tensor, order, 0).view(-1)[-1], expected, dtype, 8)


def test_norms_at_the_ends_of_the_range():
    for scale in (1, 2.0**1020, 2.0**-1074):
        sides = lmmc.tensor([5 * scale, -12 * scale], dtype=lmmc.float64)
        assert vector_norm(sides).item() == 13 * scale
        assert vector_norm(sides.view(lmmc.complex128)).item() == 13 * scale
    far_apart = lmmc.tensor([1e30, 1e-30])
    assert vector_norm(far_apart, 0.02).item() == pytest.approx((10**0.6 + 10**-0.6) ** 50, 1e-5)


def exact_logsumexp(values, axes):
    values = extended(values)
    shift = np.nan_to_num(values.max(axes, keepdims=True), nan=0, posinf=0, neginf=0)
    with np.errstate(all="ignore"):
        terms = np.exp((values - shift).astype("float64"))
        return np.log(exact_sum(extended(terms), axes)) + shift.squeeze(axes)


@pytest.mark.parametrize("dtype", [*FLOATS, "bfloat16"])
def test_logsumexp(dtype, isa):
    rng = np.random.default_rng(7)
    for shape, (scale, mean) in itertools.product(SHAPES, [(1, 0), (30, -1000), (1e30, 0)]):
        values = rounded(sample(rng, shape, dtype) * scale + mean, dtype)
        for tensor, axes in cases(rng, values, dtype):
            assert_near(tensor.logsumexp(axes), exact_logsumexp(values, axes), dtype, 4, absolute=1)


@pytest.mark.parametrize("slope", [1e-6, 1e-3, 1])
def test_rising_input_does_not_gather_error(slope):
    values = (np.arange(200_000) * slope + 1).astype("float32")
    for tensor in as_row_and_columns(values, "float32"):
        assert_near(tensor.logsumexp(0).view(-1)[-1], exact_logsumexp(values, (0,)), "float32", 4)
        assert_near(
            vector_norm(tensor, 3, 0).view(-1)[-1], exact_norm(values, 3, (0,)), "float32", 4
        )


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("shape", [(7,), (40_003,), (1100, 37)])
def test_special_values_anywhere(shape, dtype, isa):
    rng = np.random.default_rng(8)
    places = [[0], [-1], [5, -2], slice(-3), slice(None)]
    for special, place in itertools.product([np.nan, np.inf, -np.inf, 0], places):
        values = sample(rng, shape, dtype)
        values.flat[place] = special
        tensor = lmmc.from_numpy(values)
        wide = values.astype("float64")
        for axis in range(len(shape)):
            with np.errstate(all="ignore"):
                pairs = [(tensor.var(axis), wide.var(axis, ddof=1))]
                pairs += [(tensor.logsumexp(axis), np.log(np.exp(wide).sum(axis)))]
                for order in ORDERS:
                    expected = np.linalg.norm(wide, order, axis)
                    pairs += [(vector_norm(tensor, order, axis), expected)]
            for result, expected in pairs:
                np.testing.assert_allclose(result.numpy(), expected, 1e-5)


@pytest.mark.parametrize("shape", [(300_001,), (700, 300), (70_001, 3)])
def test_same_bits_on_any_number_of_threads(shape):
    rng = np.random.default_rng(9)
    for dtype, axes in itertools.product(FLOATS, axis_subsets(len(shape))):
        x, results = lmmc.from_numpy(random_array(rng, shape, dtype)), set()
        near_one = x / 1000 + 1
        for count in (1, 2, 7):
            with threads(count):
                found = x.var(axes), x.logsumexp(axes), vector_norm(x, 2, axes), near_one.prod(axes)
                results.add(b"".join(map(bytes_of, found)))
        assert len(results) == 1


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_complex_matrix_vector_products(dtype, isa):
    rng = np.random.default_rng(10)
    for rows, depth in [(1, 1), (1, 70_001), (3, 1029), (100, 19), (1100, 37)]:
        real, imag = rng.integers(-9, 10, (2, rows + 1, depth))
        values = (real + 1j * imag).astype(dtype)
        vector = tensor_of(values[0], dtype, rng)
        for matrix in (tensor_of(values[1:], dtype), tensor_of(values[1:].T, dtype).T):
            assert_same(matrix @ vector, values[1:] @ values[0])


def test_the_norm_of_complex_numbers_of_the_highest_rank():
    assert_same(vector_norm(lmmc.full((1,) * 15 + (4,), 3 + 4j)), np.float32(10))


def test_bad_arguments(no_leaks):
    tensor = lmmc.ones(2, 3)
    for function in (lmmc.var, lmmc.std, vector_norm):
        with refused(TypeError, "not defined for int64"):
            function(tensor.long())
    with refused(TypeError, "not both"):
        tensor.var(0, True, correction=1)
    with refused(TypeError, "a real number"):
        vector_norm(tensor, "fro")
    with refused(TypeError, "float16"):
        vector_norm(tensor, dtype=lmmc.float16)
    with refused(ValueError, "no elements"):
        vector_norm(tensor[:0], -1, 0)
    with refused(ValueError, "expected 5 coordinates"):  # PyTorch broadcasts their one inner pair
        lmmc.gradient(lmmc.ones(5), spacing=[lmmc.arange(3)])
