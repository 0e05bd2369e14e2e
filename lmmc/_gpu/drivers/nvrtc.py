"""Compiles kernels for CUDA. It needs no GPU."""

from __future__ import annotations

from typing import Any

from cuda.bindings import nvrtc

from lmmc._errors import invalid
from lmmc._gpu.drivers.driver import unavailable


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


def least_capability() -> int:
    return int(min(result_of(nvrtc.nvrtcGetSupportedArchs())))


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
