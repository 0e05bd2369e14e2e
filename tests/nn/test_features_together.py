"""Modules where they meet saved graphs, optimizers, `.data`, copies and loads."""

import copy
import pickle

import pytest

import lmmc
from lmmc import nn, optim
from lmmc.nn.utils import parametrizations, parametrize
from lmmc.testing import assert_close


@pytest.fixture
def x():
    lmmc.manual_seed(0)
    return lmmc.randn(5, 4)


def network():
    """With statistics, dropout, a parametrization, a tie and a hook."""
    last = parametrizations.weight_norm(nn.Linear(4, 2))
    model = nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4), nn.Dropout(), nn.Linear(4, 4), last)
    model[3].weight = model[0].weight
    model[0].register_forward_hook(squashed)
    return model


def squashed(module, args, result):
    return result.tanh()


def reloaded(model, x, folder):
    lmmc.save_graph(model, folder / "model.safetensors", [(x,)])
    return lmmc.load_graph(folder / "model.safetensors")


@pytest.mark.parametrize("prepare", [copy.copy, lmmc.compile, lambda m: lmmc.quantize(m, "int8")])
def test_a_module_in_eval_mode_is_saved_as_a_graph(prepare, x, tmp_path):
    model = network()
    model(x)
    model = prepare(model.eval())
    assert reloaded(model, x, tmp_path)(x).equal(model(x))


def test_dropout_is_refused_by_name(x, tmp_path):
    model = network()
    with pytest.raises(ValueError, match=r"dropout, call model.eval\(\)"):
        reloaded(model, x, tmp_path)
    assert not list(tmp_path.iterdir()) and model[1].num_batches_tracked == 0


def test_a_saved_graph_keeps_its_autocast_and_default_dtype(x, tmp_path):
    model = network().eval()
    with lmmc.autocast("cpu"):
        graph, expected = reloaded(model, x, tmp_path), model(x)
    assert_close(graph(x), expected)
    graph, expected = reloaded(lambda i: i / 3, x.long(), tmp_path), x.long() / 3
    lmmc.set_default_dtype(lmmc.float64)
    try:
        assert_close(graph(x.long()), expected)
    finally:
        lmmc.set_default_dtype(lmmc.float32)


UPDATES = {
    "add_": lambda p: p.data.add_(p.grad.data.clamp_(-1, 1), alpha=-0.1),
    "assignment": lambda p: setattr(p, "data", p.data - 0.1 * p.grad.data.clamp(-1, 1)),
}


@pytest.mark.parametrize("update", UPDATES.values(), ids=UPDATES)
def test_a_compiled_module_follows_updates_through_data(update, x):
    eager = network()
    compiled = lmmc.compile(copy.deepcopy(eager), fullgraph=True)
    for model in eager, compiled:
        lmmc.manual_seed(1)
        for _ in range(2):
            model.zero_grad()
            model(x).square().mean().backward()
            for parameter in model.parameters():
                update(parameter)
    assert_close(compiled.state_dict(), eager.state_dict())


@pytest.mark.parametrize("wrap", [copy.copy, lmmc.compile])
def test_a_change_before_backward_gives_the_old_gradient_or_an_error(wrap, x):
    layer = wrap(nn.Linear(4, 1))
    loss, expected = layer(x.requires_grad_()).sum(), layer.weight.detach().expand(5, 4).clone()
    layer.weight.data = layer.weight.data + 1
    assert_close(lmmc.autograd.grad(loss, x)[0], expected)
    loss = layer(x).sum()
    layer.weight.data.add_(1)
    with pytest.raises(lmmc.Error, match="has since been modified"):
        loss.backward()


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_model_is_copied_with_its_optimizer_and_scheduler(twin_of, x):
    def step(model, optimizer, scheduler):
        lmmc.manual_seed(1)
        optimizer.zero_grad()
        model(x).square().mean().backward()
        optimizer.step(), scheduler.step()
        return model.state_dict()

    optimizer = optim.AdamW((model := network()).parameters(), 0.1)
    step(*(run := (model, optimizer, optim.lr_scheduler.StepLR(optimizer, 1, 0.5))))
    assert_close(step(*twin_of(run)), step(*run), rtol=0, atol=0)


def test_a_load_reads_before_it_writes():
    model = nn.Sequential(nn.Linear(2, 2), nn.Linear(2, 2))
    swapped = {f"{1 - int(key[0])}{key[1:]}": value for key, value in model.state_dict().items()}
    expected = copy.deepcopy(swapped)
    model.load_state_dict(swapped)
    assert_close(dict(model.state_dict()), expected)


def test_a_parametrization_cached_under_no_grad_keeps_its_gradient(x):
    layer = parametrizations.weight_norm(nn.Linear(4, 2))
    with parametrize.cached():
        with lmmc.no_grad():
            layer(x)
        layer(x).sum().backward()
    assert all(parameter.grad is not None for parameter in layer.parameters())


def test_type_leaves_quantized_weights_alone(x):
    layer = lmmc.quantize(nn.Linear(4, 2), "int8")
    expected = layer(x)
    assert layer.type(lmmc.FloatTensor)(x).equal(expected)


def test_a_compiled_sequence_can_be_indexed():
    compiled = lmmc.compile(model := network())
    assert len(compiled) == 5 and list(compiled) == list(model) and lmmc.compile(compiled[0])
