"""Ranking, searching and counting, against NumPy, at sizes that reach every path."""

import bisect
import math

import numpy as np
import pytest

import lmmc

from op_samples.table import REAL
from samples import (
    INTEGERS,
    assert_holds,
    assert_same,
    bytes_of,
    held_as,
    refused,
    rounded,
    sample,
    tensor_of,
    threads,
)

pytestmark = pytest.mark.usefixtures("no_leaks")
LONG = 70_001  # dealt into buckets


def with_ties(rng, shape, dtype):
    """Random values, among which the dtype's extremes and a few others recur."""
    values = sample(rng, shape, dtype)
    if dtype in INTEGERS:
        common = [np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1, 2]
    else:
        common = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0]
    common = rng.choice(np.array(common, held_as(dtype)), shape)
    return np.where(rng.random(shape) < rng.choice([0, 0.02, 0.5]), common, values)


def stable_order(values, axis=-1, descending=False):
    if not descending:
        return np.argsort(values, axis, kind="stable")
    return values.shape[axis] - 1 - np.flip(stable_order(np.flip(values, axis), axis), axis)


def assert_picks(result, values, indices, axis, dtype):
    assert_same(result.indices, indices)
    assert_holds(result.values, np.take_along_axis(values, indices, axis), dtype)


def check_rankings(rng, values, dtype, axis):
    tensor, length = tensor_of(values, dtype, rng), values.shape[axis]
    for descending in (True, False):
        order = stable_order(values, axis, descending)
        assert_picks(tensor.sort(axis, descending), values, order, axis, dtype)
        for k in {1, min(50, length), length // 3, length * 2 // 3}:
            first = order.take(range(k), axis)
            assert_picks(tensor.topk(k, axis, descending), values, first, axis, dtype)
    for k in (1, int(rng.integers(length)) + 1, length):
        assert_picks(tensor.kthvalue(k, axis, True), values, order.take([k - 1], axis), axis, dtype)
    numbers = (values == values).sum(axis, keepdims=True)
    middle = np.maximum(numbers - 1, 0) // 2
    for op, ranks in [
        ("nanmedian", middle),
        ("median", np.where(numbers < length, numbers, middle)),
    ]:
        indices = np.take_along_axis(order, ranks, axis)
        assert_picks(getattr(tensor, op)(axis, True), values, indices, axis, dtype)


@pytest.mark.parametrize("dtype", REAL)
def test_rankings_are_those_of_a_stable_sort(isa, dtype):
    rng = np.random.default_rng(1)
    for length in (1, 2, 3, 8, 9, 32, 33, 64, 65, 128, 129, 700, 5000):
        shape = [2, 1, 2]
        axis = int(rng.integers(3))
        shape[axis] = length
        check_rankings(rng, with_ties(rng, shape, dtype), dtype, axis)


PATTERNS = {
    "normal": lambda rng, n: rng.standard_normal(n).astype("float32"),
    "special": lambda rng, n: np.where(rng.random(n) < 0.1, np.nan, rng.standard_normal(n)),
    "ascending": lambda rng, n: np.arange(n, dtype="float32"),
    "descending": lambda rng, n: -np.arange(n),
    "constant": lambda rng, n: np.zeros(n, "int16"),
    "few values": lambda rng, n: rng.integers(0, 3, n, "uint8"),
    "outliers": lambda rng, n: np.append(rng.integers(-9999, 9999, n - 2), [-(2**63), 2**63 - 1]),
    "every scale": lambda rng, n: rng.integers(0, 2**63, n) >> rng.integers(0, 63, n),
}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_long_rows(isa, pattern):
    rng = np.random.default_rng(2)
    values = PATTERNS[pattern](rng, LONG)
    with threads(int(rng.choice([2, 3])) if isa == "baseline" else 1):
        check_rankings(rng, values, values.dtype.name, 0)


@pytest.mark.parametrize(("shape", "axis"), [((3 * LONG,), 0), ((LONG, 3), 0), ((9000, 3), 1)])
def test_threads_share_a_row_or_take_one_each(shape, axis):
    rng = np.random.default_rng(3)
    with threads(3):
        check_rankings(rng, with_ties(rng, shape, "float32"), "float32", axis)


def test_sorting_keeps_the_bits_of_zeros_and_nans():
    bits = np.array([0xFFC00001, 0x80000000, 0x7FC00002, 0, 0x80000000], "uint32")
    assert (
        bytes_of(lmmc.from_numpy(bits.view("float32")).msort()) == bits[[1, 3, 4, 0, 2]].tobytes()
    )


def test_any_nonzero_byte_is_true():
    flags = lmmc.tensor([7, 0, 1], dtype=lmmc.uint8).view(lmmc.bool)
    assert flags.argsort().tolist() == [1, 0, 2]


def test_mode_is_the_least_commonest_where_it_last_occurs(isa):
    rng = np.random.default_rng(4)
    for length in (1, 6, 300, LONG):
        values = rng.integers(0, 20, length)
        commonest = np.bincount(values).argmax()
        result = tensor_of(values, "int8", rng).mode()
        assert (result.values, result.indices) == (
            commonest,
            np.flatnonzero(values == commonest)[-1],
        )
    assert lmmc.tensor([math.nan, math.nan, 2]).mode().values == 2
    assert lmmc.tensor([math.nan, math.nan]).mode().values.isnan()


def test_an_axis_too_long_to_rank_is_refused():
    with refused(NotImplementedError, "too long"):
        lmmc.zeros(1).expand(2**32).topk(1)


@pytest.mark.parametrize("dtype", REAL)
def test_searchsorted(isa, dtype):
    rng = np.random.default_rng(5)
    for rows, length, count in [(1, 0, 3), (1, 1, 9), (1, 1000, 5000), (3, 256, 300), (200, 7, 2)]:
        sequence = np.sort(with_ties(rng, (rows, length), dtype))
        values = with_ties(rng, (rows, count), dtype)
        for side in ("left", "right"):
            expected = [np.searchsorted(*row, side) for row in zip(sequence, values, strict=True)]
            operands = tensor_of(sequence, dtype, rng), tensor_of(values, dtype, rng)
            assert_same(lmmc.searchsorted(*operands, side=side), expected)
            assert_same(lmmc.searchsorted(operands[0][0], operands[1][0], side=side), expected[0])


def test_searches_compare_as_exactly_as_comparisons_do():
    unsigned = lmmc.tensor([0, 2**60, 2**60 + 1, 2**63], dtype=lmmc.uint64)
    signed = lmmc.tensor([-1, 2**60, 2**60 + 1, 2**63 - 1])
    assert lmmc.searchsorted(unsigned, signed).tolist() == [0, 1, 2, 3]
    assert lmmc.searchsorted(signed, unsigned).tolist() == [1, 1, 2, 4]
    assert lmmc.isin(signed, unsigned).tolist() == [False, True, True, False]
    assert lmmc.searchsorted(unsigned, 2**63, right=True) == 4
    assert lmmc.searchsorted(lmmc.tensor([1, 2], dtype=lmmc.int8), 1000) == 2
    assert lmmc.searchsorted(lmmc.tensor([2048.0]).half(), lmmc.tensor([2049])) == 1
    assert lmmc.searchsorted(lmmc.tensor([0.1, 0.2]), 0.2, right=True) == 2


@pytest.mark.parametrize("real", [lmmc.bfloat16, lmmc.float32, lmmc.float64], ids=str)
@pytest.mark.parametrize("whole", [lmmc.int32, lmmc.uint32, lmmc.int64, lmmc.uint64], ids=str)
def test_wide_integers_meet_floats_as_exactly_as_in_python(whole, real):
    edges = [sign * 2**power for sign in (-1, 1) for power in (0, 24, 31, 32, 53, 63, 64)]
    near = sorted(edge + step for edge in edges for step in (-2, -1, 0, 1, 3))
    limits = lmmc.iinfo(whole)
    integers = lmmc.tensor([n for n in near if limits.min <= n <= limits.max], dtype=whole)
    floats = sorted([*map(float, near), -math.inf, -0.5, 0.5, math.inf])
    floats = lmmc.tensor(floats, dtype=lmmc.float64).to(real)
    for sequence, values in (integers, floats), (floats, integers):
        items, wanted = sequence.tolist(), values.tolist()
        for right, find in enumerate([bisect.bisect_left, bisect.bisect_right]):
            places = lmmc.bucketize(values, sequence, right=bool(right))
            assert places.tolist() == [find(items, value) for value in wanted]
        assert lmmc.isin(values, sequence).tolist() == [value in items for value in wanted]
    nan = lmmc.tensor([math.nan], dtype=real)
    assert lmmc.searchsorted(integers, nan).item() == len(integers)
    assert not lmmc.isin(nan, integers).any()
    assert not lmmc.isin(integers, nan).any()


@pytest.mark.parametrize("dtype", INTEGERS)
def test_bincount(isa, dtype):
    rng = np.random.default_rng(6)
    for length in (1, 1500, LONG):
        numbers, weights = rng.integers(0, 100, length), rng.integers(-99, 99, length)
        tensor = tensor_of(numbers, dtype, rng)
        assert_same(tensor.bincount(), np.bincount(numbers))
        assert_same(tensor.bincount(tensor_of(weights, "int8", rng)), np.bincount(numbers, weights))


def test_weights_add_up_accurately_and_alike_on_any_threads():
    rng = np.random.default_rng(7)
    numbers, weights = rng.integers(0, 3, 4 * LONG), rng.random(4 * LONG, "float32")
    exact = [math.fsum(weights[numbers == number]) for number in range(3)]
    assert_holds(lmmc.from_numpy(numbers).bincount(lmmc.from_numpy(weights)), exact, "float32")
    results = set()
    for count in (1, 2, 7):
        with threads(count):
            thirds = lmmc.from_numpy(weights).double() / 3
            results.add(bytes_of(lmmc.from_numpy(numbers).bincount(thirds)))
    assert len(results) == 1


@pytest.mark.parametrize("width", [1, 2, 5, 100])
def test_unique_rows_that_differ_only_late(width):
    rng = np.random.default_rng(8)
    rows = np.zeros((60, width), "int32")
    rows[:, rng.integers(0, width, 4)] = rng.integers(-1, 1, (60, 4))
    ours = lmmc.from_numpy(rows).unique(return_inverse=True, return_counts=True, dim=0)
    theirs = np.unique(rows, return_inverse=True, return_counts=True, axis=0)
    for result, expected in zip(ours, theirs, strict=True):
        assert_same(result, expected)


@pytest.mark.parametrize("dtype", ["bool", "float32", "complex64"])
def test_unique_keeps_each_nan(dtype):
    values = [2 + 1j, np.nan, -0.0, 2 - 1j, 0, np.nan, 2 + 1j]
    values = rounded(values if dtype == "complex64" else np.real(values), dtype)
    distinct, inverse, counts = lmmc.from_numpy(values).unique(True, True, True)
    expected, expected_counts = np.unique(values, return_counts=True, equal_nan=False)
    assert_same(distinct, expected)
    assert_same(counts, expected_counts)
    assert_same(distinct[inverse], values)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [([-3e38, 1e38, 3e38], "float32"), ([-1e308, 1e307, 1e308], "float64")]
    + [([0, 3e-45, 4e-45], "float32")],
)
def test_histc_spans_any_finite_range(values, dtype):
    assert tensor_of(values, dtype).histc(2).tolist() == [1, 2]


