"""The rows for the Cython door, and the time to import."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import lmmc

from .engine_rows import normal
from .harness import Row


def rows() -> Iterator[Row]:
    import pyximport

    os.environ["CFLAGS"] = "-O2 -fopenmp"
    pyximport.install(
        setup_args={"include_dirs": [lmmc.get_include()]},
        build_dir=str(Path(__file__).parents[2] / "build/bench"),
    )
    names = {"kernels": __import__("bench.door_kernels").door_kernels}
    yield Row(
        "Cython: a row view per iteration",
        3,
        {"lmmc": "kernels.rows_by_lmmc(a)", "numpy memoryview": "kernels.rows_by_memoryview(a)"},
        normal(a=(100_003, 8)),
        names=names,
    )
    yield Row(
        "Cython: summing through the iterator",
        0.9,
        {"lmmc": "kernels.sum_by_iterator(a)", "numpy pointer": "kernels.sum_by_pointer(a)"},
        normal(a=(1001, 1001)),
        names=names,
    )
    yield Row(
        "Cython: a stencil, 1001², float64",
        0.95,
        {"lmmc": "kernels.relax(a)", "numpy memoryview": "kernels.relax_memoryview(a)"},
        lambda: {"a": normal(a=(1001, 1001))()["a"].astype("float64")},
        names=names,
    )
    for dim in range(3):
        yield Row(
            f"Cython: a filter along axis {dim} of 101³",
            1.5,
            {
                "lmmc": f"kernels.smooth(a, 0.25, dim={dim})",
                "numpy memoryview": f"kernels.smooth_memoryview(a, 0.25, {dim})",
            },
            normal(a=(101, 101, 101)),
            names=names,
        )


def import_seconds(module: str) -> float:
    code = f"from time import perf_counter as now; t = now(); import {module}; print(now() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(10))
