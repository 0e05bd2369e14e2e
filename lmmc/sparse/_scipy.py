"""To and from scipy.sparse, over the same memory, and from the arrays of its .npz files."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_ints
from lmmc._ops._framework.registry import checked
from lmmc._ops.interop.numpy_bridge import library
from lmmc._tensor.attributes import sparse_bsr, sparse_coo, sparse_csc, sparse_csr
from lmmc._tensor.tensor import Tensor
from lmmc.sparse._construction import (
    as_part,
    as_positions,
    from_compressed,
    from_coordinates,
    from_indices,
)
from lmmc.sparse._coordinates import count_to, kept, with_sparse_dim
from lmmc.sparse._methods import clone
from lmmc.sparse._tensor import SparseTensor, coo, sparse_operand

LAYOUTS = {"csr": sparse_csr, "csc": sparse_csc, "bsr": sparse_bsr}


def from_diagonals(data: Tensor, offsets: Tensor, shape: tuple[int, ...]) -> SparseTensor:
    """SciPy's DIA: data[k, j] lies in column j of diagonal offsets[k]."""
    if len(shape) != 2 or data.ndim != 2 or offsets.shape != data.shape[:1]:
        raise mismatch(f"diagonals of shape {tuple(data.shape)} do not make shape {shape}")
    if not data.numel():
        data, offsets = data.new_empty(0, 0), offsets[:0]
    columns = count_to(data.shape[1], data).expand(data.shape)
    rows, columns, values = (x.flatten() for x in (columns - offsets[:, None], columns, data))
    is_inside = (rows >= 0) & (rows < shape[0]) & (columns < shape[1])
    return kept(coo(shape, (rows, columns), values), is_inside & (values != 0))


def from_arrays(format: str, shape: tuple[int, ...], arrays: Mapping[str, Any]) -> SparseTensor:
    """From arrays under SciPy's names for them."""

    def positions(name: str) -> Tensor:
        return as_positions(arrays[name], values.device)

    values = as_part(arrays["data"], None, "cpu")
    if format == "dia":
        return from_diagonals(values, positions("offsets"), shape)
    if format == "coo" and "coords" in arrays:
        return from_indices(positions("coords"), values, shape, False)
    if format == "coo":
        return from_coordinates([positions("row"), positions("col")], values, shape, False)
    offsets, indices = positions("indptr"), positions("indices")
    if len(shape) == 1:
        row = from_compressed(LAYOUTS[format], offsets, indices, values, (1, *shape))
        return coo(shape, [indices], values, row._is_coalesced)
    return from_compressed(LAYOUTS[format], offsets, indices, values, shape)


def from_npz(arrays: Mapping[str, Any]) -> SparseTensor:
    if not (isinstance(arrays["shape"], Tensor) and arrays["shape"].ndim == 1):
        raise invalid("its shape is not a list of sizes")
    format = arrays["format"].item()
    shape = as_ints("load", arrays["shape"][:17].tolist())
    return from_arrays(format.decode() if isinstance(format, bytes) else format, shape, arrays)


def shareable(x: SparseTensor) -> SparseTensor:
    """SciPy sorts rows in place at will, which would scramble any tensor with those indices."""
    return x if x._is_coalesced else clone(x)


@checked
def from_scipy(array: Any) -> Tensor:
    """A SciPy sparse array or matrix as a tensor. It shares COO, and sorted CSR, CSC and BSR."""
    scipy = sys.modules.get("scipy.sparse")
    if scipy is None or not scipy.issparse(array):
        raise wrong_type("from_scipy", "a SciPy sparse array", array)
    if array.format == "coo":
        values = as_part(array.data, None, "cpu")
        positions = [as_positions(each, values.device) for each in array.coords]
        return from_coordinates(positions, values, array.shape, False)
    array = array if array.format in LAYOUTS else array.tocsr()
    count = array.indptr[-1]  # the arrays may have room to spare
    parts = {"indptr": array.indptr, "indices": array.indices[:count], "data": array.data[:count]}
    return shareable(from_arrays(array.format, array.shape, parts))


@checked
def to_scipy(input: Tensor) -> Any:
    """A SciPy sparse array. It shares the memory, if SciPy has the layout and need not sort it."""
    x, scipy = sparse_operand("to_scipy", input), library("to_scipy", "scipy.sparse")
    if x.ndim == 0:
        raise mismatch("SciPy has no 0-d sparse array")
    if x.ndim == 2 and x._layout in LAYOUTS.values():
        x = shareable(x)
        make = getattr(scipy, x._layout.name.removeprefix("sparse_") + "_array")
        parts = x._stored, x._positions[1], x._positions[0]
        return make(tuple(part.numpy() for part in parts), shape=tuple(x.shape))
    if x._layout is not sparse_coo or x._dense_dim:
        x = with_sparse_dim(x, x.ndim)
    coords = tuple(each.numpy() for each in x._positions)
    return scipy.coo_array((x._stored.numpy(), coords), shape=tuple(x.shape))
