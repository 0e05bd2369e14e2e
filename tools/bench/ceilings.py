"""What the machine allows: a row's traffic or arithmetic, done by a loop with no other work."""

import ctypes
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import lmmc

from native_build import INSTRUCTION_SETS

ROOT = Path(__file__).parents[2]


@cache
def loops() -> ctypes.CDLL:
    library = ROOT / "build/bench/ceilings.so"
    library.parent.mkdir(parents=True, exist_ok=True)
    flags = f"-O3 -fopenmp -shared -fPIC -Wall -Werror {INSTRUCTION_SETS[lmmc.get_isa()]}".split()
    source = Path(__file__).with_suffix(".c")
    subprocess.run(["cc", *flags, f"-I{ROOT / 'lmmc'}", source, "-o", library], check=True)
    return ctypes.CDLL(str(library))


@dataclass
class Traffic:
    """The bytes that a row cannot avoid. Their sum decides which cache they fit."""

    reads: int
    writes: int = 0

    def loop(self) -> Callable[[], object]:
        memory = lmmc.ones(self.reads + self.writes, dtype=lmmc.uint8)
        sizes = ctypes.c_int64(self.reads), ctypes.c_int64(self.writes)
        return lambda: loops().move_bytes(ctypes.c_void_p(memory.data_ptr()), *sizes)

    def rate(self, seconds: float) -> str:
        return f"{(self.reads + self.writes) / seconds / 1e9:.0f} GB/s"


@dataclass
class Arithmetic:
    multiply_adds: int
    itemsize: int = 4

    def loop(self) -> Callable[[], object]:
        size = ctypes.c_int64(self.multiply_adds * self.itemsize)
        return partial(loops().multiply_and_add, size, ctypes.c_float(0.5))

    def rate(self, seconds: float) -> str:
        return f"{2 * self.multiply_adds / seconds / 1e9:.0f} GFLOP/s"
