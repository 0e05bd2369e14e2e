"""Saving. All that a format cannot hold is refused before anything is written."""

from collections.abc import Mapping
from typing import Any

import numpy

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, wrong_type
from lmmc._ops._framework.precision import NOT_IN_NUMPY
from lmmc._ops.io.formats import composites, npy, npz, safetensors
from lmmc._ops.io.formats.composites import Composite
from lmmc._ops.io.formats.files import write_file
from lmmc._ops.io.formats.streams import (
    FORMATS,
    LONE,
    Sink,
    as_path,
    check_binary,
    format_by_suffix,
    name_of,
)
from lmmc._ops.io.formats.unsupported import Unsupported
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor


def check_text(op: str, text: object, what: str) -> None:
    if not isinstance(text, str):
        raise wrong_type(op, f"a str for each {what}", text)
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise invalid(f"{op}: the {what} {text!r} is not valid Unicode")


def check_metadata(op: str, metadata: object, reserved: tuple[str, ...]) -> None:
    if not isinstance(metadata, Mapping | None):
        raise wrong_type(op, "a dict as metadata", metadata)
    for key, value in (metadata or {}).items():
        check_text(op, key, "metadata key")
        check_text(op, value, "metadata value")
        if key in reserved:
            raise invalid(f"{op}: the metadata key {key!r} is reserved")


def as_entry(name: str, value: object) -> Any:
    check_text("save", name, "name")
    if isinstance(value, Tensor | Composite | Unsupported):
        return value
    if type(value) is not numpy.ndarray:  # a subclass may mean more than its elements
        raise wrong_type("save", f"a Tensor for {name!r}", value)
    if value.dtype.hasobject:
        message = f"save: {name!r} holds Python objects, which only a pickle can store"
        raise error(Status.UNSUPPORTED_DTYPE, message)
    return value if npy.is_for_numpy(value.dtype) else _ops.as_tensor(value)


def entries_of(obj: object) -> dict[str, Any]:
    if isinstance(obj, Tensor | Composite):
        return {LONE: obj}
    if not isinstance(obj, Mapping):
        raise wrong_type("save", "a Tensor or a dict of them", obj)
    if LONE in obj:
        raise invalid(f"save: the name {LONE!r} is reserved for a tensor saved alone")
    return {name: as_entry(name, value) for name, value in obj.items()}


def formats_for(entry: Any) -> tuple[str, ...]:
    if isinstance(entry, Unsupported):
        return (entry.format,)
    if isinstance(entry, numpy.ndarray):
        return ("npz",)
    if isinstance(entry, Composite) or entry.dtype in NOT_IN_NUMPY:
        return ("safetensors",)
    return ("npz", "npy") if entry.dtype is dtypes.complex128 else FORMATS


def choose_format(target: object, format: object, entries: dict[str, Any]) -> str:
    if format is not None:
        if not isinstance(format, str):
            raise wrong_type("save", "the name of a format", format)
        if format not in FORMATS:
            raise invalid(f"save: the format must be one of {', '.join(FORMATS)}, not {format!r}")
        return format
    path = as_path(target)
    if named := format_by_suffix(path or name_of(target)):
        return named
    if path and path.suffix:
        raise invalid(
            f"save: {path.name!r} must end in .npy, .npz or .safetensors, or needs format="
        )
    fits = all("safetensors" in formats_for(entry) for entry in entries.values())
    return "safetensors" if fits else "npz"


def check_holds(format: str, entries: dict[str, Any], metadata: object) -> None:
    if format == "npy" and LONE not in entries:
        raise invalid("save: .npy holds one tensor; use .npz or .safetensors for a dict")
    for entry in entries.values():
        if format not in (able := formats_for(entry)):
            held = entry._PLURAL if isinstance(entry, Composite) else entry.dtype
            message = f"save: .{format} cannot hold {held}; .{able[0]} can"
            raise error(Status.UNSUPPORTED_DTYPE, message)
    if metadata is not None and format != "safetensors":
        raise invalid(f"save: .{format} cannot hold metadata; .safetensors can")
    check_metadata("save", metadata, tuple(composites.KEYS))


def save(obj: object, target: object, metadata: Mapping[str, str] | None, format: object) -> None:
    path = as_path(target)
    if path is None:
        check_binary("save", target, "write")
    entries = entries_of(obj)
    format = choose_format(target, format, entries)
    check_holds(format, entries, metadata)
    entries, metadata = composites.taken_apart(entries, metadata)

    def write(file: Any) -> None:
        if format == "npy":
            npy.write(file, entries[LONE])
        elif format == "npz":
            npz.write(file, entries)
        else:
            safetensors.write(file, entries, metadata)
        file.flush()

    if path is None:
        write(Sink(target))
    else:
        write_file(path, write)
