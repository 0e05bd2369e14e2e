"""`lmmc.cuda`, and sharing memory with other libraries."""

import ctypes
import gc
import types

import numpy as np
import pytest

import lmmc
from lmmc import cuda

import cuda_double
from samples import refused


@pytest.fixture(autouse=True)
def only_cuda(gpu):
    if gpu.type != "cuda":
        pytest.skip("needs --device cuda")


@pytest.fixture
def double():
    """Reads a number that the test double of the driver keeps."""
    if cuda_double.driver is None:
        pytest.skip("needs --double")
    return lambda name: ctypes.c_long.in_dll(cuda_double.driver, name).value


def test_pytorchs_spellings():
    x = lmmc.ones(2).cuda()
    assert x.is_cuda and x.cuda() is x is x.to(0) is x.to("cuda:0") and x.get_device() == 0
    assert cuda.is_available() and cuda.current_device() == 0 and cuda.get_device_name()
    assert lmmc.accelerator.current_accelerator() == lmmc.device("cuda")
    assert cuda.memory_allocated() == cuda.memory_stats(0)["allocated_bytes.all.current"] > 0
    assert x.type() == "torch.cuda.FloatTensor" and x.type("torch.LongTensor").is_cpu
    assert x.cpu().type("torch.cuda.LongTensor").is_cuda
    cuda.manual_seed_all(3)
    assert cuda.initial_seed() == 3
    with refused(NotImplementedError, f"must be less than {cuda.device_count()}"):
        x.to(cuda.device_count())


def test_several_devices():
    if cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    x = lmmc.arange(3, device="cuda")
    with cuda.device(1):
        y = x.cuda() + lmmc.ones(3, device="cuda")
        assert (y.device, cuda.current_device()) == (lmmc.device("cuda", 1), 1)
        assert (x + 1).device == x.device
    assert cuda.current_device() == 0 and y.cuda().tolist() == [1, 2, 3]
    with refused(ValueError, "not on cuda:0 and cuda:1"):
        x + y


def by_interface(tensor, **changes):
    interface = tensor.__cuda_array_interface__ | changes
    return types.SimpleNamespace(__cuda_array_interface__=interface, owner=tensor)


@pytest.mark.parametrize("export", [by_interface, lambda x: x.__dlpack__(max_version=(1, 0))])
def test_memory_crosses_without_a_copy_and_is_kept_alive(export):
    gc.collect()
    before = cuda.memory_allocated()
    x = lmmc.arange(12, device="cuda").view(3, 4)
    y = lmmc.asarray(export(x[1:, ::2]))
    assert (y.device, y.data_ptr(), y.stride()) == (x.device, x[1].data_ptr(), (4, 2))
    y += x[:2, ::2]  # which overlaps it
    assert x[2].tolist() == [12, 9, 16, 11]
    del x
    assert lmmc.zeros(12, dtype=lmmc.int64, device="cuda").sum() == 0
    assert y.tolist() == [[4, 8], [12, 16]]
    del y
    assert cuda.memory_allocated() == before


def test_what_the_protocols_cannot_say_is_refused():
    x = lmmc.ones(4, device="cuda")
    assert x.__dlpack_device__() == (2, 0) and not hasattr(x.bfloat16(), "__cuda_array_interface__")
    assert np.from_dlpack(x, device="cpu").tolist() == [1] * 4
    assert lmmc.as_tensor(by_interface(x, data=(x.data_ptr(), True))).readonly
    for changes in {"strides": (3,)}, {"mask": x}, {"data": (8, False)}, {"typestr": ">f4"}:
        with refused(lmmc.Error, "__cuda_array_interface__"):
            lmmc.as_tensor(by_interface(x, **changes))
    with refused(ValueError, "has no stream 0"):
        x.__dlpack__(stream=0)
    with refused(BufferError, "requires grad"):
        by_interface(x.requires_grad_())


