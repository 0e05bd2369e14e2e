"""Prints a Markdown table: for each row, the fastest peer's time divided by lmmc's."""

import itertools
import sys

import numpy
import torch

import lmmc

from . import door_rows, engine_rows, indexing_rows
from .harness import duration, measure


def report(name: str, target: float, times: dict[str, float]) -> None:
    ours = times.pop("lmmc")
    peer = min(times, key=times.__getitem__)
    ratio = times[peer] / ours
    cells = [name, duration(ours), f"{duration(times[peer])} ({peer.split()[-1]})", f"{ratio:.2f}"]
    print(
        "|",
        " | ".join(cells),
        f"| {target}{'' if ratio >= target else ', **short**'} |",
        flush=True,
    )


def is_wanted(name: str) -> bool:
    return any(word in name for word in sys.argv[1:] or [""])


print(
    f"lmmc {lmmc.__version__} on {lmmc.get_isa()} with {lmmc.get_num_threads()} threads, "
    f"NumPy {numpy.__version__}, PyTorch {torch.__version__}\n"
)
print("| Row | lmmc | Fastest peer | Ratio | Target |\n|---|--:|--:|--:|--:|")
for row in itertools.chain(engine_rows.rows(), indexing_rows.rows(), door_rows.rows()):
    if is_wanted(row.name):
        report(row.name, row.target, measure(row))
if is_wanted("import"):
    report("import", 4, {name: door_rows.import_seconds(name) for name in ("lmmc", "numpy")})
