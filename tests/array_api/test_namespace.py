"""Where lmmc.array_api has rules of its own, it gives NumPy's answers."""

import array
import ctypes

import numpy as np
import pytest

import lmmc
import lmmc.array_api as xp

from samples import NUMPY_DTYPES, assert_same, refused

needs_numpys_namespace = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="this NumPy predates the standard"
)

NAN = float("nan")
ARRAYS = {
    "a": np.random.default_rng(0).standard_normal((3, 4)),
    "cube": np.random.default_rng(1).standard_normal((3, 3, 3)),
    "z": np.array([1.5 + 2.5j, 0, -3j]),
    "n": np.array([[3, 1, 3], [0, 1, 250]], "uint8"),
    "i": np.array([2, -1, 0]),
    "odd": np.array([NAN, -2, 0, 5, NAN, -2]),
}
EXPRESSIONS = """
    xp.arange(5, 1)
    xp.arange(1, 2, 0.25, dtype=xp.float64)
    xp.asarray([[1, 2]], dtype=xp.uint16)
    xp.eye(2, 4, k=1, dtype=xp.int8)
    xp.eye(2, k=-5, dtype=xp.bool), xp.eye(2, k=2**70, dtype=xp.bool)
    xp.empty(0, dtype=xp.int8), xp.zeros(2, dtype=xp.int8), xp.ones((), dtype=xp.int8)
    xp.full((2,), 7)
    xp.linspace(0, 1, 4, endpoint=False, dtype=xp.float64)
    xp.meshgrid(i, i[:2])
    xp.tril(a, k=1), xp.triu(cube, k=-1)
    xp.astype(a, xp.int32)
    xp.clip(n, -5, 1000), xp.clip(n, max=2), xp.clip(a), xp.clip(a, a[0, :], 1)
    xp.sign(odd), xp.sign(z), xp.sign(i), xp.round(z), xp.round(a), xp.imag(z), xp.imag(a)
    xp.equal(i, 2), xp.bitwise_invert(n), xp.pow(2, n[0, :])
    xp.broadcast_arrays(i, n)
    xp.broadcast_to(i, (2, 3)), xp.tile(i, (2, 2)), xp.stack([i, i], axis=1)
    xp.concat([a, cube], axis=None), xp.concat([a, a], axis=-1)
    xp.expand_dims(a, axis=(-1, 0)), xp.squeeze(a[None, :1, :], axis=1)
    xp.flip(cube), xp.flip(cube, axis=(0, -1))
    xp.moveaxis(cube, 0, -1), xp.permute_dims(cube, (1, 2, 0)), xp.matrix_transpose(cube)
    xp.repeat(n, 2), xp.repeat(a, xp.abs(i), axis=0)
    xp.reshape(a.T, (-1,)), xp.reshape(a, (6, 2), copy=True)
    xp.roll(a, 1), xp.roll(a, 1, axis=(0, 1))
    xp.take(a, i, axis=1), xp.take(i, i), xp.take_along_axis(a, i[:, None], axis=1)
    xp.unstack(a, axis=1)
    xp.all(n), xp.any(n, axis=0), xp.all(n, axis=())
    xp.argmax(a), xp.argmin(a, axis=0, keepdims=True), xp.count_nonzero(odd[None, :], axis=1)
    xp.sum(n), xp.sum(n, axis=()), xp.prod(n, axis=(0, 1), keepdims=True)
    xp.max(a, axis=1), xp.min(a), xp.mean(z), xp.var(a), xp.std(a, axis=0, correction=1.5)
    xp.cumulative_sum(n, axis=1, include_initial=True), xp.cumulative_prod(i, include_initial=True)
    xp.diff(a, n=2, prepend=a)
    xp.sort(odd), xp.argsort(n, axis=0, stable=True), xp.searchsorted(xp.sort(i), i, side="right")
    xp.nonzero(n)
    xp.where(i > 0, i, 7), xp.isin(n, i, invert=True)
    xp.unique_all(n)
    xp.unique_inverse(n)
    xp.unique_counts(odd)
    xp.sort(xp.unique_values(i))
    xp.vecdot(z, z), xp.vecdot(cube, a[:, :1], axis=-2), xp.tensordot(cube, a, axes=1)
    xp.linalg.cross(cube, a[:, :3]), xp.linalg.trace(cube, offset=1), xp.linalg.diagonal(cube)
    xp.linalg.solve(cube, a[:, :3]), xp.linalg.solve(cube, a[:, 0])
    xp.linalg.matrix_norm(cube, ord=1, keepdims=True), xp.linalg.vector_norm(a, axis=0, ord=3)
    xp.fft.fft(z, n=5), xp.fft.ifft(z), xp.fft.hfft(z), xp.fft.ihfft(a, axis=0, norm="ortho")
    xp.fft.irfft(xp.fft.rfft(a)), xp.fft.ifftn(xp.fft.fftn(cube, axes=(0,)))
    xp.fft.irfftn(xp.fft.rfftn(a)), xp.fft.fftshift(a, axes=1), xp.fft.ifftshift(i)
""".strip().splitlines()


