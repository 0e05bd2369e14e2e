"""The format since PyTorch 1.6: a zip archive of data.pkl, and of each storage under data/."""

import os
import struct
import zipfile
import zlib
from collections.abc import Iterable
from typing import Any

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid
from lmmc._ops.io.formats.streams import ALIGNMENT, Source, read_into
from lmmc._ops.io.formats.zips import EXTRA_FIELD, PADDING_ID, check_member, naming_damage
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

LOCAL, CENTRAL = struct.Struct("<4s5H3I2H"), struct.Struct("<4s6H3I5H2I")
END64, LOCATOR = struct.Struct("<4sQ2H2I4Q"), struct.Struct("<4sIQI")
END = struct.Struct("<4s4H2IH")
SIZES, SIZES_AND_OFFSET = struct.Struct("<2H2Q"), struct.Struct("<2H3Q")  # zip64's extra fields
ZIP64, IN_ZIP64 = 45, 2**32 - 1  # the version, and what stands for a number in those fields
STORED_IN_1980 = 0, 0, 0, 33  # the flags, the method, the time and the date
IS_FOLDER = 0x10  # among a member's attributes
LATEST_VERSION = 10
PICKLE_EXPANSION = 32  # a byte of a pickle can become an object of some hundred


def write(file: Any, members: Iterable[tuple[str, Any]]) -> None:
    """Unlike zipfile, it puts each size before its data without a seek, so `end_of` can work."""
    offset, directory = 0, []
    for path, contents in members:
        name, size = f"archive/{path}".encode(), memoryview(contents).nbytes
        facts = ZIP64, *STORED_IN_1980, zlib.crc32(contents), IN_ZIP64, IN_ZIP64, len(name)
        padding = -(offset + LOCAL.size + len(name) + SIZES.size + EXTRA_FIELD.size) % ALIGNMENT
        extra = SIZES.pack(1, 16, size, size) + EXTRA_FIELD.pack(PADDING_ID, padding)
        header = LOCAL.pack(b"PK\3\4", *facts, len(extra) + padding) + name + extra + bytes(padding)
        file.write(header)
        file.write(contents)
        entry = CENTRAL.pack(b"PK\1\2", ZIP64, *facts, SIZES_AND_OFFSET.size, 0, 0, 0, 0, IN_ZIP64)
        directory.append(entry + name + SIZES_AND_OFFSET.pack(1, 24, size, size, offset))
        offset += len(header) + size
        del contents  # before the next is made
    count, size = len(directory), file.write(b"".join(directory))
    file.write(
        END64.pack(b"PK\6\6", END64.size - 12, ZIP64, ZIP64, 0, 0, count, count, size, offset)
        + LOCATOR.pack(b"PK\6\7", 0, offset + size, 1)
        + END.pack(b"PK\5\6", 0, 0, *[min(count, 2**16 - 1)] * 2, IN_ZIP64, IN_ZIP64, 0)
    )


def end_of(source: Source) -> int:
    """Where an archive ends that `write` made. Any other must come last in its file."""
    position, trailer = source.start, END64.size + LOCATOR.size + END.size
    while not source.is_whole and position + LOCAL.size <= source.end:
        source.file.seek(position)
        magic, *_, size, name_bytes, extra_bytes = LOCAL.unpack(source.file.read(LOCAL.size))
        if magic != b"PK\3\4":
            break
        extra = source.file.read(name_bytes + SIZES.size)[name_bytes:]
        if size != IN_ZIP64 or len(extra) < SIZES.size:
            return source.end
        position += LOCAL.size + name_bytes + extra_bytes + SIZES.unpack(extra)[-1]
    while not source.is_whole and position + trailer <= source.end:
        source.file.seek(position)
        fields = CENTRAL.unpack(source.file.read(CENTRAL.size))
        if fields[0] != b"PK\1\2":
            return position + trailer if fields[0] == b"PK\6\6" else source.end
        position += CENTRAL.size + sum(fields[10:13])
    return source.end


class Window:
    """A file up to some byte, since zipfile finds an archive from the end."""

    def __init__(self, file: Any, end: int) -> None:
        self.file, self.end, self.tell, self.seekable = file, end, file.tell, file.seekable

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> None:
        offset += {os.SEEK_SET: 0, os.SEEK_CUR: self.tell(), os.SEEK_END: self.end}[whence]
        self.file.seek(min(max(offset, 0), self.end))

    def read(self, count: int = -1) -> Any:
        left = self.end - self.tell()
        return self.file.read(left if count < 0 else min(count, left))


