"""Gradients of reductions, scans and layers keep the range and accuracy of their ops."""

import math

import numpy as np
import pytest

import lmmc
from lmmc.nn import functional as F

pytestmark = pytest.mark.any_device

INF = math.inf


def gradient_of(function, values, dtype=lmmc.float32, create_graph=False):
    x = lmmc.tensor(values, dtype=dtype, requires_grad=True)
    (found,) = lmmc.autograd.grad(function(x).sum(), x, create_graph=create_graph)
    return found.detach().double().numpy(force=True)


def assert_close(found, expected, tolerance=1e-6):
    np.testing.assert_allclose(found, expected, tolerance, 0)


@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize(("dtype", "count"), [(lmmc.float32, 130), (lmmc.float64, 1100)])
def test_products(dtype, count, create_graph):
    def found(function, values):
        return gradient_of(function, values, dtype, create_graph).tolist()

    there_and_back = [0.5] * count + [2.0] * count
    assert found(lmmc.prod, there_and_back) == [2.0] * count + [0.5] * count
    assert found(lmmc.prod, [0.0, *there_and_back]) == [1.0] + [0.0] * 2 * count
    assert found(lambda x: x.prod() / 2**100, [2.0] * count)[0] == 2.0 ** (count - 101)
    assert found(lambda x: x.cumprod(0), [0.0, 0.0] + [10.0] * count) == [1.0] + [0.0] * (count + 1)
    for values in (there_and_back, there_and_back[::-1]):
        assert found(lambda x: x.cumprod(0)[-1], values) == [1 / each for each in values]


@pytest.mark.parametrize("offset", [-1e9, 1e9, 3e38])
def test_exponential_sums_far_from_zero(offset):
    assert_close(gradient_of(lambda x: x.logsumexp(0), [offset] * 4), 0.25)
    assert_close(gradient_of(lambda x: x.log_softmax(0)[0], [offset] * 4), [0.75] + [-0.25] * 3)
    shares = np.cumsum(1 / np.arange(4, 0, -1))[::-1]
    assert_close(gradient_of(lambda x: x.logcumsumexp(0), [offset] * 4), shares)


def test_exponential_sums_at_infinity():
    rows = [[-INF, -INF], [1.0, 1.0]]
    assert_close(gradient_of(lambda x: x.logsumexp(1).logsumexp(0), rows), [[0, 0], [0.5, 0.5]])
    assert_close(gradient_of(lambda x: x.logsumexp(0), [1.0, INF, -INF]), [0, 1, 0])
    assert_close(gradient_of(lambda x: x.logcumsumexp(0), [-INF, 1.0, INF]), [0, 1, 1])
    assert_close(gradient_of(lambda x: x.log_softmax(1)[1, 0], rows), [[0, 0], [0.5, -0.5]])
    assert_close(gradient_of(lambda x: x.softmax(1)[1, 0], rows), [[0, 0], [0.25, -0.25]])
    ignored = gradient_of(lambda x: F.cross_entropy(x, lmmc.tensor([-100, 0])), rows)
    assert_close(ignored, [[0, 0], [-0.5, 0.5]])
    assert np.isnan(gradient_of(lambda x: x.log_softmax(1)[0, 0], rows)[0]).all()


@pytest.mark.parametrize(
    ("dtype", "unit"),
    [(lmmc.float32, 2.0**-140), (lmmc.float32, 2.0**-80), (lmmc.float32, 2.0**127),
     (lmmc.float64, 2.0**-700), (lmmc.float64, 2.0**1023)],
)  # fmt: skip
def test_deviations_and_norms_at_any_scale(dtype, unit):
    small = np.array([1.75, -1.75, -1.5, -1.875])
    values, centred = (small * unit).tolist(), small - small.mean()
    assert_close(gradient_of(lmmc.std, values, dtype), centred / 3 / small.std(ddof=1))
    for order in (2, 3):
        expected = np.sign(small) * (abs(small) / np.linalg.norm(small, order)) ** (order - 1)
        assert_close(gradient_of(lambda x, p=order: x.norm(p), values, dtype), expected)


def test_a_variance_far_from_zero():
    small = np.array([0.0, 1.0, 3.0])
    assert_close(gradient_of(lmmc.var, (small + 1e7).tolist()), small - small.mean())


@pytest.mark.parametrize("layer", [F.layer_norm, F.rms_norm])
@pytest.mark.parametrize(("dtype", "unit"), [(lmmc.float32, 1e20), (lmmc.float64, 1e200)])
def test_norm_layers_of_large_inputs(layer, dtype, unit):
    x = lmmc.tensor([unit, -unit], dtype=dtype)
    assert_close(gradient_of(lambda weight: layer(x, (2,), weight), [1.0, 1.0], dtype), [1, -1])
    found = gradient_of(lambda x: layer(x, (4,))[0], [unit, unit, -unit, -unit], dtype) * unit
    expected = [0.5, -0.5, 0, 0] if layer is F.layer_norm else [0.75, -0.25, 0.25, 0.25]
    np.testing.assert_allclose(found, expected, 0, 1e-6)


@pytest.mark.parametrize(
    "read",
    [lambda x, index: x[index], lambda x, index: F.embedding(index, x),
     lambda x, index: x.gather(0, index[:, None]), lambda x, index: x.index_select(0, index)],
)  # fmt: skip
def test_a_row_that_is_read_many_times(read):
    weights = lmmc.tensor([[2.0**24]] + [[1.0]] * 1000)
    index = lmmc.zeros(1001, dtype=lmmc.int64)
    found = gradient_of(lambda x: read(x, index) * weights, [[1.0], [1.0]])
    assert found.tolist() == [[2**24 + 1000], [0]]


@pytest.mark.parametrize("create_graph", [False, True])
def test_half_gradients_count_past_256(create_graph):
    def found(function, size):
        return gradient_of(function, [1.0] * size, lmmc.bfloat16, create_graph)

    assert found(lambda x: x.unfold(0, 600, 1), 1199)[599] == 600
    assert found(lambda x: x[9::7][:1199].unfold(0, 600, 1), 20_000)[9 + 7 * 599] == 600
    assert found(lambda x: x.as_strided((600, 600), (1, 1)), 1199)[599] == 600
    assert found(lambda x: x.expand(20, 30, 2), 2).tolist() == [600, 600]
    assert found(lambda x: x.repeat(600), 2).tolist() == [600, 600]
    assert found(lambda x: x[[1] * 600], 2).tolist() == [0, 600]
    assert found(lambda x: sum(x * 1 for _ in range(600)), 2).tolist() == [600, 600]
    assert found(lambda x: lmmc.stack([x[7] for _ in range(600)]), 9000)[7] == 600


@pytest.mark.parametrize("dtype", [lmmc.float32, lmmc.complex64])
def test_many_uses_of_one_tensor_are_summed_in_double(dtype):
    x = lmmc.ones(2, dtype=dtype, requires_grad=True)
    uses = [use for _ in range(500) for use in (x.real[1:] * 0.1, (x * 0.1).real)]
    lmmc.cat(uses).sum().backward()
    assert_close(x.grad.real.tolist(), [50, 100], 1e-7)
