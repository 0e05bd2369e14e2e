"""Runs one of lmmc's modules beside PyTorch's, from the same weights."""

import warnings

import numpy as np

import lmmc


def in_lmmc(torch, value, seen=None):
    """A tensor that occurs twice stays one."""
    seen = {} if seen is None else seen
    if isinstance(value, torch.Tensor):
        copy = lmmc.tensor(value.numpy(force=True), requires_grad=value.requires_grad)
        return seen.setdefault(id(value), copy)
    if isinstance(value, torch.nn.TransformerEncoderLayer):
        return encoder_layer_like(value)
    if isinstance(value, dict):
        return {key: in_lmmc(torch, item, seen) for key, item in value.items()}
    if isinstance(value, list | tuple):
        kind = getattr(lmmc.nn.utils.rnn, type(value).__name__, None)
        items = [in_lmmc(torch, item, seen) for item in value]
        return kind(*items) if kind else items if isinstance(value, list) else tuple(items)
    if isinstance(value, torch.dtype):
        return getattr(lmmc, str(value).removeprefix("torch."))
    if value in (torch.nn.functional.gelu, torch.nn.functional.relu):
        return getattr(lmmc.nn.functional, value.__name__)
    return str(value) if isinstance(value, torch.device) else value


def encoder_layer_like(layer):
    attention, (hidden, size) = layer.self_attn, layer.linear1.weight.shape
    settings = layer.dropout.p, layer.activation.__name__, layer.norm1.eps, attention.batch_first
    has_bias = layer.linear1.bias is not None
    return lmmc.nn.TransformerEncoderLayer(
        size, attention.num_heads, hidden, *settings, layer.norm_first, has_bias
    )


def twin_of(torch, theirs, ours):
    assert list(ours.state_dict()) == list(theirs.state_dict())
    ours.double().train(theirs.training).load_state_dict(in_lmmc(torch, theirs.state_dict()))
    return ours


def tensors_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [tensor for item in value for tensor in tensors_in(item)]
    return [value] if hasattr(value, "requires_grad") else []


def assert_same(ours, theirs):
    for mine, expected in zip(tensors_in(ours), tensors_in(theirs), strict=True):
        mine, expected = mine.numpy(force=True), expected.numpy(force=True)
        np.testing.assert_allclose(mine, expected, rtol=1e-7, atol=1e-9, strict=True)


def gradients(xp, outputs, inputs):
    rng = np.random.default_rng(0)
    outputs = [x for x in tensors_in(outputs) if x.requires_grad]
    inputs = [x for x in tensors_in(inputs) if x.requires_grad]
    seeds = [xp.tensor(rng.normal(size=tuple(x.shape))) for x in outputs]
    return outputs and xp.autograd.grad(outputs, inputs, seeds, materialize_grads=True)


def assert_same_run(torch, ours, theirs, /, *args, **kwargs):
    """The results, the gradients of the arguments and parameters, and the state afterwards."""
    runs, calls = [], (in_lmmc(torch, (args, kwargs)), (args, kwargs))
    for xp, module, call in zip((lmmc, torch), (ours, theirs), calls, strict=True):
        with warnings.catch_warnings(action="ignore"):
            result = module(*call[0], **call[1])
        grads = gradients(xp, result, [call, list(module.parameters())])
        runs.append((result, grads, module.state_dict()))
    assert_same(*runs)
