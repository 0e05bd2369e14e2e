"""`nn.utils`, and what layers do beyond their arithmetic, by formulas."""

import copy
import pickle

import pytest

import lmmc
from lmmc import errors, nn
from lmmc.nn.utils import parametrizations, parametrize, rnn
from lmmc.testing import assert_close

pytestmark = pytest.mark.any_device


@pytest.fixture(autouse=True)
def seeded():
    lmmc.manual_seed(0)


def test_clipping_neither_overflows_nor_counts_a_parameter_twice():
    x = nn.Parameter(lmmc.zeros(4, dtype=lmmc.float16))
    x.grad = lmmc.full_like(x, 60000)
    assert nn.utils.clip_grad_norm_([x, x], 2) == 120000 and x.grad.tolist() == [1] * 4
    x.grad[0] = lmmc.inf
    with pytest.raises(errors.ValueError, match="not finite"):
        nn.utils.clip_grad_norm_(x, 1, error_if_nonfinite=True)
    assert x.grad[1] == 1 and nn.utils.clip_grad_norm_([], 1) == 0


def test_parameters_go_to_a_vector_and_back():
    layer = nn.Linear(2, 2)
    nn.utils.vector_to_parameters(lmmc.arange(6.0), layer.parameters())
    assert layer.weight.tolist() == [[0, 1], [2, 3]]
    assert nn.utils.parameters_to_vector(layer.parameters()).tolist() == list(range(6))
    with pytest.raises(errors.ValueError):
        nn.utils.vector_to_parameters(lmmc.ones(7), layer.parameters())


def test_packing_by_hand():
    padded = lmmc.tensor([[1, 2, 0], [3, 0, 0], [4, 5, 6]])
    packed = rnn.pack_padded_sequence(padded, [2, 1, 3], batch_first=True, enforce_sorted=False)
    assert [x.tolist() for x in packed] == [[4, 1, 3, 5, 2, 6], [3, 2, 1], [2, 0, 1], [1, 2, 0]]
    again, lengths = rnn.pad_packed_sequence(copy.deepcopy(packed).float(), batch_first=True)
    assert again.tolist() == padded.tolist() and lengths.tolist() == [2, 1, 3] and lengths.is_cpu
    for lengths in [1, 2, 3], [4, 2, 1], [2, 1, 0], [2, 1]:
        with pytest.raises(errors.ValueError):
            rnn.pack_padded_sequence(padded, lengths)


def test_a_packed_batch_gives_what_each_sequence_does_alone():
    layer, sequences = nn.LSTM(2, 3, 2, bidirectional=True), [lmmc.randn(n, 2) for n in (2, 4, 1)]
    packed, (_, cells) = layer(rnn.pack_sequence(sequences, enforce_sorted=False))
    for i, output in enumerate(rnn.unpack_sequence(packed)):
        alone, (_, cell) = layer(sequences[i])
        assert_close((output, cells[:, i]), (alone, cell))


class Doubled(nn.Module):
    calls = 0

    def forward(self, x):
        self.calls += 1
        return x * 2

    def right_inverse(self, x):
        return x / 2


@pytest.mark.parametrize("leave", [True, False])
def test_a_parametrization_from_start_to_end(leave):
    layer = nn.Linear(2, 2)
    original, value = layer.weight, layer.weight.detach().clone()
    for _ in range(2):
        parametrize.register_parametrization(layer, "weight", doubled := Doubled())
    assert layer.parametrizations.weight.original is original and layer.weight.equal(value * 2)
    layer.weight = lmmc.ones(2, 2)
    with parametrize.cached():
        calls = doubled.calls
        assert layer.weight is layer.weight and doubled.calls == calls + 1
    twins = copy.deepcopy(layer), pickle.loads(pickle.dumps(layer))
    parametrize.remove_parametrizations(layer, "weight", leave)
    assert type(layer) is nn.Linear and layer.weight is original
    assert original[0, 0] == (1 if leave else 0.25)
    assert all(parametrize.is_parametrized(x, "weight") and x.weight[0, 0] == 1 for x in twins)


