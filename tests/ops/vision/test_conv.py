"""Convolution, pooling and resampling, and their adjoints, at sizes that reach every path."""

import itertools
import math

import numpy as np
import pytest

import lmmc
from lmmc.nn import functional as F

from samples import assert_holds, assert_same, bytes_of, refused, tensor_of, threads

# The input, the weight, and then stride, padding, dilation and groups.
CONVOLUTIONS = {
    "stem": ((1, 3, 70, 61), (13, 3, 7, 7), (2, 2), (3, 3), (1, 1), 1),
    "deep": ((3, 61, 9, 7), (20, 61, 3, 3), (1, 1), (1, 1), (1, 1), 1),
    "pointwise": ((2, 260, 24, 23), (8, 260, 1, 1), (1, 1), (0, 0), (1, 1), 1),
    "small pointwise": ((5, 9, 3, 5), (530, 9, 1, 1), (1, 1), (0, 0), (1, 1), 1),
    "skipping": ((2, 6, 17, 20), (7, 6, 1, 2), (2, 3), (0, 1), (1, 1), 1),
    "grouped": ((2, 6, 12, 30), (21, 2, 3, 2), (2, 4), (2, 5), (3, 6), 3),
    "long rows": ((1, 2, 3, 2100), (6, 2, 2, 3), (1, 1), (0, 700), (1, 1100), 1),
    "long filter": ((2, 2, 1, 400), (3, 2, 1, 300), (1, 1), (0, 5), (1, 1), 1),
    "depthwise": ((2, 19, 30, 37), (19, 1, 3, 3), (1, 1), (1, 1), (1, 1), 19),
    "multiplied": ((2, 5, 70, 90), (10, 1, 5, 3), (2, 2), (2, 0), (1, 1), 5),
    "one signal": ((1, 1, 1, 9000), (1, 1, 1, 9), (1, 1), (0, 4), (1, 1), 1),
    "tiny": ((1, 2, 1, 1), (1, 2, 3, 3), (5, 5), (4, 1), (1, 1), 1),
}
# The input, and then kernel, stride and padding.
POOLS = [
    ((2, 19, 45, 70), (3, 3), (2, 2), (1, 1)),
    ((3, 70, 7, 7), (7, 7), (7, 7), (0, 0)),
    ((1, 2, 9, 5000), (2, 5), (3, 1), (0, 2)),
    ((1, 1, 300, 290), (270, 2), (20, 3), (9, 1)),
]


def whole_numbers(rng, shape):
    """Small enough that every order of summation is exact."""
    return rng.integers(-3, 4, shape).astype("float64")


def windows(x, kernel, stride, padding, dilation=(1, 1), fill=0):
    """The axes are (N, C, H, W, KH, KW)."""
    padded = np.pad(x, [(0, 0), (0, 0), *[(p, p) for p in padding]], constant_values=fill)
    reach = [(k - 1) * d + 1 for k, d in zip(kernel, dilation, strict=True)]
    every = np.lib.stride_tricks.sliding_window_view(padded, reach, (2, 3))
    return every[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]


def split(array, axis, groups):
    return array.reshape(*array.shape[:axis], groups, -1, *array.shape[axis + 1 :])


def convolved(x, weight, stride, padding, dilation, groups):
    patches = split(windows(x, weight.shape[2:], stride, padding, dilation), 1, groups)
    result = np.einsum("ngchwij,gfcij->ngfhw", patches, split(weight, 0, groups), optimize=True)
    return result.reshape(len(x), len(weight), *result.shape[3:])


def adjoints(x, weight, grad, stride, padding, dilation, groups):
    geometry = weight.shape[2:], stride, padding, dilation
    patches, grad = split(windows(x, *geometry), 1, groups), split(grad, 1, groups)
    of_weight = np.einsum("ngchwij,ngfhw->gfcij", patches, grad, optimize=True)
    spread = np.einsum("ngfhw,gfcij->ngchwij", grad, split(weight, 0, groups), optimize=True)
    places = windows(np.arange(1, x.size + 1).reshape(x.shape), *geometry)
    of_input = np.bincount(places.ravel(), spread.ravel(), x.size + 1)[1:]
    return of_input.reshape(x.shape), of_weight.reshape(weight.shape)


