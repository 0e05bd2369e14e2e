import array
import ctypes
import gc
import hashlib
import io
import mmap
import sys
import weakref

import numpy as np
import pytest

import lmmc
from lmmc import capi

from samples import NUMPY_DTYPES, assert_same, random_array, random_shape


@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
def test_numpy_shares_memory_both_ways(dtype, no_leaks):
    rng = np.random.default_rng(0)
    for _ in range(40):
        original = random_array(rng, random_shape(rng), dtype)
        tensor = lmmc.from_numpy(original)
        assert tensor.dtype is getattr(lmmc, dtype) and tensor.base is original
        for back in (tensor.numpy(), np.asarray(tensor), np.asarray(memoryview(tensor))):
            np.testing.assert_array_equal(back, original, strict=True)
            assert back.size == 0 or back.ctypes.data == tensor.data_ptr() == original.ctypes.data
        del tensor, back


def test_each_side_keeps_the_other_alive(no_leaks):
    original = np.arange(100_000.0)
    watcher = weakref.ref(original)
    view = lmmc.from_numpy(original)[::-1]
    del original
    gc.collect()
    assert watcher() is not None and view[0].item() == 99_999
    exported = view.numpy()
    capi.tensor_destroy(view)
    assert watcher() is not None and exported[0] == 99_999
    del exported
    assert watcher() is None


def test_read_only_follows_views_and_exports(tmp_path):
    np.save(tmp_path / "a.npy", np.arange(6.0))
    tensor = lmmc.from_numpy(np.load(tmp_path / "a.npy", mmap_mode="r")).view(2, 3).T
    assert tensor.readonly and memoryview(tensor).readonly and not tensor.numpy().flags.writeable
    with pytest.raises(ValueError, match="read-only"):
        tensor.fill_(1)
    with pytest.raises(TypeError):
        io.BytesIO(bytes(48)).readinto(tensor.T)
    assert not tensor.clone().readonly


def test_memoryview_describes_the_tensor():
    tensor = lmmc.arange(6, dtype=lmmc.int16).view(2, 3)[:, ::-1]
    view = memoryview(tensor)
    assert (view.format, view.shape, view.strides) == ("h", (2, 3), (6, -2))
    view[0, 0] = 9
    assert view.tolist() == tensor.tolist() == [[9, 1, 0], [5, 4, 3]]
    assert memoryview(lmmc.tensor(2.5)).tolist() == 2.5


def test_a_reader_of_plain_bytes_gets_only_contiguous_memory():
    tensor = lmmc.arange(6.0).view(2, 3)
    assert hashlib.sha1(tensor).digest() == hashlib.sha1(np.arange(6, dtype="f4")).digest()
    with pytest.raises(BufferError, match="contiguous") as caught:
        hashlib.sha1(tensor.T)
    assert isinstance(caught.value, lmmc.Error)
    with pytest.raises(BufferError, match="bfloat16"):
        memoryview(tensor.bfloat16())


def test_other_exporters_are_shared():
    numbers = array.array("q", [1, 2, 3])
    grid = (ctypes.c_double * 2 * 3)()
    lmmc.as_tensor(numbers).neg_()
    lmmc.as_tensor(grid)[2, 1] = 4
    assert numbers.tolist() == [-1, -2, -3] and grid[2][1] == 4
    assert lmmc.as_tensor(bytearray(b"ab")).tolist() == [97, 98]


def test_an_exporter_is_locked_only_while_it_is_shared():
    data = bytearray(8)
    view = lmmc.frombuffer(data, dtype=lmmc.int32)[1:]
    with pytest.raises(BufferError):
        data.clear()
    del view
    data.clear()


def test_frombuffer():
    data = np.arange(6, dtype=np.int16).reshape(2, 3)
    tensor = lmmc.frombuffer(data, dtype=lmmc.int32, count=1, offset=4)
    assert_same(tensor, np.frombuffer(data, np.int32, 1, 4))
    tensor.zero_()
    assert data.tolist() == [[0, 1, 0], [0, 4, 5]] and tensor.base is data
    assert lmmc.frombuffer(b"", dtype=lmmc.float64).shape == (0,)
    assert lmmc.frombuffer(b"\x80\x3f", dtype=lmmc.bfloat16).tolist() == [1.0]
    assert lmmc.frombuffer(mmap.mmap(-1, 16), dtype=lmmc.complex64).tolist() == [0, 0]


