"""What the formats that are zip archives share."""

import contextlib
import struct
import zipfile
import zlib
from collections.abc import Iterator

from lmmc._errors import Error, invalid

EXTRA_FIELD = struct.Struct("<HH")  # an id and a length
PADDING_ID = 0x6D6C  # readers skip a field that they do not know
# The most bytes that one stored byte can stand for, under each method that is read.
EXPANSION = {zipfile.ZIP_STORED: 1, zipfile.ZIP_DEFLATED: 1032}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, struct.error)


@contextlib.contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except DAMAGE as cause:
        raise invalid(f"not a whole zip archive: {str(cause) or 'it ends early'}") from None


def check_member(member: zipfile.ZipInfo, archive_size: int) -> None:
    if member.compress_type not in EXPANSION or member.flag_bits & 1:
        raise invalid("it is encrypted, or compressed by a method other than deflate")
    if (
        not 0 <= member.header_offset <= archive_size - member.compress_size
        or member.file_size > member.compress_size * EXPANSION[member.compress_type]
    ):
        raise invalid(f"it claims {member.file_size:,} bytes, which the archive cannot hold")