def in_each_layout(rng, values, dtype):
    plain = tensor_of(values, dtype)
    return plain, plain.contiguous(memory_format=lmmc.channels_last), tensor_of(values, dtype, rng)


@pytest.mark.parametrize("name", CONVOLUTIONS)
def test_convolution(isa, name):
    rng = np.random.default_rng(1)
    x_shape, weight_shape, *settings = CONVOLUTIONS[name]
    x, weight, bias = (whole_numbers(rng, s) for s in (x_shape, weight_shape, weight_shape[0]))
    expected = convolved(x, weight, *settings) + bias[:, None, None]
    for dtype in ("float32", "float64", "bfloat16", "int16", "int64"):
        inputs, weights = in_each_layout(rng, x, dtype), in_each_layout(rng, weight, dtype)
        for pair in zip(inputs, weights, strict=True):
            assert_holds(F.conv2d(*pair, tensor_of(bias, dtype, rng), *settings), expected, dtype)


@pytest.mark.parametrize("name", CONVOLUTIONS)
def test_convolution_gradients(isa, name):
    rng = np.random.default_rng(2)
    x_shape, weight_shape, *settings = CONVOLUTIONS[name]
    x, weight = whole_numbers(rng, x_shape), whole_numbers(rng, weight_shape)
    grad = whole_numbers(rng, convolved(x, weight, *settings).shape)
    expected = adjoints(x, weight, grad, *settings)
    for dtype, layout in [("float32", None), ("float32", rng), ("float64", rng), ("float16", None)]:
        leaves = [tensor_of(values, dtype, layout).requires_grad_() for values in (x, weight)]
        result = F.conv2d(*leaves, None, *settings)
        found = lmmc.autograd.grad(result, leaves, tensor_of(grad, dtype, layout))
        for ours, theirs in zip(found, expected, strict=True):
            assert_holds(ours, theirs, dtype)


@pytest.mark.parametrize("name", CONVOLUTIONS)
def test_a_folded_activation_reaches_each_element_once(name):
    rng = np.random.default_rng(3)
    x_shape, weight_shape, *settings = CONVOLUTIONS[name]
    x, weight = whole_numbers(rng, x_shape), whole_numbers(rng, weight_shape)
    shift = whole_numbers(rng, (len(weight), 1, 1))
    expected = np.maximum(convolved(x, weight, *settings) + shift, 0)
    layer = lmmc.compile(lambda x, w, shift: (F.conv2d(x, w, None, *settings) + shift).relu())
    operands = [tensor_of(values, "float32") for values in (x, weight, shift)]
    assert_holds(layer(*operands), expected, "float32")


@pytest.mark.parametrize("name", ["stem", "deep", "pointwise", "depthwise"])
def test_the_same_bits_at_any_thread_count(name):
    rng = np.random.default_rng(4)
    *shapes, stride, padding, dilation, groups = CONVOLUTIONS[name]
    leaves = [tensor_of(rng.standard_normal(s), "float32").requires_grad_() for s in shapes]
    outcomes = set()
    for count in (1, 2, 7):
        with threads(count):
            y = F.conv2d(*leaves, None, stride, padding, dilation, groups)
            y = F.interpolate(F.avg_pool2d(y, 2, 1), scale_factor=1.5, mode="bilinear")
            results = y.detach(), *lmmc.autograd.grad(y, leaves, y.detach())
            outcomes.add(tuple(map(bytes_of, results)))
    assert len(outcomes) == 1


@pytest.mark.parametrize(("shape", "kernel", "stride", "padding"), POOLS)
def test_max_pool(isa, shape, kernel, stride, padding):
    rng = np.random.default_rng(5)
    x = rng.integers(-100, 100, shape).astype("float64")
    places = np.broadcast_to(np.arange(x[0, 0].size).reshape(shape[2:]), shape)
    taps, places = (windows(a, kernel, stride, padding, fill=-999) for a in (x, places))
    taps, places = (a.reshape(*a.shape[:4], -1) for a in (taps, places))
    indices = np.take_along_axis(places, taps.argmax(-1)[..., None], -1)[..., 0]
    for dtype in ("float32", "float64", "float16", "int8", "int32", "int64"):
        for tensor in in_each_layout(rng, x, dtype):
            ours = F.max_pool2d(tensor, kernel, stride, padding, return_indices=True)
            assert_holds(ours[0], taps.max(-1), dtype)
            assert_same(ours[1], indices)


