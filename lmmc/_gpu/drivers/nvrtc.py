"""Compiles kernels for CUDA, and keeps the results on disk. It needs no GPU."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from tempfile import NamedTemporaryFile
from typing import Any

from cuda.bindings import nvrtc

from lmmc._errors import invalid
from lmmc._gpu.drivers.driver import cache_folder, unavailable

DIGEST_BYTES = 32


def result_of(answer: tuple[Any, ...]) -> Any:
    if answer[0]:
        raise invalid(f"NVRTC failed with {answer[0].name}")
    return answer[-1]


def version() -> tuple[int, int]:
    try:
        _, major, minor = nvrtc.nvrtcVersion()
    except RuntimeError as cause:
        raise unavailable("cuda", "it needs an extra: pip install 'lmmc[cuda]'") from cause
    return major, minor


def compiled(source: str, capability: int) -> bytes:
    """Machine code for a compute capability, such as 90."""
    program = result_of(nvrtc.nvrtcCreateProgram(source.encode(), b"lmmc.cu", 0, [], []))
    try:
        options = [f"--gpu-architecture=sm_{capability}".encode(), b"--fmad=false", b"-w"]
        if nvrtc.nvrtcCompileProgram(program, len(options), options)[0]:
            log = bytearray(result_of(nvrtc.nvrtcGetProgramLogSize(program)))
            nvrtc.nvrtcGetProgramLog(program, log)
            raise invalid(f"NVRTC cannot compile for sm_{capability}: {log[:-1].decode()}")
        code = bytearray(result_of(nvrtc.nvrtcGetCUBINSize(program)))
        result_of(nvrtc.nvrtcGetCUBIN(program, code))
        return bytes(code)
    finally:
        nvrtc.nvrtcDestroyProgram(program)


def cached(source: str, capability: int) -> bytes:
    """A file starts with its code's digest, since the driver may crash on damaged code."""
    key = f"{version()} {capability} {source}".encode()
    path = cache_folder() / "cuda" / hashlib.sha256(key).hexdigest()
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(code := stored[DIGEST_BYTES:]).digest() == stored[:DIGEST_BYTES]:
            return code
    code = compiled(source, capability)
    with suppress(OSError):  # a folder that cannot be written only costs time
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(hashlib.sha256(code).digest() + code)
        os.replace(file.name, path)
    return code
