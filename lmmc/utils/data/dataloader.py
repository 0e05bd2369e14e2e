"""Iterating over a data set in batches, which other processes may prepare."""

from __future__ import annotations

import itertools
import multiprocessing
import weakref
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.context import BaseContext
from typing import Any, Generic, TypeVar

from lmmc import cuda
from lmmc._arguments import (
    as_count,
    as_float,
    check_callable,
    check_choice,
    check_flags,
    check_kind,
    length_of,
)
from lmmc._errors import invalid
from lmmc._ops.random.generator import Generator
from lmmc.utils.data._collate import default_collate, default_convert, map_leaves
from lmmc.utils.data._fetch import Fetcher, Signal
from lmmc.utils.data._pool import Pool
from lmmc.utils.data._worker import Failure
from lmmc.utils.data.dataset import IterableDataset
from lmmc.utils.data.sampler import (
    BatchSampler,
    RandomSampler,
    SequentialSampler,
    batch_count,
    checked_generator,
    draw_seed,
)

__all__ = ["DataLoader", "default_collate", "default_convert"]
__dir__ = __all__.copy

T_co = TypeVar("T_co", covariant=True)
# The samplers are made from these, and would not follow a change.
FIXED = {"dataset", "batch_size", "sampler", "batch_sampler", "drop_last", "persistent_workers"}


class DataLoader(Generic[T_co]):
    """Gives a data set's samples in batches, or one by one if `batch_size` is None.

    With `num_workers`, that many processes make the batches. In each epoch, each has its own seed
    for lmmc, `random` and NumPy's global generator. Their errors, and their deaths, raise here.
    `pin_memory` is a hint, which matters only if there is a CUDA device.
    """

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[Any] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        multiprocessing_context: BaseContext | str | None = None,
        generator: Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        op = "DataLoader"
        check_flags(op, shuffle=shuffle, drop_last=drop_last, pin_memory=pin_memory)
        check_flags(op, persistent_workers=persistent_workers, in_order=in_order)
        check_kind(op, "pin_memory_device", pin_memory_device, str, "a str")
        self.generator = checked_generator(op, generator)
        self.pin_memory, self.pin_memory_device = pin_memory, pin_memory_device

        if batch_size is not None:
            batch_size = as_count(op, "batch_size", batch_size, 1)
        _check_order(dataset, batch_size, shuffle, sampler, batch_sampler, drop_last)
        if sampler is None and not isinstance(dataset, IterableDataset):
            sampler = (
                RandomSampler(dataset, generator=generator)
                if shuffle
                else SequentialSampler(dataset)
            )
        if batch_sampler is not None:
            batch_size = None
        elif sampler is not None and batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        self.dataset, self.batch_size, self.drop_last = dataset, batch_size, drop_last
        self.sampler, self.batch_sampler = sampler, batch_sampler
        if collate_fn is None:
            collate_fn = default_collate if self._is_batched else default_convert
        check_callable(op, collate_fn=collate_fn)
        self.collate_fn = collate_fn

        self.num_workers = as_count(op, "num_workers", num_workers)
        self.timeout = as_float(op, "timeout", timeout, 0)
        if timeout and not num_workers:
            raise invalid(f"{op}: only workers can be timed out, so timeout needs num_workers")
        if prefetch_factor is not None:
            prefetch_factor = as_count(op, "prefetch_factor", prefetch_factor, 1)
        self.prefetch_factor = prefetch_factor or (2 if num_workers else None)
        if worker_init_fn is not None:
            check_callable(op, worker_init_fn=worker_init_fn)
        self.worker_init_fn, self.in_order = worker_init_fn, in_order
        self.multiprocessing_context = _as_context(multiprocessing_context)
        self.persistent_workers = persistent_workers

    def __setattr__(self, name: str, value: Any) -> None:
        if name in FIXED and "persistent_workers" in vars(self):  # which is the last to be set
            raise invalid(f"DataLoader: {name} cannot be changed; make another loader")
        super().__setattr__(name, value)

    @property
    def _is_batched(self) -> bool:
        return self.batch_size is not None or self.batch_sampler is not None

    @property
    def _index_sampler(self) -> Iterable[Any] | None:
        return self.sampler if self.batch_sampler is None else self.batch_sampler

    def __iter__(self) -> Iterator[Any]:
        return _InWorkers(self) if self.num_workers else _Epoch(self)

    def __len__(self) -> int:
        if self._index_sampler is not None:
            return length_of("DataLoader", "the sampler", self._index_sampler)
        length = length_of("DataLoader", "dataset", self.dataset)
        return batch_count(length, self.batch_size or 1, self.drop_last)


