"""`compile` and `quantize`, of modules."""

import copy
import pickle

import pytest

import lmmc
from lmmc import errors, nn
from lmmc.testing import assert_close

pytestmark = pytest.mark.any_device


class Mixed(nn.Module):
    def __init__(self):
        super().__init__()
        self.blocks = nn.ModuleList([nn.Conv1d(4, 4, 3, padding=1), nn.BatchNorm1d(4)])
        self.parts = nn.ModuleDict({"pool": nn.MaxPool1d(1), "drop": nn.Dropout()})
        self.scales, self.head = nn.ParameterList([lmmc.ones(4)]), nn.Sequential(nn.Linear(4, 2))

    def forward(self, x):
        for block in [*self.blocks, *self.parts.values()]:
            x = block(x)
        return nn.LogSoftmax(dim=-1)(self.head(x * self.scales[0]))


def outcome(model, x):
    lmmc.manual_seed(1)
    model.zero_grad()
    result = model(x)
    result = result[0] if isinstance(result, tuple) else result
    result.square().sum().backward()
    return result, [each.grad for each in model.parameters()], model.state_dict()


def assert_same_as_a_graph(compiled, eager, x):
    graph = compiled.graph(x)
    assert_close(outcome(compiled, x), outcome(eager, x))
    assert compiled.graph(x) is graph and graph.backward is not None
    return graph


def pair(model):
    return lmmc.compile(model, fullgraph=True), copy.deepcopy(model), lmmc.randn(3, 4, 4)


@pytest.fixture(autouse=True)
def seeded():
    lmmc.manual_seed(0)


@pytest.mark.parametrize(
    "source",
    [
        "nn.LSTM(4, 3, 2, bidirectional=True, dropout=0.5)",
        "nn.GRU(4, 3, batch_first=True)",
        "nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8), 1)",
        "nn.utils.parametrizations.weight_norm(nn.ConvTranspose1d(4, 2, 2))",
        "nn.Sequential(nn.GroupNorm(2, 4), nn.ZeroPad1d(1), nn.Upsample(3), nn.PReLU())",
    ],
)
def test_layers_run_as_graphs(source):
    assert_same_as_a_graph(*pair(eval(source)))


def test_a_compiled_module_follows_every_change():
    compiled, eager, x = pair(Mixed())
    graph, state = assert_same_as_a_graph(compiled, eager, x), Mixed().state_dict()

    def retraces_after(change):
        nonlocal graph
        change(compiled), change(eager)
        former, graph = graph, assert_same_as_a_graph(compiled, eager, x)
        return graph is not former

    assert not retraces_after(lambda model: lmmc.optim.SGD(model.parameters(), 0.01).step())
    assert not retraces_after(lambda model: model.load_state_dict(state))
    assert retraces_after(lambda model: model.eval())
    assert retraces_after(lambda model: model.load_state_dict(copy.deepcopy(state), assign=True))
    assert retraces_after(lambda model: model.head.register_forward_hook(lambda m, a, y: y * 2))
    assert retraces_after(lambda model: model.head._forward_hooks.clear())
    assert retraces_after(lambda model: model.head.append(nn.Tanh()))
    assert retraces_after(lambda model: setattr(model.blocks[1], "eps", 0.5))
    assert retraces_after(lambda model: model.scales.requires_grad_(False))
    assert retraces_after(lambda model: model.double())
    with nn.modules.module.register_module_forward_hook(lambda m, a, y: y + 1):
        assert retraces_after(lambda model: None)


def test_hooks_with_effects_run_at_each_call():
    layer, seen = nn.Linear(2, 2), []
    for register in layer.register_forward_hook, layer.register_full_backward_hook:
        with register(lambda *_: seen.append(1)):
            compiled = lmmc.compile(layer)
            for _ in range(2):
                compiled(lmmc.ones(2)).sum().backward()
    assert len(seen) == 4


def test_a_compiled_module_acts_as_the_module():
    compiled, eager, x = pair(model := Mixed())
    assert isinstance(compiled, Mixed) and compiled._orig_mod is model
    assert compiled.eval().to("cpu").to(x.device) is compiled and not model.training
    compiled.note = 1
    assert model.note == 1 and list(compiled.state_dict()) == list(eager.state_dict())
    assert_same_as_a_graph(*pair(nn.Sequential(compiled)))
    for twin in copy.deepcopy(compiled), pickle.loads(pickle.dumps(compiled)):
        assert_same_as_a_graph(twin, eager.eval(), x)


def test_a_module_can_be_compiled_in_place_and_may_be_lazy():
    layer, x = nn.LazyLinear(2), lmmc.ones(3)
    compiled = lmmc.compile(layer)
    assert compiled(x).equal(compiled(x)) and compiled.graph(x)
    layer.compile(fullgraph=True)
    assert_close(layer(x), layer.weight.sum(1) + layer.bias)
    layer.register_forward_hook(lambda *_: print())
    with pytest.raises(errors.ValueError, match="runs eagerly"):
        layer(x)


def tied_model():
    encoder = nn.TransformerEncoderLayer(32, 2, 32)
    model = nn.Sequential(nn.Embedding(5, 32), encoder, nn.Linear(32, 5)).eval()
    model[2].weight = model[0].weight
    return model


def test_quantizing_swaps_weights_and_keeps_ties():
    model, rounded, x = tied_model(), tied_model(), lmmc.tensor([1, 4, 2])
    keys, compiled = model.state_dict().keys(), lmmc.compile(model, fullgraph=True)
    compiled(x)
    assert lmmc.quantize(model, "int8") is model and model[2].weight is model[0].weight
    state = model.state_dict()
    swapped = [key for key, value in state.items() if isinstance(value, lmmc.QuantizedTensor)]
    assert swapped == ["0.weight", "1.linear1.weight", "1.linear2.weight", "2.weight"]
    assert state.keys() == keys
    rounded.load_state_dict(state)
    assert_close(model(x), rounded(x), rtol=0, atol=5e-3)  # its products round inputs to 16 bits
    assert compiled(x).equal(model(x))
    for twin in copy.deepcopy(model), model.to("cpu"):
        assert twin[2].weight is twin[0].weight and twin[0].weight.format == "int8"


def test_a_quantized_model_is_saved_and_loaded(tmp_path):
    plain, x, path = tied_model(), lmmc.tensor([1, 4, 2]), tmp_path / "model.safetensors"
    model = lmmc.quantize(copy.deepcopy(plain), "int4")
    lmmc.save(model.state_dict(), path)
    for state in lmmc.load(path), plain.state_dict():
        twin = lmmc.quantize(tied_model(), "int4")
        twin.load_state_dict(state)
        assert twin(x).equal(model(x)) and twin[2].weight is twin[0].weight
    with lmmc.device("meta"):
        twin = tied_model()
    twin.load_state_dict(lmmc.load(path), assign=True)
    assert twin.to(x.device)(x).equal(model(x)) and twin[2].weight is twin[0].weight


def test_a_refused_quantization_changes_nothing():
    model = tied_model()
    model[1].linear2.to(lmmc.complex64)
    for target in model, nn.Embedding(2, 32, max_norm=1):
        with pytest.raises(lmmc.Error):
            lmmc.quantize(target, "int8")
    assert type(model[0].weight) is nn.Parameter