def test_a_parametrization_that_changes_the_shape_is_refused():
    layer = nn.Linear(2, 2)
    with pytest.raises(errors.ValueError, match="of shape"):
        parametrize.register_parametrization(layer, "weight", nn.Flatten(0))
    assert type(layer) is nn.Linear and list(layer.state_dict()) == ["weight", "bias"]


@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (4, 2)])
@pytest.mark.parametrize(("map", "base"), [("cayley", True), (None, True), ("householder", False)])
def test_an_orthogonal_weight_takes_a_value_and_stays_orthogonal(shape, map, base):
    layer = nn.Linear(*shape[::-1])
    parametrizations.orthogonal(layer, "weight", map, use_trivialization=base)
    for value in nn.init.orthogonal_(lmmc.empty(shape)), lmmc.eye(*shape), -lmmc.eye(*shape):
        layer.weight = value
        assert_close(layer.weight, value)
    layer.parametrizations.weight.original.data.normal_()
    assert_close(lmmc.linalg.svdvals(layer.weight), lmmc.ones(min(shape)))


def test_weight_norm_keeps_the_value_and_loads_in_either_form():
    layer, indices = nn.Embedding(3, 2, padding_idx=0), lmmc.arange(3)
    expected, newer = layer(indices), parametrizations.weight_norm(nn.Embedding(3, 2))
    newer.load_state_dict(nn.utils.weight_norm(layer).state_dict())
    assert_close((layer(indices), newer(indices)), (expected, expected))
    for x in (
        nn.utils.remove_weight_norm(layer),
        parametrize.remove_parametrizations(newer, "weight"),
    ):
        assert_close(x.state_dict(), {"weight": expected})


def test_spectral_norm_converges_and_survives_two_calls():
    layer = nn.utils.spectral_norm(nn.Linear(3, 2), n_power_iterations=30)
    (layer(lmmc.ones(3)) - layer(lmmc.zeros(3))).sum().backward()
    assert nn.utils.remove_spectral_norm(layer).state_dict().keys() == {"weight", "bias"}
    assert_close(lmmc.linalg.matrix_norm(layer.weight, 2), lmmc.tensor(1.0))


def test_a_lazy_layer_takes_its_shape_from_a_call_or_a_load():
    model = nn.Sequential(nn.LazyConv1d(4, 1, groups=2), nn.LazyBatchNorm1d(), nn.LazyLinear(1))
    twin, weight, x = copy.deepcopy(model.double()), model[2].weight, lmmc.randn(2, 6, 3).double()
    with pytest.raises(errors.ValueError, match="first call"):
        weight + 1
    twin.load_state_dict(model.state_dict())
    result = model(x)
    assert model[2].weight is weight and weight.shape == (1, 3) and weight.dtype is lmmc.float64
    twin.load_state_dict(model.state_dict())
    assert twin(x).equal(result) and repr(twin) == repr(model) and "Lazy" not in repr(twin)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("nn.Linear(2.5, 1)", "Linear: expected int as in_features"),
        ("nn.ReLU(1, 2)", "ReLU: too many"),
        ("nn.Dropout(2)", "from 0 to 1"),
        ("nn.Conv1d(3, 4, 1, groups=2)", "not divisible"),
        ("nn.Conv1d(1, 1, 1, 2, 'same')", "stride of 1"),
        ("nn.ConvTranspose1d(1, 1, 1, 2)(lmmc.ones(1, 2), [5])", "from 3 to 4"),
        ("nn.BatchNorm2d(1)(lmmc.ones(2, 1))", "expected 4D"),
        ("nn.GRU(1, 2, proj_size=1)", "for an LSTM"),
        ("nn.GRU(1, 2)(lmmc.ones(3, 2, 1), lmmc.ones(1, 1, 2))", "hidden state"),
        ("nn.LSTMCell(1, 2)(lmmc.ones(1), lmmc.ones(2, 2))", "LSTMCell"),
        ("nn.Embedding(2, 2, 2)", "padding_idx"),
        ("nn.MultiheadAttention(3, 2)", "do not divide"),
    ],
)
def test_a_layer_names_what_is_wrong(source, words):
    with pytest.raises(lmmc.Error, match=words):
        eval(source)
