"""The norms over channels, the dropouts, and the other composite layers of nn.functional."""

from .extreme_differences import ENDS, is_gradient, is_loud, layers
from .table import (
    FLOATS,
    INEXACT,
    call,
    differs,
    extremes_differ,
    functional,
    gradient_differs,
    samples,
    tested_apart,
)


def channel_vectors(make, channels):
    """Running statistics, and then a weight and a bias."""
    return make(channels), make(channels, low=1, high=4), make(channels), make(channels)


@samples(*functional("batch_norm"), dtypes=FLOATS, finite=True, slack=4)
def _(make):
    for shape in [(5, 3), (2, 3, 2, 4), (0, 3, 2)]:
        mean, variance, weight, bias = channel_vectors(make, 3)
        yield call(make(*shape), None, None, weight, bias, True)
        yield call(make(*shape), mean, variance, weight, bias, eps=0.5)
    yield call(make(1, 3, 5), None, None, training=True, eps=0.5)
    yield call(make(1, 3), mean, variance, bias=bias)
    yield call(make(1, 3, 1), None, None, training=True)
    yield call(make(2, 3), None, None)
    yield call(make(2, 3), None, None, training=True, eps=0)
    yield call(make(2, 4), mean, variance)
    yield call(make(2, 4), None, None, weight, training=True)


differs(layers("batch_norm"), "even an empty input needs channels", lambda x, *_, **__: x.ndim < 2)


@samples(*functional("instance_norm"), dtypes=FLOATS, finite=True, slack=4)
def _(make):
    mean, variance, weight, bias = channel_vectors(make, 3)
    yield call(make(2, 3, 5))
    yield call(make(2, 3, 2, 4), weight=weight, bias=bias, eps=0.5)
    yield call(make(2, 3, 4), mean, variance, weight, bias, False)
    yield call(make(2, 3, 1))
    yield call(make(2, 3, 4), use_input_stats=False)
    yield call(make(2, 4, 3), weight=weight)


@samples(*functional("group_norm"), dtypes=FLOATS, finite=True, slack=4)
def _(make):
    for shape, groups in [((2, 6), 1), ((2, 6, 2, 3), 3), ((0, 6, 2), 2)]:
        yield call(make(*shape), groups)
        yield call(make(*shape), groups, make(6), make(6), 0.5)
    yield call(make(1, 4, 5), 4, bias=make(4))
    yield call(make(2, 6), 4)
    yield call(make(2, 6), 2, make(2))
    yield call(make(6), 2)


