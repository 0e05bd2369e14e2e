"""The rows for an NVIDIA GPU. Each queues a batch of calls, and then waits for the last."""

from collections.abc import Iterator
from functools import partial

import torch

import lmmc

from .graph_rows import gelu_and_residual, normals
from .harness import Row
from .report import table

LARGE = 8192, 8192


def on_gpu(
    name: str,
    target: float,
    call: str,
    shape: tuple[int, ...] = LARGE,
    calls: int = 10,
    dtype: str = "float32",
) -> Row:
    setup = f"x, y = (each.cuda().to(xp.{dtype}) for each in (x, y))\nf = partial(function, xp)"
    statement = f"for _ in range({calls}): {call}\nxp.cuda.synchronize()"
    return Row(
        f"{name}, {calls} times",
        target,
        dict.fromkeys(("lmmc", "torch"), statement),
        normals(shape, shape),
        result=f"({call}).cpu()",
        tolerance=1e-2 if dtype == "bfloat16" else 1e-4,
        names={"function": gelu_and_residual, "partial": partial},
        setup={"lmmc": f"{setup}\nf = xp.compile(f)", "torch": setup},
    )


def rows() -> Iterator[Row]:
    yield on_gpu("a + b, 16 elements", 0.7, "x + y", (16,), 1000)
    yield on_gpu("a + b, 64M", 0.9, "x + y")
    yield on_gpu("sum, 64M", 0.9, "x.sum()")
    yield on_gpu("softmax, 64M", 0.9, "x.softmax(1)")
    yield on_gpu("compiled GELU and residual, 64M", 3, "f(x, y)")
    yield on_gpu("matmul 4096³, bfloat16", 0.95, "x @ y", (4096, 4096), dtype="bfloat16")


if __name__ == "__main__":
    print(f"lmmc {lmmc.__version__} on {lmmc.cuda.get_device_name()}, PyTorch {torch.__version__}")
    table("On a GPU", rows())
