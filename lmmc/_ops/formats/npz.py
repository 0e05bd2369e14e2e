"""NumPy's .npz format: a zip archive of .npy files."""

import itertools
import struct
import zipfile
import zlib
from typing import BinaryIO

from lmmc._errors import Error, error, invalid
from lmmc._ops.formats import npy
from lmmc._ops.formats.files import ALIGNMENT, map_of, size_of
from lmmc._tensor.tensor import Tensor

LOCAL_HEADER = struct.Struct("<26xHH")  # which ends with the lengths of the name and extra fields
EXTRA_FIELD = struct.Struct("<HH")  # an id and a length
PADDING_ID = 0x6D6C  # readers skip a field that they do not know
ZIP64_FIELD_BYTES = 20
LONGEST_NAME = 65535
# The most bytes that one stored byte can stand for, under each method that NumPy writes.
EXPANSION = {zipfile.ZIP_STORED: 1, zipfile.ZIP_DEFLATED: 1032}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, struct.error)


def is_shadow(member: zipfile.ZipInfo) -> bool:
    """macOS adds one for each file, under that file's suffix."""
    return member.filename.startswith("__MACOSX/")


def is_array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    """Archives made by hand also hold folders, notes, and arrays without their suffix."""
    if member.filename.endswith(".npy"):
        return True
    with archive.open(member) as stream:
        return stream.read(len(npy.MAGIC)) == npy.MAGIC


def check_member(member: zipfile.ZipInfo, archive_size: int) -> None:
    if member.compress_type not in EXPANSION or member.flag_bits & 1:
        raise invalid("it is encrypted, or compressed by a method other than deflate")
    if (
        not 0 <= member.header_offset <= archive_size - member.compress_size
        or member.file_size > member.compress_size * EXPANSION[member.compress_type]
    ):
        raise invalid(f"it claims {member.file_size:,} bytes, which the archive cannot hold")


def contents_of(member: zipfile.ZipInfo, archive: memoryview | None) -> memoryview | None:
    if archive is None or member.compress_type != zipfile.ZIP_STORED:
        return None
    lengths = LOCAL_HEADER.unpack_from(archive, member.header_offset)
    start = member.header_offset + LOCAL_HEADER.size + sum(lengths)
    return archive[start : start + member.file_size]


def read_members(archive: zipfile.ZipFile, file: BinaryIO, mapped: bool) -> dict[str, Tensor]:
    whole = map_of(file) if mapped else None
    tensors = {}
    members = list(itertools.filterfalse(is_shadow, archive.infolist()))
    for member in members:
        try:
            check_member(member, size_of(file))
            if is_array(archive, member):
                with archive.open(member) as stream:
                    tensor = npy.read_stream(stream, member.file_size, contents_of(member, whole))
                tensors[member.filename.removesuffix(".npy")] = tensor
        except Error as cause:
            raise error(cause.status, f"{member.filename!r}: {cause}") from None
    if members and not tensors:
        raise invalid(f"it holds no .npy file, only others such as {members[0].filename!r}")
    return tensors


def read(file: BinaryIO, mapped: bool) -> dict[str, Tensor]:
    try:
        with zipfile.ZipFile(file) as archive:
            return read_members(archive, file, mapped)
    except Error:
        raise
    except DAMAGE as cause:
        raise invalid(f"not a whole zip archive: {str(cause) or 'it ends early'}") from None


def aligned_member(name: str, offset: int) -> zipfile.ZipInfo:
    """A member to write at `offset`, whose header is padded so that its data can be mapped."""
    member = zipfile.ZipInfo(f"{name}.npy")
    name_bytes = len(member.filename.encode())
    if "\0" in name or name_bytes > LONGEST_NAME or is_shadow(member):
        raise invalid(f"save: .npz cannot hold the name {name[:80]!r}; .safetensors can")
    padding = -(offset + LOCAL_HEADER.size + name_bytes + EXTRA_FIELD.size + ZIP64_FIELD_BYTES)
    padding %= ALIGNMENT
    member.extra = EXTRA_FIELD.pack(PADDING_ID, padding) + bytes(padding)
    return member


def write(file: BinaryIO, tensors: dict[str, Tensor]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, tensor in tensors.items():
            with archive.open(aligned_member(name, file.tell()), "w", force_zip64=True) as stream:
                npy.write(stream, tensor)
