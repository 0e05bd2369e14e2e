"""The gradients of layers, where the sample table is too small or too smooth to tell."""

import numpy as np
import pytest

import lmmc


def gradients(library, name, arrays, *settings, **options):
    tensors = [library.tensor(array, requires_grad=array.dtype.kind == "f") for array in arrays]
    result = getattr(library.nn.functional, name)(*tensors, *settings, **options)
    result.backward(library.tensor(np.random.default_rng(0).standard_normal(result.shape)))
    return [np.array(tensor.grad.tolist()) for tensor in tensors if tensor.requires_grad]


def assert_agree(torch, *call, **options):
    ours, theirs = (gradients(library, *call, **options) for library in (lmmc, torch))
    for our_gradient, their_gradient in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(our_gradient, their_gradient, 1e-12, 1e-12)


@pytest.mark.parametrize("keys", [70, 130])
@pytest.mark.parametrize("masking", ["causal", "bool", "additive", "by key"])
def test_attention_over_several_blocks_of_queries(torch, monkeypatch, keys, masking):
    monkeypatch.setattr("lmmc.autograd._rules.nn.layers.SCORES_AT_ONCE", 1)
    rng = np.random.default_rng(1)
    arrays = [rng.standard_normal(s) for s in [(2, 4, 110, 5), (1, 2, keys, 5), (2, 2, keys, 3)]]
    if masking == "bool":
        arrays.append(rng.random((110, keys)) < 0.02)  # some queries see nothing
    elif masking != "causal":
        arrays.append(rng.standard_normal((4, 110 if masking == "additive" else 1, keys)))
    options = {"is_causal": masking == "causal", "enable_gqa": True}
    assert_agree(torch, "scaled_dot_product_attention", arrays, **options)


@pytest.mark.parametrize(
    "name", "relu6 hardtanh hardsigmoid hardswish softshrink elu selu celu leaky_relu".split()
)
def test_activations_at_their_corners(torch, name):
    ours, theirs = (
        gradients(library, name, [np.array([-3, -1, -0.5, 0, 0.5, 1, 3, 6])])
        for library in (lmmc, torch)
    )
    np.testing.assert_allclose(ours, theirs, 1e-7)  # PyTorch's sixth is a float32


@pytest.mark.parametrize("options", [{"padding_idx": -3}, {"scale_grad_by_freq": True}])
def test_embedding_with_repeated_rows(torch, options):
    arrays = np.array([[2, 4, 2], [0, 2, 4]]), np.ones((5, 3))
    assert_agree(torch, "embedding", arrays, **options)


@pytest.mark.parametrize("reduction", ["none", "mean", "sum"])
@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_cross_entropy_with_weights(torch, reduction, smoothing):
    rng = np.random.default_rng(2)
    logits, target, weight = (
        rng.normal(size=(3, 4, 300)),
        rng.integers(0, 4, (3, 300)),
        rng.random(4),
    )
    found = []
    for library in (lmmc, torch):
        x = library.tensor(logits, requires_grad=True)
        constants = library.tensor(target), library.tensor(weight)
        options = {"ignore_index": 1, "reduction": reduction, "label_smoothing": smoothing}
        library.nn.functional.cross_entropy(x, *constants, **options).square().sum().backward()
        found.append(x.grad.numpy())
    np.testing.assert_allclose(*found, 1e-10, 1e-12)


@pytest.mark.parametrize(
    "name", ["relu", "leaky_relu", "relu6", "hardshrink", "softshrink", "threshold", "max_pool1d"]
)
def test_a_piecewise_linear_layer_has_a_second_derivative_of_zero(name):
    x = lmmc.tensor([[-1.0, 2.0]], requires_grad=True)
    arguments = {"threshold": (0.5, 3.0), "max_pool1d": (2,)}.get(name, ())
    output = getattr(lmmc.nn.functional, name)(x, *arguments)
    (slope,) = lmmc.autograd.grad(output.sum(), x, create_graph=True)
    assert lmmc.autograd.grad(slope.sum(), x)[0].tolist() == [[0, 0]]
