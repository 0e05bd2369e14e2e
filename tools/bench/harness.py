"""Times a row's contenders in interleaved rounds, after checking that they agree."""

import time
import timeit
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy.sparse
import torch

import lmmc

from .ceilings import Arithmetic, Traffic

ROUNDS = 5
ROUND_SECONDS = 0.15  # of samples, for each contender
SAMPLE_SECONDS = 0.002
PAUSE_SECONDS = 0.15  # OpenBLAS's and OpenMP's workers spin for about 0.1 s after their last job

LIBRARIES: dict[str, tuple[Any, Callable[[Any], Any]]] = {
    "lmmc": (lmmc, lmmc.tensor),
    "numpy": (np, np.array),
    "torch": (torch, torch.tensor),
    "scipy": (scipy.sparse, np.array),
}
DENSE_LIBRARIES = ("lmmc", "numpy", "torch")


@dataclass
class Row:
    """One piece of work, as a statement for each contender. `xp` is the contender's library."""

    name: str
    target: float
    code: str | Mapping[str, str]  # contenders are named for their library, then " " and a note
    inputs: Callable[[], dict[str, Any]] = dict  # arrays become each library's own copies
    result: str = ""  # the expression to compare, if the statement is not one
    tolerance: float = 1e-5  # relative to the largest element
    names: dict[str, Any] = field(default_factory=dict)
    setup: Mapping[str, str] = field(default_factory=dict)
    ceiling: Traffic | Arithmetic | None = None  # timed as one more contender


def duration(seconds: float) -> str:
    units = (1e9, "ns"), (1e6, "µs"), (1e3, "ms")
    scale, unit = next((pair for pair in units if seconds * pair[0] < 999.5), (1, "s"))
    return f"{seconds * scale:.3g} {unit}"


def print_cells(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*titles: str) -> None:
    print_cells(*titles)
    print("|---|" + "--:|" * (len(titles) - 1))


def as_array(value: Any) -> Any:
    if isinstance(value, lmmc.Tensor | torch.Tensor):
        return value.double().numpy()
    return np.asarray(value, np.float64)


def prepare(row: Row) -> dict[str, timeit.Timer]:
    statements = dict.fromkeys(DENSE_LIBRARIES, row.code) if isinstance(row.code, str) else row.code
    inputs = row.inputs()
    timers, results = {}, {}
    for contender, statement in statements.items():
        library, convert = LIBRARIES[contender.split()[0]]
        names = {"xp": library, **row.names, **{k: convert(v) for k, v in inputs.items()}}
        exec(row.setup.get(contender, ""), names)
        exec(statement, names)  # not compared, since MKL's first threaded call may lose digits
        results[contender] = as_array(eval(row.result or statement, names))
        timers[contender] = timeit.Timer(statement, globals=names)
    ours = results["lmmc"]
    for contender, theirs in results.items():
        slack = row.tolerance * np.abs(theirs).max()
        np.testing.assert_allclose(ours, theirs, 0, slack, err_msg=f"{row.name}: {contender}")
    return timers | ({"ceiling": timeit.Timer(row.ceiling.loop())} if row.ceiling else {})


def measure(row: Row) -> dict[str, float]:
    """Each contender's least time for one call, in seconds."""
    timers = prepare(row)
    best = {contender: timer.timeit(3) / 3 for contender, timer in timers.items()}
    for _ in range(ROUNDS):
        for contender, timer in timers.items():
            if max(best.values()) > 1e-5:  # quicker rows start no threads
                time.sleep(PAUSE_SECONDS)
            deadline = time.perf_counter() + ROUND_SECONDS
            while time.perf_counter() < deadline:
                calls = max(int(SAMPLE_SECONDS / best[contender]), 1)
                best[contender] = min(best[contender], timer.timeit(calls) / calls)
    return best
