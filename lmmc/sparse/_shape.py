"""Ops that move, pick or join the elements of sparse tensors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate
from numbers import Integral
from types import EllipsisType
from typing import Any

import lmmc
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch
from lmmc._ops._framework.checks import as_axes, as_axis, as_int, as_ints, as_tensors, broadcasts
from lmmc._ops._framework.value_checks import require
from lmmc._tensor.attributes import sparse_bsc, sparse_bsr, sparse_coo, sparse_csc, sparse_csr
from lmmc._tensor.tensor import Tensor
from lmmc.sparse._construction import as_positions
from lmmc.sparse._conversion import like, to_dense
from lmmc.sparse._coordinates import as_coo, count_to, groups_of, kept, with_sparse_dim
from lmmc.sparse._methods import axis_of
from lmmc.sparse._tensor import (
    BLOCKED,
    SparseTensor,
    assemble,
    coo,
    implements,
    no_sparse_form,
    sparse_operand,
)

TRANSPOSED = {sparse_csr: sparse_csc, sparse_bsr: sparse_bsc}
TRANSPOSED |= {after: before for before, after in TRANSPOSED.items()}


def replaced(items: Sequence[Any], at: int, *new: Any) -> list[Any]:
    return [*items[:at], *new, *items[at + 1 :]]


def swapped(ndim: int, first: int, second: int) -> list[int]:
    return replaced(replaced(range(ndim), first, second), second, first)


def permuted(x: SparseTensor, axes: Sequence[int]) -> SparseTensor:
    """A compressed matrix's transpose is the same memory, in the opposite layout."""
    shape, rows = [x.shape[axis] for axis in axes], x._batch_dim
    if list(axes) == sorted(axes):
        return x._with_values(x._stored[...])
    if x._layout is not sparse_coo and list(axes) == swapped(x.ndim, rows, rows + 1):
        values = x._stored.transpose(rows + 1, rows + 2) if x._layout in BLOCKED else x._stored[...]
        return assemble(TRANSPOSED[x._layout], shape, x._positions, values, x._is_coalesced)
    count = x.ndim - x._dense_dim
    while max(axes[:count], default=-1) >= count:  # a dense axis comes before a sparse one
        count += 1
    x = with_sparse_dim(x, count)
    values = x._stored.permute(0, *[axis - count + 1 for axis in axes[count:]])
    return coo(shape, [x._positions[axis] for axis in axes[:count]], values)


@implements("permute")
def permute(input: SparseTensor, dims: Any, *axes: int) -> SparseTensor:
    order = as_axes("permute", (dims, *axes) if axes else dims, input.ndim)
    if len(order) != input.ndim:
        raise mismatch(f"{order} is not an order of {input.ndim} axes")
    return permuted(input, order)


@implements("transpose", "swapaxes", "swapdims")
def transpose(input: SparseTensor, dim0: int, dim1: int) -> SparseTensor:
    first, second = (as_axis("transpose", dim, input.ndim) for dim in (dim0, dim1))
    return permuted(input, swapped(input.ndim, first, second)[: input.ndim])


@implements("t", "T")
def t(input: SparseTensor) -> SparseTensor:
    if input.ndim > 2:
        raise mismatch(f"needs at most 2 axes, not {input.ndim}; use mT or permute")
    return transpose(input, 0, -1)


implements("mT")(lambda input: transpose(input, -2, -1))
implements("H")(lambda input: t(input).conj())
implements("mH", "adjoint")(lambda input: transpose(input, -2, -1).conj())


@implements("unsqueeze")
def unsqueeze(input: SparseTensor, dim: int) -> SparseTensor:
    x, axis = as_coo(input), as_axis("unsqueeze", dim, input.ndim + 1)
    positions, values = list(x._positions), x._stored[...]
    if axis <= len(positions):
        positions.insert(axis, values.new_zeros(len(values), dtype=lmmc.int64))
    else:
        values = values.unsqueeze(axis - len(positions) + 1)
    return coo((*x.shape[:axis], 1, *x.shape[axis:]), positions, values, x._is_coalesced)


