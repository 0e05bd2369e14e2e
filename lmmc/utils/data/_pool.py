"""A loader's worker processes, as the loader sees them."""

from __future__ import annotations

import contextlib
import math
import multiprocessing
import os
import pickle
import select
import signal
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from typing import IO, Any

from lmmc._errors import Error
from lmmc.utils.data._channel import Parcel, own, receive_file
from lmmc.utils.data._fetch import Fetcher
from lmmc.utils.data._worker import GRACE, NewEpoch, failed, work


def stop(owner: int, ends: list[Connection], processes: list[Any]) -> None:
    if os.getpid() != owner:  # a fork has copied the pool
        return
    for end in ends:
        end.close()
    deadline = time.monotonic() + GRACE
    for process in processes:
        process.join(max(deadline - time.monotonic(), 0))
        process.kill()
        process.join()
        if process.exitcode is not None:  # it is unknown if the program ignores SIGCHLD
            process.close()


class Pool:
    """Each worker answers its tasks in turn. They all end when the pool is closed or dropped."""

    def __init__(
        self, context: Any, count: int, fetcher: Fetcher, prepare: Callable[[int], None] | None
    ) -> None:
        self.ends: list[Connection] = []
        self.processes: list[Any] = []
        self.pending: deque[int] = deque()  # for each task that is not yet answered, its worker
        self.owner = os.getpid()
        self.close = weakref.finalize(self, stop, self.owner, self.ends, self.processes)
        with self._closing_on_failure():
            for number in range(count):
                ours, theirs = multiprocessing.Pipe()
                own(ours)
                self.ends.append(ours)
                with theirs:
                    arguments = theirs, number, count, Parcel((fetcher, prepare))
                    process = context.Process(target=work, args=arguments, daemon=True)
                    process.start()
                self.processes.append(process)

    @property
    def is_open(self) -> bool:
        return self.close.alive and self.owner == os.getpid()

    @contextlib.contextmanager
    def _closing_on_failure(self) -> Iterator[None]:
        """After a lost message, as by Ctrl-C, answers would no longer match their tasks."""
        if not self.is_open:
            raise failed("this iterator's workers have ended; start another")
        try:
            yield
        except BaseException:
            self.close()
            raise

    def _death_of(self, worker: int) -> Error:
        process = self.processes[worker]
        process.join(GRACE)
        code = process.exitcode or 0
        how = (
            f"was killed ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"
        )
        return failed(f"worker {worker} (pid {process.pid}) {how}")

    def _send(self, worker: int, task: Any) -> None:
        try:
            self.ends[worker].send_bytes(pickle.dumps(task))
        except ConnectionError:
            raise self._death_of(worker) from None

    def start_epoch(self, seed: int, timeout: float) -> None:
        with self._closing_on_failure():
            while self.pending:  # of an epoch that was left early
                self._next_answer(False, timeout)[1].close()
            for worker in range(len(self.ends)):
                self._send(worker, NewEpoch(seed + worker))

    def submit(self, worker: int, key: Any) -> None:
        with self._closing_on_failure():
            self._send(worker, key)
            self.pending.append(worker)

    def _next_answer(self, in_order: bool, timeout: float) -> tuple[int, IO[bytes]]:
        watcher, workers = select.poll(), {end.fileno(): i for i, end in enumerate(self.ends)}
        for descriptor, worker in workers.items():  # a hang-up is reported even if not asked for
            is_awaited = not in_order or worker == self.pending[0]
            watcher.register(descriptor, select.POLLIN if is_awaited else 0)
        deadline = time.monotonic() + (timeout or math.inf)
        while not (events := watcher.poll(min(timeout or GRACE, GRACE) * 1000)):
            # A process that another thread forked may hold a worker's end, and hide its death.
            for worker, process in enumerate(self.processes):
                if process.exitcode is not None:
                    raise self._death_of(worker)
            if time.monotonic() >= deadline:
                raise failed(f"no batch came within the timeout of {timeout} seconds")
        for descriptor, event in events:
            if event != select.POLLIN:
                raise self._death_of(workers[descriptor])
        worker = min((workers[descriptor] for descriptor, _ in events), key=self.pending.index)
        self.pending.remove(worker)
        return worker, receive_file(self.ends[worker])

    def receive(self, in_order: bool, timeout: float) -> tuple[int, Any]:
        """The answer to the oldest task, or else to any; and whose it is."""
        with self._closing_on_failure():
            worker, file = self._next_answer(in_order, timeout)
            with file:
                return worker, pickle.load(file)
