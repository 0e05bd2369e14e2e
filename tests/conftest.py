import gc
import os

import pytest

import lmmc
from lmmc._ops.runtime import switch_isa

pytest.register_assert_rewrite("referee", "gradient_referee")


def pytest_addoption(parser):
    parser.addoption("--torch", action="store_true", help="also check against other libraries")
    parser.addoption("--exhaustive", action="store_true", help="try every bad or extreme argument")
    parser.addoption("--huge", action="store_true", help="also run the tests that need 9 GB")
    parser.addoption("--race-seconds", type=float, default=0.1, help="how long each race runs")


def pytest_configure(config):
    config.addinivalue_line("markers", "peers: needs PyTorch or another library; see --torch")
    config.addinivalue_line("markers", "unsanitized(reason): cannot run under AddressSanitizer")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--torch"):
        for item in items:
            if item.get_closest_marker("peers") or "torch" in item.fixturenames:
                item.add_marker(pytest.mark.skip(reason="needs --torch"))
    if "libasan" in os.environ.get("LD_PRELOAD", ""):
        for item in items:
            if marker := item.get_closest_marker("unsanitized"):
                item.add_marker(pytest.mark.skip(reason=marker.args[0]))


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


@pytest.fixture
def no_leaks():
    """Fails the test if it leaves tensor memory behind."""
    gc.collect()
    gc.freeze()  # or each later collection would walk all of PyTorch again
    before = lmmc.memory_stats()["live_bytes"]
    yield
    gc.collect()
    assert lmmc.memory_stats()["live_bytes"] == before
