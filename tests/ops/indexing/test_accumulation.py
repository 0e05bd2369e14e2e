"""Scatters keep totals that are wider than their elements."""

import numpy as np
import pytest

import lmmc

from samples import bytes_of, rounded, tensor_of, threads, values_of

pytestmark = pytest.mark.any_device

# The least number to which adding 1 does nothing.
STALLS = {
    "bfloat16": 2**8, "float16": 2**11, "float32": 2**24, "float64": 2**53, "complex64": 2**24,
    "complex128": 2**53,
}  # fmt: skip
ADDERS = {
    "scatter_add": lambda x, index, terms: x.scatter_add(0, index, terms),
    "scatter_add_": lambda x, index, terms: x.scatter_add_(0, index, terms),
    "index_add": lambda x, index, terms: x.index_add(0, index, terms),
    "index_add_ with alpha": lambda x, index, terms: x.index_add_(0, index, -terms, alpha=-1),
    "index_put": lambda x, index, terms: x.index_put((index,), terms, True),
    "put": lambda x, index, terms: x.put(index, terms, True),
    "scatter_reduce": lambda x, index, terms: x.scatter_reduce(0, index, terms, "sum"),
    "compiled": lmmc.compile(lambda x, index, terms: x.index_put((index,), terms, True)),
}


@pytest.mark.parametrize("name", ADDERS)
@pytest.mark.parametrize("dtype", STALLS)
@pytest.mark.parametrize("size", [3, 20_000])
def test_ones_count_on_a_large_total(name, dtype, size):
    x = lmmc.full((size,), float(STALLS[dtype]), dtype=getattr(lmmc, dtype))
    result = ADDERS[name](x, lmmc.ones(1000, dtype=lmmc.int64), x.new_ones(1000))
    assert result[:3].tolist() == [STALLS[dtype], STALLS[dtype] + 1000, STALLS[dtype]]


@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "float64", "complex128"])
@pytest.mark.parametrize("axis", [0, 1, 2])
@pytest.mark.parametrize(("size", "count"), [(5, 40), (900, 30), (40, 1)])
def test_totals_are_rounded_once_in_any_layout(dtype, axis, size, count):
    rng = np.random.default_rng(axis)
    shape, lengths = [9, 130], [9, 130]
    shape.insert(axis, size)
    lengths.insert(axis, count)
    start, terms = (
        rounded(rng.integers(-(2**30), 2**30, each).astype("float64"), dtype)
        for each in (shape, lengths)
    )
    x, values = tensor_of(start, dtype, rng), tensor_of(terms, dtype, rng)
    index = rng.integers(size - 5, size, lengths)
    line = np.moveaxis(index, axis, 0)[:, 0, 0].copy()

    def expected(places):
        totals = start.astype(np.result_type(start, "float64"))
        np.add.at(totals, places, terms)
        return rounded(totals, dtype)

    places = list(np.indices(lengths))
    places[axis] = index
    picks = [lmmc.tensor(each) for each in places]
    for result in (x.scatter_add(axis, picks[axis], values), x.index_put(picks, values, True)):
        np.testing.assert_array_equal(values_of(result), expected(tuple(places)))
    by_slices = x.index_add(axis, lmmc.tensor(line), values)
    np.testing.assert_array_equal(values_of(by_slices), expected((slice(None),) * axis + (line,)))
    with threads(1):
        assert bytes_of(x.index_add(axis, lmmc.tensor(line), values)) == bytes_of(by_slices)


def test_picks_of_a_view_with_gaps_leave_the_gaps():
    whole, expected = lmmc.zeros(4, 3, 6), np.zeros((4, 3, 6), "float32")
    rows, columns = np.array([0, 1, -1, 0] * 50), np.array([2, 0, 0, -1] * 50)
    view = whole[::-2, :, 1:4].transpose(1, 2)
    view.index_put_((lmmc.tensor(rows), lmmc.tensor(columns)), lmmc.arange(3.0), True)
    np.add.at(expected[::-2, :, 1:4].swapaxes(1, 2), (rows, columns), np.arange(3.0))
    np.testing.assert_array_equal(values_of(whole), expected)


@pytest.mark.parametrize(("dtype", "step"), [(lmmc.float32, 2.0**100), (lmmc.float64, 2.0**900)])
def test_products_and_means_that_leave_the_range(dtype, step):
    index = lmmc.zeros(40, dtype=lmmc.int64)
    factors = lmmc.tensor([step] * 20 + [1 / step] * 20, dtype=dtype)
    x = lmmc.full((2,), 1.25, dtype=dtype)
    for each in (factors, factors.flip(0)):
        assert x.scatter_reduce(0, index, each, "prod").tolist() == [1.25, 1.25]
    assert x.index_reduce(0, index[:20], factors[:20], "prod").tolist() == [float("inf"), 1.25]
    greatest = 2.0 ** np.frexp(lmmc.finfo(dtype).max / 2)[1]
    means = x.scatter_reduce(0, index, x.new_full((40,), greatest), "mean", include_self=False)
    assert means.tolist() == [greatest, 1.25]


@pytest.mark.parametrize("dtype", [lmmc.bfloat16, lmmc.float32, lmmc.float64])
def test_a_few_updates_do_not_widen_the_whole_target(dtype):
    x, index = lmmc.zeros(1 << 20, dtype=dtype), lmmc.tensor([5, 9, 5])
    terms = x.new_ones(3)
    lmmc.empty_cache()
    x.scatter_add_(0, index, terms).index_add_(0, index, terms, alpha=2)
    x.index_put_((index,), terms, True).scatter_reduce_(0, index, terms, "amax")
    assert lmmc.memory_stats()["cached_bytes"] == 0  # where any large scratch would now be
    assert x[[5, 9]].tolist() == [8, 4]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_weighted_counts(dtype):
    weights = lmmc.tensor([float(STALLS[dtype])] + [1.0] * 1000, dtype=getattr(lmmc, dtype))
    index = lmmc.ones(1001, dtype=lmmc.int64)
    assert index.bincount(weights).tolist() == [0, STALLS[dtype] + 1000]
