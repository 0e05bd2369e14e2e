"""An op that checks values does so at each run of a graph."""

import pytest

import lmmc

from samples import refused


@pytest.mark.parametrize(
    ("function", "good", "bad", "message"),
    [
        (lambda x, q: x.quantile(q), [0.5], [1.5], "from 0 to 1"),
        (lambda x, weights: x.cov(fweights=weights), [1, 2, 1], [1, -2, 3], "negative"),
        (lambda x, n: x.repeat_interleave(n, output_size=4), [1, 2, 1], [1, 2, 0], "size 4"),
        (lambda x, mask: x.masked_scatter(mask, x[1:]), [True, False, True], [True] * 3, "places"),
    ],
)
def test_values_are_checked_when_the_graph_runs(function, good, bad, message):
    x, compiled = lmmc.arange(3.0), lmmc.compile(function)
    assert compiled(x, lmmc.tensor(good)).equal(function(x, lmmc.tensor(good)))
    with refused(ValueError, message):
        compiled(x, lmmc.tensor(bad))
