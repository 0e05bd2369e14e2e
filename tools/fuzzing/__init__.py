"""Seeded fuzzers for what lmmc parses. Each input is a file, so a crash leaves its cause behind."""

import random
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Protocol

MODULES = {
    "safetensors": "safetensors_files",
    "npy": "npy_files",
    "npz": "npz_files",
    "pt": "pt_files",
    "graph": "graph_files",
    "pickle": "pickles",
    "index": "indices",
}


class Target(Protocol):
    SUFFIX: str

    def draw(self, rng: random.Random) -> bytes:
        """An input, which is often valid and otherwise nearly so."""

    def check(self, path: Path) -> bool:
        """Whether lmmc accepts the input. Raises if what it does is wrong."""


def target_named(name: str) -> Target:
    return import_module(f"fuzzing.{MODULES[name]}")


def verdicts(target: Target, seed: int, path: Path) -> Iterator[bool]:
    """Tries inputs without end, writing each to `path` first."""
    rng = random.Random(seed)
    with path.open("wb", buffering=0) as file:
        while True:
            file.seek(0)
            file.truncate(file.write(target.draw(rng)))
            yield target.check(path)
