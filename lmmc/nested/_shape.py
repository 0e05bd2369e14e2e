"""Views, joins, indexing and padding."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any

import lmmc
from lmmc._enums import Status
from lmmc._errors import error, mismatch
from lmmc._ops._framework.checks import as_axes, as_axis, as_int, as_ints, as_tensors
from lmmc._tensor.tensor import Tensor
from lmmc.nested._elementwise import packed
from lmmc.nested._ragged import Ragged, integers
from lmmc.nested._rules import method_rule, plain_rule, rule
from lmmc.nested._tensor import NestedTensor, misfit, nest, no_rule

ALL = slice(None)


def spread(first: Any, others: tuple[Any, ...]) -> list[Any]:
    """Sizes or axes that come as a sequence, or one by one."""
    return [*first, *others] if isinstance(first, list | tuple) else [first, *others]


def moved(input: NestedTensor, axis: int, values: Tensor) -> NestedTensor:
    """For an op that added or removed axes only at `axis`."""
    gain = values.ndim - input._values.ndim
    return input._with(values, input._axis + gain * (axis <= input._axis))


def permuted(op: str, input: NestedTensor, order: Sequence[int]) -> Tensor:
    if order[0] != 0:
        raise no_rule(op, "along the batch axis")
    values = input._values.permute([axis - 1 for axis in order[1:]])
    return input._with(values, order.index(input._axis))


@method_rule("permute")
def permute(op: Any, input: NestedTensor, dims: Any, axes: tuple[Any, ...]) -> Tensor:
    order = as_axes("permute", spread(dims, axes), input.ndim)
    if len(order) != input.ndim:
        raise mismatch(f"permute: needs {input.ndim} axes, not {len(order)}")
    return permuted("permute", input, order)


@method_rule("transpose swapaxes")
def transpose(op: Any, input: NestedTensor, **dims: Any) -> Tensor:
    a, b = (as_axis(op.__name__, dim, input.ndim) for dim in dims.values())
    order = [*range(input.ndim)]
    order[a], order[b] = b, a
    return permuted(op.__name__, input, order)


@method_rule("", Tensor.mT.fget)  # type: ignore[attr-defined]
def matrix_transpose(op: Any, input: NestedTensor) -> Tensor:
    return input.transpose(-2, -1)


@method_rule("unsqueeze")
def unsqueeze(op: Any, input: NestedTensor, dim: Any) -> Tensor:
    if (axis := as_axis("unsqueeze", dim, input.ndim + 1)) == 0:
        raise no_rule("unsqueeze", "before the batch axis")
    return moved(input, axis, input._values.unsqueeze(axis - 1))


@method_rule("squeeze")
def squeeze(op: Any, input: NestedTensor, dim: Any, axes: tuple[Any, ...]) -> Tensor:
    if dim is None:
        raise no_rule("squeeze", "without dim")
    for axis in sorted(as_axes("squeeze", spread(dim, axes), input.ndim), reverse=True):
        input = moved(input, axis, input._values.squeeze(input._inner_axis("squeeze", axis) - 1))
    return input


@method_rule("unflatten")
def unflatten(op: Any, input: NestedTensor, dim: Any, sizes: Any) -> Tensor:
    axis = input._inner_axis("unflatten", dim)
    return moved(input, axis, input._values.unflatten(axis - 1, sizes))


@method_rule("flatten")
def flatten(op: Any, input: NestedTensor, start_dim: Any, end_dim: Any) -> Tensor:
    start, end = (as_axis("flatten", dim, input.ndim) for dim in (start_dim, end_dim))
    if start == end:
        return input
    if start == 0 and input._axis == 1:  # the sequences, end to end
        return input.values().flatten(0, end - 1)
    if start == 0 or start <= input._axis <= end:
        raise no_rule("flatten", "along the batch axis or the ragged one")
    return moved(
        input, start, input._values.flatten(start - 1, input._inner_axis("flatten", end) - 1)
    )


def reshaped(op: Any, input: NestedTensor, shape: list[Any]) -> Tensor:
    """The ragged size is given as itself or as -1. No element may cross that axis."""
    name, values = op.__name__, input._values
    sizes = [size if isinstance(size, Ragged) else as_int(name, size) for size in shape]
    marker = input._ragged if input._ragged in sizes else -1
    if marker in sizes[1:] and sizes[0] in (len(input), -1 if marker != -1 else None):
        axis = sizes.index(marker, 1)
        sizes[axis] = values.shape[input._axis - 1]
        result = op(values, sizes[1:])
        if math.prod(result.shape[: axis - 1]) == math.prod(values.shape[: input._axis - 1]):
            return input._with(result, axis)
    given = f"{tuple(input.shape)} cannot become {tuple(shape)}"
    raise mismatch(f"{name}: {given}; the batch axis and the ragged one must stay")


@method_rule("reshape")
def reshape(op: Any, input: NestedTensor, shape: Any, sizes: tuple[Any, ...]) -> Tensor:
    return reshaped(op, input, spread(shape, sizes))


@method_rule("view")
def view(op: Any, input: NestedTensor, size: Any, sizes: tuple[Any, ...], dtype: Any) -> Tensor:
    if dtype is not None or isinstance(size, lmmc.dtype):
        raise no_rule("view", "as another dtype")
    return reshaped(op, input, spread(size, sizes))


@rule("expand_as")
def expand_as(op: Any, input: Tensor, other: Tensor) -> Tensor:
    if not (isinstance(input, Tensor) and isinstance(other, NestedTensor)):
        raise no_rule("expand_as", "except as the shape for a tensor")
    return other._with(packed("expand_as", input, other).expand_as(other._values))


@method_rule("chunk narrow split split_with_sizes")
def parts(op: Any, input: NestedTensor, dim: Any, **options: Any) -> Any:
    result = op(input._values, dim=input._inner_axis(op.__name__, dim) - 1, **options)
    return input._with(result) if isinstance(result, Tensor) else tuple(map(input._with, result))


@method_rule("unbind")
def unbind(op: Any, input: NestedTensor, dim: Any) -> tuple[Tensor, ...]:
    if as_axis("unbind", dim, input.ndim) == 0:
        return input._values.split(input._ragged.lengths, input._axis - 1) if len(input) else ()
    axis = input._inner_axis("unbind", dim)
    return tuple(moved(input, axis, part) for part in input._values.unbind(axis - 1))


@method_rule("select")
def select(op: Any, input: NestedTensor, dim: Any, index: Any) -> Tensor:
    return input[(ALL,) * as_axis("select", dim, input.ndim) + (as_int("select", index),)]


@rule("stack")
def stack(op: Any, tensors: Any, dim: Any) -> Tensor:
    first = first_of("stack", tensors)
    axis = as_axis("stack", dim, first.ndim + 1)
    if axis == 0:
        raise no_rule("stack", "before the batch axis")
    return moved(first, axis, op([first._values_of("stack", x) for x in tensors], axis - 1))


@rule("cat")
def cat(op: Any, tensors: Any, dim: Any) -> Tensor:
    first = first_of("cat", tensors)
    axis = as_axis("cat", dim, first.ndim)
    if axis not in (0, first._axis):
        return first._with(op([first._values_of("cat", x) for x in tensors], axis - 1))
    for x in tensors:
        if (x.ndim, x._axis) != (first.ndim, first._axis) or (axis and len(x) != len(first)):
            raise misfit("cat", first, x)
    values = op([x._values for x in tensors], first._axis - 1)
    lengths = [x._ragged.lengths for x in tensors]
    whole = nest(values, Ragged(chain(*lengths)), first._axis)
    if axis == 0:
        return whole
    order = [i + len(first) * part for i in range(len(first)) for part in range(len(tensors))]
    return nest(picked(whole, order)._values, Ragged(map(sum, zip(*lengths, strict=True))), axis)


def first_of(op: str, tensors: Any) -> NestedTensor:
    if {type(x) for x in as_tensors(op, tensors)} != {NestedTensor}:
        raise no_rule(op, "except in a list of nested ones")
    first: NestedTensor = tensors[0]
    return first


def runs_of(values: Tensor, axis: int, starts: Sequence[int], ragged: Ragged) -> NestedTensor:
    """A copy of the runs of rows that begin at `starts`."""
    rows = ragged.rows_from(starts, values.device)
    return nest(values.index_select(axis - 1, rows), ragged, axis)


def picked(input: NestedTensor, positions: Sequence[int]) -> NestedTensor:
    lengths, offsets = input._ragged.lengths, input._ragged.offsets
    ragged = Ragged(lengths[i] for i in positions)
    if isinstance(positions, range) and positions.step == 1:
        values = input._values.narrow(input._axis - 1, offsets[positions.start], ragged.offsets[-1])
        return nest(values, ragged, input._axis)
    return runs_of(input._values, input._axis, [offsets[i] for i in positions], ragged)


def position_in(length: int, index: Any) -> int:
    if not -length <= (position := as_int("index", index)) < length:
        message = f"index: {position} is out of bounds for a size of {length}"
        raise error(Status.INDEX_OUT_OF_BOUNDS, message)
    return position % length


def sliced(length: int, index: slice) -> range:
    try:
        return range(length)[index]
    except (TypeError, ValueError) as cause:
        raise error(Status.WRONG_TYPE, f"index: {cause}") from None


def written_out(input: NestedTensor, index: Any) -> tuple[list[Any], int]:
    """An item for each axis, and any None among them; and the place of the ragged axis's."""
    items = [*index] if isinstance(index, tuple) else [index]
    if not all(item is None or item is ... or type(item) in (int, slice) for item in items):
        raise no_rule("index", "with more than ints, slices, None and ...")
    if ... not in items:
        items.append(...)
    spare = input.ndim - sum(item is not None and item is not ... for item in items)
    if spare < 0 or items.count(...) > 1:
        message = f"index: too many items for shape {tuple(input.shape)}"
        raise error(Status.INDEX_OUT_OF_BOUNDS, message)
    items[items.index(...) : items.index(...) + 1] = [ALL] * spare
    if items[0] is None:
        raise no_rule("index", "with None before the batch axis")
    return items, [i for i, item in enumerate(items) if item is not None][input._axis]


