"""The norms over channels, where the samples stop: running statistics, accuracy and layouts."""

import numpy as np
import pytest

import lmmc
import lmmc.nn.functional as F

from samples import refused, tensor_of, values_of

EPSILON = {"float16": 2**-11, "bfloat16": 2**-8, "float32": 2**-23, "float64": 2**-52}
SHAPE = 3, 4, 5, 6
# Each with the shape and the axes over which it takes its statistics.
NORMS = {
    "batch": (lambda x, **k: F.batch_norm(x, None, None, training=True, **k), SHAPE, (0, 2, 3)),
    "instance": (F.instance_norm, SHAPE, (2, 3)),
    "group": (lambda x, **k: F.group_norm(x, 2, **k), (3, 2, -1), (2,)),
}


def noise(seed=0):
    return np.random.default_rng(seed).standard_normal(SHAPE)


@pytest.mark.parametrize("layout", [lmmc.contiguous_format, lmmc.channels_last])
@pytest.mark.parametrize("dtype", EPSILON)
@pytest.mark.parametrize("name", NORMS)
def test_a_large_mean_costs_no_digits_and_the_layout_stays(name, dtype, layout):
    norm, shape, axes = NORMS[name]
    x = tensor_of(noise() + 1 / (4 * EPSILON[dtype]), dtype).contiguous(memory_format=layout)
    exact = values_of(x).astype(np.longdouble).reshape(shape)
    for _ in range(2):
        exact = exact - exact.mean(axes, keepdims=True)
    exact = exact / np.sqrt((exact * exact).mean(axes, keepdims=True) + 1e-5)
    for weight in (None, lmmc.ones(4), lmmc.ones(4, requires_grad=True)):
        result = norm(x, weight=weight).detach()
        assert (result.dtype, result.stride()) == (x.dtype, x.stride())
        assert abs(values_of(result) - exact.reshape(SHAPE)).max() < 8 * EPSILON[dtype]


@pytest.mark.parametrize("compiles", [False, True])
@pytest.mark.parametrize(
    ("norm", "axes"), [(F.batch_norm, (0, 2, 3)), (F.instance_norm, (2, 3))], ids=["batch", "each"]
)
def test_running_statistics(norm, axes, compiles):
    mean, variance, weight = lmmc.zeros(4), lmmc.ones(4), lmmc.ones(4, requires_grad=True)

    def step(x):
        return norm(x, mean, variance, weight, None, True, 0.25)

    if compiles:
        step = lmmc.compile(step)
        step.graph(lmmc.zeros(SHAPE))
    expected, results = np.array([np.zeros(4), np.ones(4)]), []
    for seed in range(2):
        x = (noise(seed) * 3 + 1000).astype("float32")
        results.append(step(lmmc.tensor(x)))
        found = x.mean(axes, "float64"), x.var(axes, "float64", ddof=1)
        expected += 0.25 * (np.reshape(found, (2, -1, 4)).mean(1) - expected)
    np.testing.assert_allclose([mean.numpy(), variance.numpy()], expected, 1e-6)
    sum(results).sum().backward()  # which saved neither


def test_inference_keeps_channels_last_and_its_gradient_outlives_an_update():
    x = lmmc.tensor(noise()).to(memory_format=lmmc.channels_last).requires_grad_()
    mean, variance = lmmc.zeros(4), lmmc.full((4,), 4.0)
    result = F.batch_norm(x, mean, variance, eps=0)
    assert result.stride() == x.stride()
    F.batch_norm(x, mean, variance, training=True)
    result.sum().backward()
    assert (x.grad == 0.5).all()


def test_an_empty_or_refused_batch_leaves_the_statistics_alone():
    mean, variance = lmmc.zeros(4), lmmc.ones(4)
    F.batch_norm(lmmc.ones(0, 4), mean, variance, training=True)
    with refused(ValueError, "more than 1 value per channel"):
        F.batch_norm(lmmc.ones(1, 4), mean, variance, training=True)
    with refused(ValueError, "together"):
        F.batch_norm(lmmc.ones(2, 4), mean, None, training=True)
    with refused(ValueError, "read-only"):
        F.batch_norm(
            lmmc.ones(2, 4), mean, lmmc.frombuffer(bytes(16), dtype=mean.dtype), None, None, True
        )
    assert (mean.tolist(), variance.tolist()) == ([0] * 4, [1] * 4)


def test_inference_fuses_into_a_convolution():
    kernel, vectors = lmmc.ones(4, 4, 3, 3), lmmc.ones(4, 4).unbind()
    block = lmmc.compile(lambda x: F.batch_norm(F.conv2d(x, kernel), *vectors).relu())
    last_group = str(block.graph(lmmc.zeros(SHAPE))).rpartition("fused:")[2]
    assert all(f"{step}(" in last_group for step in ("conv", "addcmul", "relu"))