def test_histc_of_an_expanded_vector_is_quick():
    assert lmmc.ones(1).expand(2**60).histc(2, 0, 1).tolist() == [0, 2**60]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_histc_puts_an_edge_in_the_bin_that_it_starts(dtype):
    for first, count, unit in [
        (0, 5003, 1),
        (2**24 - 70001, 70001, 1),
        (0, 100, 100),
        (0, 255, 255),
    ]:
        values = tensor_of(np.arange(first, first + count) / unit, dtype)
        assert (values.histc(count, first / unit, (first + count) / unit) == 1).all()
        below = values.nextafter(values - 1).histc(count, first / unit, (first + count) / unit)
        assert below.tolist() == [1] * (count - 1) + [0]


def test_the_edges_of_a_histogram_ascend():
    hist, edges = lmmc.full((5,), 3e9).histogram(7)
    assert hist.tolist() == [0, 0, 0, 5, 0, 0, 0]
    assert (edges.diff() > 0).all()
    with pytest.raises(lmmc.Error, match="must ascend"):
        hist.histogram(edges.flip(0))


def test_histogramdd_needs_no_more_room_than_its_bins():
    points = np.random.default_rng(0).uniform(-0.05, 2.05, (500, 16)).astype("float32")
    inside = points[((points >= 0) & (points <= 2)).all(1)]
    expected = np.zeros((2,) * 16)
    np.add.at(expected, tuple((inside >= 1).T.astype(int)), 1)
    assert_holds(lmmc.histogramdd(lmmc.tensor(points), 2, [0, 2] * 16).hist, expected, "float32")


