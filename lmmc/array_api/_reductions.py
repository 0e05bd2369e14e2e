"""Statistical and utility functions, and the searches that reduce."""

from collections.abc import Callable
from typing import Any

import lmmc
from lmmc import Tensor, dtype
from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_axis
from lmmc.array_api._dtypes import UNSIGNED

__all__ = [
    "all", "any", "argmax", "argmin", "count_nonzero", "cumulative_prod", "cumulative_sum", "diff",
    "max", "mean", "min", "prod", "std", "sum", "var",
]  # fmt: skip

Axes = int | tuple[int, ...] | None


def reduce(
    op: Callable[..., Tensor], x: Tensor, axis: Axes, keepdims: bool, **options: Any
) -> Tensor:
    """To lmmc an empty tuple means every axis, and to the standard none."""
    if isinstance(axis, tuple | list) and not axis:
        return op(x[None], dim=0, **options)
    return op(x, dim=axis, keepdim=keepdims, **options)


def total_dtype(x: Tensor, dtype: dtype | None) -> dtype | None:
    return lmmc.uint64 if dtype is None and x.dtype in UNSIGNED else dtype


def inexact(x: Tensor) -> Tensor:
    return x if x.is_floating_point() or x.is_complex() else x.float()


def all(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return reduce(lmmc.all, x, axis, keepdims).bool()


def any(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return reduce(lmmc.any, x, axis, keepdims).bool()


def argmax(x: Tensor, /, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
    return x.argmax(axis, keepdims)


def argmin(x: Tensor, /, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
    return x.argmin(axis, keepdims)


def count_nonzero(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return reduce(lmmc.sum, x.bool(), axis, keepdims)


def max(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return reduce(lmmc.amax, x, axis, keepdims)


def min(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return reduce(lmmc.amin, x, axis, keepdims)


def mean(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return reduce(lmmc.mean, inexact(x), axis, keepdims)


def sum(
    x: Tensor, /, *, axis: Axes = None, dtype: dtype | None = None, keepdims: bool = False
) -> Tensor:
    return reduce(lmmc.sum, x, axis, keepdims, dtype=total_dtype(x, dtype))


def prod(
    x: Tensor, /, *, axis: Axes = None, dtype: dtype | None = None, keepdims: bool = False
) -> Tensor:
    return reduce(lmmc.prod, x, axis, keepdims, dtype=total_dtype(x, dtype))


def std(
    x: Tensor, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False
) -> Tensor:
    return reduce(lmmc.std, inexact(x), axis, keepdims, correction=correction)


def var(
    x: Tensor, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False
) -> Tensor:
    return reduce(lmmc.var, inexact(x), axis, keepdims, correction=correction)


def scan(
    op: Callable[..., Tensor], x: Tensor, axis: int | None, dtype: dtype | None, initial: int | None
) -> Tensor:
    if axis is None and x.ndim > 1:
        raise invalid(f"{op.__name__}: shape {tuple(x.shape)} needs an axis")
    axis = as_axis(op.__name__, 0 if axis is None else axis, x.ndim)
    totals = op(lmmc.atleast_1d(x), axis, dtype=total_dtype(x, dtype))
    if initial is None:
        return totals
    start = totals.new_full((*totals.shape[:axis], 1, *totals.shape[axis + 1 :]), initial)
    return lmmc.cat([start, totals], axis)


def cumulative_sum(
    x: Tensor,
    /,
    *,
    axis: int | None = None,
    dtype: dtype | None = None,
    include_initial: bool = False,
) -> Tensor:
    return scan(lmmc.cumsum, x, axis, dtype, 0 if include_initial else None)


def cumulative_prod(
    x: Tensor,
    /,
    *,
    axis: int | None = None,
    dtype: dtype | None = None,
    include_initial: bool = False,
) -> Tensor:
    return scan(lmmc.cumprod, x, axis, dtype, 1 if include_initial else None)


def diff(
    x: Tensor,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
) -> Tensor:
    return x.diff(n, axis, prepend, append)
