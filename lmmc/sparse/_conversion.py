"""From any layout to any other."""

from __future__ import annotations

from math import prod
from typing import Any

import lmmc
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_int, as_ints
from lmmc._ops._framework.value_checks import has_values, require
from lmmc._tensor.attributes import layout as Layout
from lmmc._tensor.attributes import sparse_coo
from lmmc._tensor.tensor import Tensor
from lmmc.sparse._coordinates import (
    as_coo,
    coalesced,
    count_to,
    distinct,
    keys_of,
    offsets_of,
    ravel,
    totals,
    values_at,
    with_sparse_dim,
)
from lmmc.sparse._tensor import (
    BLOCKED,
    BY_ROWS,
    SparseTensor,
    assemble,
    coo,
    implements,
    sparse_operand,
)


def from_dense(x: Tensor, sparse_dim: int) -> SparseTensor:
    slices = x.reshape(prod(x.shape[:sparse_dim]), *x.shape[sparse_dim:])
    is_stored = slices != 0 if x.ndim == sparse_dim else (slices != 0).flatten(1).any(1)
    positions = is_stored.view(x.shape[:sparse_dim]).nonzero().T.contiguous().unbind()
    return coo(x.shape, positions, slices[is_stored], True)


def compressed(
    x: SparseTensor, layout: Layout, blocksize: tuple[int, ...], may_stay: bool = False
) -> SparseTensor:
    """From COO, whose last two sparse axes are the matrix. An uneven batch `may_stay` in COO."""
    *batches, rows, columns = x._positions
    *batch, height, width = x.shape[: len(x._positions)]
    values, block = x._stored, blocksize if layout in BLOCKED else ()
    if block:
        if height % block[0] or width % block[1]:
            raise mismatch(f"blocks of {block} do not tile a matrix of {(height, width)}")
        inside = rows % block[0] * block[1] + columns % block[1]
        rows, columns = rows // block[0], columns // block[1]
        height, width = height // block[0], width // block[1]
    if layout not in BY_ROWS:
        rows, columns, height, width = columns, rows, width, height
    lines = ravel([*batches, rows], [*batch, height], values)
    if block or layout not in BY_ROWS or not x._is_coalesced:
        keys, groups = distinct(lines * width + columns)
        lines, columns = keys // max(width, 1), keys % max(width, 1)
        places = groups * prod(block) + inside if block else groups
        values = totals(values, places, len(keys) * prod(block))
    count = len(lines) // max(prod(batch), 1)
    offsets = offsets_of(lines, prod(batch) * height)
    if batch:
        first = count_to(prod(batch), lines)[:, None]
        offsets = offsets[first * height + count_to(height + 1, lines)] - first * count
        is_even = (offsets[:, -1] == count).all()
        if may_stay and has_values(is_even) and not is_even:
            return x
        message = f"each matrix of a {layout.name} batch must store as many elements; use COO"
        require(is_even, invalid(message))
    positions = offsets.view(*batch, height + 1), columns.reshape(*batch, count)
    values = values.reshape(*batch, count, *block, *values.shape[1:])
    return assemble(layout, x.shape, positions, values, True)


def like(x: SparseTensor, model: SparseTensor) -> SparseTensor:
    """A COO result in the layout of an operand, if that can hold it."""
    sparse_dim, block = len(x._positions), model._blocksize
    if model._layout is sparse_coo or sparse_dim < 2:
        return x
    if x.shape[sparse_dim - 2] % block[0] or x.shape[sparse_dim - 1] % block[1]:
        return x
    return compressed(x, model._layout, block, may_stay=True)


def without_repeats(x: SparseTensor) -> SparseTensor:
    return x if x._is_coalesced else like(coalesced(x), x)


def blocksize_for(layout: Layout, blocksize: Any, x: Tensor) -> tuple[int, ...]:
    if layout not in BLOCKED:
        if blocksize is not None:
            raise invalid(f"{layout.name} has no blocks, so it takes no blocksize")
        return 1, 1
    if blocksize is None and isinstance(x, SparseTensor) and x._layout in BLOCKED:
        return x._blocksize
    block = () if blocksize is None else as_ints("to_sparse", blocksize)
    if len(block) != 2 or min(block) < 1:
        raise invalid(f"{layout.name} needs two positive sizes as blocksize, not {blocksize}")
    return block


def convert(x: Tensor, layout: Any, blocksize: Any, sparse_dim: Any, dense_dim: Any) -> Tensor:
    if not isinstance(layout, Layout):
        raise wrong_type("to_sparse", "a layout", layout)
    if layout not in (sparse_coo, *BY_ROWS, *BLOCKED, lmmc.sparse_csc):
        raise invalid(f"{layout} is not a sparse layout")
    block = blocksize_for(layout, blocksize, x)
    most = x._dense_dim if isinstance(x, SparseTensor) else x.ndim
    if sparse_dim is not None:
        if dense_dim is not None or layout is not sparse_coo:
            raise invalid("sparse_dim goes with neither a dense_dim nor a compressed layout")
        dense_dim = x.ndim - as_int("to_sparse", sparse_dim)
    elif dense_dim is None:
        dense_dim = most if isinstance(x, SparseTensor) else 0
    dense_dim = as_int("to_sparse", dense_dim)
    if not 0 <= dense_dim <= min(most, x.ndim - 2 * (layout is not sparse_coo)):
        raise mismatch(
            f"this {x.ndim}-d tensor cannot be {layout.name} with {dense_dim} dense axes"
        )
    if not isinstance(x, SparseTensor):
        result = from_dense(x, x.ndim - dense_dim)
    elif (x._layout, x._blocksize, x._dense_dim) == (layout, block, dense_dim):
        return x
    else:
        result = with_sparse_dim(x._with_values(x._stored.clone()), x.ndim - dense_dim)
    return coalesced(result) if layout is sparse_coo else compressed(result, layout, block)


@implements("to_dense")
def to_dense(input: SparseTensor, dtype: Any = None, *, masked_grad: bool | None = True) -> Tensor:
    x = as_coo(input)
    count = prod(x.shape[: len(x._positions)])
    dense = totals(x._stored, keys_of(x), count).view(x.shape)
    return dense if dtype is None else dense.to(dtype=dtype)


@implements("coalesce")
def coalesce(input: SparseTensor) -> SparseTensor:
    return without_repeats(input)


@implements("sparse_mask")
def sparse_mask(input: Tensor, mask: Tensor) -> SparseTensor:
    pattern = without_repeats(sparse_operand("sparse_mask", mask))
    if input.shape != mask.shape:
        raise mismatch(f"shape {tuple(input.shape)} differs from the mask's, {tuple(mask.shape)}")
    values = values_at(input, pattern)
    is_view = not pattern._positions
    return pattern._with_values(values.clone() if is_view else values.contiguous())
