"""Open files of every kind, as the formats read and write them."""

import errno
import functools
import io
import mmap
import os
from pathlib import Path
from typing import Any

from lmmc._errors import invalid, wrong_type

FORMATS = ("safetensors", "npz", "npy")  # by preference
PT_SUFFIXES = (".pt", ".pth", ".bin", ".ckpt", ".tar")
LONE = "__tensor__"  # the name under which a format of named tensors holds a bare one
MAX_RANK = 16
ALIGNMENT = 64  # of the data that lmmc writes, so that it can be mapped
CHUNK_BYTES = 2**18  # what is decompressed passes through a temporary of this size
MAP_NORESERVE = 0x4000  # which Python names only from 3.13


def as_path(path: object) -> Path | None:
    return Path(os.fsdecode(path)) if isinstance(path, str | bytes | os.PathLike) else None


def name_of(file: object) -> Path | None:
    return as_path(getattr(file, "name", None))


def format_by_suffix(path: Path | None) -> str | None:
    suffix = path.suffix[1:].lower() if path else None
    return suffix if suffix in FORMATS else None


def check_binary(op: str, file: object, method: str) -> None:
    if not hasattr(file, method):
        raise wrong_type(op, "a path or an open file", file)
    if hasattr(file, "encoding"):
        raise wrong_type(op, f"a file opened in binary mode ('{method[0]}b')", file)


class Source:
    """A file to load from, at its position. Unless it `is_whole`, other data may follow."""

    def __init__(self, file: Any, is_whole: bool, wants_map: bool) -> None:
        self.path = name_of(file)
        if not (hasattr(file, "readinto") and hasattr(file, "seekable") and file.seekable()):
            stream, file, is_whole = file, io.BytesIO(), True
            while chunk := stream.read(CHUNK_BYTES):
                file.write(chunk)
            file.seek(0)
        self.file, self.is_whole, self.wants_map = file, is_whole, wants_map
        self.start: int = file.tell()
        file.seek(0, os.SEEK_END)
        self.end: int = file.tell()
        file.seek(self.start)

    @functools.cached_property
    def map(self) -> memoryview | None:
        """The whole file, read-only. It stays mapped while any slice of it lives."""
        # A compressed file has a descriptor too, but of other bytes.
        is_plain = isinstance(getattr(self.file, "raw", self.file), io.FileIO)
        if not (self.wants_map and is_plain and self.end):
            return None
        # PyTorch writes even to read-only memory, so pages are copied on write. No memory is
        # reserved for that, or a file could be no larger than it.
        flags = mmap.MAP_PRIVATE | MAP_NORESERVE
        return memoryview(mmap.mmap(self.file.fileno(), self.end, flags)).toreadonly()

    def peek(self, count: int) -> bytes:
        self.file.seek(self.start)
        data: bytes = self.file.read(count)
        self.file.seek(self.start)
        return data


def read_into(file: Any, buffer: Any) -> None:
    rest = memoryview(buffer)
    while rest:
        count = file.readinto(rest[:CHUNK_BYTES])
        if not count:
            raise invalid("it ends inside its data")
        rest = rest[count:]


class Sink:
    """A file that is only written onward, and takes all of each write."""

    def __init__(self, file: Any) -> None:
        self.file, self.position = file, 0

    def write(self, data: Any) -> int:
        whole = rest = memoryview(data)
        if not isinstance(self.file, io.RawIOBase):
            self.file.write(whole)
        else:
            while rest:
                count = self.file.write(rest)
                if not count:
                    raise BlockingIOError(errno.EAGAIN, "The file takes no more data")
                rest = rest[count:]
        self.position += len(whole)
        return len(whole)

    def tell(self) -> int:
        return self.position

    def flush(self) -> None:
        if hasattr(self.file, "flush"):
            self.file.flush()
