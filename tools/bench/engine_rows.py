"""The engine's rows. Sizes come in pairs, one odd and one a power of two."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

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


def elementwise() -> Iterator[Row]:
    for n in (1_000_003, 1 << 20):
        yield Row(f"add, {n:,}", 1, "a + b", normal(a=n, b=n))
        yield Row(f"exp, {n:,}", 2, "xp.exp(a)", normal(a=n))
        yield Row(f"tanh, {n:,}", 1.3, "xp.tanh(a)", normal(a=n))
        yield Row(f"to bfloat16, {n:,}", 1.3, tensors("a.bfloat16()"), normal(a=n))
        yield Row(f"to float16, {n:,}", 1, tensors("a.half()", "a.astype('f2')"), normal(a=n))
    for n in (16_000_003, 1 << 24):
        yield Row(f"add, {n:,}", 1.2, "a + b", normal(a=n, b=n))


def image(height: int, width: int) -> Callable[[], dict[str, Any]]:
    return lambda: {"a": np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)}


def layouts() -> Iterator[Row]:
    for n in (2001, 2048):
        square = normal(a=(n, n))
        yield Row(f"transposed copy, {n}²", 3, tensors("a.T.contiguous()", "a.T.copy()"), square)
        yield Row(f"sum over axis 0, {n}²", 2, "a.sum(0)", square)
        yield Row(f"sum over axis 1, {n}²", 1, "a.sum(1)", square)
    planar = tensors(
        "a.permute(2, 0, 1).to(xp.float32, memory_format=xp.contiguous_format)",
        "a.transpose(2, 0, 1).astype(xp.float32, order='C')",
    )
    for height, width in ((1081, 1921), (512, 512)):
        yield Row(f"uint8 image to float planes, {height}x{width}", 2, planar, image(height, width))
    for n in (300_000, 1 << 18):
        yield Row(f"({n:,}, 3) * (3,)", 3, "a * b", normal(a=(n, 3), b=3))


def products() -> Iterator[Row]:
    for n in (1023, 1024):
        for dtype in ("float32", "float64"):
            yield Row(f"matmul {n}³, {dtype}", 0.95, "a @ b", normal(dtype, a=(n, n), b=(n, n)))
        for dtype in ("bfloat16", "float16"):
            yield Row(
                f"matmul {n}³, {dtype}",
                0.85,
                {"lmmc": "a @ b", "lmmc float32": "a @ b"},
                normal(a=(n, n), b=(n, n)),
                tolerance=1e-2,
                setup={"lmmc": f"a, b = a.to(xp.{dtype}), b.to(xp.{dtype})"},
            )
    for m, k, n in ((32, 768, 3072), (31, 769, 3071)):
        yield Row(f"matmul {m}x{k}x{n}", 1.3, "a @ b", normal(a=(m, k), b=(k, n)))
    for n in (10_000, 8192):
        yield Row(f"{n:,} 4x4 matmuls", 3, "a @ b", normal(a=(n, 4, 4), b=(n, 4, 4)))


def rows() -> Iterator[Row]:
    for group in (small_calls, elementwise, layouts, products):
        yield from group()