def test_the_rank_of_a_quantile_is_not_rounded():
    steps = (lmmc.arange(300_001) > 100_000).float()
    assert steps.quantile(100_000.3 / 300_000).item() == pytest.approx(0.3)
    assert steps.quantile(100_000.001 / 300_000, interpolation="higher") == 1
    values = lmmc.arange(101.0)
    for way in ("lower", "higher", "midpoint"):
        assert values.quantile(values / 100, interpolation=way).equal(values)
        assert [values.quantile(q, interpolation=way) for q in (0.07, 0.29)] == [7, 29]


def test_histogram_agrees_with_its_own_edges():
    values = np.random.default_rng(9).integers(0, 1000, LONG).astype("float32") / 10
    hist, edges = lmmc.from_numpy(values).histogram(111)
    assert_holds(hist, np.histogram(values, edges.numpy())[0], "float32")


@pytest.mark.parametrize(
    ("dtype", "row"),
    [
        (lmmc.int64, [-(2**63), 0, 2**53, 2**53 + 1, 2**63 - 1]),
        (lmmc.uint64, [0, 2**53 + 1, 2**63 + 1, 2**64 - 1]),
        (lmmc.float64, [-(2.0**53), 2.0**53, 2.0**53 + 4, 2.0**70]),
    ],
)
def test_numbers_that_the_dtype_lacks_are_placed_exactly(dtype, row):
    sequence = lmmc.tensor(row, dtype=dtype)
    floats = [-0.5, 2.0**53, 2.0**63, -(2.0**63), 2.0**64, math.inf, -math.inf]
    for number in [*floats, 2**53 + 1, 2**53 + 3, -(2**53) - 1, 2**70 + 1, -(2**70)]:
        assert lmmc.searchsorted(sequence, number).item() == bisect.bisect_left(row, number)
        assert lmmc.bucketize(number, sequence, right=True).item() == bisect.bisect(row, number)
    assert lmmc.searchsorted(sequence, math.nan).item() == len(row)


def test_the_longest_row_can_be_searched():
    row = lmmc.tensor([False]).expand(2**63 - 1)
    assert lmmc.searchsorted(row, lmmc.tensor([False, True])).tolist() == [0, 2**63 - 1]


@pytest.mark.parametrize("name", ["quantile", "nanquantile"])
def test_quantiles_beside_an_infinity(name):
    quantile, inf = getattr(lmmc, name), np.inf
    q = lmmc.tensor([0, 0.25, 0.5, 0.75, 1])
    assert quantile(lmmc.tensor([1, inf]), q).tolist() == [1, inf, inf, inf, inf]
    assert quantile(lmmc.tensor([-inf, 1]), q).tolist() == [-inf, -inf, -inf, -inf, 1]
    assert quantile(lmmc.tensor([inf, inf]), q, interpolation="midpoint").tolist() == [inf] * 5
    assert quantile(tensor_of([-1e308, 1e308], "float64"), 0.5) == 0
