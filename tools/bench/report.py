"""Prints rows as Markdown tables: the fastest peer's time divided by lmmc's."""

import sys
from collections.abc import Iterator
from itertools import chain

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
