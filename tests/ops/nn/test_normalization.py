"""The norms over channels, where the samples stop: running statistics, accuracy and layouts."""

import numpy as np
import pytest

import lmmc
import lmmc.nn.functional as F
from lmmc._tensor.dispatch.attributes import both_results, primitive

from samples import bytes_of, refused, tensor_of, threads, values_of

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


def by_groups(x, groups, weight, bias):
    """Over the batch, if there are no groups."""
    if groups:
        return F.group_norm(x, groups, weight, bias)
    return F.batch_norm(x, None, None, weight, bias, True)


def with_gradients(x, groups, weight, bias, grad, norm=by_groups, **options):
    leaves = x, weight, bias = [each.detach().requires_grad_() for each in (x, weight, bias)]
    result = norm(x, groups, weight, bias)
    return result.detach(), *lmmc.autograd.grad(result, leaves, grad, **options)


def by_formula(x, groups, weight, bias, grad):
    x, weight, bias, grad = (values_of(each).astype("float64") for each in (x, weight, bias, grad))
    others, ones = (0, *range(2, x.ndim)), [1] * (x.ndim - 2)
    shape, axes = ((len(x), groups, -1), 2) if groups else (x.shape, others)

    def mean(values):
        return np.broadcast_to(
            values.reshape(shape).mean(axes, keepdims=True), values.reshape(shape).shape
        ).reshape(x.shape)

    weight, bias = weight.reshape(-1, *ones), bias.reshape(-1, *ones)
    deviation = np.sqrt(mean((x - mean(x)) ** 2) + 1e-5)
    normal, inner = (x - mean(x)) / deviation, grad * weight
    to_input = (inner - mean(inner) - normal * mean(inner * normal)) / deviation
    return normal * weight + bias, to_input, (grad * normal).sum(others), grad.sum(others)


def operands(shape, groups, dtype="float32", mean=100, spread=1):
    rng = np.random.default_rng(0)
    x, grad = rng.uniform(-1, 1, (2, *shape))
    weight, bias = (tensor_of(each, "float32") for each in rng.uniform(-1, 1, (2, shape[1])))
    return tensor_of(x * spread + mean, dtype), groups, weight, bias, tensor_of(grad, dtype)


def channels_last(x):
    return x.movedim(1, -1).contiguous().movedim(-1, 1)


def assert_near(results, expected):
    for result, exact in zip(results, expected, strict=True):
        bound = EPSILON[str(result.dtype).removeprefix("lmmc.")] * abs(exact).max()
        assert abs(values_of(result) - exact).max() <= bound


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize("groups", [0, 1, 3])
def test_every_length_of_run_and_of_row_in_every_layout(groups, dtype, isa):
    for shape in [(5, 45), (2, 45, 3), (3, 6, 5, 9)]:
        x, *rest, grad = operands(shape, groups, dtype)
        expected, gapped = by_formula(x, *rest, grad), lmmc.stack([x, x], -1)[..., 0]
        for input in (x, channels_last(x), gapped):
            for outer in (grad, channels_last(grad)):
                results = with_gradients(input, *rest, outer)
                assert_near(results, expected)
                assert results[0].stride() == (x if input is gapped else input).stride()


@pytest.mark.parametrize("groups", [0, 2])
@pytest.mark.parametrize("shape", [(70, 1030), (20, 2, 4100), (2, 4, 17000), (18, 90, 7, 7)])
def test_large_inputs_have_the_same_bits_at_any_thread_count(shape, groups):
    for dtype in ("float32", "bfloat16"):
        x, *rest = operands(shape, groups, dtype)
        expected = by_formula(x, *rest)
        for input in (x, channels_last(x)):
            with threads(1):
                alone = with_gradients(input, *rest)
            with threads(3):
                shared = with_gradients(input, *rest)
            assert_near(alone, expected)
            assert [bytes_of(each) for each in alone] == [bytes_of(each) for each in shared]


@pytest.mark.parametrize("groups", [0, 2])
@pytest.mark.parametrize(("mean", "spread"), [(0, 3e38), (3e38, 1e33), (3e38, 0), (0, 1e-38)])
def test_no_step_leaves_the_range(mean, spread, groups):
    x, *rest, grad = operands(SHAPE, groups, "float32", mean, spread)
    assert_near(with_gradients(x, *rest, grad * 1e30), by_formula(x, *rest, grad * 1e30))


@pytest.mark.parametrize("groups", [0, 4])
@pytest.mark.parametrize("spoilt", [0, 2])
def test_a_channel_without_a_gradient_hides_its_nan(spoilt, groups):
    arguments = operands(SHAPE, groups)
    arguments[-1][:, 1] = 0
    expected = by_formula(*arguments)
    arguments[spoilt][(0, 1, 2) if spoilt == 0 else 1] = np.nan
    for result, exact in zip(with_gradients(*arguments)[1:], expected[1:], strict=True):
        np.testing.assert_allclose(result.numpy(), exact, atol=1e-5)


@pytest.mark.parametrize("groups", [0, 2])
def test_second_gradients_agree_with_those_of_float64(groups):
    def second_gradients(dtype):
        x, _, *rest = operands(SHAPE, groups)
        x, weight, bias, grad = (each.to(dtype).requires_grad_() for each in (x, *rest))
        result = by_groups(channels_last(x), groups, weight, bias)
        first = lmmc.autograd.grad(result, (x, weight, bias), grad, create_graph=True)
        return lmmc.autograd.grad(sum(each.sin().sum() for each in first), (x, weight, grad))

    for ours, wide in zip(*map(second_gradients, (lmmc.float32, lmmc.float64)), strict=True):
        np.testing.assert_allclose(ours.numpy(), wide.numpy(), 1e-4, 1e-4)


@pytest.mark.parametrize("groups", [0, 2])
def test_graphs_keep_channels_last(groups, tmp_path):
    x, *rest = operands(SHAPE, groups)
    x, compiled = channels_last(x), lmmc.compile(by_groups)
    expected = with_gradients(x, *rest)
    for _ in range(2):
        results = with_gradients(x, *rest, compiled)
        assert [(bytes_of(y), y.stride()) for y in results] == [
            (bytes_of(y), y.stride()) for y in expected
        ]
    weight, bias = (each.requires_grad_() for each in rest[1:3])
    assert "channel_norm_backward" in str(compiled.graph(x, groups, weight, bias))

    def both(x):
        return both_results(
            "channel_norm", x, weight.detach(), bias.detach(), groups=groups, eps=1e-5
        )

    lmmc.save_graph(both, path := tmp_path / "norm.safetensors", [(x,)])
    assert lmmc.load_graph(path)(x)[0].equal(expected[0])


def test_the_primitives_trust_no_operand():
    x, moments = lmmc.ones(2, 4, 3), lmmc.ones(2, 4, 1).double()
    for input, groups in [(x, -1), (x, 3), (x, 8), (x[0, 0], 0), (x[:0], 0), (x.double(), 0)]:
        with pytest.raises(lmmc.Error, match="channel_norm"):
            primitive("channel_norm", input, None, None, groups=groups)
    for weight, grad, table in [
        (x[0, 0], x, moments),
        (None, None, moments),
        (None, x[:1], moments),
        (None, x.int(), moments),
        (None, x, None),
        (None, x, moments.float()),
        (None, x, moments[:, :3]),
    ]:
        with pytest.raises(lmmc.Error, match="channel_norm_backward"):
            primitive("channel_norm_backward", x, weight, grad, table)
