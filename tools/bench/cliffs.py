"""Times common ops over sizes, layouts and dtypes beside both peers, and lists the slow cells."""

import itertools
import math
import sys
import time
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch

import lmmc

from .harness import PAUSE_SECONDS, duration, print_cells, print_heading

CLIFF = 0.8
SAMPLE_SECONDS = 0.02
rng = np.random.default_rng(0)


class Operand(NamedTuple):
    shape: tuple[int, ...]
    dtype: str = "float32"
    view: str = "x"  # of the row-major tensor x


class Cell(NamedTuple):
    group: str
    code: str  # over a and b
    operands: tuple[Operand, ...]

    def __str__(self) -> str:
        described = (f"{dtype}{list(shape)}{view[1:]}" for shape, dtype, view in self.operands)
        return f"`{self.code}` of {', '.join(described)}"


def by_size() -> Iterator[Cell]:
    powers = [1 << n for n in (0, 4, 8, 11, 13, 14, 15, 16, 17, 19, 21, 23)]
    for n in [*powers, *(n + n // 2 + 1 for n in powers), 100_000_000]:
        for code in ("a + b", "a * 2", "a > b", "xp.exp(a)", "a.sum()", "a.argmax()", "a @ b"):
            yield Cell("sizes", code, (Operand((n,)),) * (1 + ("b" in code)))


def by_layout() -> Iterator[Cell]:
    views: list[tuple[tuple[int, ...], str]] = []
    views += [((1001, 1001), view) for view in ("x.T", "x[::2]", "x[:, ::2]", "x[:, ::-1]")]
    views += [((1024, 1024), "x.T"), ((1, 1001), "x.EXPAND(1001, 1001)")]
    views += [((1001, 1), "x.EXPAND(1001, 1001)")]
    views += [((300_000, n), view) for n in (2, 3, 4) for view in ("x.T", "x[::2]", "x[:, 1:]")]
    for rank, side in ((3, 101), (4, 32), (5, 15), (6, 10)):
        axes = tuple(range(rank))
        orders = {axes[::-1], (*axes[1:], 0), (axes[-1], *axes[:-1]), (1, 0, *axes[2:])}
        views += [((side,) * rank, f"x.PERMUTE{order}") for order in sorted(orders)]
    for (shape, view), code in itertools.product(views, ("a + a", "COPY(a)", "a.sum()", "a + b")):
        yield Cell("layouts", code, (Operand(shape, view=view),))
    for n, other in itertools.product((2, 3, 4, 30, 1000), ("row", "column")):
        rows = 1_000_000 // n
        pair = Operand((rows, n)), Operand((n,) if other == "row" else (rows, 1))
        yield Cell("layouts", "a + b", pair)


def by_dtype() -> Iterator[Cell]:
    floats, n = "float16 bfloat16 float32 float64 complex64".split(), (1_000_003,)
    integers = "uint8 int8 int16 int32 int64".split()
    shared = ["a + b", "a * b", "a * 3", "a == b", "a.sum()", "a.cumsum(0)", "a / b", "abs(a)"]
    ordered = ["a < b", "a.max()", "a.argmax()", "xp.maximum(a, b)", "a // b", "a % 7"]
    for dtype in (*floats, *integers, "bool"):
        codes = ["a & b", "~a", "a.sum()", "a.any()", "a == b"] if dtype == "bool" else [*shared]
        codes += ordered * (dtype not in ("bool", "complex64"))
        codes += ["xp.exp(a)", "xp.sqrt(a)", "a ** 1.7", "a.mean()"] * (dtype in floats)
        for code in (*codes, "CAST(a)"):
            yield Cell("dtypes", code, (Operand(n, dtype),) * 2)
    mixed = ("float32 float64", "float16 float32", "int32 int64", "uint8 float32", "bool float32")
    for pair in mixed:
        yield Cell("dtypes", "a * b", tuple(Operand(n, dtype) for dtype in pair.split()))


def by_axes() -> Iterator[Cell]:
    shapes = [(300_000, 3), (3, 300_000), (30_000, 32), (101, 101, 101), (16, 3, 150, 150)]
    for shape in [*shapes, (16, 150, 150, 3), (100_000, 3, 3)]:
        every = range(len(shape))
        for axes in (c for n in every for c in itertools.combinations(every, n + 1)):
            codes = [f"a.sum({axes})", f"xp.amax(a, {axes})"]
            for code in codes + [f"a.argmax({axes[0]})"] * (len(axes) == 1):
                yield Cell("reductions", code, (Operand(shape),))


def by_product() -> Iterator[Cell]:
    sizes = [(n, n, n) for n in (2, 8, 9, 16, 33, 64, 100, 256, 511)]
    sizes += [(100_000, 32, 8), (100_000, 3, 3), (100_000, 8, 16), (10_000, 256, 16)]
    sizes += [(8, 32, 100_000), (32, 100_000, 32), (3, 100_000, 3), (16, 100_000, 8)]
    sizes += [(1000, 1, 1000), (1, 2000, 2000), (2000, 2000, 1), (4, 2000, 2000), (2000, 2000, 4)]
    for (m, k, n), flips_a, flips_b in itertools.product(sizes, (False, True), (False, True)):
        a = Operand((k, m), view="x.T") if flips_a else Operand((m, k))
        yield Cell(
            "products", "a @ b", (a, Operand((n, k), view="x.T") if flips_b else Operand((k, n)))
        )
    for count, n in ((30_000, 3), (5000, 8), (3000, 12), (1000, 16), (200, 33), (48, 64)):
        yield Cell("products", "a @ b", (Operand((count, n, n)),) * 2)
        yield Cell("products", "a @ b", (Operand((count, n, n)), Operand((count, n, 1))))


def as_tensor(library: Any, operand: Operand) -> Any:
    """Values from 1 to 9, so that every op and dtype takes them."""
    count = math.prod(operand.shape)
    values: Any = np.resize(
        rng.uniform(1, 9, min(count, 100_003)).astype(np.float32), operand.shape
    )
    if operand.dtype == "bool":
        values = values > 5
    dtype = getattr(library, operand.dtype)
    x = values.astype(dtype) if library is np else library.from_numpy(values).to(dtype, copy=True)
    view = operand.view.replace("PERMUTE", "transpose" if library is np else "permute")
    view = view.replace("x.EXPAND(", "xp.broadcast_to(x, (") + ")" * ("EXPAND" in view)
    return eval(view, {"x": x, "xp": library})


def least_time(library: Any, cell: Cell) -> float:
    """Infinite if the library lacks the op, the dtype or the layout."""
    names: dict[str, Any] = {"xp": library}
    names["COPY"] = np.ascontiguousarray if library is np else library.Tensor.contiguous
    names["CAST"] = lambda a: library.asarray(a, dtype=library.float64, copy=True).real
    try:
        names.update(zip("ab", (as_tensor(library, x) for x in cell.operands), strict=False))
        names.setdefault("b", names["COPY"](names["a"]) if "b" in cell.code else None)
        call = eval(f"lambda: {cell.code}", names)
        call()
    except (AttributeError, RuntimeError, ValueError):
        if library is lmmc:
            raise
        return math.inf
    best, calls, deadline = math.inf, 1, time.perf_counter() + SAMPLE_SECONDS
    for turn in itertools.count():
        began = time.perf_counter()
        for _ in range(calls):
            call()
        best = min(best, (time.perf_counter() - began) / calls)
        calls = max(int(1e-4 / best), 1)
        if turn > 1 and began > deadline:
            break
    return best


def times_of(cells: list[Cell]) -> list[list[float]]:
    """For each cell, lmmc's time and then the peers'. A library takes all its turns together."""
    columns = []
    for library in (lmmc, np, torch):
        time.sleep(PAUSE_SECONDS)
        columns.append([least_time(library, cell) for cell in cells])
    return [list(row) for row in zip(*columns, strict=True)]


def ratio(times: list[float]) -> float:
    return min(times[1:]) / times[0]


def main(words: list[str]) -> None:
    every = (*by_size(), *by_layout(), *by_dtype(), *by_axes(), *by_product())
    wanted = [cell for cell in every if any(w in f"{cell.group} {cell}" for w in words or [""])]
    print_heading("Group", "Cells", "Geometric mean", "Least", "Below 0.8")
    cliffs = []
    for group, grouped in itertools.groupby(wanted, lambda cell: cell.group):
        cells = list(grouped)
        times = dict(zip(cells, times_of(cells), strict=True))
        for _ in range(2):  # one short sample may be unlucky, so slow cells are timed again
            slow = [cell for cell in times if ratio(times[cell]) < 1]
            for cell, again in zip(slow, times_of(slow), strict=True):
                times[cell] = list(map(min, times[cell], again))
        ratios = [ratio(found) for found in times.values() if min(found[1:]) < math.inf]
        mean, below = math.exp(np.log(ratios).mean()), sum(r < CLIFF for r in ratios)
        print_cells(group, len(ratios), f"{mean:.2f}", f"{min(ratios):.2f}", below)
        cliffs += [(ratio(found), found, cell) for cell, found in times.items()]
    print()
    print_heading("Cell", "lmmc", "Fastest peer", "Ratio")
    for value, found, cell in sorted(cliffs):
        if value < CLIFF:
            print_cells(cell, duration(found[0]), duration(min(found[1:])), f"{value:.2f}")


if __name__ == "__main__":
    np.seterr(all="ignore")
    warnings.filterwarnings("ignore", "Casting complex values to real")
    main(sys.argv[1:])
