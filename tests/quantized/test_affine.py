"""Affine quantization, against its formula and against PyTorch."""

import numpy as np
import pytest

import lmmc

from samples import refused

CODES = {"qint8": "int8", "quint8": "uint8", "qint32": "int32"}
X = lmmc.tensor([[-1.0, 0.0], [1.0, 2.0]])


def whole(x=X):
    return lmmc.quantize_per_tensor(x, 0.1, 10, lmmc.quint8)


def by_channel(scales=(0.1, 0.01), zeros=(10, 0), axis=0):
    return lmmc.quantize_per_channel(X, lmmc.tensor(scales), lmmc.tensor(zeros), axis, lmmc.quint8)


def test_the_examples_in_pytorchs_manual():
    q = whole()
    assert isinstance(q, lmmc.Tensor) and q.is_quantized and not q.is_floating_point()
    assert (q.dtype, q.shape, q.device, q.nbytes, len(q)) == (lmmc.quint8, (2, 2), X.device, 4, 2)
    assert (q.qscheme(), q.q_scale(), q.q_zero_point()) == (lmmc.per_tensor_affine, 0.1, 10)
    assert q.int_repr().tolist() == [[0, 10], [20, 30]] and q.dequantize().equal(X)
    q = by_channel(axis=-2)
    assert (q.qscheme(), q.q_per_channel_axis()) == (lmmc.per_channel_affine, 0)
    assert q.q_per_channel_scales().tolist() == np.float32([0.1, 0.01]).tolist()
    assert q.q_per_channel_zero_points().tolist() == [10, 0]
    assert q.int_repr().tolist() == [[0, 10], [100, 200]]
    pair = lmmc.quantize_per_tensor(list(X), lmmc.tensor([0.5, 1]), lmmc.tensor([1, 2]), lmmc.qint8)
    assert [q.int_repr().tolist() for q in pair] == [[-1, 1], [3, 4]]
    assert lmmc.stack(lmmc.dequantize(pair)).equal(X)


@pytest.mark.any_device
@pytest.mark.parametrize("dtype", CODES)
def test_each_value_takes_the_nearest_code(dtype):
    rng, limits = np.random.default_rng(0), np.iinfo(CODES[dtype])
    x = rng.normal(0, 30, (3, 4, 5)).astype("float32")
    for axis, size in enumerate(x.shape):
        scales, zeros = rng.uniform(0.1, 1, size), rng.integers(0, 100, size)
        given = map(lmmc.tensor, (x, scales, zeros))
        q = lmmc.quantize_per_channel(*given, axis, getattr(lmmc, dtype))
        scales, zeros = (part.reshape(-1, *[1] * (2 - axis)) for part in (scales, zeros))
        codes = np.clip(np.rint(x / scales + zeros), limits.min, limits.max)
        np.testing.assert_array_equal(q.int_repr().cpu(), codes.astype(limits.dtype), strict=True)
        np.testing.assert_allclose(q.dequantize().cpu(), (codes - zeros) * scales, rtol=1e-7)


@pytest.mark.parametrize("dtype", CODES)
def test_extremes_saturate(dtype):
    x, limits = lmmc.tensor([np.nan, np.inf, 3e38, -np.inf, -3e38]), np.iinfo(CODES[dtype])
    codes = lmmc.quantize_per_tensor(x, 0.5, 3, getattr(lmmc, dtype)).int_repr()
    assert codes.tolist() == [limits.max] * 3 + [limits.min] * 2


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("dtype", CODES)
def test_codes_and_values_are_pytorchs_even_at_ties(dtype, torch):
    rng = np.random.default_rng(1)
    for _ in range(5):
        scales, zeros = rng.uniform(0.01, 1, 3), rng.integers(0, 100, 3)
        x = ((rng.integers(-150, 150, (3, 256)) + 0.5) * scales[:, None]).astype("float32")
        calls = [
            ("tensor", x[0], float(scales[0]), int(zeros[0])),
            ("channel", x, scales, zeros, 0),
        ]
        if dtype != "qint32":  # which ends PyTorch's process
            calls += [("channel", x.T.copy(), scales, zeros + 0.25, 1)]
        for kind, *arguments in calls:
            ours, theirs = (
                getattr(library, f"quantize_per_{kind}")(
                    *(library.tensor(a) if isinstance(a, np.ndarray) else a for a in arguments),
                    getattr(library, dtype),
                )
                for library in (lmmc, torch)
            )
            assert str(ours.qscheme()) == str(theirs.qscheme()).replace("torch", "lmmc")
            for method in "int_repr", "dequantize":
                expected = getattr(theirs, method)().numpy()
                np.testing.assert_array_equal(getattr(ours, method)(), expected, strict=True)


