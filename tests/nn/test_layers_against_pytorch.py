"""What `module_db` leaves out: the other layers, first values, and `nn.utils`."""

import math
import warnings

import numpy as np
import pytest
from twins import assert_same, assert_same_run, gradients, in_lmmc, twin_of

import lmmc

pytestmark = pytest.mark.peers


def made(xp, source):
    with warnings.catch_warnings(action="ignore"):
        names = {name: getattr(xp.nn, name) for name in lmmc.nn.__all__}
        return eval(source, names | {"P": xp.nn.utils.parametrizations, "xp": xp})


def pair(torch, source):
    torch.manual_seed(0)
    theirs, ours = made(torch, source).double(), made(lmmc, source)
    assert repr(ours) == repr(theirs).replace("torch.", "lmmc.")
    return twin_of(torch, theirs, ours), theirs


def normal(torch, *shape):
    return torch.tensor(np.random.default_rng(shape).normal(size=shape), requires_grad=True)


IMAGES = (2, 4, 6, 6)
# A tuple is the shape of a random tensor, and a list holds integers.
CASES = {
    "Sequential(Flatten(), Unflatten(1, (9, -1)), Identity(3), Hardsigmoid())": [IMAGES],
    "Sequential(PixelShuffle(2), PixelUnshuffle(2), ChannelShuffle(2))": [IMAGES],
    "Sequential(Unfold(2, stride=2), Fold(6, 2, stride=2))": [IMAGES],
    "Sequential(Upsample(scale_factor=2, mode='bicubic'), Upsample((5, 7)))": [IMAGES],
    "Sequential(UpsamplingNearest2d(8), UpsamplingBilinear2d(scale_factor=1.5))": [IMAGES],
    "Sequential(RReLU(), Dropout(), Dropout2d(), AlphaDropout(), FeatureAlphaDropout()).eval()": [
        IMAGES
    ],
    "Sequential(Dropout3d(1), Flatten(2), Dropout1d(0))": [IMAGES],
    "Conv2d(4, 2, (2, 3), 1, 'same', (3, 1), 2, False, 'reflect')": [IMAGES],
    "Conv1d(4, 2, 3, 2, 2, padding_mode='circular')": [(2, 4, 6)],
    "ConvTranspose2d(4, 2, 3, 2, 1, 1, 2, dilation=2)": [IMAGES],
    "InstanceNorm2d(4, affine=True, track_running_stats=True)": [IMAGES],
    "BatchNorm2d(4, momentum=None, bias=False)": [IMAGES],
    "MaxUnpool1d(2)": [(1, 1, 2), [[[1, 2]]]],
    "MaxUnpool2d(2)": [(1, 1, 2), [[[1, 6]]]],
    "MaxUnpool3d(2)": [(1, 1, 1, 2), [[[[1, 14]]]]],
    "Embedding(5, 3, -1, 1.0, 3.0, True)": [[1, 4, 1]],
    "Embedding.from_pretrained(xp.ones(3, 2), False, 1)": [[1, 2]],
    "EmbeddingBag(5, 3, mode='sum', padding_idx=1)": [[1, 4, 2], [0, 2], (3,)],
    "EmbeddingBag.from_pretrained(xp.ones(3, 2), mode='max')": [[[1, 2]]],
    "PairwiseDistance(3, keepdim=True)": [(2, 3), (1, 3)],
    "CosineSimilarity()": [(2, 3), (1, 3)],
    "TripletMarginLoss(swap=True, reduce=False)": [(2, 3), (1, 3), (2, 1)],
    "TripletMarginWithDistanceLoss(distance_function=CosineSimilarity())": [(2, 3), (1, 3), (2, 1)],
    "NLLLoss(size_average=False)": [(2, 3), [0, 2]],
    "AdaptiveLogSoftmaxWithLoss(8, 10, [3, 6], 2.0, True)": [(4, 8), [9, 0, 7, 2]],
    "MultiheadAttention(4, 2, kdim=3, vdim=5, batch_first=True)": [(2, 3, 4), (2, 6, 3), (2, 6, 5)],
    "TransformerDecoder(TransformerDecoderLayer(4, 2, 8, 0.0), 2)": [(3, 2, 4), (5, 2, 4)],
    "utils.weight_norm(Conv2d(4, 2, 3), dim=1)": [IMAGES],
    "utils.weight_norm(GRU(3, 2), 'weight_hh_l0', None)": [(4, 3)],
    "utils.spectral_norm(ConvTranspose2d(4, 2, 3), n_power_iterations=2)": [IMAGES],
    "P.weight_norm(P.weight_norm(Linear(6, 2)), 'bias')": [IMAGES],
    "P.spectral_norm(Conv2d(4, 2, 3)).eval()": [IMAGES],
    "P.spectral_norm(P.spectral_norm(Linear(6, 3)), 'bias')": [IMAGES],
    "P.orthogonal(Linear(6, 3))": [IMAGES],
    "P.orthogonal(Linear(6, 6))": [IMAGES],
    "P.orthogonal(Linear(6, 8), orthogonal_map='cayley', use_trivialization=False)": [IMAGES],
}


