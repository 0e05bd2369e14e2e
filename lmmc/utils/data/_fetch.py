"""Making one batch, alike in the loader's process and in a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum
from itertools import islice
from typing import Any

from lmmc import _ops
from lmmc._errors import invalid
from lmmc.utils.data._collate import default_collate
from lmmc.utils.data.dataset import IterableDataset, Subset, TensorDataset


class Signal(Enum):
    END = "in the place of a batch, where a stream has no more"


class Fetcher:
    """A `batch_size` of None leaves samples unbatched. Only a stream needs its value."""

    def __init__(
        self,
        dataset: Any,
        collate_fn: Callable[[Any], Any],
        batch_size: int | None,
        drop_last: bool,
    ) -> None:
        self.dataset, self.collate_fn = dataset, collate_fn
        self.batch_size, self.drop_last = batch_size, drop_last
        self.stream: Iterator[Any] | None = None

    def rewind(self) -> None:
        self.stream = None

    def fetch(self, key: Any) -> Any:
        try:
            if isinstance(self.dataset, IterableDataset):
                return self._from_stream()
            if self.batch_size is None:
                return self.collate_fn(self.dataset[key])
            return self._from_keys(key)
        except StopIteration as stop:
            raise invalid("DataLoader: a StopIteration would have cut the epoch short") from stop

    def _from_stream(self) -> Any:
        if self.stream is None:
            self.stream = iter(self.dataset)
        samples = list(islice(self.stream, size := self.batch_size or 1))
        if len(samples) < size:
            self.stream = iter(())  # some iterators start again once they have ended
            if self.drop_last or not samples:
                return Signal.END
        return self.collate_fn(samples if self.batch_size else samples[0])

    def _from_keys(self, keys: Any) -> Any:
        dataset = self.dataset
        while type(dataset) is Subset:  # a subclass may have its own `__getitem__`
            dataset, keys = dataset.dataset, [dataset.indices[key] for key in keys]
        if type(dataset) is TensorDataset and self.collate_fn is default_collate:
            if isinstance(keys, list) and set(map(type, keys)) == {int}:
                rows = _ops.tensor(keys, device="cpu")
                return [tensor[rows] for tensor in dataset.tensors]
        if getattr(dataset, "__getitems__", None):
            return self.collate_fn(dataset.__getitems__(keys))
        return self.collate_fn([dataset[key] for key in keys])
