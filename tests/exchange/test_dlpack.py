import ctypes
import gc
import subprocess
import sys
import weakref

import numpy as np
import pytest

import lmmc

from samples import ALL_DTYPES, NUMPY_DTYPES, assert_same, random_array, random_shape


class Legacy:
    """A producer from before `max_version`."""

    def __init__(self, source):
        self.source = source

    def __dlpack__(self, stream=None):
        return self.source.__dlpack__()

    def __dlpack_device__(self):
        return self.source.__dlpack_device__()


@pytest.mark.parametrize("wrap", [lambda source: source, Legacy])
@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
def test_numpy_both_ways(dtype, wrap, no_leaks):
    rng = np.random.default_rng(0)
    for _ in range(20):
        original = random_array(rng, random_shape(rng), dtype)
        assert_same(lmmc.from_dlpack(wrap(original)), original)
        back = np.from_dlpack(wrap(lmmc.from_dlpack(wrap(original))))
        np.testing.assert_array_equal(back, original, strict=True)
        assert back.size == 0 or back.ctypes.data == original.ctypes.data
        del back


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_pytorch_both_ways(torch, dtype, no_leaks):
    original = torch.arange(24).to(getattr(torch, dtype)).view(4, 6).T[1::2]
    for source in (original, Legacy(original), torch.utils.dlpack.to_dlpack(original)):
        tensor = lmmc.from_dlpack(source)
        assert tensor.dtype is getattr(lmmc, dtype) and tensor.tolist() == original.tolist()
    for back in (torch.from_dlpack(tensor), torch.from_dlpack(tensor.__dlpack__())):
        assert (back.dtype, back.stride()) == (original.dtype, original.stride())
        assert back.data_ptr() == lmmc.as_tensor(original).data_ptr() == original.data_ptr()
    del tensor, back


def test_read_only_crosses_only_in_the_versioned_form():
    tensor = lmmc.frombuffer(bytes(8), dtype=lmmc.float32)
    assert lmmc.from_dlpack(tensor).readonly and not np.from_dlpack(tensor).flags.writeable
    assert lmmc.from_dlpack(tensor.numpy()).readonly
    with pytest.raises(BufferError, match="read-only"):
        tensor.__dlpack__()


def test_copy_and_device_arguments():
    tensor = lmmc.ones(3)
    assert lmmc.from_dlpack(tensor, copy=True, device="cpu").data_ptr() != tensor.data_ptr()
    assert lmmc.from_dlpack(tensor.__dlpack__(copy=True)).data_ptr() != tensor.data_ptr()
    assert lmmc.from_dlpack(tensor.__dlpack__(dl_device=(1, 0))).data_ptr() == tensor.data_ptr()
    with pytest.raises(BufferError, match="device"):
        tensor.__dlpack__(dl_device=(2, 0))
    with pytest.raises(ValueError, match="stream"):
        tensor.__dlpack__(stream=5)
    with pytest.raises(TypeError, match="list"):
        lmmc.from_dlpack([1])


@pytest.mark.parametrize("version", [None, (1, 0)])
def test_a_capsule_is_taken_once_or_freed(version, no_leaks):
    lmmc.ones(3).__dlpack__(max_version=version)
    capsule = lmmc.ones(3).__dlpack__(max_version=version)
    assert lmmc.from_dlpack(capsule).tolist() == [1, 1, 1]
    with pytest.raises(ValueError, match="used already"):
        lmmc.from_dlpack(capsule)


def take(capsule):
    """Consumes a versioned capsule as a C library would. Gives the struct's address."""
    python = ctypes.PyDLL(None)
    python.PyCapsule_GetPointer.restype = ctypes.c_void_p
    address = python.PyCapsule_GetPointer(ctypes.py_object(capsule), b"dltensor_versioned")
    python.PyCapsule_SetName(ctypes.py_object(capsule), None)
    return address


def deleter_of(address):
    return ctypes.c_void_p.from_address(address + 16).value  # after the version and the context


def test_a_deleter_may_run_on_a_thread_without_the_gil(no_leaks):
    original = np.ones(3)
    watcher = weakref.ref(original)
    address = take(lmmc.from_numpy(original).__dlpack__(max_version=(1, 0)))
    del original
    gc.collect()
    assert watcher() is not None
    libc, thread = ctypes.CDLL(None), ctypes.c_ulong()
    start = ctypes.c_void_p(deleter_of(address))
    assert libc.pthread_create(ctypes.byref(thread), None, start, ctypes.c_void_p(address)) == 0
    libc.pthread_join(thread, None)
    assert watcher() is None


def test_a_deleter_may_run_after_the_interpreter_has_gone():
    program = f"""
import ctypes, runpy, numpy as np, lmmc, sys
sys.path[:] = {sys.path!r}
helpers = runpy.run_path({__file__!r})
address = helpers["take"](lmmc.from_numpy(np.ones(3)).__dlpack__(max_version=(1, 0)))
deleter = ctypes.c_void_p(helpers["deleter_of"](address))
ctypes.CDLL(None)["__cxa_atexit"](deleter, ctypes.c_void_p(address), None)
alive = np.from_dlpack(lmmc.from_dlpack(np.ones(3))), lmmc.ones(3).__dlpack__()
"""
    finished = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (finished.returncode, finished.stderr) == (0, b"")


@pytest.mark.parametrize(
    "offset, value, message",
    [(0, 2, "version 2"), (40, 2, "device type 2"), (48, 17, "rank 17"), (52, 0x40802, "4 lanes")],
)
def test_what_cannot_be_imported_stays_with_its_capsule(offset, value, message, no_leaks):
    capsule = lmmc.ones(3).__dlpack__(max_version=(1, 0))
    python = ctypes.PyDLL(None)
    python.PyCapsule_GetPointer.restype = ctypes.c_void_p
    address = python.PyCapsule_GetPointer(ctypes.py_object(capsule), b"dltensor_versioned")
    ctypes.c_int32.from_address(address + offset).value = value
    with pytest.raises(lmmc.Error, match=message):
        lmmc.from_dlpack(capsule)


def test_what_pytorch_cannot_share_is_copied_or_refused(torch):
    complexes = torch.tensor([1 + 2j])
    misaligned = torch.frombuffer(bytearray(9), dtype=torch.float32, offset=1).fill_(3)
    for source, values, reason in [
        (complexes.conj().imag, [-2], "negated"),
        (complexes.conj(), [1 - 2j], "conjugate"),
        (torch.nn.Parameter(torch.ones(1)), [1], "gradient"),
        (misaligned, [3, 3], "misaligned"),
    ]:
        assert lmmc.tensor(source).tolist() == lmmc.as_tensor(source).tolist() == values
        with pytest.raises(lmmc.Error, match=reason):
            lmmc.from_dlpack(source)


def test_the_constructor_takes_another_librarys_tensor_as_data(torch):
    assert lmmc.Tensor(torch.tensor([3])).tolist() == [3]


@pytest.mark.parametrize("trip", [lambda t: lmmc.from_numpy(t.numpy()), lmmc.from_dlpack])
def test_a_long_chain_of_round_trips_is_freed(trip, no_leaks):
    tensor = lmmc.ones(2)
    for _ in range(200_000):
        tensor = trip(tensor)
    assert tensor.tolist() == [1, 1]
    del tensor
