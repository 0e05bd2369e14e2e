from pathlib import Path

import pytest
from toolchain import build_extension


@pytest.fixture(scope="session")
def typed_user(tmp_path_factory):
    source = Path(__file__).with_name("extensions") / "typed_user.pyx"
    return build_extension(source, tmp_path_factory.mktemp("typed"), options=["-fopenmp"])
