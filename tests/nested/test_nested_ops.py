"""Each op, and its gradients, against the same op on each dense sequence, and against PyTorch."""

import random
import runpy
import sys
from itertools import chain
from pathlib import Path
from types import SimpleNamespace

import pytest

import lmmc
from lmmc import nn
from lmmc.nested._elementwise import ELEMENTWISE
from lmmc.nested._rules import ops_named
from lmmc.testing import assert_close

# x and y are (B, j, 4), with the same lengths. z has others. d is (B, 1, 4), w (4, 4) and b (4,).
AS_IN_PYTORCH = """
x * y - 2 / (x.abs() + 1) + b
T.where(x > 0, x, y).clamp(max=0.5)
F.gelu(x) + F.silu(y) + F.relu(x)
x.sum(1)
x.mean(1, keepdim=True)
x.amax(1)
x.max(1).values
x.argmin(1)
x.sum(-1, keepdim=True)
x.softmax(1)
x.softmax(-1)
F.linear(x, w, b)
x @ w
x.transpose(1, 2) @ y
F.embedding((x[..., 0] > 0).long(), w)
F.layer_norm(x, (4,), b, b)
F.rms_norm(x, (4,), b)
T.cat([x, y], 2)
x.unsqueeze(2).squeeze(2).chunk(2, -1)[1]
attend(heads(x), heads(y), heads(y)).transpose(1, 2).flatten(2)
attend(heads(x), heads(z), heads(z * 2), scale=0.3).transpose(1, 2).flatten(2)
""".split("\n")[1:-1]
OTHERS = """
x * d - x.mean(1, keepdim=True)
x.mT * d.mT
d.expand_as(x).lerp(y, 0.25)
T.max(x, y).masked_fill(y > 0, 3)
x.sum((1, 2))
x.mT.prod(-1)
x.mT.amin(1)
x.logsumexp(axis=1, keepdims=True)
T.var_mean(x, 1, correction=0)[0]
x.median(1).indices
x.norm(dim=1) + (x > 0).any(1)
T.linalg.vector_norm(x, 1, -1)
x.mT.log_softmax(-1)
x.cumsum(1)
x.sort(1, True).values
F.normalize(x) + F.softmin(x, 2)
F.glu(x)
F.prelu(x, b[:1])
F.mse_loss(x, y, reduction="none")
F.layer_norm(x, x.shape[1:])
F.linear(x, w, d)
F.linear(x.float().detach(), T.quantize(w.float().detach(), "int8"))
x @ b
x @ (w * d)
w @ x.mT
x.unflatten(2, (2, 2)) @ y.unflatten(2, (2, 2))
x.view(len(x), -1, 2, 2).permute(0, 3, 1, 2)
x.mT.reshape(len(x), 2, 2, x.size(1))
heads(x).flatten(1, 1).unbind(1)[1]
heads(x).mT.flatten(1, 2)
T.stack([x, y], 1)
T.cat([x, z, y], 1)
T.cat([x.mT, z.mT], 2)
x.split([1, 3], 2)[1].narrow(2, 1, 2).select(2, 0)
x[:, -1]
x[:, None, 1:-1, ::2]
heads(x)[:, 1, :2]
w[(x[..., 0] > 0).long()]
attend(x, x, y, is_causal=True)
attend(heads(x), heads(z)[:, :1], heads(z)[:, :1], enable_gqa=True)
attend(d, x, y)
attend(x, w, w)
""".split("\n")[1:-1]
NEED_AN_ELEMENT = "max(1)", "argmin", "median", "x[:, -1]", "mean(", "layer_norm(x, x"


def evaluate(library, text, operands):
    F = library.nn.functional
    names = {"T": library, "F": F, "attend": F.scaled_dot_product_attention}
    names["heads"] = lambda x: x.unflatten(-1, (2, 2)).transpose(1, 2)
    return eval(text, names | operands)


def leaves(text, seed):
    """Lists of sequences, and dense tensors. The first batch has each length once, in order."""
    rng, least = random.Random(seed), any(word in text for word in NEED_AN_ELEMENT)
    lengths, others = ([rng.randint(least, 4) for _ in range(6)] for _ in range(2))
    lengths = lengths if seed else [1, 2, 3]
    lmmc.manual_seed(seed)

    def leaf(*shape):
        return lmmc.randn(shape, dtype=lmmc.float64).requires_grad_()

    sequences = {"x": lengths, "y": lengths, "z": others[: len(lengths)]}
    lists = {name: [leaf(n, 4) for n in each] for name, each in sequences.items()}
    return lists, {"d": leaf(len(lengths), 1, 4), "w": leaf(4, 4), "b": leaf(4)}


