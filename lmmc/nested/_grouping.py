"""Runs a dense op along the ragged axis: once for each length, on the sequences that have it.

So nothing is padded, and the dense op's accuracy and gradient hold. N rows can make no more than
about sqrt(2 N) different lengths.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import lmmc
from lmmc._tensor.tensor import Tensor
from lmmc.nested._ragged import Ragged, grouped, integers
from lmmc.nested._tensor import NestedTensor, misfit, nest


def each_result(function: Callable[..., Tensor], *results: Any) -> Any:
    """For an op that may give a tuple, as `max` does."""
    if isinstance(results[0], tuple):
        return type(results[0])([function(*alike) for alike in zip(*results, strict=True)])
    return function(*results)


class Groups:
    """The sequences of a batch, by their lengths in all the nested operands."""

    def __init__(self, op: str, operands: Sequence[Tensor]) -> None:
        nested = [x for x in operands if isinstance(x, NestedTensor)]
        self.first = nested[0]
        for x in operands:
            is_batch = isinstance(x, NestedTensor) or not self.is_shared(x)
            if is_batch and (x.ndim, len(x)) != (self.first.ndim, len(self.first)):
                raise misfit(op, self.first, x)
        groups = self.first._ragged.groups
        if any(x._ragged != self.first._ragged for x in nested):
            groups = grouped(zip(*(x._ragged.lengths for x in nested), strict=True))
        self.groups = groups or [[]]  # an empty batch must still learn its result's shape
        self.order = [*chain.from_iterable(groups)]
        self.is_in_order = self.order == sorted(self.order)
        self.known_rows: dict[int, Tensor] = {}

    def is_shared(self, x: Tensor) -> bool:
        """Whether a dense operand broadcasts over the batch."""
        return x.ndim < self.first.ndim or (x.ndim == self.first.ndim and len(x) == 1)

    def rows(self, ragged: Ragged) -> Tensor:
        """The rows of the values, in the order of the groups."""
        if id(ragged) not in self.known_rows:
            runs = Ragged(map(ragged.lengths.__getitem__, self.order))
            starts = [*map(ragged.offsets.__getitem__, self.order)]
            self.known_rows[id(ragged)] = runs.rows_from(starts, self.first.device)
        return self.known_rows[id(ragged)]

    def split(self, x: Tensor) -> Sequence[Tensor]:
        """A dense batch for each group."""
        counts = [len(group) for group in self.groups]
        if not isinstance(x, NestedTensor):
            if self.is_shared(x):
                return [x] * len(counts)
            return x.index_select(0, integers(self.order, x.device)).split(counts)
        rows = x._values.movedim(x._axis - 1, 0)
        if not self.is_in_order:
            rows = rows.index_select(0, self.rows(x._ragged))
        shapes = [
            (len(group), x._ragged.lengths[group[0]] if group else 1) for group in self.groups
        ]
        parts = zip(rows.split([count * length for count, length in shapes]), shapes, strict=True)
        return [part.unflatten(0, shape).movedim(1, x._axis) for part, shape in parts]

    def joined(self, parts: Sequence[Tensor], ragged: Ragged | None, axis: int) -> Tensor:
        if ragged is not None:
            parts = [part.movedim(axis, 1).flatten(0, 1) for part in parts]
        whole = lmmc.cat(parts)
        if not self.is_in_order:
            places = integers(self.order, whole.device) if ragged is None else self.rows(ragged)
            steps = lmmc.arange(len(places), device=places.device)
            whole = whole.index_select(0, places.scatter(0, places, steps))
        return whole if ragged is None else nest(whole.movedim(0, axis - 1), ragged, axis)


def by_length(
    op: str,
    function: Callable[..., Any],
    operands: Sequence[Tensor],
    ragged: Ragged | None = None,
    axis: int = 0,
) -> Any:
    """The function's results are dense, unless they are said to be `ragged` along an axis."""
    groups = Groups(op, operands)
    results = map(function, *map(groups.split, operands))
    return each_result(lambda *parts: groups.joined(parts, ragged, axis), *results)
