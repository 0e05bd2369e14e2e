"""lmmc's public interface as facts, read from the built package. See docs/compatibility.md."""

from collections.abc import Callable
from pathlib import Path

import lmmc

from . import c_door, cython_door, python_door, stored
from .snapshots import Facts

PACKAGE = Path(lmmc.__file__).parent
TESTS = Path(__file__).parents[2] / "tests"
SNAPSHOTS = TESTS / "compatibility/snapshots"
CHANGELOG = TESTS.parent / "CHANGELOG.md"

PARTS: dict[str, Callable[[], Facts]] = {
    "c": lambda: c_door.facts(PACKAGE / "include", PACKAGE / "liblmmc.so"),
    "cython": lambda: cython_door.facts(PACKAGE),
    "python": python_door.facts,
    "stored": lambda: stored.facts(TESTS),
}
