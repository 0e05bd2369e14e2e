"""Sparse tensors from parts that nothing has checked yet."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import lmmc
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_ints, check_one_device
from lmmc._ops._framework.value_checks import has_values, require
from lmmc._tensor.attributes import layout as Layout
from lmmc._tensor.attributes import sparse_coo, sparse_csc
from lmmc._tensor.tensor import Tensor
from lmmc.sparse._coordinates import groups_of, keys_of
from lmmc.sparse._tensor import BLOCKED, BY_ROWS, SparseTensor, assemble, check_size, coo

COMPRESSED = (*BY_ROWS, sparse_csc, lmmc.sparse_bsc)


def as_part(data: Any, dtype: Any, device: Any) -> Tensor:
    """A tensor of its own, over the same memory if it can be."""
    if isinstance(data, Tensor) and data.layout is not lmmc.strided:
        raise wrong_type("sparse", "dense tensors as parts", data)
    return lmmc.as_tensor(data, dtype=dtype, device=device)[...].as_subclass(Tensor)


def as_positions(data: Any, device: lmmc.device) -> Tensor:
    positions = as_part(data, None, device)
    if positions.dtype in (lmmc.int32, lmmc.int64):
        return positions
    is_integer = not (positions.is_floating_point() or positions.is_complex())
    if positions.numel() and not (is_integer and positions.dtype is not lmmc.bool):
        raise error(Status.UNSUPPORTED_DTYPE, f"indices must be integers, not {positions.dtype}")
    return positions.detach().long()


def extent_of(positions: Tensor) -> int:
    return max(int(positions.max()) + 1, 0) if positions.numel() else 0


def check_range(positions: Tensor, size: int, axis: int) -> None:
    if positions.numel():
        message = f"an index is out of bounds for axis {axis}, which has room for {size}"
        least, most = positions.aminmax()
        require((least >= 0) & (most < size), error(Status.INDEX_OUT_OF_BOUNDS, message))


def from_coordinates(
    positions: Sequence[Tensor], values: Tensor, size: Any, is_coalesced: bool
) -> SparseTensor:
    check_one_device("sparse", [*positions, values])
    if values.ndim == 0 or any(each.shape != values.shape[:1] for each in positions):
        raise mismatch(f"values of shape {tuple(values.shape)} do not go one to each index")
    if size is None:
        size = (*map(extent_of, positions), *values.shape[1:])
    shape = as_ints("sparse", size)
    if len(shape) < len(positions) or shape[len(positions) :] != values.shape[1:]:
        parts = f"{len(positions)} sparse axes and values of shape {tuple(values.shape)}"
        raise mismatch(f"{parts} do not make shape {shape}")
    result = coo(shape, positions, values, is_coalesced)
    for axis, each in enumerate(positions):
        check_range(each, shape[axis], axis)
    if is_coalesced:
        message = "the indices are said to be coalesced, but are out of order or repeat"
        require((keys_of(result).diff() > 0).all(), invalid(message))
    return result


def from_indices(indices: Tensor, values: Tensor, size: Any, is_coalesced: bool) -> SparseTensor:
    if indices.ndim != 2 or len(indices) > 16:
        raise mismatch(f"the indices need a row for each sparse axis, not {tuple(indices.shape)}")
    if values.ndim == 0:
        values = values.expand(indices.shape[1]).clone()
    if len(values) != indices.shape[1]:
        raise mismatch(f"there are {indices.shape[1]} indices, but {len(values)} values")
    return from_coordinates(indices.unbind(), values, size, is_coalesced)


def from_compressed(
    layout: Any, offsets: Tensor, plain: Tensor, values: Tensor, size: Any, is_strict: bool = False
) -> SparseTensor:
    """Unless it `is_strict`, a row's columns may be out of order and repeat, as SciPy's may."""
    if not isinstance(layout, Layout) or layout not in COMPRESSED:
        raise invalid("the layout must be sparse_csr, sparse_csc, sparse_bsr or sparse_bsc")
    check_one_device("sparse", [offsets, plain, values])
    batch, first_dense = plain.shape[:-1], plain.ndim + 2 * (layout in BLOCKED)
    block = values.shape[plain.ndim : first_dense] or (1, 1)
    shapes = ", ".join(str(tuple(part.shape)) for part in (offsets, plain, values))
    if not (
        offsets.ndim == plain.ndim > 0
        and offsets.shape[:-1] == batch
        and offsets.shape[-1] > 0
        and values.ndim >= first_dense
        and values.shape[: plain.ndim] == plain.shape
        and min(block) > 0
    ):
        raise mismatch(f"parts of shapes {shapes} do not make a {layout.name} tensor")
    across = int(layout in BY_ROWS)  # the axis of the matrix that the plain indices count along
    axis = len(batch) + across
    shape = () if size is None else as_ints("sparse", size)
    counts = [offsets.shape[-1] - 1] * 2
    counts[across] = shape[axis] // block[across] if len(shape) > axis else extent_of(plain)
    fitting = (*batch, counts[0] * block[0], counts[1] * block[1], *values.shape[first_dense:])
    if size is not None and shape != fitting:
        raise mismatch(f"parts of shapes {shapes} do not make shape {shape} in {layout.name}")
    check_size(fitting)
    count = plain.shape[-1]
    ends_fit = (offsets[..., 0] == 0).all() & (offsets[..., -1] == count).all()
    message = f"the compressed indices must rise from 0 to {count}"
    require(ends_fit & (offsets[..., :-1] <= offsets[..., 1:]).all(), invalid(message))
    check_range(plain, counts[across], axis)
    is_sorted = ((plain[..., :-1] < plain[..., 1:]) | (groups_of(offsets, count).diff() > 0)).all()
    if is_strict:
        require(is_sorted, invalid("the plain indices must rise within each row or column"))
    is_coalesced = is_strict or (has_values(is_sorted) and bool(is_sorted))
    return assemble(layout, fitting, (offsets, plain), values, is_coalesced)


def from_stored(
    name: object, shape: object, is_coalesced: object, part: Callable[[str], Tensor]
) -> SparseTensor:
    """As a file or a pickle holds it."""
    if not (isinstance(shape, list | tuple) and isinstance(is_coalesced, bool)):
        raise invalid("its shape must be a list, and is_coalesced a bool")
    values = part("values")
    if name == sparse_coo.name:
        indices = as_positions(part("indices"), values.device)
        return from_indices(indices, values, shape, is_coalesced)
    layout = next((each for each in COMPRESSED if each.name == name), None)
    offsets = as_positions(part("compressed_indices"), values.device)
    plain = as_positions(part("plain_indices"), values.device)
    return from_compressed(layout, offsets, plain, values, shape, is_coalesced)


def make(
    layout: Any, positions: Sequence[Any], values: Any, size: Any, dtype: Any, device: Any,
    is_strict: bool,
) -> SparseTensor:  # fmt: skip
    """What the public constructors do with their arguments."""
    values = as_part(values, dtype, device)
    first, *others = (as_positions(each, values.device) for each in positions)
    if not others:
        return from_indices(first, values, size, is_strict)
    return from_compressed(layout, first, others[0], values, size, is_strict)


def empty_coo(shape: Sequence[int], sparse_dim: int, model: Tensor) -> SparseTensor:
    """With the model's dtype and device."""
    check_size(shape)
    nothing = model.new_empty(0, dtype=lmmc.int64)
    return coo(shape, [nothing] * sparse_dim, model.new_empty(0, *shape[sparse_dim:]))
