"""What the targets that are files share."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import lmmc
from fuzzing.inputs import near, rarely
from lmmc._ops.io.formats.unsupported import Unsupported


def damaged(rng: Random, data: bytes, words: Sequence[bytes]) -> bytes:
    """With a few bytes changed, cut or repeated, or with words of the format put in."""
    result = bytearray(data)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        start, width = rng.randint(0, len(result)), rng.choice([1, 1, 2, 4, 8])
        old, origin = result[start : start + width], rng.randint(0, len(result))
        number = near(rng, int.from_bytes(old, "little")) % 256**width
        kinds = [
            rng.randbytes(width), number.to_bytes(width, "little"), b"", rng.choice(words),
            rng.choice(words) + old, result[origin : origin + rng.randrange(60)] + old,
        ]  # fmt: skip
        result[start : None if rarely(rng) else start + width] = rng.choice(kinds)
    return bytes(result)


def contents_of(value: Any) -> Any:
    """Something to compare: the dtype, shape and bytes of each tensor."""
    if isinstance(value, dict):
        return {name: contents_of(item) for name, item in value.items()}
    if isinstance(value, lmmc.QuantizedTensor):
        return repr(value), contents_of(value._codes), contents_of(value._scales)
    if isinstance(value, Unsupported):
        return value.dtype, value.shape, value.raw.numpy().tobytes()
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    data = value.contiguous().view(-1).view(lmmc.uint8).numpy().tobytes()
    return str(value.dtype).removeprefix("lmmc."), tuple(value.shape), data


def loaded(path: Path) -> Any:
    """What `lmmc.load` gives, or its refusal, which must not depend on `mmap`."""
    read, mapped = outcome(path, False), outcome(path, True)
    if isinstance(read, lmmc.Error):
        # A mapped archive skips the checksums.
        assert isinstance(mapped, lmmc.Error) or "CRC" in str(read), f"only unmapped: {read}"
    else:
        assert not isinstance(mapped, lmmc.Error), f"only mapped: {mapped}"
        assert contents_of(read) == contents_of(mapped)
    return read


def outcome(path: Path, mmap: bool) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # NumPy's, about odd headers
            return lmmc.load(path, mmap=mmap)
    except lmmc.Error as refusal:
        assert path.name in str(refusal) and not isinstance(refusal, MemoryError), refusal
        return refusal.with_traceback(None)
