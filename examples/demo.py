"""lmmc's main job, on your array or on a built-in one: python examples/demo.py [FILE.npy]"""

import argparse
import importlib
import itertools
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyximport

import lmmc


def built_in_data() -> Any:
    """Readings from eight sensors, each with an offset and a scale of its own."""
    return np.random.default_rng(0).normal(np.arange(8) * 10, np.arange(1, 9), (250_000, 8))


def read(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            array = np.lib.format.read_array(file, allow_pickle=False)
    except Exception as cause:  # a damaged header can raise nearly anything
        sys.exit(f"Cannot read {path} as a .npy file: {cause}")
    if array.dtype.kind not in "biuf" or array.size < 2:
        sys.exit(f"{path} holds {array.dtype} {array.shape}; it needs two or more real numbers.")
    return array


def as_columns(data: Any) -> Any:
    """A table with a column for each entry of the last axis: features, or colour channels."""
    return data.reshape(-1, data.shape[-1] if data.ndim > 1 else 1)


def standardise(table: lmmc.Tensor) -> lmmc.Tensor:
    """Gives each column mean 0 and variance 1, by writing through a transposed view."""
    # Measured from the first row, a constant column is exactly zero however its mean would round.
    result = table - table[0].to(lmmc.float64)
    columns = result.T
    columns -= columns.mean(1, keepdim=True)
    spread = (columns * columns).mean(1, keepdim=True).sqrt()
    columns /= lmmc.where(spread > 0, spread, 1.0)  # a constant column stays at zero
    return result.to(lmmc.float32)


def standardise_with_numpy(table: Any) -> Any:
    result = table - table[0].astype(np.float64)
    columns = result.T
    columns -= columns.mean(1, keepdims=True)
    spread = np.sqrt((columns * columns).mean(1, keepdims=True))
    columns /= np.where(spread > 0, spread, 1.0)
    return result.astype(np.float32)


def seconds(work: Callable[[], object]) -> float:
    timer = timeit.Timer(work)
    return min(timer.repeat(max(min(int(1 / timer.timeit(1)), 200), 2), 1))


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/demo", description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="an array saved by numpy.save")
    path = parser.parse_args().file
    array = read(path) if path else built_in_data()
    pyximport.install(
        setup_args={"include_dirs": [lmmc.get_include()]},
        build_dir=str(Path(__file__).parents[1] / "build/examples"),
    )
    outliers = importlib.import_module("outliers")  # compiles outliers.pyx

    try:
        table = as_columns(lmmc.as_tensor(array))
    except lmmc.Error as cause:
        sys.exit(f"Cannot use {path}: {cause}")
    print(f"Input: {array.dtype} {array.shape}, read as {len(table):,} x {table.shape[1]:,}")
    scores = standardise(table)
    print(f"\nStandardised, to(float32):\n{scores}")
    undefined = int((scores != scores).amax(0).sum())
    if undefined:
        print(f"{undefined} of the columns hold NaN or infinity, so their scores are NaN.")
    print("\nThe transposed view, iterated:")
    print(" ", *(f"{value:.4f}" for value in itertools.islice(scores.T.flat, 6)), "...")

    count, address = outliers.count_beyond(scores.T, 3.0)
    print(f"\nCython kernel, without the GIL: {count:,} scores lie beyond 3 standard deviations")
    print(f"  It read the tensor's own memory: {address == scores.data_ptr()}")

    numpy_table = as_columns(array)
    with np.errstate(all="ignore"):
        agrees = np.allclose(scores, standardise_with_numpy(numpy_table), atol=1e-5, equal_nan=True)
        theirs = seconds(lambda: standardise_with_numpy(numpy_table))
    ours = seconds(lambda: standardise(table))
    print(f"\nInstruction set: {lmmc.get_isa()}, threads: {lmmc.get_num_threads()}")
    print(f"lmmc {ours * 1e3:.3f} ms, NumPy {theirs * 1e3:.3f} ms: {theirs / ours:.1f}x the speed")
    print(f"Same results as NumPy: {agrees}")


if __name__ == "__main__":
    main()