def test_a_window_of_only_padding_has_no_index_and_no_gradient():
    x = lmmc.ones(1, 1, requires_grad=True)
    values, indices = F.max_pool1d(x, 2, 1, 1, 2, return_indices=True)
    assert (values.item(), indices.item()) == (-math.inf, -1)
    assert lmmc.autograd.grad(values.sum(), x)[0].item() == 0


def check_separable(rng, function, shape, rows, columns):
    """The function is a matrix on the rows and one on the columns, and its gradient the reverse."""
    x, grad = whole_numbers(rng, shape), whole_numbers(rng, (*shape[:2], len(rows), len(columns)))
    expected = rows @ x @ columns.T, rows.T @ grad @ columns
    for dtype, tolerance in [("float64", 1e-11), ("float32", 2e-6), ("float16", 2**-11)]:
        inputs, grads = in_each_layout(rng, x, dtype), in_each_layout(rng, grad, dtype)
        for leaf, given in zip(inputs, grads, strict=True):
            leaf = leaf.detach().requires_grad_()
            result = function(leaf)
            found = result.detach(), *lmmc.autograd.grad(result, leaf, given)
            for ours, theirs in zip(found, expected, strict=True):
                assert np.abs(ours.numpy() - theirs).max() <= tolerance * np.abs(theirs).max()


def averaging(size, kernel, stride, padding):
    starts = np.arange(-padding, size + padding - kernel + 1, stride)[:, None]
    holds = (starts <= np.arange(size)) & (np.arange(size) < starts + kernel)
    return holds / holds.sum(1, keepdims=True)


@pytest.mark.parametrize("pool", [POOLS[0], POOLS[1], POOLS[3]])
def test_avg_pool(isa, pool):
    shape, *settings = pool
    check_separable(
        np.random.default_rng(6),
        lambda x: F.avg_pool2d(x, *settings, count_include_pad=False),
        shape,
        *itertools.starmap(averaging, zip(shape[2:], *settings, strict=True)),
    )


def blending(inputs, outputs):
    positions = np.clip((np.arange(outputs) + 0.5) * inputs / outputs - 0.5, 0, inputs - 1)
    return np.maximum(1 - np.abs(positions[:, None] - np.arange(inputs)), 0)


@pytest.mark.parametrize(
    ("shape", "size"),
    [((2, 19, 9, 11), (31, 70)), ((1, 2, 200, 300), (9, 41)), ((1, 1, 20, 90), (19, 1500))],
)
def test_bilinear(isa, shape, size):
    check_separable(
        np.random.default_rng(7),
        lambda x: F.interpolate(x, size, mode="bilinear"),
        shape,
        *map(blending, shape[2:], size),
    )


def test_bilinear_rounds_bytes_once():
    pixels = lmmc.tensor([[[[0, 255], [7, 100]]]], dtype=lmmc.uint8)
    exact = blending(2, 4) @ pixels.numpy() @ blending(2, 4).T
    assert_holds(F.interpolate(pixels, 4, mode="bilinear"), exact.round(), "uint8")


def test_a_mean_of_equal_values_is_exact():
    for kernel in (3, 7, 10, 49):
        assert F.avg_pool2d(lmmc.ones(1, 50, 50), kernel).eq(1).all()


def test_refusals(no_leaks):
    x, weight = lmmc.ones(1, 2, 4, 4), lmmc.ones(2, 2, 1, 1)
    with refused(ValueError, r"conv2d: .*\(1, 2, 4, 4\).*\(2, 2, 1, 1\).*groups=2"):
        F.conv2d(x, weight, groups=2)
    with refused(ValueError, "conv2d: padding"):
        F.conv2d(x, weight, padding=2**62)
    with refused(TypeError, "avg_pool2d: .*int64"):
        F.avg_pool2d(x.long(), 2)
    for attempt in [
        lambda: F.conv2d(x, weight, padding=2**31 - 1),
        lambda: F.max_pool2d(x, 2**31 - 1, padding=2**30 - 1),
        lambda: F.interpolate(x, 2**40),
    ]:
        with pytest.raises(lmmc.Error):
            attempt()
