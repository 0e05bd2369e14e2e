import numpy as np
import pytest
from smoothing import moving_average

import lmmc


def test_a_step_is_approached_by_halves():
    result = moving_average(lmmc.tensor([0, 8, 8, 8]), 0.5)
    assert result.dtype == lmmc.float64
    assert result.tolist() == [0, 4, 6, 7]


@pytest.mark.parametrize("dim", [0, 1, -1])
def test_any_axis_of_a_strided_array(dim):
    values = np.random.default_rng(0).normal(size=(4, 5, 12)).T[::-2]
    result = moving_average(values, 0.25, dim).numpy()

    expected = np.moveaxis(values.copy(), dim, 0)
    for step in range(1, len(expected)):
        expected[step] = 0.25 * expected[step] + 0.75 * expected[step - 1]
    np.testing.assert_allclose(result, np.moveaxis(expected, 0, dim))


def test_lmmc_reports_a_bad_axis():
    with pytest.raises(IndexError, match="axis 2"):
        moving_average(lmmc.ones(3, 3), 0.5, dim=2)
