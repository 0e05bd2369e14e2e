"""The rows for quantized weights."""

from collections.abc import Iterator

from .ceilings import Traffic
from .engine_rows import normal
from .harness import Row

# The target, and how far the result may lie from float32's.
FORMATS = {"int8": (3, 0.02), "int4": (5.5, 0.2)}


def rows() -> Iterator[Row]:
    for format, (target, tolerance) in FORMATS.items():
        for outputs, inputs in (16_384, 8192), (16_001, 8003):
            yield Row(
                f"{format} matrix-vector product, {outputs}x{inputs}",
                target,
                {"lmmc": "w @ x", "numpy": "w @ x"},
                normal(w=(outputs, inputs), x=(inputs,)),
                tolerance=tolerance,
                setup={"lmmc": f"w = xp.quantize(w, {format!r})"},
                ceiling=Traffic(outputs * inputs * int(format[-1]) // 8),  # the codes alone
            )
