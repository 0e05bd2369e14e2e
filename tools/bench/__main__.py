"""Prints Markdown tables: for each row, the fastest peer's time divided by lmmc's."""

import statistics
import sys
from collections.abc import Iterator
from itertools import chain

import numpy
import torch

import lmmc

from . import (
    door_rows,
    engine_rows,
    graph_rows,
    indexing_rows,
    model_rows,
    program_rows,
    quantized_rows,
    training_rows,
)
from .harness import Row, duration, measure, print_cells, print_heading


def is_wanted(name: str) -> bool:
    return any(word in name for word in sys.argv[1:] or [""])


def verdict(target: object, is_met: bool) -> str:
    return f"{target}{'' if is_met else ', **short**'}"


def report(row: Row, times: dict[str, float]) -> float:
    ours, least = times.pop("lmmc"), times.pop("ceiling", 0)
    peer = min(times, key=times.__getitem__)
    ratio = times[peer] / ours
    print_cells(
        row.name,
        duration(ours),
        f"{duration(times[peer])} ({peer.split()[-1]})",
        f"{ratio:.2f}",
        verdict(row.target, ratio >= row.target),
        f"{least / ours:.0%} of {row.ceiling.rate(least)}" if row.ceiling else "",
    )
    return ratio


def table(title: str, *groups: Iterator[Row]) -> list[float]:
    print(f"\n### {title}\n")
    print_heading("Row", "lmmc", "Fastest peer", "Ratio", "Target", "Share of ceiling")
    return [report(row, measure(row)) for row in chain(*groups) if is_wanted(row.name)]


print(
    f"lmmc {lmmc.__version__} on {lmmc.get_isa()} with {lmmc.get_num_threads()} threads, "
    f"NumPy {numpy.__version__}, PyTorch {torch.__version__}"
)
engine = engine_rows.rows(), indexing_rows.rows(), door_rows.rows()
ratios = table("The engine, indexing and methods", *engine)
if is_wanted("import"):
    times = {name: door_rows.import_seconds(name) for name in ("lmmc", "numpy")}
    ratios.append(report(Row("import", 4, ""), times))
if ratios:
    print(f"\nThe geometric mean of these ratios is {statistics.geometric_mean(ratios):.2f}.")

models = graph_rows.rows(), model_rows.rows(), quantized_rows.rows(), training_rows.rows()
table("Graphs and models", *models)
if is_wanted("first compiled call"):
    extra = graph_rows.first_call_seconds()
    target = verdict("under 5 ms", extra < 5e-3)
    print_cells("first compiled call, over a later one", duration(extra), "", "", target, "")

table("Whole programs", program_rows.rows())
