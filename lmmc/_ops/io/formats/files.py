"""Writing to a path, so that a failure loses nothing and the file keeps its owner and rights."""

import contextlib
import errno
import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lmmc._errors import invalid
from lmmc._ops.io.formats.streams import Sink

Writer = Callable[[Any], object]

# Why a writable file may not be replaced: its folder is protected, it is a mount point, or a new
# file cannot be given its owner.
IRREPLACEABLE = {errno.EACCES, errno.EBUSY, errno.EINVAL, errno.EPERM, errno.EROFS}


def write_file(path: Path, write: Writer) -> None:
    try:
        old = path.stat()
    except FileNotFoundError:
        return replace(path, write, None)
    if not stat.S_ISREG(old.st_mode):  # a pipe or a device
        with path.open("wb") as file:
            write(Sink(file))
        return None
    check_writable(path, old)
    # A file that is empty or has no name is a temporary one, which its maker may hold open.
    if old.st_size and old.st_nlink:
        try:
            return replace(path, write, old)
        except OSError as cause:
            if cause.errno not in IRREPLACEABLE:
                raise
    return overwrite(path, write, old)


def check_writable(path: Path, old: os.stat_result) -> None:
    """A rename asks only for the folder's permission, and root is never asked."""
    if not old.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise PermissionError(errno.EACCES, "The file is write-protected", str(path))
    os.close(os.open(path, os.O_WRONLY))


def replace(path: Path, write: Writer, old: os.stat_result | None) -> None:
    """A new file takes the path's place only once it is whole and on the disk."""
    target = path.resolve()  # a symbolic link keeps pointing at the result
    draft = target.with_name(f".lmmc-{secrets.token_hex(8)}.tmp")
    try:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        try:
            fill(draft, write, like=target if old else None)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as cause:
        if cause.errno and cause.filename in (None, str(draft)):
            cause.filename = str(path)
        raise


def overwrite(path: Path, write: Writer, old: os.stat_result) -> None:
    """Writes into the file itself, and puts its contents back if that fails."""
    if old.st_size and is_mapped(path, old):
        raise invalid(
            f"save: {str(path)!r} can only be overwritten in place, which would change the tensors "
            "that are mapped from it; load it without mmap, or save under another name"
        )
    with tempfile.NamedTemporaryFile(prefix="lmmc-", suffix=f"-{path.name[-40:]}") as backup:
        shutil.copyfile(path, backup.name)
        try:
            fill(path, write)
        except BaseException:
            fill(path, lambda file: shutil.copyfileobj(backup, file))
            raise


def fill(path: Path, write: Writer, like: Path | None = None) -> None:
    # Cutting the file last keeps its blocks, so that its old contents would fit on a full disk.
    with path.open("r+b") as file:
        if like:
            copy_rights(like, path)
        write(file)
        file.truncate()
        os.fsync(file.fileno())


def copy_rights(source: Path, target: Path) -> None:
    """The owner, the group, the mode, and the extended attributes, which include any ACL."""
    wanted, given = source.stat(), target.stat()
    if (wanted.st_uid, wanted.st_gid) != (given.st_uid, given.st_gid):
        os.chown(target, wanted.st_uid, wanted.st_gid)
    with contextlib.suppress(OSError):  # few folders give their new files an ACL
        os.removexattr(target, "system.posix_acl_access")
    shutil.copystat(source, target)


def is_mapped(path: Path, status: os.stat_result) -> bool:
    inode, name = b"%d" % status.st_ino, os.fsencode(path.resolve())
    maps = Path("/proc/self/maps").read_bytes().splitlines()
    return any(line.split(maxsplit=5)[4:] == [inode, name] for line in maps)
