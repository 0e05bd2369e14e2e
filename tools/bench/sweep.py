"""Times every method of Tensor against PyTorch, at 100 and at a million elements."""

import statistics
import sys
import time
import timeit
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

import lmmc

from .harness import PAUSE_SECONDS, duration
from .method_calls import AFTER_OTHER_POOLS, CALLS, UNCOMPARED

SIDES = (10, 1000)
ROUNDS = 5
ROUND_SECONDS = 0.012  # of samples, for each call; a slower call gets one sample
SAMPLE_SECONDS = 0.0005
WORST, MEAN = 0.7, 1.5


def arrays(n: int) -> dict[str, Any]:
    rng = np.random.default_rng(0)
    distinct = np.linspace(0.05, 0.95, 2 * n * n, dtype="float32")  # ties would rank either way
    x, y = rng.permutation(distinct).reshape(2, n, n)
    definite = (x @ x.T / n**2 + np.eye(n)).astype("float32")
    reflectors, scales = np.linalg.qr(definite, mode="raw")
    side = 2 * round(n ** (2 / 3) / 2)
    return {
        "x": x,
        "y": y,
        "z": (x + 1j * y).astype("complex64"),
        "above_one": x + 1,
        "one": x[0, :1],
        "row": y[0],
        "flat": x.ravel(),
        "triples": rng.random((n * n // 3, 3), "float32"),
        "vectors": rng.random((n * n // 3, 3), "float32"),
        "batch": rng.random((side, side, side), "float32"),
        "sheet": rng.random((side, side), "float32"),
        "spectra": np.fft.rfft(rng.random((n * n // 9, 16))).T.astype("complex64"),
        "mask": rng.random((n, n)) < 0.5,
        "i": rng.integers(0, n, (n, n)),
        "j": rng.integers(0, 10, (n, n)),
        "labels": rng.integers(0, n, n * n),
        "order": rng.permutation(n),
        "places": rng.permutation(n * n),
        "definite": definite,
        "factor": np.linalg.cholesky(definite),
        "pivots": np.arange(1, n + 1, dtype="int32"),
        "reflectors": reflectors.T,
        "scales": scales,
    }


def inputs(library: Any, n: int) -> dict[str, Any]:
    tensors = {k: library.tensor(np.ascontiguousarray(v)) for k, v in arrays(n).items()}
    return {"xp": library, "n": n, **tensors}


def calls() -> Iterator[tuple[str, str, str]]:
    """Each method's name, its input, and the rest of the expression."""
    for (target, arguments), names in CALLS.items():
        for name in names.split():
            for form in (name, f"{name}_"):
                if hasattr(torch.Tensor, form) and form != "float_power_":  # it needs float64
                    yield form, target, f".{form}({arguments})"


def least_time(names: dict[str, Any], name: str, target: str, call: str) -> float:
    # An in-place form gets fresh copies, or its values would drift to infinity or to zero.
    source = f"{target}.clone()" if name.endswith("_") else target
    setup = f"targets = [{source} for _ in range(count)]"
    timer = timeit.Timer(f"for target in targets: target{call}", setup, globals=names)
    names["count"], best = 1, float("inf")
    deadline = time.perf_counter() + ROUND_SECONDS
    while best == float("inf") or time.perf_counter() < deadline:
        best = min(best, timer.timeit(1) / names["count"])
        is_heavy = name.endswith("_") and names["n"] > SIDES[0]
        names["count"] = 1 if is_heavy else max(int(SAMPLE_SECONDS / best), 1)
    return best


def assert_agree(ours: Any, theirs: Any, name: str) -> None:
    if isinstance(theirs, tuple):
        for pair in zip(ours, theirs, strict=True):
            assert_agree(pair[0], pair[1], name)
    elif isinstance(theirs, torch.Tensor):
        ours, theirs = ours.cdouble().numpy(), theirs.resolve_conj().to(torch.cdouble).numpy()
        slack = 1e-3 * np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
        np.testing.assert_allclose(ours, theirs, 1e-3, slack, err_msg=name)


def sweep(n: int, wanted: list[tuple[str, str, str]]) -> dict[str, list[float]]:
    """Our time and PyTorch's for each method."""
    namespaces = [inputs(lmmc, n), inputs(torch, n)]
    for name, target, call in wanted:
        if name.rstrip("_") not in UNCOMPARED:
            ours, theirs = (eval(f"{target}.clone(){call}", names) for names in namespaces)
            assert_agree(ours, theirs, name)
    times = {name: [float("inf")] * 2 for name, _, _ in wanted}
    for _ in range(ROUNDS):
        for side, names in enumerate(namespaces):
            time.sleep(PAUSE_SECONDS)
            for name, target, call in wanted:
                if n > SIDES[0] and name in AFTER_OTHER_POOLS:
                    time.sleep(PAUSE_SECONDS)
                times[name][side] = min(times[name][side], least_time(names, name, target, call))
    return times


def main(words: list[str]) -> None:
    """With words, it shows those methods; without, all that fall short."""
    warnings.simplefilter("ignore")  # PyTorch's, about its older names
    wanted = [call for call in calls() if not words or call[0].rstrip("_") in words]
    for n in SIDES:
        times = sweep(n, wanted)
        ratios = {name: theirs / ours for name, (ours, theirs) in times.items()}
        short = sum(ratio < WORST for ratio in ratios.values())
        mean = statistics.geometric_mean(ratios.values())
        print(f"\n{n * n:,} elements, {len(ratios)} methods: geometric mean {mean:.2f}", end=" ")
        print(f"(target {MEAN}), {short} below {WORST}\n")
        print("| Method | lmmc | PyTorch | Ratio |\n|---|--:|--:|--:|")
        for name in sorted(ratios, key=ratios.__getitem__):
            if words or ratios[name] < 1:
                ours, theirs = map(duration, times[name])
                print(f"| `{name}` | {ours} | {theirs} | {ratios[name]:.2f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