def test_views_and_copies():
    q = whole()
    for change in lambda x: x.T, lambda x: x[1], lambda x: x.view(4)[::2], lambda x: x.clone():
        assert change(q).equal(whole(change(X)))
    assert [[element.item() for element in row] for row in q] == X.tolist()
    assert not q.equal(by_channel()) and by_channel().clone().equal(by_channel())
    assert by_channel().to("meta").dequantize().is_meta and whole(X.to("meta")).is_meta
    assert whole(X[0, 0]).shape == () and whole(X[:0]).dequantize().shape == (0, 2)


def test_it_shares_nothing_that_could_change():
    scales, zeros = lmmc.ones(2, dtype=lmmc.float64), lmmc.zeros(2, dtype=lmmc.int64)
    q = lmmc.quantize_per_channel(X, scales, zeros, 1, lmmc.qint8)
    for part in (
        scales,
        zeros,
        q.int_repr(),
        q.q_per_channel_scales(),
        q.q_per_channel_zero_points(),
    ):
        part.fill_(9)
    assert q.dequantize().equal(X)


def test_dequantize_takes_any_tensor():
    weights = lmmc.quantize(X, "int8")
    assert lmmc.dequantize(weights).equal(weights.dequantize())
    assert X.long().dequantize().dtype is lmmc.float32


def test_compile():
    assert lmmc.compile(lambda x: whole(x).dequantize(), fullgraph=True)(X).equal(X)
    encode, decode = lmmc.compile(whole), lmmc.compile(lambda q: q.dequantize())
    for x in X, X * 2, X * 3:
        assert decode(encode(x)).equal(whole(x).dequantize())


def test_printing():
    assert f"{whole(X[0])}" == (
        "tensor([-1.,  0.], dtype=lmmc.quint8,\n"
        "       quantization_scheme=lmmc.per_tensor_affine, scale=0.1, zero_point=10)"
    )
    assert repr(by_channel()).endswith("zero_point=tensor([10,  0]), axis=0)")


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: whole(X.double()), ValueError, "must be float32"),
        (lambda: lmmc.quantize_per_tensor(X, 1, 0, lmmc.int8), TypeError, "qint8"),
        (lambda: lmmc.quantize_per_tensor(X, 1, 128, lmmc.qint8), ValueError, "-128 to 127"),
        (lambda: lmmc.quantize_per_tensor(X, 1, X[1, 0] / 2, lmmc.qint8), ValueError, "whole"),
        (lambda: lmmc.quantize_per_tensor(X, X, 0, lmmc.qint8), ValueError, "one number"),
        (lambda: lmmc.quantize_per_tensor([X], X[1], X[1], lmmc.qint8), ValueError, "each of 1"),
        (lambda: by_channel(scales=[1.0]), ValueError, r"shape \(2,\)"),
        (lambda: by_channel(scales=[1, 0.0]), ValueError, "positive"),
        (lambda: by_channel(scales=[1, 1e-44]), ValueError, "range"),
        (lambda: by_channel(zeros=[1, np.nan]), ValueError, "0 to 255"),
        (lambda: by_channel(axis=2), IndexError, None),
        (lambda: by_channel().q_scale(), ValueError, "q_per_channel_scales"),
        (lambda: whole().q_per_channel_axis(), ValueError, "q_scale"),
        (lambda: X.int_repr(), ValueError, "quantize_per_tensor"),
        (lambda: by_channel().T, NotImplementedError, r"per channel; call dequantize\(\)"),
        (lambda: X + whole(), NotImplementedError, "dequantize"),
        (lambda: whole().float(), NotImplementedError, "dequantize"),
        (lambda: whole().to(lmmc.float32), NotImplementedError, "dequantize"),
        (lambda: whole().view(lmmc.int8), NotImplementedError, "dequantize"),
        (lambda: X[whole()], NotImplementedError, "dequantize"),
        (lambda: np.asarray(whole()), NotImplementedError, "dequantize"),
        (lambda: lmmc.tensor(whole()), Exception, None),
    ],
)
def test_refusals(call, kind, words):
    with refused(kind, words):
        call()


def test_it_cannot_be_given_a_gradient_and_knows_its_attributes():
    q = lmmc.quantize_per_tensor(lmmc.tensor([3.0]), 0.5, 1, lmmc.qint8)
    q.requires_grad, q.grad = False, None
    for name, value in ("requires_grad", True), ("grad", lmmc.ones(1)):
        with pytest.raises(lmmc.Error, match="dequantize"):
            setattr(q, name, value)
    with pytest.raises(lmmc.Error, match="dequantize"):
        q.to(lmmc.quint8)
    assert q.readonly and q.real is q and int(q) == 3
    assert not (q.is_symbolic or q.retains_grad or q.output_nr)
