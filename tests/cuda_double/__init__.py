"""A stand-in for NVIDIA's driver, under the real bindings, so that "cuda" runs with no GPU.

NVRTC still compiles each kernel for sm_90. What runs is the same source, compiled for this CPU.
So this shows that kernels compile and that the glue is right, but nothing about a real GPU.
"""

import ctypes
import os
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
driver = None  # the library, once it is installed


def install(config):
    from lmmc._gpu.drivers import nvrtc

    global driver
    scratch = tempfile.TemporaryDirectory()
    config.add_cleanup(scratch.cleanup)
    os.environ["LMMC_CACHE_DIR"] = scratch.name

    def build(*arguments, **options):
        path = tempfile.mkstemp(".so", dir=scratch.name)[1]
        subprocess.run(["c++", "-shared", "-fPIC", "-o", path, *arguments], check=True, **options)
        return path

    def compiled_for_both(source, capability, for_gpu=nvrtc.compiled):
        """The double takes a library's path as a module's code."""
        assert for_gpu(source, capability).startswith(b"\x7fELF")
        name = source.partition("ENTRY lmmc_")[2].partition("(")[0]
        settings = f"-DKERNEL=lmmc_{name}", f"-DHAS_BARRIERS={source.count('BARRIER()') > 1:d}"
        text = (HERE / "device.cpp").read_text().replace("SOURCE", source)
        options = "-w", "-O1", "-ffp-contract=off", "-xc++", "-"
        return build(*settings, *options, input=text.encode()).encode() + b"\0"

    # Once a library of this name is loaded, the bindings find it.
    driver = ctypes.CDLL(build("-Wall", "-Werror", "-Wl,-soname,libcuda.so.1", HERE / "driver.cpp"))
    nvrtc.compiled = compiled_for_both
