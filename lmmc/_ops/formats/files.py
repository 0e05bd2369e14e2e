"""What the formats need from the file system."""

import contextlib
import mmap
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

MAX_RANK = 16
ALIGNMENT = 64  # of the data that lmmc writes, so that it can be mapped

# How files begin that are often given the wrong suffix: what each is, and the suffix that suits it.
SIGNATURES = {
    b"version https://git-lfs": ("a Git LFS pointer (`git lfs pull` fetches the data)", None),
    b"<!doctype html": ("a web page", None),
    b"<html": ("a web page", None),
    b"\x1f\x8b\x08": ("a gzip file", None),
    b"\x93numpy": ("a .npy file", ".npy"),
    b"pk\x03\x04": ("a zip archive (a .npz, or a PyTorch checkpoint)", ".npz"),
}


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


def true_kind(file: BinaryIO, suffix: str) -> str | None:
    """What a file seems to be, if that is not what its suffix says."""
    start = os.pread(file.fileno(), 64, 0).lstrip().lower() if file.seekable() else b""
    for signature, (kind, suitable) in SIGNATURES.items():
        if start.startswith(signature) and suitable != suffix:
            return kind
    return None


def size_of(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size


def map_of(file: BinaryIO) -> memoryview:
    """The whole file, read-only. It stays mapped while any slice of it lives."""
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