def directory_of(source: Source, end: int) -> zipfile.ZipFile:
    with naming_damage():
        return zipfile.ZipFile(Window(source.file, end))  # type: ignore[call-overload,no-any-return]


def is_pickle(name: str) -> bool:
    return name.partition("/")[2] == "data.pkl"


def is_checkpoint(source: Source) -> bool:
    """Whether a zip archive is one, rather than an .npz."""
    start = source.peek(LOCAL.size + 2**10)
    first = start[LOCAL.size :][: int.from_bytes(start[26:28], "little")].decode("latin1")
    try:
        names = (
            [first] if first.endswith(".npy") else directory_of(source, end_of(source)).namelist()
        )
    except Error:
        names = []
    source.file.seek(source.start)
    return any(map(is_pickle, [first, *names])) and not (
        any(name.endswith(".npy") for name in names) and first in names
    )


class Archive:
    def __init__(self, source: Source) -> None:
        self.source, self.end = source, end_of(source)
        self.zip = directory_of(source, self.end)
        members = self.zip.infolist()
        if min((member.header_offset for member in members), default=source.start) != source.start:
            raise invalid("it has several archives; those that lmmc wrote load in turn once open")
        # Members that overlap could otherwise make a small file stand for any amount of data.
        if sum(member.compress_size for member in members) > self.end - source.start:
            raise invalid("its members claim more bytes than the archive has")
        self.members = {member.filename: member for member in members}
        if len(self.members) < len(members):
            raise invalid("two of its members have the same name")
        self.folder = next(filter(is_pickle, self.members), "").partition("/")[0]
        if f"{self.folder}/constants.pkl" in self.members:
            raise invalid("it is a TorchScript program; save its state_dict() from PyTorch")
        version, order = self.note("version", b"3"), self.note("byteorder", b"little")
        if not version.isdigit() or int(version) > LATEST_VERSION:
            message = f"this lmmc reads versions up to {LATEST_VERSION}, not {version!r}"
            raise error(Status.NOT_IMPLEMENTED, message)
        if order not in (b"little", b"big"):
            raise invalid(f"its byte order is {order!r}")
        self.is_big_endian = order == b"big"

    def member(self, name: str) -> zipfile.ZipInfo:
        if (member := self.members.get(f"{self.folder}/{name}")) is None:
            raise invalid(f"it seems to be a PyTorch checkpoint, but lacks {name!r}")
        if member.external_attr & IS_FOLDER:
            raise invalid(f"{name!r} is marked as a folder")
        check_member(member, self.end)
        return member

    def note(self, name: str, default: bytes) -> bytes:
        if f"{self.folder}/{name}" not in self.members:
            return default
        if self.member(name).file_size > 100:
            raise invalid(f"its {name} is too long")
        return bytes(memoryview(self.contents(name))).strip()  # type: ignore[arg-type]

    def pickle(self, is_trusted: bool) -> bytes:
        member = self.member("data.pkl")
        if not is_trusted and member.file_size > PICKLE_EXPANSION * member.compress_size + 2**16:
            raise invalid(f"its pickle is compressed over {PICKLE_EXPANSION} times")
        return bytes(memoryview(self.contents("data.pkl")))  # type: ignore[arg-type]

    def size_of(self, key: str) -> int:
        return self.member(f"data/{key}").file_size

    def read(self, key: str) -> Tensor:
        return self.contents(f"data/{key}", may_map=True)

    def contents(self, name: str, may_map: bool = False) -> Tensor:
        member, file = self.member(name), self.source.file
        with naming_damage(), self.zip.open(member) as stream:
            start, size = file.tell(), member.file_size  # opening it has checked its header
            if member.compress_type != zipfile.ZIP_STORED:
                read_into(stream, raw := _ops.empty(size, dtype=dtypes.uint8))
                return raw
        if start + size > self.end:
            raise invalid(f"it ends inside {name!r}")
        if may_map and self.source.map is not None and start % dtypes.complex128.itemsize == 0:
            return _ops.frombuffer(self.source.map[start : start + size], dtype=dtypes.uint8)
        read_into(file, raw := _ops.empty(size, dtype=dtypes.uint8))
        if member.CRC and member.CRC != zlib.crc32(raw):  # type: ignore[arg-type]
            raise invalid(f"{name!r} fails its CRC")  # PyTorch can be told to leave that 0
        return raw