@pytest.mark.parametrize("source", CASES)
def test_a_layer_follows_pytorch(torch, source):
    ours, theirs = pair(torch, source)
    inputs = [normal(torch, *x) if type(x) is tuple else torch.tensor(x) for x in CASES[source]]
    for _ in range(2):
        assert_same_run(torch, ours, theirs, *inputs)


def test_further_methods(torch):
    ours, theirs = pair(torch, "ConvTranspose2d(4, 2, 3, 3)")
    assert_same_run(torch, ours, theirs, normal(torch, *IMAGES), output_size=(19, 20))
    ours, theirs = pair(torch, "AdaptiveLogSoftmaxWithLoss(8, 10, [3, 6], 2.0)")
    x = normal(torch, 9, 8)
    for name in "log_prob", "predict":
        assert_same(getattr(ours, name)(in_lmmc(torch, x)), getattr(theirs, name)(x))
    assert_same(*(xp.nn.Transformer.generate_square_subsequent_mask(3) for xp in (lmmc, torch)))


@pytest.mark.parametrize("kind", ["Linear", "BatchNorm1d", "BatchNorm2d", "InstanceNorm1d"])
def test_a_lazy_layer_becomes_what_pytorchs_does(torch, kind):
    source = f"Lazy{kind}({'3, ' * (kind == 'Linear')}dtype=xp.float64)"
    ours, theirs = made(lmmc, source), made(torch, source)
    x = normal(torch, *IMAGES[: 3 + ("2" in kind)])
    assert repr(ours) == repr(theirs)
    ours(in_lmmc(torch, x)), theirs(x)
    assert repr(ours) == repr(theirs) and type(ours) is getattr(lmmc.nn, kind)
    assert_same_run(torch, twin_of(torch, theirs, ours), theirs, x)


def test_containers_print_as_pytorchs_do(torch):
    pair(torch, "ModuleDict({'b': ModuleList([ReLU(), ReLU(), Sequential(Tanh())]), 'a': None})")
    source = "ParameterList([xp.ones(2, 3), 4])"
    assert repr(made(lmmc, source)) == repr(made(torch, source)).replace("torch.", "lmmc.")
    source = "ParameterDict({'b': xp.ones(1), 'a': 3})"
    assert list(made(lmmc, source)) == list(made(torch, source))


@pytest.mark.parametrize("source", ["LSTM(3, 4, 2, proj_size=2, bidirectional=True)", "GRU(3, 4)"])
def test_packed_sequences_through_a_recurrent_layer(torch, source):
    runs, sequences = [], [normal(torch, length, 3) for length in (2, 5, 1, 3)]
    state = (
        (normal(torch, 4, 4, 2), normal(torch, 4, 4, 4))
        if "LSTM" in source
        else normal(torch, 1, 4, 4)
    )
    calls = in_lmmc(torch, (sequences, state)), (sequences, state)
    for xp, layer, (items, first) in zip((lmmc, torch), pair(torch, source), calls, strict=True):
        rnn = xp.nn.utils.rnn
        packed, last = layer(rnn.pack_sequence(items, enforce_sorted=False), first)
        results = [packed, last, rnn.pad_packed_sequence(packed, True, -1.0, 7)]
        results += [rnn.unpack_sequence(packed), rnn.pad_sequence(items, True, 2.0, "left")]
        runs.append([results, gradients(xp, results, [items, first, list(layer.parameters())])])
    assert_same(*runs)


