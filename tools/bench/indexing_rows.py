"""The rows for gathering, scattering, masks, and the methods with a target of their own."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .ceilings import Traffic
from .harness import Row

rng = np.random.default_rng(0)


def table_and_rows(columns: int) -> Callable[[], dict[str, Any]]:
    return lambda: {
        "a": rng.standard_normal((5000, columns), np.float32),
        "rows": rng.permutation(5000)[:2500],
        "b": rng.standard_normal((2500, columns), np.float32),
    }


def vectors_and_mask(n: int) -> Callable[[], dict[str, Any]]:
    return lambda: {
        "a": rng.standard_normal(n, np.float32),
        "b": rng.standard_normal(n, np.float32),
        "mask": rng.random(n) < 0.5,
    }


def rows() -> Iterator[Row]:
    for n in (2001, 2048):
        table, moved = table_and_rows(n), Traffic(2500 * 4 * n, 2500 * 4 * n)
        yield Row(f"gather 2,500 rows of {n}", 1, "a[rows]", table, ceiling=moved)
        yield Row(f"scatter 2,500 rows of {n}", 1, "a[rows] = b", table, "a", ceiling=moved)
    for n in (1_000_003, 1 << 20):
        vectors, choose = vectors_and_mask(n), "xp.where(mask, a, b)"
        yield Row(f"a[mask], {n:,}", 4, "a[mask]", vectors, ceiling=Traffic(5 * n, 2 * n))
        yield Row(f"where, {n:,}", 3, choose, vectors, ceiling=Traffic(9 * n, 4 * n))
    yield from method_rows()


def normals(*shape: int) -> Callable[[], dict[str, Any]]:
    return lambda: {"a": rng.standard_normal(shape, np.float32)}


def each(tensors: str, numpy: str) -> dict[str, str]:
    return {"lmmc": tensors, "numpy": numpy, "torch": tensors}


def method_rows() -> Iterator[Row]:
    softmax = "(e := xp.exp(a - a.max(1, keepdims=True))) / e.sum(1, keepdims=True)"
    for n in (2001, 2048):
        size = 4 * n * n
        for name, target, code, writes in (
            ("argmax(1)", 1.2, "a.argmax(1)", 0),
            ("var(0)", 3, each("a.var(0)", "a.var(0, ddof=1)"), 0),
            ("cumsum(1)", 1.5, "a.cumsum(1)", size),
            ("softmax(1)", 1.5, each("a.softmax(1)", softmax), size),
        ):
            yield Row(f"{name}, {n}²", target, code, normals(n, n), ceiling=Traffic(size, writes))
    for n in (1_000_003, 1 << 20):
        yield Row(f"sort, values, {n:,}", 0.9, each("a.msort()", "xp.sort(a)"), normals(n))
        with_indices = each("a.sort().values", "a[a.argsort()]")
        yield Row(f"sort, values and indices, {n:,}", 0.9, with_indices, normals(n))
    for n in (50_000, 1 << 16):
        top = each("a.topk(50).values", "xp.sort(a[a.argpartition(-50)[-50:]])[::-1]")
        yield Row(f"topk(50) of {n:,}", 1, top, normals(n))
