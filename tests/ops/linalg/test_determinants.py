"""Determinants that are exact, extreme or not finite."""

import mpmath
import numpy as np
import pytest

import lmmc
from lmmc import linalg

from op_samples.table import LAPACK


@pytest.mark.parametrize("dtype", LAPACK)
def test_an_exact_determinant_is_exact(dtype):
    for diagonal in ([5], [2, 2, 2], [3, -7, 11], [2] * 100 + [1] * 200):
        expected = np.prod(diagonal, dtype="float64")
        assert linalg.det(lmmc.tensor(np.diag(diagonal).astype(dtype))).item() == expected


@pytest.mark.parametrize("dtype", LAPACK)
@pytest.mark.parametrize("order", [4, 300])
def test_a_product_of_pivots_may_leave_the_range_and_return(dtype, order):
    for power in (30, np.finfo(dtype).maxexp - 2):
        diagonal = np.repeat([2.0**power, 2.0**-power], order // 2)
        assert lmmc.tensor(np.diag(diagonal).astype(dtype)).det() == 1


@pytest.mark.parametrize(
    "rows",
    [
        [[1e200, 1e200], [1e-200, 2e-200]],
        [[1e200, 1e-200], [1e200, 2e-200]],
        [[1e308, 1e308, 0], [-1e308, 1e308, 0], [0, 0, 1e-307 / 1024]],
        [[1e-200, 2e-200], [3e-200, 4e-200]],
        [[1e200, 2e200], [3e200, 4e200]],
    ],
)
def test_rows_and_columns_of_any_size(rows):
    A = lmmc.tensor(rows, dtype=lmmc.float64, requires_grad=True)
    A.det().backward()
    with mpmath.workdps(1000):
        expected = mpmath.det(mpmath.matrix(rows))
        cofactors = np.array((mpmath.matrix(rows).T ** -1 * expected).tolist(), float)
    np.testing.assert_allclose(A.det().item(), float(expected), 1e-15)
    np.testing.assert_allclose(A.grad, cofactors, 1e-15)
    sign, logarithm = A.slogdet()
    assert sign == int(mpmath.sign(expected))
    assert logarithm.item() == pytest.approx(float(mpmath.log(abs(expected))), 1e-15, 1e-15)


@pytest.mark.parametrize("dtype", LAPACK)
@pytest.mark.parametrize("order", [1, 2, 9, 260])
def test_a_nan_anywhere_is_the_determinant(dtype, order):
    A = np.array([np.ones((order, order)), np.eye(order), np.zeros((order, order))], dtype)
    for place in [(0, 0), (0, -1), (-1, 0), (-1, -1)]:
        a = lmmc.tensor(A)
        a[:, *place] = np.nan
        for result in (a.det(), a.logdet(), *a.slogdet()):
            assert result.isnan().all()


def test_a_small_determinant_is_rounded_once():
    assert linalg.det(lmmc.tensor([[3e5, 1.0], [0.0, 7.0]])).item() == 21e5


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_a_repeated_row_makes_a_large_determinant_zero(dtype):
    A = (np.random.default_rng(0).standard_normal((2, 80, 80)) / 60 + np.eye(80)).astype(dtype)
    A[1, 70] = A[1, 0] = np.arange(80.0, 0, -1) / 10
    first, second = linalg.det(lmmc.tensor(A)).tolist()
    assert (first, second) == (pytest.approx(np.linalg.det(A[0]), 1e-13), 0)