@samples(*functional("local_response_norm"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    yield call(make(2, 5, 3), 3)
    yield call(make(2, 5, 2, 2), 4, 0.5, 0.6, 2.0)
    yield call(make(1, 2, 3), 9, alpha=2.0)
    yield call(make(0, 2, 3), 2)
    yield call(make(2, 3), 2)


differs(
    layers("local_response_norm"),
    "as in average pools, int64 is refused",
    lambda x, *_, **__: not x.is_floating_point(),
)

DROPOUTS = "dropout1d dropout2d dropout3d alpha_dropout feature_alpha_dropout"
tested_apart("ops/nn/test_dropout.py", "nn.functional.gumbel_softmax")


@samples(*functional(DROPOUTS), dtypes=["float32"], finite=True)
def _(make):
    for chance, is_training in [(0.5, False), (0, True), (1, True), (1.5, True)]:
        yield call(make(2, 3, 4), p=chance, training=is_training)


@samples(*functional("rrelu rrelu_"), dtypes=FLOATS)
def _(make):
    yield call(make(3, 4))
    yield call(make(3, 4), 0.25, 0.25, training=True)
    yield call(make(3), 0.5, 0.25)


differs(
    layers(DROPOUTS), "it is random", lambda _, p=0.5, training=True, **__: training and 0 < p < 1
)
differs(
    layers("rrelu rrelu_"),
    "it is random",
    lambda _, lower=0, upper=1, training=False, **__: training and lower < upper,
)


@samples(*functional("bilinear"), dtypes=["int64", *FLOATS], finite=True, slack=16)
def _(make):
    for batch in [(), (2, 3), (0,)]:
        yield call(make(*batch, 3), make(*batch, 4), make(2, 3, 4), make(2))
    yield call(make(5, 3), make(5, 2), make(4, 3, 2))
    yield call(make(2, 3), make(1, 4), make(2, 3, 4))
    yield call(make(3), make(4), make(2, 4, 3))
    yield call(make(3), make(4), make(2, 3, 4), make(3))


@samples(*functional("pairwise_distance"), dtypes=["int64", *INEXACT], slack=2)
def _(make):
    yield call(make(3, 4), make(3, 4))
    yield call(make(2, 1, 4), make(3, 4), 1, 0.5, True)
    yield call(make(4), make(4), p=float("inf"))
    yield call(make(), make())
    yield call(make(3), make(4))


@samples(*functional("pdist"), dtypes=["float32", "float64"], finite=True, slack=4)
def _(make):
    for shape in [(4, 3), (1, 3), (0, 3), (3, 0), (27, 2)]:
        yield call(make(*shape))
    yield call(make(4, 3), 1.5)
    yield call(make(4, 3), -1)
    yield call(make(4))


gradient_differs(layers("pdist"), "PyTorch's crashes", lambda x, *_: not x.numel() or len(x) == 1)


@samples(*functional("embedding_bag"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    index, offsets = make.of([1, 4, 2, 2, 0, 4], "int64"), make.of([0, 2, 2, 5, 6], "int64")
    for mode in ("sum", "mean", "max"):
        yield call(make.indices(5, 2, 3), make(5, 3), mode=mode)
        yield call(index, make(5, 3), offsets, mode=mode, padding_idx=-1)
    yield call(index, make(5, 3), offsets, include_last_offset=True)
    yield call(index, make(5, 3), offsets, mode="sum", per_sample_weights=make(6))
    yield call(index, make(5, 3), offsets, per_sample_weights=make(6))
    yield call(index, make(5, 3), offsets, mode="sum", per_sample_weights=make(5))
    yield call(index, make(5, 3), offsets, mode="min")
    yield call(index, make(5, 3))
    yield call(index, make(4, 3), offsets)
    yield call(index, make(5, 3), make.of([1, 2], "int64"))
    yield call(index, make(5, 3), make.of([0, 7], "int64"))
    yield call(make.indices(5, 2, 3), make(5, 3), offsets)


# op_db's scores are in the thousands, and a softmax turns their roundings into relative errors.
@samples(
    *functional("multi_head_attention_forward"),
    dtypes=["float32", "float64"],
    finite=True,
    slack=64,
)
def _(make):
    def small(*shape):
        return make(*shape, low=-1, high=1)

    def attention(batch=(2,), keys=4, values=4, extras=False, heads=2, **options):
        inputs = small(3, *batch, 4), small(5, *batch, keys), small(5, *batch, values)
        appended = (small(1, 1, 4), small(1, 1, 4), True) if extras else (None, None, False)
        weights = small(12, 4), small(12), *appended, 0.0, small(4, 4), small(4)
        return call(*inputs, 4, heads, *weights, **options)

    later = make.of([[key > query for key in range(5)] for query in range(3)], "bool")
    padding = make.of([[0, 1, 0, 0, 1], [0, 0, 0, 1, 1]], "bool")
    for need_weights in (True, False):
        options = {"need_weights": need_weights}
        yield attention(attn_mask=later, is_causal=True, **options)
        yield attention(extras=True, attn_mask=later, key_padding_mask=padding, **options)
    yield attention((), attn_mask=small(2, 3, 5), key_padding_mask=small(5))
    yield attention(static_k=small(4, 6, 2), static_v=small(4, 6, 2), average_attn_weights=False)
    weights = {f"{c}_proj_weight": small(4, n) for c, n in zip("qkv", (4, 3, 2), strict=True)}
    yield attention(keys=3, values=2, use_separate_proj_weight=True, **weights)
    yield attention(keys=3)
    yield attention(heads=3)
    yield attention(attn_mask=small(5, 3))
    yield attention(key_padding_mask=small(5, 2))


differs(
    layers("multi_head_attention_forward"),
    "its dropout is random",
    lambda *arguments, training=True, **_: training and arguments[10] > 0,
)

NORMS = layers("batch_norm instance_norm group_norm")
extremes_differ(
    f"{NORMS} {layers('local_response_norm bilinear')}",
    "an infinity makes NaN of what it is mixed with",
    ENDS,
    is_loud,
)
extremes_differ(
    f"{NORMS} {layers('bilinear')}",
    "the magnitudes of the terms in a sum of products must add up to a number",
    "greatest greatest64",
    is_loud,
)
extremes_differ(
    layers("bilinear"),
    "in a matrix product, zero times infinity is NaN",
    when=lambda fault: fault.kind == "masked" and is_loud(fault),
)
extremes_differ(
    layers("multi_head_attention_forward linear_cross_entropy"),
    "the projections overflow, or the scores that are made of them round alike",
    f"large huge greatest large64 greatest64 far constant_far {ENDS}",
)
extremes_differ(
    layers("embedding_bag"), "ties share the gradient", "constant constant_far", is_gradient
)
extremes_differ(
    layers("pairwise_distance"),
    "differences that round alike tie for the greatest",
    "constant_far",
    is_gradient,
)