def picked(x: SparseTensor, axis: int, index: Tensor) -> SparseTensor:
    """Of a COO tensor. Each stored element goes to every place where the index names it."""
    shape, dense_axis = replaced(x.shape, axis, len(index)), axis - len(x._positions)
    if dense_axis >= 0:
        values = x._stored.index_select(dense_axis + 1, index)
        return coo(shape, x._positions, values, x._is_coalesced)
    wanted, places = index.sort()
    first = lmmc.searchsorted(wanted, x._positions[axis])
    counts = lmmc.searchsorted(wanted, x._positions[axis], right=True) - first
    offsets = lmmc.cat([counts.new_zeros(1), counts.cumsum(0)])
    sources = groups_of(offsets, int(offsets[-1]))
    positions = [each[sources] for each in x._positions]
    positions[axis] = places[count_to(len(sources), index) + (first - offsets[:-1])[sources]]
    return coo(shape, positions, x._stored.index_select(0, sources))


@implements("index_select")
def index_select(input: Tensor, dim: int, index: Tensor) -> SparseTensor:
    x = sparse_operand("index_select", input)
    axis = axis_of(x, dim)
    size, index = x.shape[axis], as_positions(index, x.device).long()
    if index.ndim > 1:
        raise mismatch(f"the index must be a vector, not of shape {tuple(index.shape)}")
    message = f"an index is out of bounds for axis {axis} of shape {tuple(x.shape)}"
    require(((index >= -size) & (index < size)).all(), error(Status.INDEX_OUT_OF_BOUNDS, message))
    result = picked(as_coo(x), axis, index.where(index >= 0, index + size).view(-1))
    return like(result, x) if x._batch_dim == 0 else result


def sliced(x: SparseTensor, axis: int, wanted: range) -> SparseTensor:
    """Of a COO tensor. The range's length costs nothing."""
    if len(wanted) < 2:  # then the step may be beyond int64
        wanted = range(wanted.start, wanted.start + len(wanted))
    shape = replaced(x.shape, axis, len(wanted))
    if axis >= len(x._positions):
        index = wanted.start + wanted.step * count_to(len(wanted), x)
        return picked(x, axis, index)
    distances = x._positions[axis] - wanted.start
    places = distances // wanted.step
    is_sorted = x._is_coalesced and wanted.step > 0
    moved = coo(shape, replaced(x._positions, axis, places), x._stored, is_sorted)
    return kept(moved, (places * wanted.step == distances) & (places >= 0) & (places < len(wanted)))


@implements("narrow_copy")
def narrow_copy(input: SparseTensor, dim: int, start: int, length: int) -> SparseTensor:
    axis, start, length = axis_of(input, dim), as_int("sparse", start), as_int("sparse", length)
    size = input.shape[axis]
    first = start + size if start < 0 else start
    if not 0 <= first <= first + length <= size:
        message = f"{length} elements from {start} do not fit an axis of {size}"
        raise error(Status.INDEX_OUT_OF_BOUNDS, message)
    result = sliced(as_coo(input), axis, range(first, first + length))
    return like(result, input) if input._batch_dim == 0 else result


@implements("select")
def select(input: SparseTensor, dim: int, index: int) -> Tensor:
    """It is dense if no sparse axis is left."""
    axis, index = axis_of(input, dim), as_int("select", index)
    if not -input.shape[axis] <= index < input.shape[axis]:
        message = f"index {index} is out of bounds for axis {axis} of shape {tuple(input.shape)}"
        raise error(Status.INDEX_OUT_OF_BOUNDS, message)
    shape, index = replaced(input.shape, axis), index % input.shape[axis]
    if axis < input._batch_dim:
        *positions, values = (x.select(axis, index) for x in (*input._positions, input._stored))
        return assemble(input._layout, shape, positions, values, input._is_coalesced)
    x = sliced(as_coo(input), axis, range(index, index + 1))
    dense_axis = axis - len(x._positions)
    values = x._stored.squeeze(dense_axis + 1) if dense_axis >= 0 else x._stored
    result = coo(shape, replaced(x._positions, axis), values, x._is_coalesced)
    if not result._positions:
        return to_dense(result)
    return like(result, input) if dense_axis >= 0 else result


