"""Compiled kernels on disk."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

DIGEST_BYTES = 32


def folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "lmmc"
    return Path(os.environ.get("LMMC_CACHE_DIR") or usual).expanduser()


def cached(key: str, compile: Callable[[], bytes]) -> bytes:
    """A file starts with its code's digest, since a driver may crash on damaged code."""
    name = hashlib.sha256(key.encode()).hexdigest()
    with suppress(OSError, RuntimeError):  # the second is for a user who has no home
        stored = (folder() / name).read_bytes()
        if hashlib.sha256(code := stored[DIGEST_BYTES:]).digest() == stored[:DIGEST_BYTES]:
            return code
    code = compile()
    with suppress(OSError, RuntimeError):  # a folder that cannot be written only costs time
        folder().mkdir(0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=folder(), delete=False) as file:
            file.write(hashlib.sha256(code).digest() + code)
        os.replace(file.name, folder() / name)
    return code
