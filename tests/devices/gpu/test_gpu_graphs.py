"""What is particular to graphs on a GPU. tests/graph has the random programs."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import lmmc
import lmmc.nn.functional as F
from lmmc import accelerator
from lmmc._graph.compiled import held_graph

from samples import refused

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_a_fused_group_is_one_launch(gpu):
    def layer(x, bias):
        return F.gelu(x + bias) * 0.5 + x

    x, bias, compiled = (
        lmmc.randn(9, 40, device=gpu),
        lmmc.randn(40, device=gpu),
        lmmc.compile(layer),
    )
    compiled(x, bias)
    before = accelerator.counters(gpu)
    result = compiled(x, bias)
    after = accelerator.counters(gpu)
    assert [after[key] - before[key] for key in ("launches", "kernels", "waits")] == [1, 0, 0]
    assert result.equal(layer(x, bias))


def test_a_graph_may_span_devices(gpu):
    captured = lmmc.ones(3, device=gpu)

    def mixed(x, scale):
        table = lmmc.zeros(2, 3, device=gpu)
        table[0] = lmmc.arange(3, device=gpu)
        first = table + captured
        table[1] = (x + 1).to(gpu) * (scale + 1).exp()
        return (table * first).sin().cpu() * 2, lmmc.linalg.inv(table @ table.T + 1)

    compiled = lmmc.compile(mixed)
    for _ in range(2):
        arguments = lmmc.randn(3), lmmc.randn(())
        captured.add_(1)
        assert all(map(lmmc.equal, compiled.graph(*arguments)(*arguments), mixed(*arguments)))


def test_a_graph_that_is_built_by_hand(gpu):
    with lmmc.Graph() as graph:
        y = graph.input((2, 3), device=gpu).exp().sum(0)
        with refused(ValueError, "symbolic tensor has no memory"):
            y.record_stream(None)
    graph.compile(y)
    assert graph(lmmc.zeros(3, 2, device=gpu).T).tolist() == [2, 2, 2]
    with refused(ValueError, f"not on {gpu} and cpu"):
        graph(lmmc.zeros(2, 3))
    with refused(ValueError, "this graph uses a GPU"):
        held_graph(graph)


def test_compiled_gradients_and_draws(gpu):
    def loss(x, weight):
        return F.layer_norm(F.dropout(x @ weight, 0.2).tanh(), [5]).softmax(1).square().sum()

    x, weight = lmmc.randn(7, 6, device=gpu), lmmc.randn(6, 5, device=gpu, requires_grad=True)
    compiled, gradients = lmmc.compile(loss), []
    assert compiled.graph(x, weight).backward is not None
    for function in loss, compiled:
        lmmc.manual_seed(0)
        gradients += lmmc.autograd.grad(function(x, weight), weight)
    assert lmmc.equal(*gradients)


@pytest.mark.peers
def test_the_digits_example_has_the_cpus_losses(gpu):
    example, losses = runpy.run_path(str(EXAMPLES / "digits.py")), []
    for device in gpu, lmmc.device("cpu"):
        lmmc.manual_seed(0)
        model = example["network"](lmmc).to(device)
        with device:
            losses.append(list(example["train"](lmmc, model, *example["digits"](lmmc), 100)))
            assert model[0].weight.device == device
    np.testing.assert_allclose(*losses, rtol=0, atol=1e-5)


@pytest.mark.peers
@pytest.mark.parametrize("format", ["float32", "int8"])
def test_the_gpt2_example_has_the_cpus_tokens(gpu, format, monkeypatch, capsys):
    texts, options = [], ["--format", format, "--tokens", "4", "--seed", "1"]
    for device in str(gpu), "cpu":
        monkeypatch.setattr(sys, "argv", ["", "Once upon a time,", *options, "--device", device])
        runpy.run_path(str(EXAMPLES / "gpt2.py"), run_name="__main__")
        texts.append(capsys.readouterr().out)
    assert texts[0] == texts[1] and len(texts[0].split()) > 5