def nested_results(text, lists, dense):
    operands = {name: lmmc.nested.as_nested_tensor(each) for name, each in lists.items()}
    return evaluate(lmmc, text, operands | dense).unbind()


@pytest.mark.any_device
@pytest.mark.parametrize("text", AS_IN_PYTORCH + OTHERS)
def test_an_op_acts_on_each_sequence(text, request):
    for seed in range(50 if request.config.getoption("--exhaustive") else 3):
        lists, dense = leaves(text, seed)
        inputs = [*chain(*lists.values()), *dense.values()]
        alone = [
            dense | {name: each[i][None] for name, each in (lists | {"d": dense["d"]}).items()}
            for i in range(len(dense["d"]))
        ]
        actual = nested_results(text, lists, dense)
        expected = [evaluate(lmmc, text, operands)[0] for operands in alone]
        assert_close(actual, expected)
        if expected[0].requires_grad:
            assert_close(gradients(actual, inputs), gradients(expected, inputs))


def gradients(results, inputs):
    loss = sum((x * (i + 1)).sin().sum() for i, x in enumerate(results))
    return lmmc.autograd.grad(loss, inputs, materialize_grads=True)


@pytest.mark.filterwarnings("ignore:The PyTorch API of nested tensors")
@pytest.mark.parametrize("text", AS_IN_PYTORCH)
def test_against_pytorchs_jagged_tensors(text, torch):
    """The results alone, since PyTorch lacks several of the gradients."""

    def twin(x):
        return torch.tensor(x.detach().numpy())

    lists, dense = leaves("mean(", 1)
    operands = {name: twin(x) for name, x in dense.items()}
    for name, each in lists.items():
        offsets = torch.tensor([0, *map(len, each)]).cumsum(0)
        offsets = operands["x"].offsets() if name == "y" else offsets  # it compares by identity
        operands[name] = torch.nested.nested_tensor_from_jagged(twin(lmmc.cat(each)), offsets)
    expected = [x.numpy() for x in evaluate(torch, text, operands).unbind()]
    assert_close(nested_results(text, lists, dense), expected)


def test_ops_across_the_batch():
    lists, _ = leaves("", 1)
    x, whole = lmmc.nested.as_nested_tensor(lists["x"]), lmmc.cat(lists["x"])
    assert_close([x.sum(), x.max(), x.var(False)], [whole.sum(), whole.max(), whole.var(False)])
    assert_close(x.mean((0, 1), keepdim=True), whole.mean(0)[None, None])
    assert_close(nn.functional.l1_loss(x, x * 2), whole.abs().mean())
    assert_close(lmmc.cat([x[::-2], x[4:]]).unbind(), lists["x"][::-2] + lists["x"][4:])
    assert_close(x.to_padded_tensor(7), nn.utils.rnn.pad_sequence(lists["x"], True, 7))


def test_every_elementwise_name_is_an_op():
    assert [name for name in ELEMENTWISE.split() if not ops_named(f"{name} {name}_")] == []


def test_modules():
    lmmc.manual_seed(0)
    activations = nn.ReLU(inplace=True), nn.GELU(), nn.SiLU(), nn.LeakyReLU(), nn.Tanh(), nn.ELU()
    layers = nn.Linear(4, 6), nn.LayerNorm(6), nn.RMSNorm(6), *activations, nn.Softmax(-1)
    model = nn.Sequential(nn.Embedding(9, 4), *layers, nn.Dropout(0.5)).eval()
    tokens = lmmc.nested.nested_tensor([[1, 2, 3], [4], [5, 8]])
    assert_close(model(tokens).unbind(), [model(each) for each in tokens])
    kept, dropped = model(tokens), model.train()(tokens)
    assert 0 < (dropped == 0).sum() < kept.numel() and dropped.equal(kept * 2 * (dropped != 0))


def test_the_example_gives_the_padded_batchs_answers(monkeypatch):
    def load(name):
        return SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / f"examples/{name}.py"))

    monkeypatch.setitem(sys.modules, "huggingface_hub", SimpleNamespace(hf_hub_download=None))
    monkeypatch.setitem(sys.modules, "minilm", load("minilm"))
    example = load("mixed_lengths")

    class Weights(dict):
        def __missing__(self, name):
            rows = (30000 if "word" in name else 256) if "_embeddings" in name else 24
            is_vector = "LayerNorm" in name or name.endswith("bias")
            return self.setdefault(name, lmmc.randn(24) if is_vector else lmmc.randn(rows, 24) / 5)

    lmmc.manual_seed(0)
    model, tokens = object.__new__(example.MiniLM), example.sentences(5)
    model.weights = Weights()
    assert_close(example.embed_nested(model, tokens), model(tokens.to_padded_tensor(0)))
