"""What runs in a worker process."""

from __future__ import annotations

import contextlib
import os
import pickle
import random
import signal
import socket
import threading
import time
import traceback
from collections.abc import Iterable, Iterator
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

import numpy

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import Error, error
from lmmc.utils.data._channel import Parcel, as_socket, own, pack, send_file
from lmmc.utils.data._fetch import Fetcher

GRACE = 1.0  # seconds for a worker to end by itself, once it is not needed


class WorkerInfo(NamedTuple):
    id: int
    num_workers: int
    seed: int
    dataset: Any


class NewEpoch(NamedTuple):
    seed: int


def failed(message: str) -> Error:
    return error(Status.INVALID_ARGUMENT, f"DataLoader: {message}", Error)


class Failure:
    """An exception on its way to the loader's process, with its traceback as text."""

    def __init__(self, exception: Exception, worker: int) -> None:
        lines = traceback.format_exception(exception)
        self.text = f"worker {worker} raised this:\n{''.join(lines).rstrip()}"
        self.pickled = b""
        with contextlib.suppress(Exception):
            self.pickled = pickle.dumps(exception)

    def exception(self) -> Exception:
        try:
            exception: Exception = pickle.loads(self.pickled)
            exception.add_note(f"DataLoader: {self.text}")
        except Exception:  # many classes cannot be pickled, or rebuilt from their `args`
            return failed(self.text)
        return failed(self.text) if isinstance(exception, StopIteration) else exception


info: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    """In a loader's worker, its `id`, `num_workers`, `seed` and copy of the `dataset`."""
    return info


def seed_all(seed: int) -> None:
    _ops.manual_seed(seed)
    random.seed(seed)
    # From the same number, NumPy's generator would give the very bits that `random` does.
    numpy.random.seed(numpy.random.SeedSequence(seed).generate_state(4))


def listen(end: Connection, tasks: SimpleQueue[bytes]) -> None:
    """Reads at all times, so that the loader never waits to send, and its end is noticed."""
    try:
        with contextlib.suppress(EOFError, OSError):
            while True:
                tasks.put(end.recv_bytes())
    finally:
        tasks.put(b"")
        time.sleep(GRACE)
        os._exit(0)


def answers(
    tasks: Iterable[Any], number: int, count: int, fetcher: Fetcher, prepare: Any
) -> Iterator[IO[bytes]]:
    global info
    for task in tasks:
        if isinstance(task, NewEpoch):
            info = WorkerInfo(number, count, task.seed, fetcher.dataset)
            seed_all(task.seed)
            fetcher.rewind()
            continue
        try:
            if prepare is not None:
                prepare(number)
                prepare = None
            file = pack(fetcher.fetch(task))
        except Exception as exception:
            file = pack(Failure(exception, number))
        yield file


def work(end: Connection, number: int, count: int, parcel: Parcel) -> None:
    own(end)
    own(stream := as_socket(end))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the loader's process too
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork has copied any handler
    _ops.set_num_threads(1)
    queue: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=listen, args=(end, queue), daemon=True).start()
    tasks = map(pickle.loads, iter(queue.get, b""))
    with stream, contextlib.suppress(ConnectionError):
        try:
            for file in answers(tasks, number, count, *parcel.contents):
                send_file(stream, file)
        finally:
            stream.shutdown(socket.SHUT_RDWR)  # the data set's own threads may hold up the exit
