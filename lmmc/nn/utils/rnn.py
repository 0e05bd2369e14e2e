"""Batches of sequences that differ in length: padded to one length, or packed without padding."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, NamedTuple, Self

import lmmc
from lmmc._arguments import typechecked
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_int, as_tensors, check_rank
from lmmc._tensor.tensor import Tensor

__all__ = [
    "PackedSequence", "invert_permutation", "pack_padded_sequence", "pack_sequence",
    "pad_packed_sequence", "pad_sequence", "unpack_sequence", "unpad_sequence",
]  # fmt: skip


class _Packed(NamedTuple):
    data: Tensor
    batch_sizes: Tensor
    sorted_indices: Tensor | None
    unsorted_indices: Tensor | None


class PackedSequence(_Packed):
    """Each step's elements in turn, longest sequence first, with each step's count on the CPU."""

    __slots__ = ()

    def __new__(
        cls,
        data: Tensor,
        batch_sizes: Tensor,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> Self:
        if unsorted_indices is None:
            unsorted_indices = invert_permutation(sorted_indices)
        return super().__new__(cls, data, batch_sizes, sorted_indices, unsorted_indices)

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """`Tensor.to` for the data. The indices follow it to its device."""
        data = self.data.to(*args, **kwargs)
        indices = [x if x is None else x.to(data.device) for x in self[2:]]
        return type(self)(data, self.batch_sizes, *indices)

    def cpu(self) -> Self:
        """`to("cpu")`."""
        return self.to("cpu")

    def cuda(self, device: Any = None) -> Self:
        """The data on a CUDA device."""
        return self.to(self.data[:0].cuda(device).device)

    def double(self) -> Self:
        """The data as float64."""
        return self.to(lmmc.float64)

    def float(self) -> Self:
        """The data as float32."""
        return self.to(lmmc.float32)


@typechecked
def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    """The indices that undo these."""
    return None if permutation is None else permutation.argsort()


def _lengths(op: str, lengths: Tensor | Iterable[int], count: int, steps: int) -> list[int]:
    if isinstance(lengths, Tensor):
        lengths = lengths.long().tolist() if lengths.shape == (count,) else ()
    found = [as_int(op, length) for length in lengths]
    if len(found) != count or not all(0 <= length <= steps for length in found):
        raise invalid(f"{op}: each of {count} sequences needs a length from 0 to {steps}")
    return found


def _transposed(counts: list[int]) -> Tensor:
    """Descending lengths as batch sizes, or the reverse: how many exceed 0, 1, 2 and so on."""
    runs = lmmc.tensor([0, *counts[::-1]], device="cpu").diff()
    return lmmc.arange(len(counts), 0, -1, device="cpu").repeat_interleave(runs)


def _places(batch_sizes: Tensor, order: Tensor | None, like: Tensor) -> tuple[Tensor, Tensor]:
    """For each packed element, its step and its sequence."""
    steps = lmmc.repeat_interleave(batch_sizes)
    starts = batch_sizes.cumsum(0) - batch_sizes
    ranks = (lmmc.arange(len(steps), device="cpu") - starts[steps]).to(like.device)
    return steps.to(like.device), ranks if order is None else order[ranks]


@typechecked
def pack_padded_sequence(
    input: Tensor,
    lengths: Tensor | Iterable[int],
    batch_first: bool = False,
    enforce_sorted: bool = True,
) -> PackedSequence:
    """Packs a batch (T, B, ...). The lengths must descend, unless `enforce_sorted` is off."""
    op = "pack_padded_sequence"
    check_rank(op, input, 2)
    input = input.transpose(0, 1) if batch_first else input
    counts = _lengths(op, lengths, input.shape[1], len(input))
    if min(counts, default=0) == 0:
        raise invalid(f"{op}: neither the batch nor a sequence may be empty")
    descending, order = sorted(counts, reverse=True), None
    if not enforce_sorted:
        ranked = sorted(range(len(counts)), key=counts.__getitem__, reverse=True)
        order = lmmc.tensor(ranked, device=input.device)
    elif counts != descending:
        raise invalid(f"{op}: the lengths must descend, unless enforce_sorted is False")
    batch_sizes = _transposed(descending)
    return PackedSequence(input[_places(batch_sizes, order, input)], batch_sizes, order)


@typechecked
def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: float = 0.0,
    total_length: int | None = None,
) -> tuple[Tensor, Tensor]:
    """The padded batch (T, B, ...) in its first order, and the lengths."""
    data, batch_sizes, order, former_order = sequence
    steps = len(batch_sizes) if total_length is None else total_length
    if steps < len(batch_sizes):
        raise invalid(f"pad_packed_sequence: total_length must be at least {len(batch_sizes)}")
    lengths = _transposed(batch_sizes.tolist())
    padded = data.new_full((steps, len(lengths), *data.shape[1:]), padding_value)
    padded[_places(batch_sizes, order, data)] = data
    if former_order is not None and not former_order.is_meta:
        lengths = lengths[former_order.cpu()]
    return padded.transpose(0, 1) if batch_first else padded, lengths


@typechecked
def pad_sequence(
    sequences: Tensor | Iterable[Tensor],
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    """Stacks sequences (L, ...) as a batch (T, B, ...), padded on the right or the left."""
    op = "pad_sequence"
    items = as_tensors(op, sequences.unbind() if isinstance(sequences, Tensor) else list(sequences))
    if padding_side not in ("left", "right"):
        raise invalid(f"{op}: the side must be left or right, not {padding_side!r}")
    if len({x.shape[1:] for x in items}) != 1 or min(x.ndim for x in items) == 0:
        raise mismatch(f"{op}: it needs sequences, which differ only in their first size")
    steps, dtype = max(map(len, items)), reduce(lmmc.promote_types, {x.dtype for x in items})
    shape = (len(items), steps) if batch_first else (steps, len(items))
    padded: Tensor = items[0].new_full((*shape, *items[0].shape[1:]), padding_value, dtype=dtype)
    for i, x in enumerate(items):
        span = slice(len(x)) if padding_side == "right" else slice(steps - len(x), None)
        padded[(i, span) if batch_first else (span, i)] = x
    return padded


@typechecked
def unpad_sequence(
    padded_sequences: Tensor, lengths: Tensor | Iterable[int], batch_first: bool = False
) -> list[Tensor]:
    """The sequences of a batch that was padded on the right."""
    check_rank("unpad_sequence", padded_sequences, 2)
    batch = padded_sequences if batch_first else padded_sequences.transpose(0, 1)
    counts = _lengths("unpad_sequence", lengths, *batch.shape[:2])
    return [x[:count].clone() for x, count in zip(batch, counts, strict=True)]


@typechecked
def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    """Packs sequences (L, ...). Their lengths must descend, unless `enforce_sorted` is off."""
    padded = pad_sequence(sequences)
    return pack_padded_sequence(padded, [len(x) for x in sequences], enforce_sorted=enforce_sorted)


@typechecked
def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    """The sequences, in their first order."""
    return unpad_sequence(*pad_packed_sequence(packed_sequences))
