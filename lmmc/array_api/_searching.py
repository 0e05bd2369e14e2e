"""Searching, sorting and set functions."""

from typing import NamedTuple

import lmmc
from lmmc import Tensor, isin
from lmmc._errors import invalid

__all__ = [
    "argsort", "isin", "nonzero", "searchsorted", "sort", "unique_all", "unique_counts",
    "unique_inverse", "unique_values", "where",
]  # fmt: skip


class UniqueAllResult(NamedTuple):
    values: Tensor
    indices: Tensor
    inverse_indices: Tensor
    counts: Tensor


class UniqueCountsResult(NamedTuple):
    values: Tensor
    counts: Tensor


class UniqueInverseResult(NamedTuple):
    values: Tensor
    inverse_indices: Tensor


def argsort(
    x: Tensor, /, *, axis: int = -1, descending: bool = False, stable: bool = True
) -> Tensor:
    return x.argsort(dim=axis, descending=descending, stable=stable)


def sort(x: Tensor, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Tensor:
    values: Tensor = x.sort(dim=axis, descending=descending, stable=stable).values
    return values


def nonzero(x: Tensor, /) -> tuple[Tensor, ...]:
    if x.ndim == 0:
        raise invalid("nonzero: a 0-d array has no indices")
    return tuple(x.nonzero(as_tuple=True))


def searchsorted(
    x1: Tensor, x2: Tensor | float, /, *, side: str = "left", sorter: Tensor | None = None
) -> Tensor:
    return lmmc.searchsorted(x1, x2, side=side, sorter=sorter)


def where(condition: Tensor, x1: Tensor | complex, x2: Tensor | complex, /) -> Tensor:
    chosen: Tensor = lmmc.where(condition.bool(), x1, x2)
    return chosen


def unique_all(x: Tensor, /) -> UniqueAllResult:
    values, inverse, counts = x.unique(return_inverse=True, return_counts=True)
    positions = lmmc.arange(x.numel(), device=x.device)
    firsts = lmmc.full_like(counts, x.numel()).scatter_reduce_(
        0, inverse.ravel(), positions, "amin"
    )
    return UniqueAllResult(values, firsts, inverse, counts)


def unique_counts(x: Tensor, /) -> UniqueCountsResult:
    return UniqueCountsResult(*x.unique(return_counts=True))


def unique_inverse(x: Tensor, /) -> UniqueInverseResult:
    return UniqueInverseResult(*x.unique(return_inverse=True))


def unique_values(x: Tensor, /) -> Tensor:
    values: Tensor = x.unique()
    return values
