"""Batches of sequences of different lengths, in the jagged layout: end to end, with no padding."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

import lmmc
from lmmc._arguments import typechecked
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_axis, as_int, as_ints, as_tensors, check_rank
from lmmc._ops._framework.hints import make_with_hints
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import checked
from lmmc._tensor.attributes import jagged
from lmmc._tensor.tensor import Tensor
from lmmc.nested import _autograd, _elementwise, _layers, _reduce  # noqa: F401  (their rules)
from lmmc.nested._ragged import Ragged
from lmmc.nested._shape import runs_of
from lmmc.nested._tensor import (
    NestedTensor,
    between,
    nest,
    no_names,
    no_rule,
    ragged_axis,
    read_counts,
)

if TYPE_CHECKING:
    from lmmc._typing import Device, DType, Number, Shape

__all__ = [
    "as_nested_tensor",
    "masked_select",
    "narrow",
    "nested_tensor",
    "nested_tensor_from_jagged",
    "to_padded_tensor",
]
__dir__ = __all__.copy


def _check_layout(op: str, layout: object) -> None:
    if layout is not None and layout is not jagged:
        raise invalid(f"{op}: the only layout of nested tensors is lmmc.jagged")


def _check_dense(op: str, *tensors: Tensor) -> None:
    for x in tensors:
        if x.is_nested:
            raise no_rule(op)
        if x.is_quantized:
            raise invalid(f"{op}: a quantized tensor cannot be nested; call dequantize() first")
        if any(x.names):
            raise no_names(op)


def _from_list(
    op: str, tensors: Sequence[Tensor], dtype: DType | None, device: Device | None
) -> NestedTensor:
    _check_dense(op, *tensors)
    shapes = {x.shape for x in tensors}
    if len({len(shape) for shape in shapes}) != 1 or () in shapes:
        raise mismatch(f"{op}: needs one or more tensors, all with the same rank of 1 or more")
    uneven = [axis for axis, sizes in enumerate(zip(*shapes, strict=True)) if len({*sizes}) > 1]
    if len(uneven) > 1:
        raise mismatch(f"{op}: only one axis may be ragged, but the tensors differ along {uneven}")
    axis = uneven[0] if uneven else 0
    voters = [x for x in tensors if x.numel()] or tensors  # `[]` is float32 only by default
    dtype = dtype or reduce(lmmc.promote_types, dict.fromkeys(x.dtype for x in voters))
    device = tensors[0].device if device is None else device
    values = lmmc.cat([x.to(device=device, dtype=dtype) for x in tensors], axis)
    return nest(values, Ragged(x.shape[axis] for x in tensors), axis + 1)


@typechecked  # an entry would take it for a dense factory, and refuse its layout
def nested_tensor(
    tensor_list: Sequence[Any],
    *,
    dtype: DType | None = None,
    layout: lmmc.layout | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> NestedTensor:
    """A copy, with no history, of tensors, arrays or lists that differ in size along one axis."""
    op = "nested_tensor"
    _check_layout(op, layout)
    tensors = [
        x.detach() if isinstance(x, Tensor) else lmmc.tensor(x, dtype=dtype, device=device)
        for x in tensor_list
    ]
    result = _from_list(op, tensors, dtype, device)
    result._values = make_with_hints(result._values.to, result.dtype, pin_memory=pin_memory)
    result.requires_grad = requires_grad
    return result


@checked
def as_nested_tensor(
    ts: Tensor | Sequence[Tensor],
    dtype: DType | None = None,
    device: Device | None = None,
    layout: lmmc.layout | None = None,
) -> NestedTensor:
    """A list of tensors, or one tensor's slices along its first axis, with their history."""
    op = "as_nested_tensor"
    _check_layout(op, layout)
    if not isinstance(ts, Tensor):
        return _from_list(op, as_tensors(op, ts), dtype, device)
    if not isinstance(ts, NestedTensor):
        _check_dense(op, ts)
        check_rank(op, ts, 2)
        ts = nest(ts.flatten(0, 1), Ragged([ts.shape[1]] * len(ts)), 1)
    return ts._with(ts._values.to(device=device, dtype=dtype))


