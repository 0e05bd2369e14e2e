"""The safetensors format: a length, that many bytes of JSON, and every tensor's bytes."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._ops.io.formats.safetensors_header import check_length, check_size, code_of, parse
from lmmc._ops.io.formats.streams import ALIGNMENT, Source, read_into
from lmmc._ops.io.formats.unsupported import Unsupported, unsupported
from lmmc._tensor import dtypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, BinaryIO

    from lmmc._tensor.tensor import Tensor

LENGTH_BYTES = 8
HEADER_LIMIT = 100_000_000  # bytes
METADATA = "__metadata__"


def read_header(source: Source) -> tuple[dict[str, Any], dict[str, str]]:
    """The entries and the metadata. The file is left at the start of the data."""
    length = int.from_bytes(source.file.read(LENGTH_BYTES), "little")
    check_length(length, source.end - source.start)
    return parse(bytes(source.file.read(length)))


def bytes_of(tensor: Tensor) -> Any:
    """The buffer of a contiguous tensor, whatever its dtype."""
    return tensor.view(-1).view(dtypes.uint8)


def read_tensor(
    source: Source, start: int, size: int, dtype: dtypes.dtype, shape: Sequence[int]
) -> Tensor:
    if source.map is not None and start % dtype.itemsize == 0:
        return _ops.frombuffer(source.map[start : start + size], dtype=dtype).view(shape)
    tensor = _ops.empty(shape, dtype=dtype)
    source.file.seek(start)
    read_into(source.file, bytes_of(tensor))
    return tensor


def read(source: Source) -> tuple[dict[str, Any], dict[str, str]]:
    """The tensors and the metadata."""
    entries, metadata = read_header(source)
    first, data_bytes = source.file.tell(), max((entry[1] for entry in entries.values()), default=0)
    check_size(data_bytes, source.end - first, source.is_whole)
    named: dict[str, Any] = dict.fromkeys(entries)
    for name, (begin, end, dtype, shape) in sorted(entries.items(), key=lambda item: item[1][:2]):
        if isinstance(dtype, str):
            raw = read_tensor(source, first + begin, end - begin, dtypes.uint8, [end - begin])
            named[name] = unsupported("safetensors", name, dtype, shape, raw)
        else:
            named[name] = read_tensor(source, first + begin, end - begin, dtype, shape)
    source.file.seek(first + data_bytes)
    return named, metadata


def write(file: BinaryIO, entries: dict[str, Any], metadata: Mapping[str, str] | None) -> None:
    import json  # which loading does without

    tensors = {
        name: entry.raw if isinstance(entry, Unsupported) else entry
        for name, entry in entries.items()
    }
    if METADATA in tensors:
        raise invalid(f"save: .safetensors reserves the name {METADATA!r}; .npz can hold it")
    # The format allows no padding between tensors. With the widest first, all are aligned.
    in_file_order = sorted(tensors, key=lambda name: -tensors[name].itemsize)
    offsets, reached = {}, 0
    for name in in_file_order:
        offsets[name] = [reached, reached := reached + tensors[name].nbytes]
    fields: dict[str, object] = {} if metadata is None else {METADATA: dict(metadata)}
    for name, entry in entries.items():
        code = entry.dtype if isinstance(entry, Unsupported) else code_of(entry.dtype)
        fields[name] = {"dtype": code, "shape": entry.shape, "data_offsets": offsets[name]}
    header = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()
    header += b" " * (-(LENGTH_BYTES + len(header)) % ALIGNMENT)
    if len(header) > HEADER_LIMIT:
        raise invalid(f"save: the header would take {len(header):,} bytes; the limit is 100 MB")
    file.write(len(header).to_bytes(LENGTH_BYTES, "little") + header)
    for name in in_file_order:
        file.write(bytes_of(tensors[name].contiguous().cpu()))
