import ctypes
import enum
import gc
import subprocess
import sys
import weakref

import numpy as np
import pytest

import lmmc

from samples import ALL_DTYPES, NUMPY_DTYPES, assert_same, random_array, random_shape, refused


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
        axes = zip(original.shape, original.strides, strict=True)
        is_reversed = any(size > 1 and stride < 0 for size, stride in axes)
        assert back.size == 0 or (back.ctypes.data == original.ctypes.data) != is_reversed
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
    assert lmmc.from_dlpack(tensor.__dlpack__(max_version=(1, 0))).readonly
    with pytest.raises(BufferError, match="read-only"):
        tensor.__dlpack__()
    assert not lmmc.from_dlpack(tensor.__dlpack__(copy=True)).readonly


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="no versioned DLPack")
def test_read_only_crosses_to_and_from_numpy():
    tensor = lmmc.frombuffer(bytes(8), dtype=lmmc.float32)
    assert not np.from_dlpack(tensor).flags.writeable
    assert lmmc.from_dlpack(tensor.numpy()).readonly


class Forwarder(Legacy):
    def __dlpack__(self, **options):
        return self.source.__dlpack__(**options)


@pytest.mark.parametrize("copy, flags", [(None, 3), (True, 2), (False, 0)])
def test_a_reversed_view_goes_as_a_read_only_copy(copy, flags, no_leaks):
    view = lmmc.arange(6).view(2, 3)[:, ::-1]
    capsule = view.__dlpack__(max_version=(1, 0), copy=copy)
    # DLPack's flags, at byte 24, are 1 for read-only and 2 for copied.
    assert ctypes.c_uint64.from_address(address_in(capsule) + 24).value == flags
    back = lmmc.from_dlpack(capsule)
    assert back.tolist() == [[2, 1, 0], [5, 4, 3]]
    assert (back.data_ptr() == view.data_ptr()) == (copy is False)


def test_lmmc_imports_a_reversed_view_as_a_view():
    view = lmmc.arange(3)[::-1]
    for source in (view, Forwarder(view), view.numpy()):
        assert lmmc.from_dlpack(source).data_ptr() == view.data_ptr()


@pytest.mark.parametrize("size", [0, 1, 3])
def test_pytorch_takes_a_reversed_view(torch, size, no_leaks):
    view = lmmc.arange(2 * size).view(size, 2)[::-1]
    for convert in (torch.as_tensor, torch.tensor, torch.from_dlpack):
        assert convert(view).tolist() == view.tolist()
    for source in (Legacy(view), view.__dlpack__()):
        assert torch.from_dlpack(source).tolist() == view.tolist()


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


def address_in(capsule):
    python = ctypes.PyDLL(None)
    python.PyCapsule_GetPointer.restype = ctypes.c_void_p
    return python.PyCapsule_GetPointer(ctypes.py_object(capsule), b"dltensor_versioned")


def take(capsule):
    """Consumes a versioned capsule as a C library would. Gives the struct's address."""
    address = address_in(capsule)
    ctypes.pythonapi.PyCapsule_SetName(ctypes.py_object(capsule), None)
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
    [(0, 2, "version 2"), (40, 8, "device type 8"), (48, 17, "rank 17"), (52, 0x40802, "4 lanes")],
)
def test_what_cannot_be_imported_stays_with_its_capsule(offset, value, message, no_leaks):
    capsule = lmmc.ones(3).__dlpack__(max_version=(1, 0))
    ctypes.c_int32.from_address(address_in(capsule) + offset).value = value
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
        with refused(BufferError, reason):
            lmmc.from_dlpack(source, copy=False)
        if source.requires_grad:
            with refused(BufferError, reason):
                lmmc.from_dlpack(source)
        else:
            assert lmmc.from_dlpack(source).tolist() == values


def test_the_constructor_takes_another_librarys_tensor_as_data(torch):
    assert lmmc.Tensor(torch.tensor([3])).tolist() == [3]


@pytest.mark.parametrize("trip", [lambda t: lmmc.from_numpy(t.numpy()), lmmc.from_dlpack])
def test_a_long_chain_of_round_trips_is_freed(trip, no_leaks):
    tensor = lmmc.ones(2)
    for _ in range(200_000):
        tensor = trip(tensor)
    assert tensor.tolist() == [1, 1]
    del tensor