@pytest.mark.parametrize(
    "buffer, options, message",
    [
        (bytes(7), {}, "7 bytes .* whole"),
        (bytes(8), {"count": 3}, "do not make 3"),
        (bytes(8), {"offset": 9}, "offset 9"),
        (bytes(8), {"offset": -1}, "offset -1"),
        (bytes(9), {"offset": 1}, "misaligned"),
        (np.zeros(8, "u1")[::2], {}, "contiguous"),
        ([1, 2], {}, "buffer protocol"),
    ],
)
def test_frombuffer_refusals(buffer, options, message, no_leaks):
    with pytest.raises(lmmc.Error, match=message):
        lmmc.frombuffer(buffer, dtype=lmmc.int32, **options)


def awkward_arrays(dtype):
    values = random_array(np.random.default_rng(1), (3, 4), dtype)
    yield "byte-swapped", values.astype(values.dtype.newbyteorder())[::-1].T, values[::-1].T
    shifted = np.zeros(values.nbytes + 1, np.uint8)[1:].view(dtype).reshape(3, 4)
    packed = np.zeros((3, 4), [("value", dtype), ("flag", "u1")])["value"]
    for target in (shifted, packed):
        target[...] = values
        yield "misaligned", target, values


@pytest.mark.parametrize("dtype", ["int16", "float16", "uint64", "float32", "complex128"])
def test_awkward_memory_is_copied_or_refused(dtype, no_leaks):
    for reason, awkward, values in awkward_arrays(dtype):
        assert_same(lmmc.tensor(awkward), values)
        assert_same(lmmc.as_tensor(awkward), values)
        with pytest.raises(ValueError, match=reason):
            lmmc.from_numpy(awkward)


@pytest.mark.parametrize("dtype", ["U3", "O", "datetime64[s]", "longdouble", "i4,i4"])
def test_foreign_dtypes_are_refused(dtype):
    with pytest.raises(TypeError, match="no dtype matches"):
        lmmc.from_numpy(np.zeros(2, dtype))


@pytest.mark.parametrize("source, target", [("int32", "uint8"), ("uint8", "float64"), ("f4", "i4")])
def test_view_as_another_dtype(source, target):
    original = np.arange(96, dtype=source).reshape(6, 16)[::-2]
    tensor = lmmc.from_numpy(original).view(getattr(lmmc, np.dtype(target).name))
    assert_same(tensor, original.view(target))
    assert tensor.data_ptr() == original.ctypes.data


@pytest.mark.parametrize("index", [np.s_[0, 0], np.s_[:, :3], np.s_[:, ::2], np.s_[:, 1:5]])
def test_view_as_a_wider_dtype_needs_whole_aligned_elements(index):
    with pytest.raises(ValueError, match="whole runs|misaligned"):
        lmmc.zeros(2, 8, dtype=lmmc.uint8)[index].view(lmmc.int32)


@pytest.mark.peers
def test_bfloat16_crosses_through_ml_dtypes():
    import ml_dtypes

    original = np.array([[1.5, -2], [3, 1e30]], ml_dtypes.bfloat16).T
    tensor = lmmc.from_numpy(original)
    assert tensor.dtype is lmmc.bfloat16 and tensor.tolist() == original.astype(float).tolist()
    for back in (tensor.numpy(), np.asarray(tensor)):
        assert back.dtype == ml_dtypes.bfloat16 and np.shares_memory(back, original)
    assert lmmc.tensor(original[0, 0]).dtype is lmmc.bfloat16


def test_bfloat16_without_ml_dtypes_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    with pytest.raises(TypeError, match="install ml_dtypes"):
        lmmc.ones(2, dtype=lmmc.bfloat16).numpy()
