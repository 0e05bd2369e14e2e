"""How time and peak memory grow when the data grows tenfold, and what the cache then keeps."""

import re
import timeit
from pathlib import Path
from typing import Any

import lmmc

from .harness import duration, print_cells, print_heading

COLUMNS = 2001
# The first size is past the caches already, so that the step to memory is not taken for growth.
ROWS = 8000, 80_000
WORK = (
    "a + a", "a * a[0]", "a + half", "a.exp()", "a.T.contiguous()", "a.sum(0)", "a.var(1)",
    "a.argmax(0)", "a.cumsum(0)", "a.softmax(1)", "a[mask]", "a[order]", "mask.nonzero()",
    "xp.cat([a, a], 1)", "a.topk(5)", "a.sort()", "a.view(-1).sort()", "a @ weights",
    "a[:, :64].T @ a", "fused(a)",
)  # fmt: skip


def process_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def operands(rows: int) -> dict[str, Any]:
    a = lmmc.rand(rows, COLUMNS)
    return {
        "xp": lmmc,
        "a": a,
        "half": a.half(),
        "mask": a < 0.5,
        "order": lmmc.randperm(rows),
        "weights": lmmc.rand(COLUMNS, 64),
        "fused": lmmc.compile(lambda x: ((x * x + 1).log() - x).sum(1)),
    }


def cost(code: str, names: dict[str, Any]) -> tuple[float, int]:
    """The seconds and the peak of extra memory. Each call starts with an empty cache."""
    timer = timeit.Timer(code, lmmc.empty_cache, globals=names)
    lmmc.empty_cache()
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = process_bytes("VmRSS")
    seconds = min(timer.repeat(3, 1))
    return seconds, process_bytes("VmHWM") - before


def main() -> None:
    start = process_bytes("VmRSS")
    usual, large = ([cost(code, names) for code in WORK] for names in map(operands, ROWS))
    print_heading("Work", "Time", "Tenfold", "Growth", "Peak memory", "Tenfold")
    for code, (time, peak), (later_time, later_peak) in zip(WORK, usual, large, strict=True):
        times = duration(time), duration(later_time), f"{later_time / time:.1f}"
        print_cells(f"`{code}`", *times, f"{peak / 1e6:.0f} MB", f"{later_peak / 1e6:.0f} MB")

    for megabytes in range(1, 100):
        lmmc.ones(megabytes << 20, dtype=lmmc.uint8)
    kept = process_bytes("VmRSS") - start
    lmmc.empty_cache()
    left = process_bytes("VmRSS") - start
    print(f"\nAfter tensors of 99 sizes the process keeps {kept / 1e6:.0f} MB", end="")
    print(f", and after `empty_cache` {left / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
