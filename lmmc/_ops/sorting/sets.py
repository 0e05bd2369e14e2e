"""Distinct elements, and membership. A NaN equals nothing, so each is distinct."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, unsupported, wrong_type
from lmmc._ops._framework.checks import as_axis
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import function, function_and_method
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._typing import Number


def run_starts(items: Tensor) -> Tensor:
    """Whether each element of a vector, or row of a matrix, differs from the one before it."""
    starts = items.new_ones(len(items), dtype=dtypes.bool)
    if items.ndim == 1:
        _ops.ne(items[1:], items[:-1], out=starts[1:])
    else:
        starts[1:] = (items[1:] != items[:-1]).any(1)
    return starts


def run_numbers(starts: Tensor, order: Tensor | None) -> Tensor:
    """The run that each item is in. `order` says where the items were before they were sorted."""
    numbers = starts.cumsum(0).sub_(1)
    return numbers if order is None else _ops.empty_like(numbers).scatter_(0, order, numbers)


def run_lengths(starts: Tensor) -> Tensor:
    bounds: Tensor = _ops.cat((starts, starts.new_ones(1))).nonzero().view(-1)
    return bounds[1:] - bounds[:-1]


def dense_ranks(input: Tensor) -> tuple[Tensor, int]:
    """How many distinct values are less than each element, and how many there are in all."""
    values, order = input.reshape(-1).sort()
    starts = run_starts(values)
    return run_numbers(starts, order).view(input.shape), int(starts.count_nonzero())


def row_ranks(rows: Tensor) -> tuple[Tensor, int]:
    """`dense_ranks` of whole rows. Each round makes one number of two neighbouring ranks."""
    ranks, count = dense_ranks(rows)
    while (width := ranks.shape[1]) > 1:
        pairs = ranks[:, ::2] * count
        pairs[:, : width // 2] += ranks[:, 1::2]
        ranks, count = dense_ranks(pairs)
    return ranks.view(-1), count


def row_order(rows: Tensor) -> Tensor:
    """The indices that sort rows as a dictionary would. A few leading columns often settle it."""
    if rows.is_complex():
        rows = _ops.view_as_real(rows).flatten(1)
    if rows.numel() == 0:
        return _ops.arange(len(rows), device=rows.device)
    width = 1
    while True:
        ranks, count = row_ranks(rows[:, :width])
        if count == len(rows) or width >= rows.shape[1]:
            return ranks.argsort()
        width *= 8


def distinct(
    op: str, input: Tensor, dim: int | None, sorts: bool, with_inverse: bool, with_counts: bool
) -> Any:
    order = None
    if dim is None:
        items = input.reshape(-1)
        if sorts:
            order = row_order(items.unsqueeze(1)) if items.is_complex() else items.argsort()
            items = items.gather(0, order)
        starts = run_starts(items)
        results = [items[starts]]
    else:
        if input.ndim == 0:
            raise error(Status.INDEX_OUT_OF_BOUNDS, f"{op}: a 0-d tensor has no axis {dim}")
        axis = as_axis(op, dim, input.ndim)
        rows = input.movedim(axis, 0).unsqueeze(-1).flatten(1)
        order = row_order(rows) if sorts else None
        starts = run_starts(rows if order is None else rows[order])
        firsts = starts.nonzero().view(-1) if order is None else order[starts]
        results = [input.index_select(axis, firsts)]
    if with_inverse:
        inverse = run_numbers(starts, order)
        results.append(inverse.view(input.shape) if dim is None else inverse)
    if with_counts:
        results.append(run_lengths(starts))
    return tuple(results) if len(results) > 1 else results[0]


@function_and_method
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """The distinct elements or slices, always sorted; if asked, where each went and how many."""
    return distinct("unique", input, dim, True, return_inverse, return_counts)


@function_and_method
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    """`unique`, but it merges only equal neighbours, and does not sort."""
    return distinct("unique_consecutive", input, dim, False, return_inverse, return_counts)


def are_among(elements: Tensor | Number, members: Tensor | Number) -> Tensor:
    if not isinstance(elements, Tensor):
        if not isinstance(members, Tensor):
            raise wrong_type("isin", "a Tensor as one of the operands", members)
        return _ops.eq(elements, members).any()
    if not isinstance(members, Tensor):
        return _ops.eq(elements, members)
    for operand in (elements, members):
        if operand.is_complex():
            raise unsupported("isin", operand.dtype)
    if members.numel() == 0:
        return elements.new_zeros(elements.shape, dtype=dtypes.bool)
    integers, floats = (members, elements) if elements.is_floating_point() else (elements, members)
    if integers.dtype in (dtypes.int64, dtypes.uint64) and floats.is_floating_point():
        members = members.reshape(-1).msort()  # a search is exact where `eq` rounds to float64
        before = _ops.searchsorted(members, elements)
        return _ops.lt(before, _ops.searchsorted(members, elements, right=True))
    if members.numel() == 1:
        return _ops.eq(elements, members.reshape(()))
    # With the last member left out of the search, every place found is a member's.
    members = members.reshape(-1).msort()
    return _ops.eq(elements, members.take(_ops.searchsorted(members[:-1], elements)))


@function
def isin(
    elements: Tensor | Number,
    test_elements: Tensor | Number,
    *,
    assume_unique: bool = False,
    invert: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Whether each element equals one of `test_elements`."""
    found = are_among(elements, test_elements)
    return deliver("isin", ~found if invert else found, out)
