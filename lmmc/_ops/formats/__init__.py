"""The file formats, chosen by suffix. This package is imported on first use."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._ops.exchange import mark_read_only  # type: ignore[import-not-found]
from lmmc._ops.formats import npy, npz, quantized, safetensors
from lmmc._ops.formats.files import replacing, true_kind
from lmmc._ops.formats.quantized import Stored
from lmmc._ops.precision import NOT_IN_NUMPY
from lmmc._ops.quantized import QuantizedTensor
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

# The name under which a format of named tensors holds a bare one.
LONE = "__tensor__"

# The dtypes that each format cannot hold, and a format that can.
GAPS = {
    ".npy": (NOT_IN_NUMPY, ".safetensors"),
    ".npz": (NOT_IN_NUMPY, ".safetensors"),
    ".safetensors": ((dtypes.complex128,), ".npz"),
}


def parse_path(op: str, path: object) -> tuple[Path, str]:
    if not isinstance(path, str | bytes | os.PathLike):
        raise wrong_type(op, "a path", path)
    parsed = Path(os.fsdecode(path))
    if parsed.suffix.lower() not in GAPS:
        raise invalid(f"{op}: {parsed.name!r} must end in .npy, .npz or .safetensors")
    return parsed, parsed.suffix.lower()


def check_text(text: object, what: str) -> None:
    if not isinstance(text, str):
        raise wrong_type("save", f"a str for each {what}", text)
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise invalid(f"save: the {what} {text!r} is not valid Unicode")


def named_tensors(obj: object, suffix: str) -> dict[str, Stored]:
    if isinstance(obj, Tensor | QuantizedTensor):
        tensors = {LONE: obj}
    elif not isinstance(obj, Mapping):
        raise wrong_type("save", "a Tensor or a dict of them", obj)
    elif suffix == ".npy":
        raise invalid("save: .npy holds one tensor; use .npz or .safetensors for a dict")
    elif LONE in obj:
        raise invalid(f"save: the name {LONE!r} is reserved for a tensor saved alone")
    else:
        tensors = dict(obj)
    missing, alternative = GAPS[suffix]
    for name, tensor in tensors.items():
        check_text(name, "name")
        if isinstance(tensor, QuantizedTensor):
            if suffix != ".safetensors":
                message = f"save: {suffix} cannot hold quantized weights; .safetensors can"
                raise error(Status.UNSUPPORTED_DTYPE, message)
        elif not isinstance(tensor, Tensor):
            raise wrong_type("save", f"a Tensor for {name!r}", tensor)
        elif tensor.dtype in missing:
            message = f"save: {suffix} cannot hold {tensor.dtype}; {alternative} can"
            raise error(Status.UNSUPPORTED_DTYPE, message)
    return tensors


def save(obj: object, path: object, metadata: Mapping[str, str] | None) -> None:
    target, suffix = parse_path("save", path)
    named = named_tensors(obj, suffix)
    if metadata is not None:
        if suffix != ".safetensors":
            raise invalid(f"save: {suffix} cannot hold metadata; .safetensors can")
        if not isinstance(metadata, Mapping):
            raise wrong_type("save", "a dict as metadata", metadata)
        for text in (*metadata, *metadata.values()):
            check_text(text, "metadata key and value")
    tensors, metadata = quantized.taken_apart(named, metadata)
    with replacing(target) as file:
        if suffix == ".npy":
            npy.write(file, tensors[LONE])
        elif suffix == ".npz":
            npz.write(file, tensors)
        else:
            safetensors.write(file, tensors, metadata)


@contextmanager
def reading(path: object) -> Iterator[tuple[BinaryIO, str]]:
    """The open file and its suffix. A refusal comes out with the file's name."""
    source, suffix = parse_path("load", path)
    with source.open("rb") as file:
        try:
            yield file, suffix
        except Error as cause:
            kind = true_kind(file, suffix)
            reason = f"it seems to be {kind}, not a {suffix} file" if kind else cause
            raise error(cause.status, f"load: {str(source)!r}: {reason}") from None


def load(path: object, mapped: bool) -> Stored | dict[str, Stored]:
    metadata: dict[str, str] = {}
    with reading(path) as (file, suffix):
        if suffix == ".npy":
            tensors = {LONE: npy.read(file, mapped)}
        elif suffix == ".npz":
            tensors = npz.read(file, mapped)
        else:
            header = safetensors.read_header(file)
            tensors, metadata = safetensors.read(file, header, mapped), header.metadata
        named = quantized.put_together(tensors, metadata)
    if mapped:  # those that had to be copied too, so that no program depends on a file's alignment
        for tensor in tensors.values():
            mark_read_only(tensor)
    return named[LONE] if list(named) == [LONE] else named


def load_metadata(path: object) -> dict[str, str]:
    with reading(path) as (file, suffix):
        metadata = safetensors.read_header(file).metadata if suffix == ".safetensors" else {}
    metadata.pop(quantized.KEY, None)
    return metadata