@pytest.mark.parametrize("dtype", [lmmc.int8, lmmc.float32, lmmc.complex128])
@pytest.mark.parametrize("when", ["before", "after", "imported"])
@pytest.mark.parametrize("wrap", [lambda f: f, lmmc.compile])
def test_another_librarys_write_to_a_saved_tensor_is_noticed(wrap, when, dtype):
    weight, product = lmmc.ones(1, device="cuda", requires_grad=True), wrap(lambda a, b: a * b)
    for place, is_saved in [((0, 0), True), ((69, 98), True), ((5, 7), False)]:
        x = lmmc.ones(70, 100, dtype=dtype, device="cuda")
        theirs = None if when == "after" else lmmc.as_tensor(by_interface(x))
        if when == "imported":
            x, theirs = theirs, x
        loss = product(weight, x[:, ::2]).real.sum()
        (lmmc.as_tensor(by_interface(x)) if theirs is None else theirs)[place] = -1
        if is_saved:
            with refused(ValueError, "modified through an array or buffer"):
                loss.backward()
        else:
            assert lmmc.autograd.grad(loss, weight)[0] == 3500


def test_an_exporter_is_told_our_stream():
    x, streams = lmmc.ones(4, device="cuda"), []

    def export(stream=-1, **options):
        streams.append(stream)
        return x.__dlpack__(stream=stream, **options)

    source = types.SimpleNamespace(__dlpack__=export, __dlpack_device__=x.__dlpack_device__)
    assert all(take(source).equal(x) for take in (lmmc.from_dlpack, lmmc.as_tensor, lmmc.tensor))
    assert streams == [1] * 3


def test_a_gpu_that_is_too_old_is_not_offered(monkeypatch):
    from lmmc._gpu.drivers import cuda as driver

    monkeypatch.setattr(driver, "capability_of", lambda index: 70)
    with refused(NotImplementedError, "older than compute capability 7.5"):
        driver.device_count.__wrapped__()


def test_streams_are_ordered(double):
    x = lmmc.ones(4, device="cuda")
    x.__dlpack__(stream=77)
    assert (double("waiting_stream"), double("awaited_stream")) == (77, 1)
    y = lmmc.as_tensor(by_interface(x, stream=88))
    assert (double("waiting_stream"), double("awaited_stream")) == (1, 88)
    before = double("synchronizations")
    del y
    assert double("synchronizations") == before + 1


def test_memory_that_another_stream_uses_is_reused_only_after_a_wait(double):
    cuda.empty_cache()
    for is_recorded in False, True:
        x = lmmc.empty(1000, device="cuda")
        address, before = x.data_ptr(), double("synchronizations")
        if is_recorded:
            x.record_stream(object())
        del x
        assert lmmc.empty(1000, device="cuda").data_ptr() == address
        assert double("synchronizations") == before + is_recorded


def test_only_pinned_memory_makes_a_copy_wait(double):
    pinned, before = lmmc.ones(9).pin_memory(), double("synchronizations")
    pinned.clone().cuda()
    assert double("synchronizations") == before
    pinned.cuda()
    assert double("synchronizations") == before + 1


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_exchange_with_a_library_on_its_own_stream(name):
    library = pytest.importorskip(name)
    if not library.cuda.is_available() or cuda_double.driver is not None:
        pytest.skip(f"needs {name} on a real GPU")
    is_torch = name == "torch"
    stream = library.cuda.Stream() if is_torch else library.cuda.Stream(non_blocking=True)
    x = lmmc.zeros(1 << 26, device="cuda")
    with library.cuda.stream(stream) if is_torch else stream:
        for _ in range(100):
            x += 1
        theirs = library.from_dlpack(x)
        for _ in range(100):
            theirs += 1
        back = lmmc.from_dlpack(theirs)
        assert back.data_ptr() == x.data_ptr() and back.min() == back.max() == 200
    assert library.asarray(by_interface(x), **{"device": "cuda"} if is_torch else {})[-1] == 200
    assert lmmc.as_tensor(by_interface(theirs)).data_ptr() == x.data_ptr()
