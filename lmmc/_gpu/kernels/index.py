"""Gathers, scatters and indexing by tensors.

Each first turns its indices into places, which are checked offsets. An element then lies at its
place, counted from a view that stands still along the indexed axes.
"""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import NamedTuple

from lmmc._gpu.kernels.call import Call, counter_along, with_an_axis
from lmmc._gpu.kernels.faults import Checks
from lmmc._gpu.kernels.sort import sorted_with_order
from lmmc._gpu.launching import Walk, launch
from lmmc._ops._framework.precision import working
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

ACCUMULATORS = {
    "scatter": None,
    "scatter_add": "sum",
    "scatter_mul": "prod",
    "scatter_min": "amin",
    "scatter_max": "amax",
}


def distinct(x: Tensor, kept: int | None = None) -> Tensor:
    """Without the repeats of its expanded axes, except along one."""
    for axis, stride in enumerate(x.stride()):
        if stride == 0 and x.size(axis) > 1 and axis != kept:
            x = x.narrow(axis, 0, 1)
    return x


def read_places(source: Tensor, places: Tensor, out: Tensor) -> None:
    launch("gather", out.numel(), out, source, places, Walk(out.shape, out, source, places))


def write_places(
    target: Tensor, places: Tensor, values: Tensor, axis: int, op: str | None, checks: Checks
) -> None:
    """The values have the whole shape. Only places along the axis can coincide."""
    shape, size = values.shape, values.numel()
    if op is None and distinct(values).numel() == 1:
        elements = Walk(shape, target, places)
        launch("fill_places", size, target, values, places, elements, checks.is_refused)
        return
    lines = sorted_with_order(places.movedim(axis, -1).contiguous())
    places, order = (x.movedim(-1, axis) for x in lines)
    position = counter_along(axis, len(shape))
    elements = Walk(shape, target, values.narrow(axis, 0, 1), places, position)
    arguments = target, values, places, order, elements, shape[axis], values.stride(axis)
    dtype = working(target.dtype) if target.is_floating_point() else target.dtype
    launch("scatter", size, *arguments, checks.is_refused, T=dtype, OP=op or "sum", ASSIGNS=not op)


def gather(call: Call, x: Tensor, index: Tensor, axis: int, wraps: bool, **_: bool) -> None:
    x, index = with_an_axis(x), distinct(with_an_axis(index))
    places = Checks(call.op, x).locate(index, x.size(axis), x.stride(axis), wraps)
    read_places(x.narrow(axis, 0, 1), places, with_an_axis(call.out))


def scatter(
    call: Call, x: Tensor, index: Tensor, values: Tensor, axis: int, wraps: bool, **_: bool
) -> None:
    out, index, checks = with_an_axis(call.out.copy_(x)), with_an_axis(index), Checks(call.op, x)
    if index.numel():
        places = checks.locate(distinct(index, axis), out.size(axis), out.stride(axis), wraps)
        values = values[(*map(slice, index.shape),)] if values.ndim else values.expand(index.shape)
        write_places(out.narrow(axis, 0, 1), places, values, axis, ACCUMULATORS[call.op], checks)


def embedding(call: Call, weight: Tensor, index: Tensor, **_: int) -> None:
    places = Checks(call.op, weight).locate(index, len(weight), weight.stride(0), False)
    read_places(weight[:1], places.unsqueeze(-1), call.out)


def nonzero(x: Tensor, count: int | None = None) -> Tensor:
    """Unless it is told how many there are, it waits to find out."""
    ranks = x.bool().reshape(-1).cumsum(0)
    if count is None:
        count = int(ranks[-1]) if len(ranks) else 0
    positions, result = ranks.new_zeros(count), ranks.new_empty(count, x.ndim)
    launch("list_trues", len(ranks), positions, ranks, len(ranks), count)
    for axis in range(x.ndim if count else 0):
        result[:, axis] = positions // prod(x.shape[axis + 1 :]) % x.size(axis)
    return result


class Selection(NamedTuple):
    """As the core has it. The picks give the result's axes from `first` up to `end`."""

    op: str
    x: Tensor
    picks: list[tuple[Tensor, int, int]]  # each with its first axis, and a mask with its count
    shape: tuple[int, ...]
    first: int
    end: int

    def locate(self, checks: Checks) -> tuple[Tensor, Tensor]:
        """The tensor without its picked axes, and the places, in the picks' shape."""
        x, shape = self.x, self.shape[self.first : self.end]
        indices: dict[int, Tensor] = {}
        for pick, axis, count in self.picks:
            pick = pick.to(x.device)
            columns = nonzero(pick, count).unbind(1) if pick.dtype is dtypes.bool else [pick]
            indices |= dict(enumerate(columns, axis))
        places = None if indices else x.new_zeros(shape, dtype=dtypes.int64)
        for axis, index in indices.items():
            places = checks.locate(index.expand(shape), x.size(axis), x.stride(axis), True, places)
        assert places is not None
        return x[(*(0 if axis in indices else slice(None) for axis in range(x.ndim)),)], places

    def placed(self, x: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        """Both with room for each other's axes."""
        after = (None,) * (len(self.shape) - self.end)
        return x[(slice(None),) * self.first + (None,) * places.ndim], places[(..., *after)]

    def read(self, out: Tensor) -> None:
        if prod(self.shape[self.first : self.end]):
            read_places(*self.placed(*self.locate(Checks(self.op, self.x))), out)

    def write(self, values: Tensor, accumulates: bool) -> None:
        count = prod(self.shape[self.first : self.end])
        if count:
            checks = Checks(self.op, self.x)
            x, places = self.locate(checks)
            values = distinct(values).to(x.device, x.dtype).expand(self.shape)
            values = values.reshape(*self.shape[: self.first], count, *self.shape[self.end :])
            x, places = self.placed(x, places.view(count))
            places = places[(None,) * self.first]
            if values.numel():
                write_places(x, places, values, self.first, "sum" if accumulates else None, checks)


RUNNERS: dict[str, Callable[..., None]] = {
    "gather": gather,
    " ".join(ACCUMULATORS): scatter,
    "embedding": embedding,
}