@implements("__getitem__")
def get_item(input: Tensor, index: Any) -> Tensor:
    keys = list(index) if isinstance(index, tuple) else [index]
    are_plain = [isinstance(key, Integral | slice | EllipsisType) for key in keys]
    ellipses = [place for place, key in enumerate(keys) if key is ...]
    if not (isinstance(input, SparseTensor) and all(are_plain)) or bool in map(type, keys):
        raise no_sparse_form("index", "a sparse tensor but by ints and slices, or index_select")
    if len(ellipses) > 1 or len(keys) - len(ellipses) > input.ndim:
        raise error(Status.INDEX_OUT_OF_BOUNDS, f"index: too many for {input.ndim} axes")
    if ellipses:
        keys = replaced(keys, ellipses[0], *[slice(None)] * (input.ndim - len(keys) + 1))
    x: Tensor = input
    for axis, key in reversed(list(enumerate(keys))):
        if not isinstance(x, SparseTensor):
            x = x[(slice(None),) * axis + (key,)]
        elif isinstance(key, Integral):
            x = select(x, axis, int(key))
        elif key != slice(None):
            lmmc.empty(0, device="meta")[key]  # which refuses a bad slice
            part = sliced(as_coo(x), axis, range(x.shape[axis])[key])
            x = like(part, x) if x._batch_dim == 0 else part
    return x


@implements("__iter__")
def rows(input: SparseTensor) -> Iterator[Tensor]:
    return (select(input, 0, row) for row in range(len(input)))


def with_ndim(x: SparseTensor, ndim: int) -> SparseTensor:
    """In COO, with leading axes of size 1."""
    return as_coo(x) if x.ndim >= ndim else with_ndim(unsqueeze(x, 0), ndim)


@implements("broadcast_to")
def broadcast_to(input: SparseTensor, size: Any) -> SparseTensor:
    shape = as_ints("broadcast_to", size)
    if min(shape, default=0) < 0 or not broadcasts(input.shape, shape):
        raise mismatch(f"shape {tuple(input.shape)} does not broadcast to {shape}")
    if shape == input.shape:
        return input
    x = with_ndim(input, len(shape))
    for axis, length in enumerate(shape):
        if x.shape[axis] != length:
            x = picked(x, axis, x._stored.new_zeros(length, dtype=lmmc.int64))
    return x._with_values(x._stored.clone())


def alike(tensors: Sequence[SparseTensor]) -> list[SparseTensor]:
    """In COO, with as many sparse axes each."""
    sparse_dim = max(x.ndim - x._dense_dim for x in tensors)
    return [with_sparse_dim(x, sparse_dim) for x in tensors]


def together(shape: Sequence[int], parts: Sequence[SparseTensor]) -> SparseTensor:
    """All that these COO tensors store, as one."""
    positions = zip(*[x._positions for x in parts], strict=True)
    return coo(shape, list(map(lmmc.cat, positions)), lmmc.cat([x._stored for x in parts]))


def sparse_operands(op: str, tensors: Sequence[Tensor]) -> list[SparseTensor]:
    if not all(isinstance(x, SparseTensor) for x in as_tensors(op, tensors)):
        raise no_sparse_form(op, "sparse and dense tensors together")
    if not tensors:
        raise invalid("needs at least one tensor")
    return [sparse_operand(op, x) for x in tensors]


@implements("cat", "concat", "concatenate")
def cat(tensors: Sequence[Tensor], dim: int = 0) -> SparseTensor:
    given = sparse_operands("cat", tensors)
    axis = axis_of(given[0], dim)
    if len({(x.ndim, *replaced(x.shape, axis)) for x in given}) > 1:
        shapes = ", ".join(str(tuple(x.shape)) for x in given)
        raise mismatch(f"shapes {shapes} differ on an axis other than {axis}")
    starts = [0, *accumulate(x.shape[axis] for x in given)]
    shape, parts = replaced(given[0].shape, axis, starts[-1]), []
    dtype = reduce(lmmc.promote_types, [x.dtype for x in given])
    # A dense axis becomes sparse, or each part would store zeros for all the others.
    widened = [with_sparse_dim(sparse_operand("cat", x.to(dtype)), axis + 1) for x in given]
    for x, start in zip(alike(widened), starts, strict=False):
        positions = replaced(x._positions, axis, x._positions[axis] + start)
        parts.append(coo(shape, positions, x._stored))
    result = together(shape, parts)
    return like(result, given[0]) if len(result._positions) == 2 else result


@implements("stack")
def stack(tensors: Sequence[Tensor], dim: int = 0) -> SparseTensor:
    return cat([unsqueeze(x, dim) for x in sparse_operands("stack", tensors)], dim)
