"""What the formats need from the file system."""

import contextlib
import mmap
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

HEADER_LIMIT = 100_000_000  # bytes
ALIGNMENT = 64  # of the data that lmmc writes, so that it can be mapped


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the path's place only once it is whole and on the disk."""
    target = path.resolve()  # a symbolic link keeps pointing at the result
    draft = target.with_name(f".lmmc-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as cause:
        if cause.filename == str(draft):
            cause.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def size_of(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size


def map_of(file: BinaryIO) -> memoryview:
    """The whole file, read-only. It stays mapped while any slice of it lives."""
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
