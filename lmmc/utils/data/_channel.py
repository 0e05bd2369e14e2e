"""How a loader and its workers talk: over a pair of sockets, whose closing says that one has gone.

A batch is pickled into an anonymous file, and only the file's descriptor is sent. So a worker never
waits for the loader to read, no message is ever half sent, and a batch keeps no descriptor open.
"""

from __future__ import annotations

import os
import pickle
import socket
import weakref
from multiprocessing import reduction
from multiprocessing.connection import Connection
from typing import IO, Any

from lmmc._ops.io.sharing import anonymous_file  # type: ignore[import-not-found]

ENDS: weakref.WeakSet[Connection | socket.socket] = weakref.WeakSet()


def own(end: Connection | socket.socket) -> None:
    """Keeps it from this process's children, whose copies would hide that this one has gone."""
    os.set_inheritable(end.fileno(), False)
    ENDS.add(end)


def close_inherited() -> None:
    for end in list(ENDS):
        end.close()


os.register_at_fork(after_in_child=close_inherited)


def pack(value: Any) -> IO[bytes]:
    file = open(anonymous_file(), "w+b")
    try:
        pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        file.seek(0)
    except BaseException:
        file.close()
        raise
    return file


def as_socket(end: Connection) -> socket.socket:
    stream = socket.socket(fileno=os.dup(end.fileno()))
    stream.setblocking(True)  # whatever `setdefaulttimeout` says
    return stream


def send_file(stream: socket.socket, file: IO[bytes]) -> None:
    with file:
        socket.send_fds(stream, [b"."], [file.fileno()])


def receive_file(end: Connection) -> IO[bytes]:
    with as_socket(end) as stream:
        descriptors = socket.recv_fds(stream, 1, 1)[1]
    if not descriptors:
        raise OSError("DataLoader: too many files are open to receive a batch")
    return open(descriptors[0], "rb")


class Parcel:
    """An argument of a new process, which reaches it through a file if it is spawned.

    `multiprocessing` would write it to a pipe, and wait for ever if the process died first, as it
    does when a script lacks its `__main__` guard.
    """

    def __init__(self, contents: Any) -> None:
        self.contents = contents

    def __reduce__(self) -> tuple[Any, ...]:
        file = open(anonymous_file(), "w+b")
        weakref.finalize(self, file.close)
        reduction.dump(self.contents, file, pickle.HIGHEST_PROTOCOL)
        file.seek(0)
        return open_parcel, (reduction.DupFd(file.fileno()),)


def open_parcel(handle: Any) -> Parcel:
    with open(handle.detach(), "rb") as file:
        return Parcel(pickle.load(file))
