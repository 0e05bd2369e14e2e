"""lmmc/python.h, in a real extension module."""

import sys
from pathlib import Path

import numpy as np
import pytest
from toolchain import build_extension, flags, run

import lmmc

pytestmark = pytest.mark.usefixtures("no_leaks")


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    source = Path(__file__).with_name("extensions") / "c_user.c"
    return build_extension(source, tmp_path_factory.mktemp("c"), link=flags("--libs"))


@pytest.mark.parametrize("kind", [np.asarray, memoryview, lmmc.from_numpy])
def test_it_takes_and_returns_tensors(user, kind):
    result = user.gram(kind(np.array([[1, 2], [3, 4]], np.float32)))
    assert type(result) is lmmc.Tensor and result.owns_data
    assert result.tolist() == [[10, 14], [14, 20]]


def test_failures_become_exceptions(user):
    with pytest.raises(TypeError, match="not str"):
        user.gram("text")
    with pytest.raises(IndexError, match="transpose: axis 1"):
        user.gram(np.ones(3))


def test_it_shares_pythons_engine(user):
    before = lmmc.get_num_threads()
    lmmc.set_num_threads(11)
    seen = user.thread_count()
    lmmc.set_num_threads(before)
    assert seen == 11


FIRST_USE = """
import sys
import c_user

sys.modules["lmmc.capi"] = None
try:
    c_user.gram(b"")
except ImportError:
    del sys.modules["lmmc.capi"]
    print(c_user.gram(memoryview(bytes([1, 2])).cast("B", (2, 1))).item())
"""


def test_first_use_imports_lmmc_or_raises(user):
    assert run(sys.executable, "-c", FIRST_USE, cwd=Path(user.__file__).parent) == "5\n"
