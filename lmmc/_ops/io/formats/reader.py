"""Loading, in the format that a file's contents show."""

import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from lmmc._errors import Error, error, invalid
from lmmc._ops.creation.sparse import sparse_module
from lmmc._ops.io.formats import composites, safetensors, shards
from lmmc._ops.io.formats.options import Options
from lmmc._ops.io.formats.streams import (
    LONE,
    Source,
    as_path,
    check_binary,
    format_by_suffix,
    name_of,
)
from lmmc._ops.io.formats.unsupported import Unsupported
from lmmc._tensor.tensor import Tensor

SIGNATURE_BYTES = 64
# How each format begins. The first is a length, which could begin like any of the others.
SIGNATURES = {
    "safetensors": rb"(?s).{4}\0{4}\s*\{",
    "npy": rb"\x93NUMPY",
    "npz": rb"PK\x03\x04|PK\x05\x06",
    "legacy pt": rb"(?s)\x80[\x02-\x05](\x95.{8})?\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19",
    "index": rb'[\xef\xbb\xbf\xfe\xff\s\0]*\{[\s\0]*"',  # JSON, in any of its encodings
}
CHECKPOINTS = ("pt", "legacy pt")
# What is often found where one of those was expected.
IMPOSTORS = {
    "a Git LFS pointer (`git lfs pull` fetches the data)": rb"version https://git-lfs",
    "a web page": rb"(?i)\s*<(!doctype )?html",
    "a gzip file (pass it through `gzip.open`)": rb"\x1f\x8b\x08",
    "a plain pickle": rb"\x80(\x02[\x8a}\]c]|[\x04\x05]\x95)",
}
SCIPY_INDICES = {
    "bsr": ["indptr indices"], "coo": ["row col", "coords"], "csc": ["indptr indices"],
    "csr": ["indptr indices"], "dia": ["offsets"],
}  # fmt: skip


def first_match(patterns: dict[str, bytes], start: bytes) -> str | None:
    return next((name for name, pattern in patterns.items() if re.match(pattern, start)), None)


def format_of(source: Source) -> str:
    start = source.peek(SIGNATURE_BYTES)
    if format := first_match(SIGNATURES, start):
        if format == "npz":
            from lmmc._ops.io.formats.pt.archive import is_checkpoint

            return "pt" if is_checkpoint(source) else format
        return format
    if kind := first_match(IMPOSTORS, start):
        raise invalid(f"it seems to be {kind}, not a file of tensors")
    if not start and not source.is_whole:
        raise invalid(f"it has nothing after its position, {source.start:,}; seek(0) rewinds it")
    if format := format_by_suffix(source.path):  # whose reader can say what is wrong
        return format
    if source.path and source.path.suffix.lower() == ".json":
        return "index"
    raise invalid(
        "it is not a .npy, .npz or .safetensors file, a PyTorch checkpoint or an index of shards"
    )


@contextmanager
def opened(given: object, mapped: bool) -> Iterator[tuple[Source, str]]:
    """The file and its format. A refusal comes out with the file's name."""
    if isinstance(given, bytes) and b"\0" in given:
        raise invalid("load: bytes are taken as a path; wrap a file's contents in io.BytesIO")
    path = as_path(given)
    if path is None:
        check_binary("load", given, "read")
    try:
        with ExitStack() as stack:
            if path and path.is_dir():
                path = shards.checkpoint_in(path)
            file = stack.enter_context(path.open("rb")) if path else given
            source = Source(file, path is not None, mapped)
            yield source, format_of(source)
    except Error as cause:
        name = path or name_of(given)
        shown = repr(str(name)) if name else f"the {type(given).__name__}"
        reason = str(cause).removeprefix("load: ")
        raise error(cause.status, f"load: {shown}: {reason}", type(cause)) from None


def read_checkpoint(source: Source, format: str, options: Options) -> Any:
    from lmmc._ops.io.formats.pt import archive, legacy, rebuilding

    container = archive.Archive(source) if format == "pt" else legacy.Stream(source)
    result = rebuilding.rebuild(container, options)
    source.file.seek(container.end)
    return result


def read_file(source: Source, format: str, options: Options) -> dict[str, Any]:
    if format in CHECKPOINTS:
        named = read_checkpoint(source, format, options)
        if not isinstance(named, dict) or not all(isinstance(name, str) for name in named):
            raise invalid("it holds something other than a dict of names, so it is no shard")
        return named
    entries: dict[str, Any]
    metadata: dict[str, str] = {}
    if format == "safetensors":
        entries, metadata = safetensors.read(source)
    elif format in ("npy", "npz"):
        from lmmc._ops.io.formats import npy, npz  # only these need NumPy, which is slow to import

        entries = npz.read(source) if format == "npz" else {LONE: npy.read(source)}
    else:
        raise invalid("it is JSON, not a shard")
    for name, entry in entries.items():
        if isinstance(entry, Tensor):
            entries[name] = options.placed(options.protected(entry), "cpu")
        elif isinstance(entry, Unsupported):
            options.protected(entry.raw)
        elif options.mmap:
            entry.flags.writeable = False
    return composites.put_together(entries, metadata)


def read_shards(index: shards.Index, options: Options) -> dict[str, Any]:
    """All that the shards hold. The index decides between two entries of one name."""
    found: dict[str, Any] = {}
    for shard in index.shards:
        with opened(shard, options.mmap) as (source, format):
            for name, entry in read_file(source, format, options).items():
                if index.shard_of.get(name, shard) != shard:
                    continue
                if name in found:
                    raise invalid(f"another shard has {name!r} too, and the index lists neither")
                found[name] = entry
    for name, shard in index.shard_of.items():
        if name not in found and not composites.is_part(name, found):
            raise invalid(f"{name!r} is not in its shard, {shard.name!r}")
    return {name: found[name] for name in index.shard_of if name in found} | found


def is_from_scipy(named: dict[str, Any]) -> bool:
    """Whether these are just the arrays that `scipy.sparse.save_npz` writes."""
    format = named.get("format")
    if (
        getattr(getattr(format, "dtype", None), "kind", "") not in ("S", "U")
        or named["format"].ndim
    ):
        return False
    name = named["format"].item()
    choices = SCIPY_INDICES.get(name.decode("latin-1") if isinstance(name, bytes) else name, [])
    return set(named) - {"_is_array"} in [set(f"format shape data {x}".split()) for x in choices]


def load(path: object, options: Options, finds_sparse: bool) -> Any:
    with opened(path, options.mmap) as (source, format):
        if format == "index":
            result = read_shards(shards.read_index(source), options)
        elif format in CHECKPOINTS:
            result = read_checkpoint(source, format, options)
        else:
            named = read_file(source, format, options)
            result = named[LONE] if list(named) == [LONE] else named
            if finds_sparse and format == "npz" and is_from_scipy(named):
                result = sparse_module("scipy").from_npz(named)
    if options.warning:
        warnings.warn(f"load: {options.warning}", stacklevel=3)
    return result


def metadata_of(source: Source, format: str) -> dict[str, str]:
    metadata = safetensors.read_header(source)[1] if format == "safetensors" else {}
    return {key: text for key, text in metadata.items() if key not in composites.KEYS}


def load_metadata(path: object) -> dict[str, str]:
    with opened(path, False) as (source, format):
        metadata = metadata_of(source, format)
        if format == "index":
            index = shards.read_index(source)
            for shard in index.shards:
                with opened(shard, False) as part:
                    metadata |= metadata_of(*part)
            metadata |= index.metadata
        source.file.seek(source.start)  # ready for `load`
    return metadata
