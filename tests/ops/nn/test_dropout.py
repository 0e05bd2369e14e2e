"""The layers that draw random numbers, but for plain `dropout`."""

import numpy as np
import pytest

import lmmc
import lmmc.nn.functional as F


@pytest.fixture(autouse=True)
def seeded():
    lmmc.manual_seed(0)


@pytest.mark.parametrize(
    ("layer", "ndim", "axes"),
    [
        (F.dropout1d, 2, 1),
        (F.dropout1d, 3, 2),
        (F.dropout2d, 2, 2),
        (F.dropout2d, 3, 2),
        (F.dropout2d, 4, 2),
        (F.dropout3d, 4, 1),
        (F.dropout3d, 5, 2),
        (F.alpha_dropout, 3, 3),
        (F.feature_alpha_dropout, 4, 2),
    ],
)
def test_the_axes_that_have_draws_of_their_own(layer, ndim, axes):
    x = lmmc.ones((64, 3, 2, 2, 2)[:ndim])
    result = layer(x, 0.5, True)
    varies = [bool(result.diff(dim=axis).any()) for axis in range(ndim)]
    assert varies == [axis < axes for axis in range(ndim)]
    lmmc.manual_seed(0)
    assert layer(x, 0.5, True, True) is x
    assert x.equal(result)


@pytest.mark.parametrize("layer", [F.alpha_dropout, F.feature_alpha_dropout])
def test_alpha_dropout_keeps_the_moments(layer):
    x = lmmc.randn(200, 200, requires_grad=True)
    result = layer(x, 0.25, True)
    assert [result.mean().item(), result.var().item()] == pytest.approx([0, 1], abs=0.03)
    result.sum().backward()
    assert (x.grad == 0).float().mean().item() == pytest.approx(0.25, abs=0.01)
    assert result[x.grad == 0].unique().numel() == 1


@pytest.mark.parametrize("inplace", [False, True])
def test_rrelu_draws_a_slope_for_each_negative_element(inplace):
    x = lmmc.tensor([-2.0, 3.0]).repeat(5000, 1).requires_grad_()
    result = F.rrelu(x.clone(), 0.2, 0.6, True, inplace)
    result.sum().backward()
    assert result.equal(x * x.grad)
    assert (x.grad[:, 1] == 1).all()
    quantiles = np.quantile(x.grad[:, 0].numpy(), [0, 0.25, 0.5, 1])
    assert quantiles == pytest.approx([0.2, 0.3, 0.4, 0.6], abs=0.01)


def test_gumbel_softmax_draws_classes_by_their_chances():
    chances = [0.1, 0.0, 0.6, 0.3]
    logits = lmmc.tensor(chances).log().repeat(10_000, 1).T.requires_grad_()
    draws, slopes = [], []
    for hard in (False, True):
        lmmc.manual_seed(0)
        draws.append(F.gumbel_softmax(logits, 0.5, hard, dim=0))
        slopes += lmmc.autograd.grad(draws[-1][0].sum(), logits)
    assert draws[1].equal(F.one_hot(draws[0].argmax(0)).T.float())
    assert draws[1].mean(1).tolist() == pytest.approx(chances, abs=0.02)
    assert slopes[0].equal(slopes[1])
    softmax_slope = draws[0][0] * (1 - draws[0][0]) / 0.5
    lmmc.testing.assert_close(slopes[0][0], softmax_slope)


@pytest.mark.parametrize(
    "layer",
    [
        F.dropout2d,
        lambda x: F.alpha_dropout(x, training=True),
        lambda x: F.rrelu(x, training=True),
        lambda x: F.gumbel_softmax(x, hard=True),
    ],
)
def test_a_graph_draws_what_eager_code_does(layer):
    x, compiled = lmmc.randn(4, 5, 6).bfloat16().requires_grad_(), lmmc.compile(layer)
    compiled.graph(x)
    outcomes = []
    for form in (layer, compiled):
        lmmc.manual_seed(1)
        result = form(x)
        outcomes.append(lmmc.stack((result, *lmmc.autograd.grad(result, x, x))))
    assert outcomes[0].equal(outcomes[1])
    assert result.dtype is layer(x.to("meta")).dtype is x.dtype
