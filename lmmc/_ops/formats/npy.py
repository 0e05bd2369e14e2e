"""NumPy's .npy format. NumPy writes it and parses its header, whose claims this checks."""

import math
import os
from typing import IO, Any, BinaryIO, NamedTuple

import numpy
from numpy.lib import format as numpy_format

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid
from lmmc._ops.formats.files import MAX_RANK, map_of, size_of
from lmmc._tensor.tensor import Tensor

MAGIC = numpy_format.MAGIC_PREFIX
LENGTH_BYTES = {(1, 0): 2, (2, 0): 4, (3, 0): 4}  # by version
HEADER_LIMIT = 10_000  # NumPy's own; one that describes numbers needs a few hundred bytes
CHUNK_BYTES = 2**18  # a member of an archive passes through a temporary of this size


class Header(NamedTuple):
    shape: tuple[int, ...]
    is_fortran: bool
    dtype: Any


def parse_header(file: IO[bytes]) -> Header:
    version = numpy_format.read_magic(file)
    if version not in LENGTH_BYTES:
        raise ValueError(f"its version is {version[0]}.{version[1]}, not 1.0, 2.0 or 3.0")
    start = file.tell()
    length = int.from_bytes(file.read(LENGTH_BYTES[version]), "little")
    if length > HEADER_LIMIT:
        raise ValueError(f"it claims {length:,} bytes; the limit is {HEADER_LIMIT:,}")
    file.seek(start)
    if version == (1, 0):
        return Header(*numpy_format.read_array_header_1_0(file))
    return Header(*numpy_format.read_array_header_2_0(file))  # 3.0 differs only for records


def check_dtype(dtype: Any) -> None:
    if dtype.kind in "biufc" and dtype.char not in "gG":
        return
    if dtype.kind == "V" and not dtype.names and dtype.itemsize in (1, 2):
        reason = "raw bytes, as NumPy saves bfloat16 and float8; .safetensors keeps those dtypes"
    elif dtype.kind in "fc":
        reason = "long doubles, which lmmc lacks; only numpy.load can read that"
    else:
        held = "pickled objects" if dtype.hasobject else dtype
        reason = f"{held}, not numbers; only numpy.load can read that"
    raise error(Status.UNSUPPORTED_DTYPE, f"it holds {reason}")


def checked_header(file: IO[bytes], size: int) -> Header:
    """Leaves the file at its data, which is all of the rest of its `size` bytes."""
    try:
        header = parse_header(file)
    except OSError:
        raise
    except Exception as cause:  # NumPy evaluates the header, which can raise nearly anything
        raise invalid(f"not a valid .npy header: {cause}") from None
    check_dtype(header.dtype)
    if len(header.shape) > MAX_RANK:
        raise invalid(f"rank {len(header.shape)} is above the limit of {MAX_RANK}")
    if not all(type(n) is int and 0 <= n < 2**63 for n in header.shape):
        raise invalid(f"no array has the shape {header.shape}")
    claimed, present = math.prod(header.shape) * header.dtype.itemsize, size - file.tell()
    if claimed < present:
        file.seek(claimed, os.SEEK_CUR)
        if file.read(len(MAGIC)) == MAGIC:
            raise invalid(
                "it holds several arrays; numpy.load reads them in turn from an open file"
            )
    if claimed != present:
        raise invalid(
            f"the header claims shape {header.shape} of {header.dtype}, or {claimed:,} bytes, "
            f"but {present:,} follow it"
        )
    return header


def read_bytes(file: IO[bytes], count: int) -> Any:
    data = numpy.empty(count, numpy.uint8)
    for start in range(0, count, CHUNK_BYTES):
        chunk = data[start : start + CHUNK_BYTES]
        if file.readinto(chunk) != chunk.size:  # type: ignore[attr-defined]
            raise invalid("it ends inside its data")
    return data


def read_stream(file: IO[bytes], size: int, contents: memoryview | None) -> Tensor:
    """Reads the `size` bytes of a .npy, or shares `contents`, a map of them, if that is given."""
    header = checked_header(file, size)
    data = read_bytes(file, size - file.tell()) if contents is None else contents[file.tell() :]
    try:
        array = numpy.frombuffer(data, header.dtype)
        array = array.reshape(header.shape, order="F" if header.is_fortran else "C")
    except ValueError as cause:
        raise invalid(f"not a valid .npy file: {cause}") from None
    return _ops.as_tensor(array)


def read(file: BinaryIO, mapped: bool) -> Tensor:
    size = size_of(file)
    return read_stream(file, size, map_of(file) if mapped and size else None)


def write(file: IO[bytes], tensor: Tensor) -> None:
    numpy_format.write_array(file, tensor.numpy(force=True), allow_pickle=False)
