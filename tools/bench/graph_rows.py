"""The rows for compiled functions."""

import inspect
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from .ceilings import Arithmetic, Traffic
from .harness import Row

rng = np.random.default_rng(0)


def gelu_and_residual(xp: Any, x: Any, y: Any) -> Any:
    return 0.5 * x * (1 + xp.tanh(0.7978845608 * (x + 0.044715 * x * x * x))) + y


def distances(xp: Any, x: Any, y: Any) -> Any:
    return ((x - y) * (x - y)).sum(-1)


def dense_layer(xp: Any, x: Any, y: Any) -> Any:
    return xp.tanh(x @ y + y[0])


def normals(x: tuple[int, ...], y: tuple[int, ...]) -> Callable[[], dict[str, Any]]:
    return lambda: {
        "x": rng.standard_normal(x, np.float32),
        "y": rng.standard_normal(y, np.float32),
    }


def against(
    peer: str, name: str, target: float, function: Any, inputs: Any, ceiling: Any = None
) -> Row:
    """lmmc's compiled function beside a peer, which is compiled too if it is so named."""
    compiled = "f = xp.compile(partial(function, xp))"
    setup = {"lmmc": compiled, peer: compiled if "compile" in peer else "f = partial(function, xp)"}
    names = {"function": function, "partial": partial}
    code = dict.fromkeys(setup, "f(x, y)")
    return Row(
        f"compiled {name}",
        target,
        code,
        inputs,
        tolerance=1e-4,
        names=names,
        setup=setup,
        ceiling=ceiling,
    )


def rows() -> Iterator[Row]:
    for n in (4_000_037, 1 << 22):
        name, vectors = f"GELU and residual, {n:,}", normals((n,), (n,))
        for peer, target in (("numpy", 4), ("torch torch.compile", 1.5)):
            yield against(peer, name, target, gelu_and_residual, vectors, Traffic(8 * n, 4 * n))
    yield against("numpy", "GELU and residual, 16", 3, gelu_and_residual, normals((16,), (16,)))
    points = normals((2001, 2001), (2001,))
    yield against("torch", "squared distances, 2001²", 1, distances, points, Traffic(4 * 2001**2))
    layer, work = normals((4096, 64), (64, 1000)), Arithmetic(4096 * 64 * 1000)
    yield against("torch", "tanh(x @ w + b), 4096×64×1000", 1, dense_layer, layer, work)


FIRST_CALL = f"""
import time, lmmc
from typing import Any
{inspect.getsource(gelu_and_residual)}
x, y = lmmc.ones(1 << 22), lmmc.ones(1 << 22)
x + y  # the pool has started, and memory for a result has been touched, as for any later call
f = lmmc.compile(lambda x, y: gelu_and_residual(lmmc, x, y))
times = []
for _ in range(6):
    began = time.perf_counter()
    f(x, y)
    times.append(time.perf_counter() - began)
print(times[0] - min(times[1:]))
"""


def first_call_seconds() -> float:
    """How much longer than a later call the first takes, in a new process; the least of five."""
    command = [sys.executable, "-c", FIRST_CALL]
    return min(float(subprocess.check_output(command)) for _ in range(5))
