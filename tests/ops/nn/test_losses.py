"""Losses at infinity, and with entries that a mask or a weight of zero leaves out."""

from math import comb, inf, log, nan

import pytest

import lmmc
from lmmc.nn import functional as F


def value_and_gradient(loss, values, *arguments, **options):
    x = lmmc.tensor(values, requires_grad=True)
    result = loss(x, *arguments, **options)
    result.sum().backward()
    compiled = lmmc.compile(loss)(x.detach(), *arguments, **options)
    assert compiled.equal(result)
    return result.tolist(), x.grad.flatten().tolist()


def near(expected):
    return pytest.approx(expected, rel=1e-6, abs=0)


def test_binary_cross_entropy_has_its_limits():
    logits, targets = [inf, -inf, inf, -inf, inf], lmmc.tensor([1, 0, 0, 1, 0.5])
    loss = F.binary_cross_entropy_with_logits
    assert value_and_gradient(loss, logits, targets, reduction="none") == (
        [0, 0, inf, inf, inf],
        [0, 0, 1, -1, 0.5],
    )
    assert loss(lmmc.tensor([-inf]), lmmc.ones(1), pos_weight=lmmc.zeros(1)) == 0
    assert loss(lmmc.tensor([nan]), lmmc.ones(1)).isnan()


@pytest.mark.parametrize("hidden", [nan, inf, -inf, 3e38])
@pytest.mark.parametrize(
    ("loss", "value", "slope"),
    [(F.mse_loss, 1, -2), (F.l1_loss, 1, -1), (F.binary_cross_entropy_with_logits, log(2), -0.5)],
)
def test_a_weight_of_zero_hides_an_element(loss, value, slope, hidden):
    targets, weight = lmmc.tensor([1, 0, hidden]), lmmc.tensor([1.0, 0, 0])
    ours = value_and_gradient(loss, [0, hidden, 0], targets, weight=weight, reduction="sum")
    assert ours == (near(value), [slope, 0, 0])


@pytest.mark.parametrize("hidden", [-inf, inf, nan])
@pytest.mark.parametrize(
    ("target", "weight", "smoothing"),
    [
        ([0, -100], None, 0),
        ([0, -100], None, 0.5),
        ([[1.0, 0], [0, 0]], None, 0),
        ([0, 1], [1.0, 0], 0),
    ],
)
def test_cross_entropy_ignores_a_row(target, weight, smoothing, hidden):
    target, weight = lmmc.tensor(target), weight and lmmc.tensor(weight)
    options = {"reduction": "sum", "label_smoothing": smoothing}
    ours = value_and_gradient(F.cross_entropy, [[0, 0], [hidden] * 2], target, weight, **options)
    slope = (1 - smoothing) / 2
    assert ours == (near(log(2)), near([-slope, slope, 0, 0]))


def test_cross_entropy_with_a_class_that_is_ruled_out():
    logits, weight = [[0, 0, -inf]], lmmc.tensor([1.0, 1, 0])
    ours = value_and_gradient(F.cross_entropy, logits, lmmc.tensor([[1.0, 0, 0]]))
    assert ours == (near(log(2)), near([-0.5, 0.5, 0]))
    smoothed = F.cross_entropy(lmmc.tensor(logits), lmmc.tensor([0]), weight, label_smoothing=0.75)
    assert smoothed.item() == near(0.75 * log(2))
    assert F.cross_entropy(lmmc.tensor(logits), lmmc.tensor([2]), label_smoothing=1) == inf


def test_a_mean_loss_is_finite_where_its_terms_or_their_sum_are_not():
    ours = value_and_gradient(F.mse_loss, [1e20] + [0] * 999, lmmc.zeros(1000))
    assert ours == (near(1e37), near([2e17] + [0] * 999))
    loss = F.l1_loss(lmmc.full((1000,), 1e36), lmmc.zeros(1000), weight=lmmc.ones(1000))
    assert loss.item() == near(1e36)
    ours = value_and_gradient(F.l1_loss, [3e38, 0, 0, 0], lmmc.tensor([-3e38, 1, 1, 1]))
    assert ours == (near(1.5e38), [0.25, -0.25, -0.25, -0.25])


