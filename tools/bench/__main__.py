"""Prints a Markdown table: for each row, the fastest peer's time divided by lmmc's."""

import importlib
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy
import torch

import lmmc

from . import door_rows, graph_rows
from .harness import Row, duration, measure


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


def all_rows() -> Iterator[Row]:
    for path in sorted(Path(__file__).parent.glob("*_rows.py")):
        yield from importlib.import_module(f".{path.stem}", __package__).rows()


def is_wanted(name: str) -> bool:
    return any(word in name for word in sys.argv[1:] or [""])


print(
    f"lmmc {lmmc.__version__} on {lmmc.get_isa()} with {lmmc.get_num_threads()} threads, "
    f"NumPy {numpy.__version__}, PyTorch {torch.__version__}\n"
)
print("| Row | lmmc | Fastest peer | Ratio | Target |\n|---|--:|--:|--:|--:|")
for row in all_rows():
    if is_wanted(row.name):
        report(row.name, row.target, measure(row))
if is_wanted("import"):
    report("import", 4, {name: door_rows.import_seconds(name) for name in ("lmmc", "numpy")})
if is_wanted("first compiled call"):
    extra = graph_rows.first_call_seconds()
    verdict = "" if extra < 5e-3 else ", **short**"
    print(
        f"| first compiled call, over a later one | {duration(extra)} | | | under 5 ms{verdict} |"
    )
