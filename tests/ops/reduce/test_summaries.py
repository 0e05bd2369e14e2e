"""Covariances, derivatives and integrals of data that is huge, tiny or far from zero."""

from fractions import Fraction

import numpy as np
import pytest

import lmmc

SPREAD = np.random.default_rng(0).integers(-4, 5, (3, 1000))


@pytest.mark.parametrize(
    ("dtype", "offset", "scale"),
    [
        ("float32", 0, 2.0**61),
        ("float32", 0, 2.0**-55),
        ("float32", 2**26, 8),
        ("float64", 0, 2.0**509),
        ("int32", 1700000000, 1),
        ("int64", 2**62, 1),
    ],
)
def test_cov(dtype, offset, scale):
    rows, counts = lmmc.tensor((SPREAD * scale + offset).astype(dtype)), SPREAD[0] % 3
    np.testing.assert_allclose(rows.cov().double() / scale**2, np.cov(SPREAD), 0, 1e-5)
    ours = rows.cov(fweights=lmmc.tensor(counts)).double() / scale**2
    np.testing.assert_allclose(ours, np.cov(SPREAD, fweights=counts), 0, 1e-5)
    np.testing.assert_allclose(rows.corrcoef(), np.corrcoef(SPREAD), 0, 1e-6)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e20, 1e38])
def test_corrcoef_at_any_scale(scale):
    rows = (lmmc.tensor([[1.0, 2, 3], [1, 3, 2]]) * scale).requires_grad_()
    result = rows.corrcoef()
    assert result.diagonal().tolist() == [1, 1]
    assert result[0, 1].item() == pytest.approx(0.5, abs=3e-7)
    result[0, 1].backward()
    expected = [[-0.25, 0.5, -0.25], [-0.25, -0.25, 0.5]]
    np.testing.assert_allclose(rows.grad.double() * scale, expected, 1e-5)


def test_cov_leaves_out_an_observation_of_no_weight():
    rows = lmmc.tensor([np.nan, 1, 2, np.inf, 3])
    assert rows.cov(fweights=lmmc.tensor([0, 1, 1, 0, 1])).item() == pytest.approx(1)


def test_nanmean_of_huge_values():
    rows = lmmc.tensor([[1e36] * 1000 + [np.nan], [1e-36] * 1001])
    np.testing.assert_allclose(rows.nanmean(1), [1e36, 1e-36], 1e-6)


@pytest.mark.parametrize(
    ("dtype", "first"), [("int32", 1700000000), ("int64", -(2**62)), ("uint64", 2**63 - 15)]
)
def test_gradient_of_large_integers(dtype, first):
    y = lmmc.tensor(np.array([first, first + 10, first + 20], dtype))
    assert lmmc.gradient(y)[0].tolist() == lmmc.gradient(y, edge_order=2)[0].tolist() == [10] * 3
    assert lmmc.gradient(y.flip(0), spacing=[y])[0].tolist() == [-1] * 3
    assert lmmc.trapezoid(lmmc.ones(3), y) == 20


def test_a_difference_of_integers_may_outgrow_their_dtype():
    for dtype in (lmmc.int8, lmmc.int64):
        ends = lmmc.tensor([lmmc.iinfo(dtype).min, lmmc.iinfo(dtype).max], dtype=dtype)
        assert lmmc.gradient(ends)[0].tolist() == [np.float32(2.0 ** (8 * ends.itemsize) - 1)] * 2


def test_trapezoids_neither_overflow_nor_round_integers():
    y = lmmc.full((1001,), 3e38)
    assert lmmc.trapezoid(y, dx=1e-3).item() == pytest.approx(3e38)
    assert lmmc.cumulative_trapezoid(y, dx=1e-3)[-1].item() == pytest.approx(3e38)
    assert lmmc.trapezoid(lmmc.tensor([2**30 + 2, -(2**30)])) == 1


@pytest.mark.parametrize(
    ("start", "end", "dtype"),
    [(2**60 + 1, 2**60 + 8, "int64"), (2**63 - 1, -(2**63), "int64"), (2**64 - 1, 3, "uint64")],
)
@pytest.mark.parametrize("steps", [1, 2, 8, 11])
def test_linspace_between_large_integers(start, end, dtype, steps):
    expected = [int(start + Fraction(end - start, steps - 1 or 1) * i) for i in range(steps)]
    assert lmmc.linspace(start, end, steps, dtype=getattr(lmmc, dtype)).tolist() == expected
