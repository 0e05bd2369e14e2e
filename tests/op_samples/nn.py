"""The layers, activations and losses of nn.functional."""

import itertools

import numpy as np

from .table import (
    FLOATS,
    INEXACT,
    attr,
    call,
    cuts_a_fraction,
    differs,
    functional,
    gradient_differs,
    samples,
    tested_apart,
)

USUAL = ["int64", *FLOATS, "complex64"]
REDUCTIONS = ("none", "mean", "sum")


tested_apart("ops/nn/test_nn_layers.py", "nn.functional.dropout")


@samples(*functional("linear"), dtypes=["int64", *INEXACT], finite=True, slack=8)
def _(make):
    for shape in [(5,), (3, 5), (2, 3, 5), (0, 5)]:
        yield call(make(*shape), make(4, 5))
        yield call(make(*shape), make(4, 5), make(4))
    yield call(make(3, 5), make(5))
    yield call(make(3, 5), make(4, 5), bias=make(3, 1))
    yield call(make(3, 0), make(4, 0), make(4))
    yield call(make(3, 5), make(5, 4))
    yield call(make(3, 5), make(2, 4, 5))
    yield call(make(5), make(4, 5), make(2, 4))
    yield call(make(), make(1, 1))


@samples(*functional("embedding"), dtypes=["bool", *USUAL])
def _(make):
    for shape in [(), (0,), (7,), (2, 3, 2)]:
        yield call(make.indices(5, *shape), make(5, 3))
    yield call(make.of([1, 4], "int32"), make(5, 40))
    for options in ({"padding_idx": 2}, {"padding_idx": -1}, {"scale_grad_by_freq": True}):
        yield call(make.of([[2, 4, 2], [0, 2, 4]], "int64"), make(5, 3), **options)
    yield call(make.of([5], "int64"), make(5, 3))
    yield call(make.of([-1], "int64"), make(5, 3))
    yield call(make.of([1], "float32"), make(5, 3))
    yield call(make.indices(5, 2), make(5))
    yield call(make.indices(5, 2), make(5, 3), padding_idx=5)


gradient_differs(
    "nn.functional.embedding",
    "these options change the gradient alone",
    lambda *_, **options: bool(options),
    skips="slopes second",
)


@samples(*functional("layer_norm rms_norm"), dtypes=["int64", *FLOATS], slack=2)
def _(make):
    for shape, axes in [((5,), 1), ((3, 37), 1), ((2, 3, 4), 2), ((0, 3), 1), ((2, 0), 1)]:
        yield call(make(*shape), shape[-axes:])
        yield call(make(*shape), list(shape[-axes:]), make(*shape[-axes:]), eps=0.5)
    yield call(make(2, 3), (2,))
    yield call(make(2, 3), ())
    yield call(make(3), (1, 3))
    yield call(make(2, 3), (3,), make(1, 3))


differs(
    "nn.functional.rms_norm",
    "lmmc normalises only real tensors",
    lambda x, *_, **__: x.is_complex(),
)


@samples(*functional("layer_norm"), dtypes=FLOATS, slack=2)
def _(make):
    yield call(make(2, 3, 4), (3, 4), make(3, 4), make(3, 4))
    yield call(make(2, 5), (5,), bias=make(5))
    yield call(make(2, 5), (5,), bias=make(4))


