"""Data sets, and ways to join and divide them."""

from __future__ import annotations

import itertools
import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from lmmc import _ops
from lmmc._arguments import as_count, as_float, as_list, check_kind, length_of, undefined
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch, wrong_type
from lmmc._ops.random.generator import Generator
from lmmc._tensor.tensor import Tensor

__all__ = [
    "ChainDataset",
    "ConcatDataset",
    "Dataset",
    "IterableDataset",
    "StackDataset",
    "Subset",
    "TensorDataset",
    "random_split",
]
__dir__ = __all__.copy

T_co = TypeVar("T_co", covariant=True)


class Dataset(Generic[T_co]):
    """Samples by key. A subclass defines `__getitem__`, and usually `__len__`.

    If it defines `__getitems__(keys)`, a loader asks that for each batch's list of samples.
    """

    def __getitem__(self, index: Any) -> T_co:
        raise undefined(self, "__getitem__")

    def __add__(self, other: Any) -> Dataset[T_co]:
        return ConcatDataset([self, other])


class IterableDataset(Dataset[T_co], Iterable[T_co]):
    """A stream of samples. Each worker reads its own copy, so split it by `get_worker_info`."""

    def __iter__(self) -> Iterator[T_co]:
        raise undefined(self, "__iter__")

    def __add__(self, other: Any) -> Dataset[T_co]:
        return ChainDataset([self, other])


def _common_length(op: str, parts: Iterable[Any]) -> int:
    lengths = [length_of(op, "each part", part) for part in parts]
    if len(set(lengths)) != 1:
        raise mismatch(f"{op}: it needs parts of one length, not of {lengths}")
    return lengths[0]


class TensorDataset(Dataset[tuple[Tensor, ...]]):
    """Each sample has one row of each tensor."""

    def __init__(self, *tensors: Tensor) -> None:
        for tensor in tensors:
            check_kind("TensorDataset", "each part", tensor, Tensor, "a Tensor")
        _common_length("TensorDataset", tensors)
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple(tensor[index] for tensor in self.tensors)

    def __len__(self) -> int:
        return len(self.tensors[0])


class StackDataset(Dataset[Any]):
    """Each sample has one from each data set: in a tuple, or in a dict if they have names."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if args and kwargs:
            raise invalid("StackDataset: either all data sets must have names, or none")
        self._length = _common_length("StackDataset", args or kwargs.values())
        self.datasets = args or kwargs

    def __getitem__(self, index: Any) -> Any:
        if isinstance(self.datasets, dict):
            return {name: dataset[index] for name, dataset in self.datasets.items()}
        return tuple(dataset[index] for dataset in self.datasets)

    def __len__(self) -> int:
        return self._length


class ConcatDataset(Dataset[T_co]):
    """The samples of several data sets, one after another."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        op = "ConcatDataset"
        self.datasets: list[Dataset[T_co]] = as_list(op, "datasets", datasets)
        for dataset in self.datasets:
            if isinstance(dataset, IterableDataset) or not hasattr(dataset, "__getitem__"):
                raise wrong_type(op, "data sets that can be indexed", dataset)
        sizes = [length_of(op, "each data set", dataset) for dataset in self.datasets]
        self.cumulative_sizes = list(itertools.accumulate(sizes))
        if not self.datasets:
            raise invalid(f"{op}: it needs at least one data set")

    def __getitem__(self, index: int) -> T_co:
        if not -len(self) <= index < len(self):
            message = f"ConcatDataset: index {index} is out of range for {len(self)} samples"
            raise error(Status.INDEX_OUT_OF_BOUNDS, message)
        index = int(index) % len(self)
        which = bisect_right(self.cumulative_sizes, index)
        return self.datasets[which][index - (self.cumulative_sizes[which - 1] if which else 0)]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class ChainDataset(IterableDataset[T_co]):
    """Several streams, one after another."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        op = "ChainDataset"
        self.datasets = as_list(op, "datasets", datasets)  # a generator would serve only one epoch
        for dataset in self.datasets:
            check_kind(op, "each stream", dataset, IterableDataset, "an IterableDataset")

    def __iter__(self) -> Iterator[T_co]:
        return itertools.chain.from_iterable(self.datasets)

    def __len__(self) -> int:
        return sum(map(len, self.datasets))


class Subset(Dataset[T_co]):
    """The samples of a data set at the given indices."""

    def __init__(self, dataset: Any, indices: Sequence[Any]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, index: Any) -> T_co:
        key = [self.indices[i] for i in index] if isinstance(index, list) else self.indices[index]
        return self.dataset[key]  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return len(self.indices)


def random_split(
    dataset: Any, lengths: Sequence[float], generator: Generator | None = None
) -> list[Subset[Any]]:
    """Deals the samples at random into parts of these lengths, or of these fractions of all."""
    op = "random_split"
    total = length_of(op, "dataset", dataset)
    lengths = as_list(op, "lengths", lengths)
    shares = [as_float(op, "a length", length, 0, total or 1) for length in lengths]
    if math.isclose(sum(shares), 1):
        counts = [math.floor(share * total) for share in shares]
        for i in range(total - sum(counts)):
            counts[i % len(counts)] += 1
    else:
        counts = [as_count(op, "a length", length) for length in lengths]
    if sum(counts) != total:
        raise mismatch(f"{op}: the lengths add up to {sum(counts)}, but there are {total} samples")
    order = _ops.randperm(total, generator=generator, device="cpu")
    return [Subset(dataset, part.tolist()) for part in order.split(counts)]