def _check_order(
    dataset: Any,
    batch_size: int | None,
    shuffle: bool | None,
    sampler: object,
    batch_sampler: object,
    drop_last: bool,
) -> None:
    orders = bool(shuffle) + (sampler is not None) + (batch_sampler is not None)
    if orders and isinstance(dataset, IterableDataset):
        raise invalid("DataLoader: an IterableDataset takes no shuffle, sampler or batch_sampler")
    if orders > 1:
        raise invalid("DataLoader: give only one of shuffle, sampler and batch_sampler")
    if batch_sampler is not None and (batch_size != 1 or drop_last):
        raise invalid("DataLoader: a batch_sampler takes the place of batch_size and drop_last")
    if batch_size is None and drop_last:
        raise invalid("DataLoader: drop_last needs a batch_size")


def _as_context(given: Any) -> BaseContext | None:
    if isinstance(given, BaseContext | None):
        return given
    methods = multiprocessing.get_all_start_methods()
    check_choice("DataLoader", "multiprocessing_context", given, methods)
    return multiprocessing.get_context(str(given))


def _pinned(value: Any) -> Any:
    is_on_host = getattr(value, "is_cpu", True)
    return value.pin_memory() if hasattr(value, "pin_memory") and is_on_host else value


class _Epoch(Iterator[Any]):
    """One pass over a loader, in this process."""

    def __init__(self, loader: DataLoader[Any]) -> None:
        self.loader, keys = loader, loader._index_sampler
        # It is drawn even with no workers, so that their number does not change a shuffle.
        self.seed = draw_seed(loader.generator)
        self.keys = itertools.repeat(None) if keys is None else iter(keys)
        size = (loader.batch_size or 1) if loader._is_batched else None
        self.fetcher = Fetcher(loader.dataset, loader.collate_fn, size, loader.drop_last)

    def __len__(self) -> int:
        return len(self.loader)

    def _next_batch(self) -> Any:
        return self.fetcher.fetch(next(self.keys))

    def __next__(self) -> Any:
        if (batch := self._next_batch()) is Signal.END:
            raise StopIteration
        return (
            map_leaves(_pinned, batch) if self.loader.pin_memory and cuda.is_available() else batch
        )


# The pools of loaders with persistent workers, while no iterator uses them.
_idle: weakref.WeakKeyDictionary[DataLoader[Any], Pool] = weakref.WeakKeyDictionary()


class _InWorkers(_Epoch):
    """A worker gets its next key when its answer is taken, so the workers take turns."""

    pool: Pool | None = None

    def __init__(self, loader: DataLoader[Any]) -> None:
        super().__init__(loader)
        count, pool = loader.num_workers, _idle.pop(loader, None)
        if pool is None or not pool.is_open or len(pool.ends) != count:
            context = loader.multiprocessing_context or multiprocessing
            pool = Pool(context, count, self.fetcher, loader.worker_init_fn)
        self.pool = pool
        pool.start_epoch(self.seed, loader.timeout)
        turns = list(range(count)) * (loader.prefetch_factor or 2)
        for worker, key in zip(turns, self.keys, strict=False):
            pool.submit(worker, key)

    def _next_batch(self) -> Any:
        while (pool := self.pool) is not None and (pool.pending or not pool.is_open):
            worker, answer = pool.receive(self.loader.in_order, self.loader.timeout)
            if answer is Signal.END:
                continue
            for key in itertools.islice(self.keys, 1):
                pool.submit(worker, key)
            if not pool.pending:
                self._release()
            if isinstance(answer, Failure):
                raise answer.exception()
            return answer
        self._release()
        return Signal.END

    def _release(self) -> None:
        pool, self.pool = self.pool, None
        if pool is not None and self.loader.persistent_workers:
            _idle[self.loader] = pool
        elif pool is not None:
            pool.close()

    __del__ = _release
