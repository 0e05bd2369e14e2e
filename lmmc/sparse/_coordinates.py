"""COO with int64 positions: the form in which most ops are written, whatever the layout."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import lmmc
from lmmc._tensor.attributes import sparse_coo
from lmmc._tensor.tensor import Tensor
from lmmc.sparse._tensor import BY_ROWS, SparseTensor, coo


def count_to(count: int, like: Tensor) -> Tensor:
    return lmmc.arange(count, device=like.device)


def ravel(positions: Sequence[Tensor], sizes: Sequence[int], values: Tensor) -> Tensor:
    """Each stored element's rank in row-major order, which is its key."""
    if not positions:
        return values.new_zeros(len(values), dtype=lmmc.int64)
    keys = positions[0].long()
    for position, size in zip(positions[1:], sizes[1:], strict=False):
        keys = keys * size + position
    return keys


def unravel(keys: Tensor, sizes: Sequence[int]) -> list[Tensor]:
    positions = []
    for size in reversed(sizes[1:]):
        positions.append(keys % max(size, 1))
        keys = keys // max(size, 1)
    return [keys, *reversed(positions)] if sizes else []


def keys_of(x: SparseTensor) -> Tensor:
    return ravel(x._positions, x.shape, x._stored)


def offsets_of(groups: Tensor, count: int) -> Tensor:
    """Where each group starts, once the elements are sorted by group, and where the last ends."""
    sizes = groups.new_zeros(count + 1, dtype=lmmc.int64)
    sizes[1:].index_add_(0, groups, sizes.new_ones(1).expand(len(groups)))
    return sizes.cumsum(0)


def groups_of(offsets: Tensor, count: int) -> Tensor:
    """The inverse, along the last axis."""
    starts = offsets.new_zeros((*offsets.shape[:-1], count + 1), dtype=lmmc.int64)
    ends = offsets[..., 1:].long()
    return starts.scatter_add_(-1, ends, starts.new_ones(()).expand(ends.shape)).cumsum(-1)[
        ..., :-1
    ]


def as_coo(x: SparseTensor) -> SparseTensor:
    """The same values in the same order. Batch axes become sparse ones, and blocks are spread."""
    if x._layout is sparse_coo:
        return coo(x.shape, [each.long() for each in x._positions], x._stored, x._is_coalesced)
    offsets, plain = x._positions
    batch, (height, width) = plain.shape[:-1], x._blocksize
    rows, columns = groups_of(offsets, plain.shape[-1]), plain.long()
    if x._layout not in BY_ROWS:
        rows, columns = columns, rows
    rows, columns = rows[..., None, None], columns[..., None, None]
    if (height, width) != (1, 1):
        rows = rows * height + count_to(height, plain)[:, None]
        columns = columns * width + count_to(width, plain)
    batches = unravel(count_to(prod(batch), plain).view(*batch, 1, 1, 1), batch)
    spread = (*plain.shape, height, width)
    positions = [each.expand(spread).flatten() for each in (*batches, rows, columns)]
    values = x._stored.reshape(prod(spread), *x.shape[len(positions) :])
    is_sorted = x._is_coalesced and x._layout in BY_ROWS and height == 1
    return coo(x.shape, positions, values, is_sorted)


def with_sparse_dim(x: SparseTensor, sparse_dim: int) -> SparseTensor:
    """In COO, with at least so many sparse axes."""
    x = as_coo(x)
    sizes = x.shape[len(x._positions) : sparse_dim]
    if not sizes:
        return x
    spread = x._nnz(), prod(sizes)
    positions = [each[:, None] for each in x._positions]
    positions += unravel(count_to(spread[1], x), sizes)
    values = x._stored.reshape(prod(spread), *x.shape[sparse_dim:])
    positions = [each.expand(spread).flatten() for each in positions]
    return coo(x.shape, positions, values, x._is_coalesced)


def kept(x: SparseTensor, mask: Tensor) -> SparseTensor:
    """Those elements of a COO tensor for which the mask is true."""
    chosen = mask.nonzero()[:, 0]
    positions = [each.index_select(0, chosen) for each in x._positions]
    return coo(x.shape, positions, x._stored.index_select(0, chosen), x._is_coalesced)


def distinct(keys: Tensor) -> tuple[Tensor, Tensor]:
    """The keys in order, once each, and where among them each of the given ones is."""
    return keys.unique(return_inverse=True)  # type: ignore[no-any-return]


def totals(values: Tensor, groups: Tensor, count: int) -> Tensor:
    return values.new_zeros(count, *values.shape[1:]).index_add_(0, groups, values)


def coalesced(x: SparseTensor) -> SparseTensor:
    """In COO, in row-major order, with the values at each position added up."""
    x = as_coo(x)
    if x._is_coalesced:
        return x
    keys, groups = distinct(keys_of(x))
    positions = unravel(keys, x.shape[: len(x._positions)])
    return coo(x.shape, positions, totals(x._stored, groups, len(keys)), True)


def for_values(flags: Tensor, values: Tensor) -> Tensor:
    """One entry for each stored element, in a shape that broadcasts over the dense axes."""
    return flags.view(len(flags), *[1] * (values.ndim - 1))


def once_each(x: SparseTensor, values: Tensor) -> Tensor:
    """Values arranged as x's are, with zero wherever a position has come before."""
    if x._is_coalesced:
        return values
    at = as_coo(x._with_values(values))
    keys, groups = distinct(keys_of(at))
    if len(keys) == len(groups):
        return values
    order = count_to(len(groups), x)
    firsts = keys.scatter_reduce(0, groups, order, "amin", include_self=False)
    is_first = for_values(firsts[groups] == order, at._stored)
    return at._stored.where(is_first, values.new_zeros(())).reshape(values.shape)


def look_up(source: SparseTensor, at: SparseTensor) -> tuple[Tensor, Tensor]:
    """The source's values at a COO tensor's positions, and whether it stores each of them.

    The source has no more sparse axes than that tensor.
    """
    source = coalesced(with_sparse_dim(source, len(at._positions)))
    keys, wanted, values = keys_of(source), keys_of(at), source._stored
    places = lmmc.searchsorted(keys, wanted)
    is_stored = lmmc.cat([keys, keys.new_full((1,), -1)])[places] == wanted
    values = lmmc.cat([values, values.new_zeros(1, *values.shape[1:])])
    return values.index_select(0, places.where(is_stored, len(keys))), is_stored


def values_at(source: Tensor, x: SparseTensor) -> Tensor:
    """The elements of a tensor that broadcasts to x's shape, arranged as x's values are."""
    if isinstance(source, SparseTensor):
        at = with_sparse_dim(x, source.ndim - source._dense_dim)
        return look_up(source, at)[0].reshape(x._stored.shape)
    at = as_coo(x)
    source = source[(None,) * (x.ndim - source.ndim)]
    # It is not expanded first, or its gradient would have the dense shape.
    pairs = zip(at._positions, source.shape, strict=False)
    index = tuple(each if size != 1 else lmmc.zeros_like(each) for each, size in pairs)
    found = source[index] if index else source[None]
    return found.expand(at._stored.shape).reshape(x._stored.shape)