@samples(*functional("scaled_dot_product_attention"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    def inputs(query=(2,), key=(2,), value=(2,), queries=3, keys=4):
        shapes = (*query, queries, 5), (*key, keys, 5), (*value, keys, 3)
        return [make(*shape, low=-2, high=2) for shape in shapes]

    for queries, keys in [(1, 4), (3, 4), (11, 6), (0, 3), (3, 0)]:
        yield call(*inputs(queries=queries, keys=keys))
        yield call(*inputs(queries=queries, keys=keys), is_causal=True, scale=0.3)
    yield call(*inputs((), (), ()))
    yield call(*inputs((2, 1), (3,), (1, 1)))
    for shape in [(3, 4), (2, 1, 4), (3, 1)]:
        yield call(*inputs(), make.mask(*shape))
        yield call(*inputs(), attn_mask=make(*shape, low=-2, high=2))
    yield call(*inputs(), make.of(np.tri(3, 4, -1), "bool"))
    yield call(*inputs((2, 6), (2, 2), (2, 2), queries=1), enable_gqa=True)
    yield call(*inputs((6,), (2,), (3,)), make.mask(6, 3, 4), enable_gqa=True)
    yield call(*inputs((6,), (2,), (2,)))
    yield call(*inputs((6,), (4,), (4,)), enable_gqa=True)
    yield call(*inputs(), make.mask(4, 3))
    yield call(*inputs(), make.mask(5, 2, 3, 4))
    yield call(*inputs(), make.indices(2, 3, 4))
    yield call(make(3, 5), make(4, 4), make(4, 3))
    yield call(make(3, 5), make(4, 5), make(5, 3))
    yield call(make(5), make(4, 5), make(4, 3))
    yield call(*(make(3, 3, dtype="int64") for _ in range(3)))


differs(
    "nn.functional.scaled_dot_product_attention",
    "its dropout is random",
    lambda *_, dropout_p=0, **__: dropout_p > 0,
)

WITH_FLAG = "relu relu6 leaky_relu elu selu celu silu mish hardtanh hardsigmoid hardswish"
WITHOUT_FLAG = "gelu sigmoid logsigmoid tanh softplus softsign hardshrink softshrink tanhshrink"
IN_PLACE = "relu_ leaky_relu_ elu_ selu_ celu_ hardtanh_"


@samples(*functional(f"{WITH_FLAG} {WITHOUT_FLAG} {IN_PLACE}"), dtypes=USUAL)
def _(make):
    for shape in [(), (0,), (3, 13)]:
        yield call(make(*shape))
    yield call(make(20, low=-100, high=100))


differs(
    " ".join(functional("gelu silu hardswish softsign")),
    "at infinity lmmc gives the limit, and PyTorch NaN",
    lambda x, *_, **__: x.isinf().any(),
)
differs(
    " ".join(functional("leaky_relu leaky_relu_")),
    "with a slope of zero it is relu, even at -infinity",
    lambda x, negative_slope=1, *_, **__: negative_slope == 0 and x.isinf().any(),
)


@samples(
    *functional("leaky_relu elu celu leaky_relu_ elu_ celu_ hardshrink softshrink"), dtypes=FLOATS
)
def _(make):
    for setting in (2, 0.3, 0.0, -1.5):
        yield call(make(3, 7), setting)
    yield call(make(3), "1")


gradient_differs(
    "nn.functional.celu nn.functional.celu_",
    "PyTorch rounds 1 / alpha to float32",
    lambda _, alpha=1: alpha == 0.3,
)
gradient_differs("nn.functional.hardsigmoid", "PyTorch rounds its slope to float32")


@samples(*functional("hardtanh hardtanh_ threshold threshold_"), dtypes=["int8", "int64", *FLOATS])
def _(make):
    for settings in [(-2, 3), (0.5, 4.5)]:
        yield call(make(3, 7), *settings)


differs(
    " ".join(functional("hardtanh hardtanh_ threshold threshold_")),
    "a fraction is refused",
    cuts_a_fraction,
)


@samples(*functional("hardtanh threshold softplus"), dtypes=FLOATS)
def _(make):
    for settings in [(3, -2), (0.5, 2), (-2, 5)]:
        yield call(make(3, 7), *settings)


@samples(*functional("gelu"), dtypes=FLOATS, finite=True)
def _(make):
    yield call(make(3, 7), approximate="tanh")
    yield call(make(3), approximate="fast")


@samples(*functional("prelu"), dtypes=FLOATS)
def _(make):
    yield call(make(2, 3, 4), make(3))
    yield call(make(5), make(1))
    yield call(make(2, 3), make(2))


@samples(*functional("glu"), dtypes=USUAL)
def _(make):
    yield call(make(3, 38))
    yield call(make(4, 3), 0)
    yield call(make(3, 0))
    yield call(make(4, 3))
    yield call(make())


@samples(*functional("softmax log_softmax softmin"), dtypes=USUAL)
def _(make):
    for shape in [(), (5,), (3, 4), (2, 3, 4), (2, 3, 2, 2)]:
        yield call(make(*shape))
        yield call(make(*shape), -1)
    yield call(make(3), 1)


@samples(*functional("softmax log_softmax softmin"), dtypes=FLOATS)
def _(make):
    yield call(make(3, 4), dim=0, dtype=attr("float64"))


@samples(*functional("one_hot"), dtypes=["int64", "float32"])
def _(make):
    for shape in [(), (0,), (2, 3)]:
        yield call(make(*shape, low=0, high=4))
        yield call(make(*shape, low=0, high=4), num_classes=6)
    yield call(make.of([3]), 3)
    yield call(make.of([-1]), 3)
    yield call(make.of([0]), 0)


@samples(*functional("normalize"), dtypes=USUAL, finite=True)
def _(make):
    yield call(make(3, 4))
    yield call(make(2, 3, 4), 1, (0, 2))
    yield call(make(5), p=3.5, dim=0, eps=100)
    yield call(make(5))


@samples(*functional("nll_loss cross_entropy"), dtypes=["int64", *FLOATS], slack=2)
def _(make):
    for shape, reduction in itertools.product([(4,), (5, 4), (2, 4, 3, 2), (0, 4)], REDUCTIONS):
        target = make.indices(4, *shape[:1], *shape[2:]) if shape[1:] else make.indices(4)
        yield call(make(*shape), target, reduction=reduction)
        weight = make.of([0.5, 1, 2, 3])
        yield call(make(*shape), target, weight, ignore_index=1, reduction=reduction)
    yield call(make(4), make.indices(4, 1))
    yield call(make(2, 4), make.of([3, -100], "int64"), size_average=False)
    yield call(make(2, 4), make.of([3, 0], "uint8"), reduce=False)
    yield call(make(2, 4), make.of([0, 4], "int64"))
    yield call(make(2, 4), make.of([-1, 0], "int64"))
    yield call(make(2, 4), make.of([1, 0], "float32"))
    yield call(make(2, 4), make.indices(4, 3))
    yield call(make(2, 4), make.indices(4, 2), make(3))
    yield call(make(2, 4), make.indices(4, 2), reduction="most")
    yield call(make(), make.indices(1))


@samples(*functional("cross_entropy"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    for shape, reduction in itertools.product([(4,), (5, 4), (2, 4, 3)], REDUCTIONS):
        target = make.indices(4, *shape[:1], *shape[2:]) if shape[1:] else make.of(2, "int64")
        chances = make(*shape, low=0, high=1)
        yield call(make(*shape), chances, reduction=reduction)
        for weight in (None, make(4, low=1, high=2)):
            options = {"weight": weight, "reduction": reduction, "label_smoothing": 0.25}
            yield call(make(*shape), target, ignore_index=1, **options)
            yield call(make(*shape), chances, **options)
    yield call(make(2, 4), make(2, 4), ignore_index=1)
    yield call(make(2, 4), make(2, 3))
    yield call(make(2, 4), make.indices(4, 2), label_smoothing=1.5)


gradient_differs(
    "nn.functional.nll_loss nn.functional.cross_entropy",
    "as in PyTorch, the weights of class indices have no gradient",
    lambda _, target, weight=None, **__: weight is not None and not target.is_floating_point(),
    skips="refused",
)


@samples(*functional("mse_loss l1_loss"), dtypes=USUAL, slack=2)
def _(make):
    for shape, reduction in itertools.product([(), (0,), (3, 4)], REDUCTIONS):
        yield call(make(*shape), make(*shape), reduction=reduction)
    yield call(make(3, 1), make(4))
    yield call(make(3), make(4))


@samples(*functional("mse_loss l1_loss"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    for reduction in REDUCTIONS:
        yield call(make(3, 4), make(3, 4), reduction=reduction, weight=make(3, 4, low=1, high=2))
    yield call(make(3, 4), make(3, 4), weight=make(4))


@samples(*functional("binary_cross_entropy_with_logits"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    for shape, reduction in itertools.product([(4,), (3, 4)], REDUCTIONS):
        inputs = make(*shape, low=-30, high=30), make(*shape, low=0, high=1)
        yield call(*inputs, reduction=reduction)
        weights = {name: make(4, low=0, high=2) for name in ("weight", "pos_weight")}
        yield call(*inputs, reduction=reduction, **weights)
    yield call(make(3, 4), make(4))
    yield call(make(4), make(4), make(3, 4))
