"""The random decompositions, on matrices whose rank is low enough for them to be exact."""

import numpy as np
import pytest

import lmmc

from samples import refused


def of_rank_3(rows, columns, unit=0):
    rng = np.random.default_rng(0)
    left, right = rng.normal(size=(2, 2, rows, 3)), rng.normal(size=(3, columns))
    return (left[0] + unit * left[1]) @ right


def check_factors(factors, matrix, rank):
    u, s, v = (factor.numpy() for factor in factors)
    expected = np.linalg.svd(matrix, compute_uv=False)[:, :rank]
    np.testing.assert_allclose(s, expected, atol=1e-12)
    np.testing.assert_allclose(u * s[:, None] @ v.conj().swapaxes(1, 2), matrix, atol=1e-12)


@pytest.mark.parametrize("shape", [(20, 9), (9, 20), (4, 5)])
@pytest.mark.parametrize("unit", [0, 1j])
def test_a_matrix_of_low_rank_is_recovered(shape, unit):
    lmmc.manual_seed(0)
    matrix, rank = of_rank_3(*shape, unit), min(6, *shape)
    given = lmmc.tensor(matrix)
    check_factors(lmmc.svd_lowrank(given), matrix, rank)
    check_factors(lmmc.svd_lowrank(given + 1, 3, 0, M=lmmc.ones(shape)), matrix, 3)
    check_factors(lmmc.pca_lowrank(given), matrix - matrix.mean(1, keepdims=True), rank)
    check_factors(lmmc.pca_lowrank(given, 3, center=False), matrix, 3)


def test_refusals():
    with refused(ValueError, "svd_lowrank: needs rank 2"):
        lmmc.svd_lowrank(lmmc.ones(3))
    with refused(ValueError, "svd_lowrank: .*negative"):
        lmmc.svd_lowrank(lmmc.ones(3, 3), niter=-1)
    with refused(ValueError, "pca_lowrank: .*4 components"):
        lmmc.pca_lowrank(lmmc.ones(5, 3), 4)
