"""NumPy's .npy format. NumPy reads and writes it; this checks a file's claims first."""

import math
from typing import IO, Any, BinaryIO, NamedTuple

import numpy
from numpy.lib import format as numpy_format

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid
from lmmc._ops.formats.files import HEADER_LIMIT, map_of, size_of
from lmmc._tensor.tensor import Tensor


class Header(NamedTuple):
    shape: tuple[int, ...]
    is_fortran: bool
    dtype: Any


def parse_header(file: IO[bytes], size: int) -> Header:
    major, _ = numpy_format.read_magic(file)
    start = file.tell()
    length = int.from_bytes(file.read(2 if major == 1 else 4), "little")
    if length > min(size, HEADER_LIMIT):
        raise ValueError(f"it claims {length:,} bytes, in a file of {size:,}; the limit is 100 MB")
    file.seek(start)
    if major == 1:
        return Header(*numpy_format.read_array_header_1_0(file))
    return Header(*numpy_format.read_array_header_2_0(file))


def checked_header(file: IO[bytes], size: int) -> Header:
    """Leaves the file at its data, which is all of the rest of its `size` bytes."""
    try:
        header = parse_header(file, size)
    except OSError:
        raise
    except Exception as cause:  # NumPy evaluates the header, which can raise nearly anything
        raise invalid(f"not a valid .npy header: {cause}") from None
    if header.dtype.kind not in "biufc":
        held = "pickled objects" if header.dtype.hasobject else header.dtype
        message = f"it holds {held}, not numbers; only numpy.load can read that"
        raise error(Status.UNSUPPORTED_DTYPE, message)
    claimed, present = math.prod(header.shape) * header.dtype.itemsize, size - file.tell()
    if claimed != present or min(header.shape, default=0) < 0:
        raise invalid(
            f"the header claims shape {header.shape} of {header.dtype}, or {claimed:,} bytes, "
            f"but {present:,} follow it"
        )
    return header


def read_stream(file: IO[bytes], size: int, contents: memoryview | None) -> Tensor:
    """Reads the `size` bytes of a .npy, or shares `contents`, a map of them, if that is given."""
    header = checked_header(file, size)
    try:
        if contents is None:
            file.seek(0)
            array = numpy_format.read_array(file, allow_pickle=False)
        else:
            array = numpy.frombuffer(contents[file.tell() :], header.dtype)
            array = array.reshape(header.shape, order="F" if header.is_fortran else "C")
    except (ValueError, TypeError, OverflowError) as cause:
        raise invalid(f"not a valid .npy file: {cause}") from None
    return _ops.as_tensor(array)


def read(file: BinaryIO, mapped: bool) -> Tensor:
    size = size_of(file)
    return read_stream(file, size, map_of(file) if mapped and size else None)


def write(file: IO[bytes], tensor: Tensor) -> None:
    numpy_format.write_array(file, tensor.numpy(force=True), allow_pickle=False)