@pytest.mark.parametrize("version", [(1, 0), (1, 3), (2, 0)])
def test_a_versioned_capsule_tells_our_own_version(version):
    capsule = lmmc.ones(3).__dlpack__(max_version=version)
    assert list((ctypes.c_uint32 * 2).from_address(address_in(capsule))) == [1, 1]


def test_an_empty_tensor_has_a_null_pointer():
    capsule = lmmc.ones(2, 3)[:, :0].__dlpack__(max_version=(1, 0))
    assert ctypes.c_void_p.from_address(address_in(capsule) + 32).value is None
    assert lmmc.from_dlpack(capsule).shape == np.from_dlpack(lmmc.ones(2, 0)).shape == (2, 0)


@pytest.mark.parametrize("device_type", [3, 11])
def test_pinned_memory_is_the_cpus(device_type):
    capsule = lmmc.ones(2).__dlpack__(max_version=(1, 0))
    ctypes.c_int32.from_address(address_in(capsule) + 40).value = device_type
    assert lmmc.from_dlpack(capsule).tolist() == [1, 1]


class OnAGpu:
    """An exporter that leaves its device only when it is asked to, and may copy."""

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream=None, max_version=None, dl_device=None, copy=None):
        capsule = lmmc.ones(2).__dlpack__(max_version=max_version)
        if dl_device != (1, 0):
            ctypes.c_int32.from_address(address_in(capsule) + 40).value = 8  # Metal
        elif copy is False:
            raise BufferError("a move is a copy")
        return capsule


def test_an_exporter_on_another_device_is_asked_to_copy(no_leaks):
    for copy in None, True:
        assert lmmc.from_dlpack(OnAGpu(), device="cpu", copy=copy).tolist() == [1, 1]
    with refused(BufferError, "device type 8"):
        lmmc.from_dlpack(OnAGpu())
    with refused(ValueError, "a move is a copy"):
        lmmc.from_dlpack(OnAGpu(), device="cpu", copy=False)


@pytest.mark.parametrize("wrap", [lambda source: source, Legacy, np.ndarray.__dlpack__])
@pytest.mark.parametrize("dtype", ["int16", "float64", "complex64"])
def test_misaligned_memory_is_copied_unless_that_is_forbidden(dtype, wrap, no_leaks):
    memory = np.zeros(12 * np.dtype(dtype).itemsize + 1, "uint8")[1:].view(dtype)
    memory[:] = range(12)
    for array in memory, memory.reshape(3, 4)[::-1].T[::2, None], memory[5, ...]:
        assert_same(lmmc.from_dlpack(wrap(array)), array)
        assert_same(lmmc.from_dlpack(wrap(array), copy=True), array)
        for kind in BufferError, ValueError:
            with refused(kind, "misaligned"):
                lmmc.from_dlpack(wrap(array), copy=False)


def test_devices_are_enums():
    kind, index = lmmc.ones(1).__dlpack_device__()
    assert isinstance(kind, enum.Enum) and (kind, index) == (1, 0)
    theirs = enum.Enum("DLDeviceType", ["CPU", "CUDA"])
    assert lmmc.from_dlpack(lmmc.ones(1).__dlpack__(dl_device=(theirs.CPU, 0))).item() == 1


@pytest.mark.parametrize("name", ["max_version", "dl_device"])
@pytest.mark.parametrize("value", [1, (), "10", (1, None), (1, 0, 0)])
def test_a_version_or_a_device_is_two_ints(name, value):
    with refused(TypeError, "__dlpack__: expected"):
        lmmc.ones(1).__dlpack__(**{name: value})


def test_what_has_no_dlpack_is_an_attribute_error():
    with refused(AttributeError, "not bytes"):
        lmmc.from_dlpack(b"")


def test_a_capsule_that_dies_during_an_exception_leaves_it_alone(no_leaks):
    """The memory's first owner has a deleter written in Python."""
    capsule, calls = lmmc.ones(2).__dlpack__(max_version=(1, 0)), []
    address, kind = address_in(capsule), ctypes.CFUNCTYPE(None, ctypes.c_void_p)
    original = kind(deleter_of(address))
    deleter = kind(lambda managed: calls.append(original(managed)))
    ctypes.c_void_p.from_address(address + 16).value = ctypes.cast(deleter, ctypes.c_void_p).value
    with pytest.raises(ZeroDivisionError):
        print(lmmc.from_dlpack(capsule).__dlpack__(), 1 / 0)
    assert len(calls) == 1
