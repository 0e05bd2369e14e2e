"""The norms, linear, embedding, dropout and the class losses, where PyTorch's samples stop."""

import numpy as np
import pytest

import lmmc
import lmmc.nn.functional as F

from samples import assert_holds, bytes_of, refused, sample, tensor_of, threads, values_of

EPSILON = {"float16": 2**-11, "bfloat16": 2**-8, "float32": 2**-23, "float64": 2**-52}


def normalized(x, axes, centres, eps):
    x, axes = x.astype(np.longdouble), tuple(range(-axes, 0))
    for _ in range(2 * centres):
        x = x - x.mean(axes, keepdims=True)
    return x / np.sqrt((x * x).mean(axes, keepdims=True) + eps)


@pytest.mark.parametrize("dtype", EPSILON)
@pytest.mark.parametrize("centres", [False, True])
def test_norms_in_any_layout(dtype, centres, isa):
    rng = np.random.default_rng(0)
    shapes = [((1,), 1), ((700, 3), 1), ((3, 20, 771), 1), ((2, 17_001), 1), ((4, 3, 9, 11), 2)]
    for shape, axes in shapes:
        x, weight, bias = (sample(rng, s, dtype) for s in (shape, shape[-axes:], shape[-axes:]))
        expected = normalized(x, axes, centres, 1e-3) * weight
        results = set()
        for layouts, count in [(None, 1), (rng, 2), (rng, 7)]:
            tensor, *affine = (tensor_of(a, dtype, layouts) for a in (x, weight, bias))
            with threads(count):
                if centres:
                    result = F.layer_norm(tensor, shape[-axes:], *affine, 1e-3)
                else:
                    result = F.rms_norm(tensor, shape[-axes:], affine[0], 1e-3)
            results.add(bytes_of(result))
        assert len(results) == 1
        error = abs(values_of(result) - (expected + bias * centres))
        assert (error <= 4 * EPSILON[dtype] * (abs(expected) + abs(weight) + abs(bias))).all()


@pytest.mark.parametrize(
    ("dtype", "mean", "spread"),
    [("float32", 1e6, 1), ("float32", 0, 1e30), ("float32", 0, 1e-30), ("float64", 1e14, 1)],
)
def test_layer_norm_whatever_the_mean_or_magnitude(dtype, mean, spread, isa):
    x = (np.random.default_rng(1).standard_normal((2, 5000)) * spread + mean).astype(dtype)
    x[1, 0] += 1000 * spread
    result = F.layer_norm(lmmc.tensor(x), [5000], eps=0).numpy()
    np.testing.assert_allclose(result, normalized(x, 1, True, 0), *[4 * EPSILON[dtype]] * 2)


def test_a_constant_row_gives_the_bias():
    bias = lmmc.arange(100.0)
    assert F.layer_norm(lmmc.full((100,), 0.1), [100], bias=bias).equal(bias)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("shape", [(3, 5), (1, 200), (40, 90)])
def test_linear_rounds_half_types_once(dtype, shape):
    rng = np.random.default_rng(2)
    x, weight, bias = (rng.integers(-50, 50, s) for s in (shape, (70, shape[1]), 70))
    result = F.linear(*(tensor_of(a, dtype) for a in (x, weight, bias)))
    assert_holds(result, x @ weight.T + bias, dtype)


def test_a_weight_must_be_a_tensor_or_bring_its_own_ops():
    with refused(TypeError, "^linear: expected a Tensor as weight, not list"):
        F.linear(lmmc.ones(1), [[1.0]])
    with refused(TypeError, "^embedding: expected a Tensor as weight"):
        F.embedding(lmmc.tensor([0]), np.ones((1, 1)))


@pytest.mark.parametrize("shape", [(), (3000,), (7, 1, 30)])
def test_embedding_in_any_layout(shape):
    rng = np.random.default_rng(3)
    weight, index = sample(rng, (50, 33), "float32"), rng.integers(0, 50, shape)
    for dtype in ("int64", "uint8"):
        result = F.embedding(tensor_of(index, dtype, rng), tensor_of(weight, "float32", rng))
        assert_holds(result, weight[index], "float32")


def test_max_norm_shrinks_only_the_long_rows_that_are_named():
    weight = lmmc.tensor([[3.0, 4], [6, 8], [0, 1]], requires_grad=True)
    with refused(IndexError, "^embedding: .*index 3"):
        F.embedding(lmmc.tensor([1, 3]), weight, max_norm=2.5)
    rows = F.embedding(lmmc.tensor([0, 2, 0]), weight, max_norm=2.5)
    np.testing.assert_allclose(weight.tolist(), [[1.5, 2], [6, 8], [0, 1]], 1e-6)
    assert rows.tolist() == weight[[0, 2, 0]].tolist()
    rows.sum().backward()
    assert weight.grad.tolist() == [[2, 2], [0, 0], [1, 1]]


