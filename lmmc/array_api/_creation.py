"""Creation functions."""

from typing import Any

import lmmc
from lmmc import Tensor, dtype, empty_like, from_dlpack, full_like, ones_like, zeros_like
from lmmc._errors import invalid
from lmmc._ops.interop.exchange import is_raw_bytes  # type: ignore[import-not-found]

__all__ = [
    "arange", "asarray", "empty", "empty_like", "eye", "from_dlpack", "full", "full_like",
    "linspace", "meshgrid", "ones", "ones_like", "tril", "triu", "zeros", "zeros_like",
]  # fmt: skip

Shape = int | tuple[int, ...]


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: dtype | None = None,
    device: Any = None,
) -> Tensor:
    if stop is None:
        start, stop = 0, start
    if (stop < start and step > 0) or (stop > start and step < 0):  # empty, rather than an error
        start = stop = (start + stop) * 0
    return lmmc.arange(start, stop, step, dtype=dtype, device=device)


def asarray(
    obj: Any, /, *, dtype: dtype | None = None, device: Any = None, copy: bool | None = None
) -> Tensor:
    if is_raw_bytes(obj):  # which `dtype` must convert, and not reinterpret
        obj = lmmc.as_tensor(memoryview(obj))
    return lmmc.asarray(obj, dtype=dtype, device=device, copy=copy)


def empty(shape: Shape, *, dtype: dtype | None = None, device: Any = None) -> Tensor:
    return lmmc.empty(shape, dtype=dtype, device=device)


def zeros(shape: Shape, *, dtype: dtype | None = None, device: Any = None) -> Tensor:
    return lmmc.zeros(shape, dtype=dtype, device=device)


def ones(shape: Shape, *, dtype: dtype | None = None, device: Any = None) -> Tensor:
    return lmmc.ones(shape, dtype=dtype, device=device)


def full(
    shape: Shape, fill_value: complex, *, dtype: dtype | None = None, device: Any = None
) -> Tensor:
    return lmmc.full(shape, fill_value, dtype=dtype, device=device)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: dtype | None = None,
    device: Any = None,
) -> Tensor:
    result = zeros((n_rows, n_rows if n_cols is None else n_cols), dtype=dtype, device=device)
    if -n_rows < k < result.shape[1]:
        result.diagonal(k).fill_(1)
    return result


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: dtype | None = None,
    device: Any = None,
    endpoint: bool = True,
) -> Tensor:
    if endpoint or num < 0:
        return lmmc.linspace(start, stop, num, dtype=dtype, device=device)
    return lmmc.linspace(start, stop, num + 1, dtype=dtype, device=device)[:num]


def meshgrid(*arrays: Tensor, indexing: str = "xy") -> tuple[Tensor, ...]:
    if indexing not in ("xy", "ij"):
        raise invalid(f"meshgrid: indexing must be 'xy' or 'ij', not {indexing!r}")
    grids = lmmc.meshgrid(arrays, indexing=indexing) if arrays else ()
    return tuple(grid.clone() for grid in grids)  # callers may write to them, as to NumPy's


def tril(x: Tensor, /, *, k: int = 0) -> Tensor:
    return x.tril(k)


def triu(x: Tensor, /, *, k: int = 0) -> Tensor:
    return x.triu(k)
