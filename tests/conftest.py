import gc
import os
import zlib

import pytest

import lmmc
from lmmc._ops.runtime import switch_isa

os.environ["SCIPY_ARRAY_API"] = "1"  # SciPy reads it once, when it is first imported
pytest.register_assert_rewrite("referee", "gradient_referee")


def pytest_addoption(parser):
    parser.addoption("--torch", action="store_true", help="also check against other libraries")
    parser.addoption("--exhaustive", action="store_true", help="try every bad or extreme argument")
    parser.addoption("--huge", action="store_true", help="also run the tests that need 9 GB")
    parser.addoption("--race-seconds", type=float, default=0.1, help="how long each race runs")
    parser.addoption("--device", help="run only the tests that take a device, on this one")
    parser.addoption("--double", action="store_true", help="use a test double of the CUDA driver")
    parser.addoption("--one-in", type=int, default=1, help="take a sample of the device tests")


def pytest_configure(config):
    if config.getoption("--double"):
        import cuda_double

        cuda_double.install(config)
    config.addinivalue_line("markers", "peers: needs PyTorch or another library; see --torch")
    config.addinivalue_line("markers", "unsanitized(reason): cannot run under AddressSanitizer")
    config.addinivalue_line("markers", "any_device: with --device, runs with that as the default")
    config.addinivalue_line("markers", "cpu_only: an exception to its module's any_device")
    config.addinivalue_line("markers", "sampled: one of many alike, of which --one-in takes some")


def is_chosen(config, item):
    if not config.getoption("--device"):
        return "gpu" not in item.fixturenames
    if item.get_closest_marker("sampled") or item.get_closest_marker("any_device"):
        if zlib.crc32(item.name.encode()) % config.getoption("--one-in"):
            return False
    if "isa" in item.fixturenames and item.callspec.params["isa"] != "baseline":
        return False
    is_portable = item.get_closest_marker("any_device") and not item.get_closest_marker("cpu_only")
    return is_portable or "gpu" in item.fixturenames


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not is_chosen(config, item)])
    items[:] = [item for item in items if is_chosen(config, item)]
    if not config.getoption("--torch"):
        for item in items:
            if item.get_closest_marker("peers") or "torch" in item.fixturenames:
                item.add_marker(pytest.mark.skip(reason="needs --torch"))
    if "libasan" in os.environ.get("LD_PRELOAD", ""):
        for item in items:
            if marker := item.get_closest_marker("unsanitized"):
                item.add_marker(pytest.mark.skip(reason=marker.args[0]))


@pytest.fixture
def gpu(request):
    """The device that --device names. A fault that a test leaves queued fails it."""
    device = lmmc.empty(0, device=request.config.getoption("--device")).device
    yield device
    lmmc.accelerator.synchronize(device)


@pytest.fixture(autouse=True)
def default_device(request):
    if request.config.getoption("--device") and request.node.get_closest_marker("any_device"):
        with request.getfixturevalue("gpu"):
            yield
    else:
        yield


@pytest.fixture(scope="session")
def torch():
    import torch

    torch.set_num_threads(1)  # on several, MKL's first call of a function may lose digits
    return torch


@pytest.fixture(scope="session")
def referee(torch):
    import referee

    return referee


def supported_isas():
    default = lmmc.get_isa()
    for name in ("baseline", "avx2", "avx512"):
        try:
            switch_isa(name)
        except lmmc.Error:
            continue
        yield name
    switch_isa(default)


@pytest.fixture(params=list(supported_isas()))
def isa(request):
    """Runs the test on each instruction set that this CPU has."""
    default = lmmc.get_isa()
    switch_isa(request.param)
    yield request.param
    switch_isa(default)


def live_bytes(config):
    on_host = lmmc.memory_stats()["live_bytes"]
    if not (device := config.getoption("--device")):
        return on_host
    lmmc.ones(1, device=device)[[0]]  # so that the record of faults exists
    return on_host, lmmc.accelerator.memory_allocated(device)


@pytest.fixture
def no_leaks(pytestconfig):
    """Fails the test if it leaves tensor memory behind."""
    gc.collect()
    gc.freeze()  # or each later collection would walk all of PyTorch again
    before = live_bytes(pytestconfig)
    yield
    gc.collect()
    assert live_bytes(pytestconfig) == before