@checked
def nested_tensor_from_jagged(
    values: Tensor,
    offsets: Tensor | None = None,
    lengths: Tensor | None = None,
    jagged_dim: int | None = None,
    min_seqlen: int | None = None,
    max_seqlen: int | None = None,
) -> NestedTensor:
    """A view of the values, cut at the offsets or by the lengths. Given both, it is a copy.

    `min_seqlen` and `max_seqlen` are hints, which it does not need.
    """
    op = "nested_tensor_from_jagged"
    _check_dense(op, values)
    as_ints(op, [hint for hint in (min_seqlen, max_seqlen) if hint is not None])
    axis = ragged_axis(op, values, 1 if jagged_dim is None else jagged_dim)
    starts = [0] if offsets is None else read_counts(op, "offsets", offsets)
    if lengths is not None:
        ragged = Ragged(read_counts(op, "lengths", lengths))
    elif offsets is not None:
        ragged = between(op, starts)
    else:
        raise invalid(f"{op}: needs offsets or lengths")
    if offsets is None or lengths is None:
        _check_runs(op, starts[:1], ragged.offsets[-1:], values.shape[axis - 1])
        return nest(values.narrow(axis - 1, starts[0], ragged.offsets[-1]), ragged, axis)
    if len(starts) != len(lengths) + 1:
        raise mismatch(f"{op}: {len(lengths)} lengths need {len(lengths) + 1} offsets")
    _check_runs(op, starts[:-1], ragged.lengths, values.shape[axis - 1])
    return runs_of(values, axis, starts[:-1], ragged)


def _check_runs(op: str, starts: Sequence[int], lengths: Sequence[int], rows: int) -> None:
    if (end := max(map(sum, zip(starts, lengths, strict=True)), default=0)) > rows:
        raise invalid(f"{op}: the sequences reach to {end}, but there are only {rows} rows")


@checked
def narrow(
    tensor: Tensor,
    dim: int,
    start: int | Tensor,
    length: int | Tensor,
    layout: lmmc.layout | None = None,
) -> NestedTensor:
    """A copy of a run along axis 1 from each item of a dense batch. This undoes padding."""
    op = "narrow"
    _check_layout(op, layout)
    _check_dense(op, tensor)
    check_rank(op, tensor, 2)
    if as_axis(op, dim, tensor.ndim) != 1:
        raise invalid(f"{op}: dim must be 1, not {dim}")

    def for_each(role: str, given: int | Tensor) -> list[int]:
        counts = given if isinstance(given, Tensor) else lmmc.tensor(as_int(op, given))
        return read_counts(op, role, counts.expand(len(tensor)))

    starts, ragged = for_each("start", start), Ragged(for_each("length", length))
    _check_runs(op, starts, ragged.lengths, tensor.shape[1])
    return nest(
        tensor[ragged.owners(tensor.device), ragged.rows_from(starts, tensor.device)], ragged, 1
    )


@checked
def masked_select(tensor: Tensor, mask: Tensor) -> NestedTensor:
    """A sequence for each row along the last axis, of the elements where the mask is true."""
    _check_dense("masked_select", tensor, mask)
    check_rank("masked_select", tensor, 1)
    mask = mask.expand_as(tensor)
    return nest(tensor.masked_select(mask), Ragged(mask.sum(-1).flatten().tolist()), 1)


@checked
def to_padded_tensor(
    input: Tensor, padding: Number, output_size: Shape | None = None, out: Tensor | None = None
) -> Tensor:
    """A dense copy of a nested tensor, with `padding` after each sequence."""
    result = input.to_padded_tensor(padding, output_size)
    return result if out is None else deliver("to_padded_tensor", result, out)
