"""The .npy readers of Python and C, against `numpy.load`."""

import io
import math
import re
import warnings
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import lmmc
from fuzzing.c_reader import read_in_c
from fuzzing.files import contents_of, damaged, loaded
from fuzzing.inputs import MAX_RANK, NUMPY_DTYPES, draw_shape, near, rarely

SUFFIX = ".npy"
MAGIC = b"\x93NUMPY"
# A header as writers make them. C need not read every other that Python can evaluate.
FIELD = rb"'descr': '[<>=|][biufc][1-9]\d?'|'fortran_order': \w+|'shape': \(((0|[1-9]\d*),? ?)*\)"
PLAIN = re.compile(rb"(?s).{10}(..)?\{((%b), ){2}(%b)\} *\n(?![^\0]*#)" % (FIELD, FIELD))
JUNK: list[Any] = [
    None, True, 0, 1.0, "", "O", "U2", "V2", "M8[s]", "g", ">g", ">G", "2f4", "f4,f4", "float", "?",
    [("a", "<f4")], ("<f4", (2,)), ("<i4", "<f4"), [], [2], (), (True,), (1.0,), {},
]  # fmt: skip
WORDS = [*(bytes([character]) for character in b" \n\0{}(),:'\\#-L019<>|\xff"), b"(" * 300, MAGIC]


def draw(rng: Random, risk: float = 1) -> bytes:
    dtype, shape = np.dtype(rng.choice(NUMPY_DTYPES)), list(draw_shape(rng))
    descr = rng.choice("<<>=|") + dtype.str[1:]
    data = rng.randbytes(math.prod(shape) * dtype.itemsize)
    if rarely(rng, 0.15 * risk):
        shape.insert(rng.randint(0, len(shape)), near(rng, 1))
    fields = {"descr": descr, "fortran_order": rarely(rng, 0.3), "shape": tuple(shape)}
    if rarely(rng, 0.2 * risk):
        fields[rng.choice([*fields, "descr", "other"])] = rng.choice(JUNK)
    header = repr(dict(rng.sample(list(fields.items()), len(fields)))).encode()
    header += b" " * rng.randrange(64) + b"\n"
    if rarely(rng, 0.2 * risk):
        header = damaged(rng, header, WORDS)
    version = rng.choice([b"\1\0", b"\1\0", b"\2\0", b"\3\0"])
    whole = MAGIC + version + len(header).to_bytes(2 if version[0] == 1 else 4, "little")
    whole += header + data
    return damaged(rng, whole, WORDS) if rarely(rng, 0.15 * risk) else whole


def header_in(file: io.BytesIO) -> tuple[Any, Any]:
    """The shape and the dtype. Only `read_array` would read a header of version 3.0."""
    version = np.lib.format.read_magic(file)
    length = int.from_bytes(file.getvalue()[8:12], "little")
    if version == (3, 0):
        file.getvalue()[12 : 12 + length].decode()
    major = {(1, 0): 1, (2, 0): 2, (3, 0): 2}[version]
    shape, _, dtype = getattr(np.lib.format, f"read_array_header_{major}_0")(file)
    return shape, dtype


def expected_from(whole: bytes, in_archive: bool = False) -> Any:
    """What NumPy reads, as `contents_of` gives it. None if it refuses, or if lmmc should."""
    file = io.BytesIO(whole)
    try:
        with warnings.catch_warnings(action="ignore"):
            shape, dtype = header_in(file)
            is_opaque = (
                dtype.hasobject or not dtype.itemsize or dtype.kind == "V" and not dtype.names
            )
            if in_archive and is_opaque and all(type(n) is int and 0 <= n < 2**63 for n in shape):
                return str(dtype), shape, whole
            file = io.BytesIO(whole.replace(MAGIC + b"\3", MAGIC + b"\2", whole[6] == 3))
            array = np.lib.format.read_array(file)
    except Exception:
        return None
    # By accident NumPy reads some sizes below zero, and some elements that are arrays.
    if array.shape != shape or file.read(1) or is_opaque:
        return None
    if dtype.name not in NUMPY_DTYPES:
        return (dtype, shape, array.tobytes()) if in_archive else None
    native = array if array.dtype.isnative else array.byteswap()
    return (array.dtype.name, array.shape, native.tobytes()) if array.ndim <= MAX_RANK else None


def check(path: Path) -> bool:
    result, expected = loaded(path), expected_from(path.read_bytes())
    if (in_c := read_in_c(path)) is None:
        assert expected is None or not PLAIN.match(path.read_bytes())
    elif expected is not None:  # C is the less strict about blanks
        assert in_c == {"__tensor__": expected}
    if isinstance(result, lmmc.Error):
        assert expected is None, result
        return False
    assert contents_of(result) == expected
    return True
