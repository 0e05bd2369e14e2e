"""The rows for gathering, scattering and masks."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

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
        yield Row(f"gather 2,500 rows of {n}", 1, "a[rows]", table_and_rows(n))
        yield Row(f"scatter 2,500 rows of {n}", 1, "a[rows] = b", table_and_rows(n), result="a")
    for n in (1_000_003, 1 << 20):
        yield Row(f"a[mask], {n:,}", 4, "a[mask]", vectors_and_mask(n))
        yield Row(f"where, {n:,}", 3, "xp.where(mask, a, b)", vectors_and_mask(n))