@pytest.mark.parametrize("expression", [line.strip() for line in EXPRESSIONS])
@needs_numpys_namespace
def test_numpys_answers(expression):
    expected = eval(expression, {"xp": np, **ARRAYS})
    actual = eval(expression, {"xp": xp, **{k: lmmc.tensor(v) for k, v in ARRAYS.items()}})
    assert getattr(actual, "_fields", None) == getattr(expected, "_fields", None)
    if not isinstance(expected, tuple):
        actual, expected = [actual], [expected]
    for ours, theirs in zip(actual, expected, strict=True):
        np.testing.assert_allclose(ours.numpy(), theirs, 1e-12, 1e-12, strict=True)


def test_a_tensor_names_the_namespace():
    x = lmmc.ones(2)
    assert x.__array_namespace__() is x.__array_namespace__(api_version="2023.12") is xp
    assert x.to_device(x.device) is x
    assert x.size() == (2,)


@pytest.mark.parametrize("name", NUMPY_DTYPES)
@needs_numpys_namespace
def test_dtype_facts(name):
    dtype = getattr(lmmc, name)
    for kind in ("bool", "integral", "unsigned integer", "numeric", ("real floating", "bool")):
        assert xp.isdtype(dtype, kind) == np.isdtype(np.dtype(name), kind)
    assert str(xp.result_type(dtype, 1, dtype)) == f"lmmc.{np.result_type(name, 1)}"
    if name != "bool":
        ask = "iinfo" if "int" in name else "finfo"
        ours, theirs = getattr(xp, ask)(lmmc.empty(0, dtype=dtype)), getattr(np, ask)(name)
        assert (ours.bits, ours.min, ours.max) == (theirs.bits, theirs.min, theirs.max)
        assert ours.dtype is getattr(lmmc, theirs.dtype.name)


def test_casting_follows_the_standards_lattice():
    assert xp.can_cast(xp.uint8, xp.int16) and xp.can_cast(xp.float32, xp.complex128)
    assert not (xp.can_cast(xp.uint8, xp.int8) or xp.can_cast(xp.int8, xp.float64))


def test_inspection():
    info = xp.__array_namespace_info__()
    assert info.devices() == (info.default_device(),) == (lmmc.ones(1).device,)
    assert info.default_dtypes()["real floating"] is xp.asarray(0.5).dtype
    assert info.dtypes(kind="real floating") == {"float32": xp.float32, "float64": xp.float64}
    assert xp.ones((1,) * info.capabilities()["max dimensions"]).ndim == 16


@pytest.mark.parametrize(
    "expression",
    [
        "x.__array_namespace__(api_version='2020.10')",
        "x.to_device('cpu', stream=1)",
        "xp.squeeze(x, axis=0)",
        "xp.reshape(x.T, (6,), copy=False)",
        "xp.asarray([1], copy=False)",
        "xp.take(x, xp.asarray([0]))",
        "xp.cumulative_sum(x)",
        "xp.nonzero(x[0, 0])",
        "xp.vecdot(x, x[:, :1])",
        "xp.isdtype(xp.int8, 'whole')",
        "xp.result_type(1.0)",
    ],
)
def test_refusals(expression):
    with refused(ValueError):
        eval(expression, {"xp": xp, "x": lmmc.ones(2, 3)})


@pytest.mark.parametrize("asarray", [xp.asarray, lmmc.asarray])
def test_asarray_reads_a_buffers_format_and_shape(asarray):
    grid = memoryview(array.array("h", range(6))).cast("B").cast("h", (2, 3))
    pair = (ctypes.c_uint8 * 2)(1, 2)
    for buffer in (array.array("d", [1, 2, 3]), array.array("B", [1, 2]), grid, pair):
        assert_same(asarray(buffer), np.asarray(buffer))
        assert_same(asarray(buffer, dtype=xp.float32), np.asarray(buffer, "float32"))
        assert asarray(buffer, copy=False).data_ptr() == np.asarray(buffer).ctypes.data


def test_asarray_takes_raw_bytes_as_uint8():
    assert_same(xp.asarray(b"abcd"), np.frombuffer(b"abcd", "uint8"))
    assert xp.asarray(bytearray(b"abcd"), dtype=xp.float32).tolist() == [97, 98, 99, 100]