@pytest.mark.parametrize("order", [1, 2.0, math.inf, "inf"])
def test_clipping(torch, order):
    runs = []
    for xp, layer in zip((lmmc, torch), pair(torch, "Linear(3, 2)"), strict=True):
        layer(xp.arange(3.0).double()).square().sum().backward()
        total = xp.nn.utils.clip_grad_norm_(layer.parameters(), 0.5, order)
        xp.nn.utils.clip_grad_value_(layer.weight, 0.1)
        runs.append([total, [x.grad for x in layer.parameters()]])
    assert_same(*runs)


FIRST_VALUES = """Linear(90, 400); Bilinear(9, 5, 400); Conv2d(8, 400, 3, groups=2); PReLU(3)
    ; ConvTranspose1d(8, 400, 3); LSTM(9, 99, proj_size=20); GRUCell(9, 150); Embedding(99, 30, 2)
    ; MultiheadAttention(400, 2, add_bias_kv=True, kdim=9); Transformer(400, 2, 1, 0, 400)
    ; BatchNorm1d(3); GroupNorm(1, 3); RMSNorm(3)"""
FILLS = """xavier_uniform_(x, 2); xavier_normal_(x); kaiming_uniform_(x, 0.5); orthogonal_(x, 3)
    ; kaiming_normal_(x, mode='fan_out', nonlinearity='tanh'); trunc_normal_(x, 1, 2, -1, 2)
    ; dirac_(x, 2); eye_(x[..., 0]); sparse_(x[..., 0], 0.5, 2); normal_(x, 1, 2)"""


def assert_alike(ours, theirs, name):
    ours, theirs = ours.numpy(force=True), theirs.numpy(force=True)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), name
    if len(np.unique(theirs)) <= 2:
        np.testing.assert_array_equal(ours, theirs, name)
    quantiles = [np.quantile(x, [0.1, 0.5, 0.9]) for x in (ours, theirs)]
    tolerance = 10 * theirs.std() / math.sqrt(theirs.size)  # four standard errors
    np.testing.assert_allclose(*quantiles, rtol=0, atol=tolerance, err_msg=name)


def test_first_values_are_distributed_as_pytorchs(torch):
    lmmc.manual_seed(0), torch.manual_seed(0)
    for source in FIRST_VALUES.split(";"):
        ours, theirs = (made(xp, source.strip()).state_dict() for xp in (lmmc, torch))
        for name in theirs:
            assert_alike(ours[name], theirs[name], f"{source} {name}")
    for source in FILLS.split(";"):
        scopes = [vars(xp.nn.init) | {"x": xp.empty(80, 50, 3)} for xp in (lmmc, torch)]
        assert_alike(*(eval(source.strip(), scope) for scope in scopes), source)


@pytest.mark.parametrize("input_needs_gradient", [True, False])
def test_backward_hooks_see_and_change_what_pytorchs_do(torch, input_needs_gradient):
    def run(xp, layer):
        seen, x = [], xp.ones(2, 3, dtype=xp.float64, requires_grad=input_needs_gradient)

        def hook(module, grad_input, grad_output):
            seen.append([grad_input, grad_output, xp.tensor(len(grad_input))])
            return tuple(grad if grad is None else grad * 3 for grad in grad_input)

        layer.register_full_backward_pre_hook(lambda module, grads: (grads[0] * 2,))
        layer.register_full_backward_hook(hook)
        layer.register_full_backward_hook(hook, prepend=True)
        with warnings.catch_warnings(action="ignore"):
            layer(x, x * 2).square().sum().backward()
        return seen, x.grad, layer.weight.grad

    assert_same(*map(run, (lmmc, torch), pair(torch, "Bilinear(3, 3, 2)")))