@pytest.mark.parametrize("loss", [F.mse_loss, F.l1_loss, F.binary_cross_entropy_with_logits])
@pytest.mark.parametrize("hidden", [nan, inf])
def test_what_a_weight_hides_reaches_no_derivative(loss, hidden):
    x, y, w = (lmmc.tensor(v, requires_grad=True) for v in ([2, hidden], [1, hidden], [1.0, 0]))
    slopes = lmmc.autograd.grad(loss(x, y, weight=w), (x, y, w), create_graph=True)
    (curvature,) = lmmc.autograd.grad(slopes[0].sum(), x, materialize_grads=True)
    assert all(slope.isfinite().all() for slope in (*slopes, curvature))
    assert slopes[0][1] == slopes[1][1] == curvature[1] == 0


@pytest.mark.parametrize("inplace", [False, True])
def test_dropout_drops_infinities(inplace):
    lmmc.manual_seed(0)
    assert set(F.dropout(lmmc.full((64,), inf), inplace=inplace).tolist()) == {0, inf}


def test_a_chance_of_0_or_1_has_a_finite_loss_and_a_slope_toward_the_target():
    chances, targets = [0.0, 1.0, 1e-40, 0.0, 1.0], lmmc.tensor([1.0, 0, 1, 0, 1])
    losses, slopes = value_and_gradient(F.binary_cross_entropy, chances, targets, reduction="none")
    assert losses == near([100, 100, -log(1e-40), 0, 0])
    assert slopes == near([-1e12, 1e12, -1e12, 1, -1])


def test_a_target_of_zero_hides_an_impossible_class():
    logs, chances = [log(0.5), -inf], lmmc.tensor([1.0, 0.0])
    for target, is_log in ((chances, False), (chances.log(), True)):
        found = value_and_gradient(F.kl_div, logs, target, reduction="sum", log_target=is_log)
        assert found == (near(log(2)), [-1, 0])
    found = value_and_gradient(F.poisson_nll_loss, logs, chances, reduction="sum")
    assert found == (near(0.5 + log(2)), near([-0.5, 0]))


def test_multilabel_margins_take_no_memory_for_each_pair():
    half = 100_000
    labels = lmmc.arange(2 * half).masked_fill_(lmmc.arange(2 * half) >= half, -1)
    assert F.multilabel_margin_loss(lmmc.zeros(2 * half), labels) == half / 2


def test_ctc_loss_counts_the_paths_of_a_long_input():
    steps, labels, classes = 300, 20, 5
    logs = lmmc.full((steps + 2, classes), -log(classes))
    logs[steps:] = nan
    targets = lmmc.arange(labels) % 2 + 1
    loss = F.ctc_loss(logs.requires_grad_(), targets, [steps], [labels], reduction="sum")
    assert loss.item() == near(steps * log(classes) - log(comb(steps + labels, 2 * labels)))
    loss.backward()
    assert logs.grad.sum(1).tolist() == near([-1] * steps + [0, 0])


@pytest.mark.parametrize(("zero_infinity", "impossible"), [(False, inf), (True, 0)])
def test_an_impossible_ctc_target_has_no_gradient(zero_infinity, impossible):
    logs, targets = [[[-1.0, -2.0]] * 2] * 2, lmmc.tensor([[1, 1], [1, 1]])
    options = {"reduction": "none", "zero_infinity": zero_infinity}
    losses, slopes = value_and_gradient(F.ctc_loss, logs, targets, [2, 2], [2, 0], **options)
    assert (losses, slopes) == ([impossible, 2], [0, 0, -1, 0] * 2)


@pytest.mark.peers
def test_ctc_loss_has_pytorchs_gradient_through_log_softmax(torch):
    lmmc.manual_seed(0)
    scores, slopes = lmmc.randn(9, 2, 4).tolist(), []
    for library in (lmmc, torch):
        x = library.tensor(scores, dtype=library.float64, requires_grad=True)
        targets = library.tensor([1, 1, 3, 2, 3])
        library.nn.functional.ctc_loss(x.log_softmax(2), targets, [9, 6], [3, 2]).backward()
        slopes.append(x.grad.flatten().tolist())
    assert slopes[0] == near(slopes[1])
