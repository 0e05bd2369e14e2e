"""The engine's rows. Sizes come in pairs, one odd and one a power of two."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .ceilings import Arithmetic, Traffic
from .harness import Row


def normal(dtype: str = "float32", **shapes: Any) -> Callable[[], dict[str, Any]]:
    rng = np.random.default_rng(0)
    return lambda: {k: rng.standard_normal(shape).astype(dtype) for k, shape in shapes.items()}


def tensors(code: str, numpy: str = "") -> dict[str, str]:
    return {"lmmc": code, "torch": code} | ({"numpy": numpy} if numpy else {})


def small_calls() -> Iterator[Row]:
    vectors, matrices = normal(a=16, b=16), normal(a=(4, 4), b=(4, 4))
    table = normal(a=(100, 100))
    yield Row("a + b, 16 elements", 3, "a + b", vectors)
    yield Row("zeros((3, 4))", 1.3, "xp.zeros((3, 4))")
    yield Row("t[i, j]", 1, "a[3, 5]", table)
    yield Row("t.item(i, j)", 2, {"lmmc": "a.item(3, 5)", "numpy": "a[3, 5]"}, table)
    yield Row("t[i, j] = x", 1.5, "a[3, 5] = 1.5", table, result="a")
    yield Row("slice view", 1.2, "a[10:20]", table)
    yield Row("slice view, two axes", 1.2, "a[10:20, ::2]", table)
    yield Row("sum of 16", 8, "a.sum()", vectors)
    yield Row("4x4 @", 4, "a @ b", matrices)
    yield Row("to(float64) of 16", 2, tensors("a.to(xp.float64)", "a.astype(xp.float64)"), vectors)
    loop = "for x in a.T.flat: pass"
    yield Row("loop over t.T.flat", 1.5, {"lmmc": loop, "numpy": loop}, table, "list(a.T.flat)")


def addition(n: int, target: float) -> Row:
    return Row(f"add, {n:,}", target, "a + b", normal(a=n, b=n), ceiling=Traffic(8 * n, 4 * n))


def elementwise() -> Iterator[Row]:
    for n in (1_000_003, 1 << 20):
        yield addition(n, 1)
        for name, target, code, itemsize in (
            ("exp", 2, "xp.exp(a)", 4),
            ("tanh", 1.3, "xp.tanh(a)", 4),
            ("to bfloat16", 1.3, tensors("a.bfloat16()"), 2),
            ("to float16", 1, tensors("a.half()", "a.astype('f2')"), 2),
        ):
            traffic = Traffic(4 * n, itemsize * n)
            yield Row(f"{name}, {n:,}", target, code, normal(a=n), ceiling=traffic)
    for n in (16_000_003, 1 << 24):
        yield addition(n, 1.2)


def image(height: int, width: int) -> Callable[[], dict[str, Any]]:
    return lambda: {"a": np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)}


def layouts() -> Iterator[Row]:
    for n in (2001, 2048):
        square, size = normal(a=(n, n)), 4 * n * n
        transpose = tensors("a.T.contiguous()", "a.T.copy()")
        yield Row(f"transposed copy, {n}²", 3, transpose, square, ceiling=Traffic(size, size))
        yield Row(f"sum over axis 0, {n}²", 2, "a.sum(0)", square, ceiling=Traffic(size))
        yield Row(f"sum over axis 1, {n}²", 1, "a.sum(1)", square, ceiling=Traffic(size))
    planar = tensors(
        "a.permute(2, 0, 1).to(xp.float32, memory_format=xp.contiguous_format)",
        "a.transpose(2, 0, 1).astype(xp.float32, order='C')",
    )
    for height, width in ((1081, 1921), (512, 512)):
        name, n = f"uint8 image to float planes, {height}x{width}", 3 * height * width
        yield Row(name, 2, planar, image(height, width), ceiling=Traffic(n, 4 * n))
    for n in (300_000, 1 << 18):
        traffic = Traffic(12 * n, 12 * n)
        yield Row(f"({n:,}, 3) * (3,)", 3, "a * b", normal(a=(n, 3), b=3), ceiling=traffic)


def products() -> Iterator[Row]:
    for n in (1023, 1024):
        for dtype in ("float32", "float64"):
            inputs, work = normal(dtype, a=(n, n), b=(n, n)), Arithmetic(n**3, int(dtype[-2:]) // 8)
            yield Row(f"matmul {n}³, {dtype}", 0.95, "a @ b", inputs, ceiling=work)
        for dtype in ("bfloat16", "float16"):
            yield Row(
                f"matmul {n}³, {dtype}",
                0.85,
                {"lmmc": "a @ b", "lmmc float32": "a @ b"},
                normal(a=(n, n), b=(n, n)),
                tolerance=1e-2,
                setup={"lmmc": f"a, b = a.to(xp.{dtype}), b.to(xp.{dtype})"},
                ceiling=Arithmetic(n**3),
            )
    for m, k, n in ((32, 768, 3072), (31, 769, 3071)):
        inputs = normal(a=(m, k), b=(k, n))
        yield Row(f"matmul {m}x{k}x{n}", 1.3, "a @ b", inputs, ceiling=Arithmetic(m * k * n))
    for n in (10_000, 8192):
        inputs = normal(a=(n, 4, 4), b=(n, 4, 4))
        yield Row(f"{n:,} 4x4 matmuls", 3, "a @ b", inputs, ceiling=Traffic(128 * n, 64 * n))


def rows() -> Iterator[Row]:
    for group in (small_calls, elementwise, layouts, products):
        yield from group()
