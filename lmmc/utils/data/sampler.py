"""Orders in which to visit a data set."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any, Generic, TypeVar

from lmmc import _ops
from lmmc._arguments import as_count, check_flags, check_kind, length_of, undefined
from lmmc._errors import invalid
from lmmc._ops.random.generator import Generator
from lmmc._tensor.dtypes import float64
from lmmc._tensor.tensor import Tensor

__all__ = [
    "BatchSampler",
    "RandomSampler",
    "Sampler",
    "SequentialSampler",
    "SubsetRandomSampler",
    "WeightedRandomSampler",
]
__dir__ = __all__.copy

T_co = TypeVar("T_co", covariant=True)
CHUNK = 4096  # indices are made Python ints so many at a time, since those take more memory


def draw_seed(generator: Generator | None) -> int:
    return int(_ops.randint(2**62, (), generator=generator, device="cpu"))


def checked_generator(op: str, generator: Generator | None) -> Generator | None:
    check_kind(op, "generator", generator, Generator | None, "an lmmc.Generator")
    return generator


def batches_of(items: Iterable[Any], size: int, drop_last: bool) -> Iterator[list[Any]]:
    iterator = iter(items)
    while len(batch := list(itertools.islice(iterator, size))) == size:
        yield batch
    if batch and not drop_last:
        yield batch


def batch_count(length: int, size: int, drop_last: bool) -> int:
    return length // size if drop_last else -(-length // size)


def _as_ints(indices: Tensor) -> Iterator[int]:
    return itertools.chain.from_iterable(chunk.tolist() for chunk in indices.split(CHUNK))


class Sampler(Generic[T_co]):
    """The base of samplers. A subclass defines `__iter__` over keys, and usually `__len__`."""

    def __iter__(self) -> Iterator[T_co]:
        raise undefined(self, "__iter__")


class SequentialSampler(Sampler[int]):
    """Every index, in order."""

    def __init__(self, data_source: Any) -> None:
        self.data_source: Sized = data_source

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return length_of("SequentialSampler", "data_source", self.data_source)


class RandomSampler(Sampler[int]):
    """Indices in a new random order each time. Without `replacement`, all come before any again."""

    def __init__(
        self,
        data_source: Any,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Generator | None = None,
    ) -> None:
        op = "RandomSampler"
        check_flags(op, replacement=replacement)
        if not length_of(op, "data_source", data_source):
            raise invalid(f"{op}: there is nothing to draw from an empty data set")
        self.data_source: Sized = data_source
        self.replacement, self.generator = replacement, checked_generator(op, generator)
        self._count = None if num_samples is None else as_count(op, "num_samples", num_samples, 1)

    @property
    def num_samples(self) -> int:
        """The number given, or else the data set's present length."""
        return self._count or len(self.data_source)

    def __iter__(self) -> Iterator[int]:
        # With a stream of its own, the order does not depend on what is drawn between batches.
        own = Generator().manual_seed(draw_seed(self.generator))
        length, left = len(self.data_source), self.num_samples
        while left and length:
            if self.replacement:
                drawn = _ops.randint(length, (min(left, CHUNK),), generator=own, device="cpu")
            else:
                drawn = _ops.randperm(length, generator=own, device="cpu")[: min(left, length)]
            left -= len(drawn)
            yield from _as_ints(drawn)

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler[int]):
    """The given indices, in a new random order each time."""

    def __init__(self, indices: Sequence[Any], generator: Generator | None = None) -> None:
        self.indices, self.generator = indices, checked_generator("SubsetRandomSampler", generator)

    def __iter__(self) -> Iterator[int]:
        order = _ops.randperm(len(self), generator=self.generator, device="cpu")
        return (self.indices[i] for i in _as_ints(order))

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler[int]):
    """Indices that are drawn with chances in proportion to their weights."""

    def __init__(
        self,
        weights: Sequence[float] | Tensor,
        num_samples: int,
        replacement: bool = True,
        generator: Generator | None = None,
    ) -> None:
        op = "WeightedRandomSampler"
        check_flags(op, replacement=replacement)
        self.weights = _ops.as_tensor(weights, dtype=float64, device="cpu")
        if self.weights.ndim != 1:
            raise invalid(f"{op}: the weights must have one axis, not {self.weights.ndim}")
        self.num_samples = as_count(op, "num_samples", num_samples, 1)
        self.replacement, self.generator = replacement, checked_generator(op, generator)

    def __iter__(self) -> Iterator[int]:
        count, repeats = self.num_samples, bool(self.replacement)
        return _as_ints(self.weights.multinomial(count, repeats, generator=self.generator))

    def __len__(self) -> int:
        return self.num_samples


class BatchSampler(Sampler[list[Any]]):
    """Another sampler's keys, in lists of `batch_size`."""

    def __init__(self, sampler: Iterable[Any], batch_size: int, drop_last: bool) -> None:
        check_flags("BatchSampler", drop_last=drop_last)
        self.batch_size = as_count("BatchSampler", "batch_size", batch_size, 1)
        self.sampler, self.drop_last = sampler, drop_last

    def __iter__(self) -> Iterator[list[Any]]:
        return batches_of(self.sampler, self.batch_size, self.drop_last)

    def __len__(self) -> int:
        length = length_of("BatchSampler", "sampler", self.sampler)
        return batch_count(length, self.batch_size, self.drop_last)
