"""NumPy's .npz format: a zip archive of .npy files."""

import itertools
import struct
import zipfile
from typing import IO, Any, BinaryIO

from lmmc import _ops
from lmmc._errors import Error, error, invalid
from lmmc._ops.io.formats import npy
from lmmc._ops.io.formats.streams import ALIGNMENT, Source
from lmmc._ops.io.formats.unsupported import Unsupported, unsupported
from lmmc._ops.io.formats.zips import EXTRA_FIELD, PADDING_ID, check_member, naming_damage
from lmmc._tensor import dtypes

LOCAL_HEADER = struct.Struct("<26xHH")  # which ends with the lengths of the name and extra fields
ZIP64_FIELD_BYTES = 20
LONGEST_NAME = 65535


def is_shadow(member: zipfile.ZipInfo) -> bool:
    """macOS adds one for each file, under that file's suffix."""
    return member.filename.startswith("__MACOSX/")


def is_array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    """Archives made by hand also hold folders, notes, and arrays without their suffix."""
    if member.filename.endswith(".npy"):
        return True
    with archive.open(member) as stream:
        return stream.read(len(npy.MAGIC)) == npy.MAGIC


def contents_of(member: zipfile.ZipInfo, archive: memoryview | None) -> memoryview | None:
    if archive is None or member.compress_type != zipfile.ZIP_STORED:
        return None
    lengths = LOCAL_HEADER.unpack_from(archive, member.header_offset)
    start = member.header_offset + LOCAL_HEADER.size + sum(lengths)
    return archive[start : start + member.file_size]


def read_member(stream: IO[bytes], name: str, size: int, contents: memoryview | None) -> Any:
    header = npy.read_header(stream)
    if npy.is_for_tensor(header.dtype) or npy.is_for_numpy(header.dtype):
        size = npy.checked_size(stream, header, size, is_whole=True)
        return npy.entry_from(header, npy.read_bytes(stream, size, contents))
    stream.seek(0)
    raw = _ops.frombuffer(npy.read_bytes(stream, size, contents), dtype=dtypes.uint8)
    return unsupported("npz", name, str(header.dtype), header.shape, raw)


def read_members(archive: zipfile.ZipFile, source: Source) -> dict[str, Any]:
    offsets = [member.header_offset for member in archive.infolist()]
    # An archive is found from the end of its file.
    if not source.is_whole and min(offsets, default=archive.start_dir) != source.start:
        raise invalid("another archive follows it; a .npz must come last in its file")
    entries = {}
    members = list(itertools.filterfalse(is_shadow, archive.infolist()))
    for member in members:
        try:
            check_member(member, source.end)
            if is_array(archive, member):
                name = member.filename.removesuffix(".npy")
                with archive.open(member) as stream:
                    contents = contents_of(member, source.map)
                    entries[name] = read_member(stream, name, member.file_size, contents)
        except Error as cause:
            raise error(cause.status, f"{member.filename!r}: {cause}") from None
    if members and not entries:
        raise invalid(f"it holds no .npy file, only others such as {members[0].filename!r}")
    source.file.seek(source.end)
    return entries


def read(source: Source) -> dict[str, Any]:
    with naming_damage(), zipfile.ZipFile(source.file) as archive:
        return read_members(archive, source)


def member_for(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(f"{name}.npy")
    if "\0" in name or len(member.filename.encode()) > LONGEST_NAME or is_shadow(member):
        raise invalid(f"save: .npz cannot hold the name {name[:80]!r}; .safetensors can")
    return member


def align(member: zipfile.ZipInfo, offset: int) -> None:
    """Pads the header of a member to write at `offset`, so that its data can be mapped."""
    name_bytes = len(member.filename.encode())
    padding = -(offset + LOCAL_HEADER.size + name_bytes + EXTRA_FIELD.size + ZIP64_FIELD_BYTES)
    padding %= ALIGNMENT
    member.extra = EXTRA_FIELD.pack(PADDING_ID, padding) + bytes(padding)


def write(file: BinaryIO, entries: dict[str, Any]) -> None:
    members = [(member_for(name), entry) for name, entry in entries.items()]
    with zipfile.ZipFile(file, "w") as archive:
        for member, entry in members:
            align(member, file.tell())
            with archive.open(member, "w", force_zip64=True) as stream:
                if isinstance(entry, Unsupported):
                    stream.write(entry.raw.numpy().data)
                else:
                    npy.write(stream, entry)