@plain_rule("", Tensor.__getitem__)
def get_item(op: Any, input: Tensor, index: Any) -> Any:
    if not isinstance(input, NestedTensor):  # rows of a table
        if not isinstance(index, NestedTensor) or index.dtype in (lmmc.bool, lmmc.uint8):
            raise no_rule("index", "as a mask, or beside other indices")
        return index._with(input[index._values])
    items, place = written_out(input, index)
    if isinstance(items[0], int):
        return input._sequence(position_in(len(input), items[0]))[tuple(items[1:])]
    batch = input if items[0] == ALL else picked(input, sliced(len(input), items[0]))
    item, items[place] = items[place], ALL
    axis = sum(not isinstance(each, int) for each in items[:place])
    batch = batch._with(batch._values[tuple(items[1:])], axis)
    if item == ALL:
        return batch
    lengths, offsets = batch._ragged.lengths, batch._ragged.offsets[:-1]
    if isinstance(item, int):
        rows = [at + position_in(n, item) for at, n in zip(offsets, lengths, strict=True)]
        return batch._values.movedim(axis - 1, 0)[integers(rows, batch.device)]
    ragged = Ragged(len(sliced(length, item)) for length in lengths)
    if item.step not in (None, 1):
        raise no_rule("index", "with a step along the ragged axis")
    starts = [at + sliced(n, item).start for at, n in zip(offsets, lengths, strict=True)]
    return runs_of(batch._values, axis, starts, ragged)


