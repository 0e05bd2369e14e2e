"""The .npy reader, against `numpy.load`."""

import io
import math
import warnings
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import lmmc
from fuzzing.files import contents_of, damaged, loaded
from fuzzing.inputs import MAX_RANK, NUMPY_DTYPES, draw_shape, near, rarely

SUFFIX = ".npy"
MAGIC = b"\x93NUMPY"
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


def expected_from(whole: bytes) -> Any:
    """What NumPy reads, as `contents_of` gives it. None if it refuses, or if lmmc should."""
    if whole.startswith(MAGIC + b"\3\0"):  # which only encodes the names of fields differently
        whole = MAGIC + b"\2" + whole[len(MAGIC) + 1 :]
    file = io.BytesIO(whole)
    try:
        with warnings.catch_warnings(action="ignore"):
            major, _ = np.lib.format.read_magic(file)
            shape, _, dtype = getattr(np.lib.format, f"read_array_header_{major}_0")(file)
            file.seek(0)
            array = np.lib.format.read_array(file)
    except Exception:
        return None
    # By accident NumPy reads some sizes below zero, and some elements that are arrays.
    if array.shape != shape or dtype.name not in NUMPY_DTYPES:
        return None
    if file.read(1) or array.ndim > MAX_RANK:
        return None
    native = array if array.dtype.isnative else array.byteswap()
    return array.dtype.name, array.shape, native.tobytes()


def check(path: Path) -> bool:
    result, expected = loaded(path), expected_from(path.read_bytes())
    if isinstance(result, lmmc.Error):
        assert expected is None, result
        return False
    assert contents_of(result) == expected
    return True