@pytest.mark.parametrize("dtype", ["float32", "float64", "bfloat16"])
def test_nll_loss_of_many_targets_in_any_layout(dtype):
    rng = np.random.default_rng(4)
    logs, target = rng.integers(-9, 0, (3, 5, 700)), rng.integers(0, 5, (3, 700))
    weights = np.array([1, 2, 0, 4, 5])  # the zero stands for the ignored class
    losses = -np.take_along_axis(logs, target[:, None], 1)[:, 0] * weights[target]
    expected = {"none": losses, "sum": losses.sum(), "mean": losses.sum() / weights[target].sum()}
    for reduction, loss in expected.items():
        tensors = tensor_of(logs, dtype, rng), tensor_of(target, "int16", rng)
        weight = tensor_of(np.arange(1, 6), dtype, rng)
        assert_holds(F.nll_loss(*tensors, weight, ignore_index=2, reduction=reduction), loss, dtype)


def test_a_bad_target_is_named():
    with refused(IndexError, "^cross_entropy: .*target 4 is out of bounds for 4 classes"):
        F.cross_entropy(lmmc.ones(2, 4), lmmc.tensor([0, 4]))
    with refused(IndexError):  # which has the bits of the usual ignore_index
        F.nll_loss(lmmc.ones(1, 4), lmmc.tensor([2**64 - 100], dtype=lmmc.uint64))


@pytest.mark.parametrize("dtype", [lmmc.float32, lmmc.float64, lmmc.bfloat16])
def test_dropout(dtype):
    lmmc.manual_seed(0)
    x = lmmc.full((100, 100), 3, dtype=dtype)
    dropped = F.dropout(x, 0.25)
    assert dropped.dtype is dtype
    assert dropped.unique().tolist() == [0, 4]
    assert 2350 < (dropped == 0).sum() < 2650
    assert not F.dropout(x, 0.25).equal(dropped)
    assert F.dropout(x, 0) is x
    assert F.dropout(x, training=False) is x
    assert not F.dropout(x, 1).any()
    lmmc.manual_seed(0)
    assert F.dropout(x, 0.25, inplace=True) is x
    assert x.equal(dropped)
    for chance in (-0.1, 1.1, np.nan):
        with refused(ValueError, "^dropout: the chance"):
            F.dropout(x, chance, training=False)
    with refused(TypeError):
        F.dropout(x.long())


@pytest.mark.parametrize(("mode", "value"), [("sum", 4), ("mean", 2), ("max", 3)])
def test_a_bag_ignores_padding_and_what_follows_the_last_offset(mode, value):
    weight = lmmc.tensor([[1.0], [np.nan], [3.0], [np.inf]], requires_grad=True)
    index, offsets = lmmc.tensor([0, 1, 2, 1, 3]), lmmc.tensor([0, 3, 4], dtype=lmmc.int32)
    bags = F.embedding_bag(
        index, weight, offsets, mode=mode, include_last_offset=True, padding_idx=1
    )
    assert bags.tolist() == [[value], [0]]
    bags.sum().backward()
    assert weight.grad[1::2].tolist() == [[0], [0]]


def test_bags_limit_their_rows_and_refuse_offsets_that_fall():
    weight, index = lmmc.tensor([[3.0, 4.0], [6.0, 8.0]]), lmmc.tensor([1, 1])
    assert F.embedding_bag(index[None], weight, max_norm=5).tolist() == [pytest.approx([3, 4])]
    assert weight.tolist() == [pytest.approx([3, 4])] * 2
    with refused(ValueError, "never fall"):
        F.embedding_bag(index, weight, lmmc.tensor([0, 2, 1]))


def self_attention(x, dropout_p=0.0, **options):
    """With two heads, and no change in any projection."""
    weights = lmmc.eye(4).repeat(3, 1), None, None, None, False, dropout_p, lmmc.eye(4), None
    return F.multi_head_attention_forward(x, x, x, 4, 2, *weights, **options)


@pytest.mark.parametrize("need_weights", [False, True])
def test_multi_head_attention_where_pytorch_gives_nan_or_refuses(need_weights):
    x = lmmc.linspace(-1, 1, 24).view(2, 3, 4).transpose(0, 1)
    padding = lmmc.tensor([[True] * 3, [False] * 3])
    result, _ = self_attention(x, key_padding_mask=padding, need_weights=need_weights)
    assert not result[:, 0].any()
    causal, _ = self_attention(x, is_causal=True, need_weights=need_weights)
    later = lmmc.ones(3, 3, dtype=lmmc.bool).triu(1)
    lmmc.testing.assert_close(causal, self_attention(x.contiguous(), attn_mask=later)[0])


def test_multi_head_attention_gives_the_weights_that_dropout_left():
    lmmc.manual_seed(0)
    x = lmmc.randn(9, 4)
    result, weights = self_attention(x, 0.5, average_attn_weights=False)
    assert 60 < (weights == 0).sum() < 100
    lmmc.testing.assert_close(result[:, :2], weights[0] @ x[:, :2])
    assert self_attention(x, 0.5, training=False)[1].all()
