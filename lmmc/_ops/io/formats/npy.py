"""NumPy's .npy format. NumPy writes it and parses its header, whose claims this checks."""

import io
import math
import os
from typing import IO, Any, NamedTuple

import numpy
from numpy.lib import format as numpy_format

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid
from lmmc._ops.io.formats.streams import MAX_RANK, Sink, Source, read_into
from lmmc._tensor.tensor import Tensor

MAGIC = numpy_format.MAGIC_PREFIX
LENGTH_BYTES = {(1, 0): 2, (2, 0): 4, (3, 0): 4}  # by version
HEADER_LIMIT = 10_000  # NumPy's own; one that describes numbers needs a few hundred bytes


class Header(NamedTuple):
    shape: tuple[int, ...]
    is_fortran: bool
    dtype: Any


def parse_header(file: IO[bytes]) -> Header:
    version = numpy_format.read_magic(file)
    if version not in LENGTH_BYTES:
        raise ValueError(f"its version is {version[0]}.{version[1]}, not 1.0, 2.0 or 3.0")
    length = int.from_bytes(file.read(LENGTH_BYTES[version]), "little")
    if length > HEADER_LIMIT:
        raise ValueError(f"it claims {length:,} bytes; the limit is {HEADER_LIMIT:,}")
    text = file.read(length)
    if len(text) < length:
        raise ValueError("the file ends inside it")
    if version == (3, 0):  # which differs from the others by being UTF-8
        text = text.decode().encode("ascii", "backslashreplace")
    as_2_0 = io.BytesIO(len(text).to_bytes(LENGTH_BYTES[2, 0], "little") + text)
    return Header(*numpy_format.read_array_header_2_0(as_2_0))


def is_for_tensor(dtype: Any) -> bool:
    return dtype.kind in "biufc" and dtype.char not in "gG"


def is_for_numpy(dtype: Any) -> bool:
    """Text, dates, records and long doubles, which are plain data but fit no tensor."""
    is_plain = dtype.kind in "SUMm" or dtype.char in "gG" or dtype.names is not None
    return is_plain and dtype.itemsize > 0 and not dtype.hasobject


def check_dtype(dtype: Any) -> None:
    if is_for_tensor(dtype):
        return
    if dtype.kind == "V" and not dtype.names and dtype.itemsize in (1, 2):
        reason = "raw bytes, as NumPy saves bfloat16 and float8; .safetensors keeps those dtypes"
    elif dtype.kind in "fc":
        reason = "long doubles, which lmmc lacks; only numpy.load can read that"
    else:
        held = "pickled objects" if dtype.hasobject else dtype
        reason = f"{held}, not numbers; only numpy.load can read that"
    raise error(Status.UNSUPPORTED_DTYPE, f"it holds {reason}")


def read_header(file: IO[bytes]) -> Header:
    try:
        header = parse_header(file)
    except OSError:
        raise
    except Exception as cause:  # NumPy evaluates the header, which can raise nearly anything
        raise invalid(f"not a valid .npy header: {cause}") from None
    if not all(type(n) is int and 0 <= n < 2**63 for n in header.shape):
        raise invalid(f"no array has the shape {header.shape}")
    return header


def checked_size(file: IO[bytes], header: Header, end: int, is_whole: bool) -> int:
    """The size of the data, which starts at the file's position."""
    claimed: int = math.prod(header.shape) * header.dtype.itemsize
    present = end - file.tell()
    if claimed == present or (claimed < present and not is_whole):
        return claimed
    if claimed < present:
        file.seek(claimed, os.SEEK_CUR)
        if file.read(len(MAGIC)) == MAGIC:
            raise invalid("it holds several arrays; load them in turn from an open, seekable file")
    raise invalid(
        f"the header claims shape {header.shape} of {header.dtype}, or {claimed:,} bytes, "
        f"but {present:,} follow it"
    )


def read_bytes(file: IO[bytes], count: int, contents: memoryview | None) -> Any:
    """The next bytes. They are shared with `contents`, a map of the file, if that is given."""
    if contents is not None:
        return contents[file.tell() :][:count]
    data = numpy.empty(count, numpy.uint8)
    read_into(file, data)
    return data


def entry_from(header: Header, data: Any) -> Any:
    """A tensor, or a NumPy array if no tensor has the dtype."""
    try:
        array = numpy.frombuffer(data, header.dtype)
        array = array.reshape(header.shape, order="F" if header.is_fortran else "C")
    except ValueError as cause:
        raise invalid(f"not a valid .npy file: {cause}") from None
    if not is_for_tensor(header.dtype):
        return array
    if array.ndim > MAX_RANK:
        raise invalid(f"rank {array.ndim} is above the limit of {MAX_RANK}")
    return _ops.as_tensor(array)


def read(source: Source) -> Any:
    file = source.file
    header = read_header(file)
    check_dtype(header.dtype)
    start, size = file.tell(), checked_size(file, header, source.end, source.is_whole)
    data = read_bytes(file, size, source.map)
    file.seek(start + size)
    return entry_from(header, data)


def write(file: IO[bytes], entry: Any) -> None:
    array = entry.numpy(force=True) if isinstance(entry, Tensor) else entry
    # Given the file itself, NumPy would write through C's buffer, and miss a failure to flush that.
    numpy_format.write_array(Sink(file), array, allow_pickle=False)