@plain_rule("", Tensor.__setitem__)
def set_item(op: Any, input: Tensor, index: Any, value: Any) -> None:
    if not isinstance(input, NestedTensor):
        raise no_rule("index", "in a write to a dense one")
    items, place = written_out(input, index)
    if not isinstance(items[0], int) and (items[0].step not in (None, 1) or items[place] != ALL):
        raise no_rule("index", "in a write to part of the ragged axis, or with a step")
    if not isinstance(value, Tensor):
        value = lmmc.tensor(value, dtype=input.dtype, device=input.device)
    input[index].copy_(value)


@method_rule("to_padded_tensor")
def to_padded_tensor(op: Any, input: NestedTensor, padding: Any, output_size: Any) -> Tensor:
    name, ragged, device = "to_padded_tensor", input._ragged, input.device
    least = [*input.shape]
    least[input._axis] = max(ragged.lengths, default=0)
    shape = least if output_size is None else as_ints(name, output_size)
    if len(shape) != len(least) or any(a < b for a, b in zip(shape, least, strict=True)):
        raise mismatch(f"{name}: output_size {shape} cannot hold shape {tuple(least)}")
    result = input._values.new_full(shape, padding)
    used = result[tuple(map(slice, least))].movedim(input._axis, 1)
    places = ragged.owners(device), ragged.rows_from([0] * len(input), device)
    used[places] = input._values.movedim(input._axis - 1, 0)
    return result
