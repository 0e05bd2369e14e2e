"""The safetensors format: a length, that many bytes of JSON, and every tensor's bytes."""

import json
import math
from collections.abc import Mapping
from typing import Any, BinaryIO, NamedTuple, TypeGuard

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._ops.io.formats.streams import ALIGNMENT, MAX_RANK, Source, read_into
from lmmc._ops.io.formats.unsupported import Unsupported, unsupported
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

LENGTH_BYTES = 8
HEADER_LIMIT = 100_000_000  # bytes
METADATA = "__metadata__"
DTYPES = {
    "BOOL": dtypes.bool, "I8": dtypes.int8, "I16": dtypes.int16, "I32": dtypes.int32,
    "I64": dtypes.int64, "U8": dtypes.uint8, "U16": dtypes.uint16, "U32": dtypes.uint32,
    "U64": dtypes.uint64, "F16": dtypes.float16, "BF16": dtypes.bfloat16, "F32": dtypes.float32,
    "F64": dtypes.float64, "C64": dtypes.complex64, "F8_E4M3": dtypes.float8_e4m3fn,
    "F8_E5M2": dtypes.float8_e5m2,
}  # fmt: skip
CODES = {dtype: code for code, dtype in DTYPES.items()}


class Entry(NamedTuple):
    begin: int  # in bytes from the end of the header
    end: int
    code: str
    shape: list[int]


class Header(NamedTuple):
    data_start: int
    fields: dict[str, Any]  # one for each tensor, not yet checked
    metadata: dict[str, str]


def without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"{key!r} appears twice")
        fields[key] = value
    return fields


def is_sizes(value: object) -> TypeGuard[list[int]]:
    return isinstance(value, list) and all(type(n) is int and 0 <= n < 2**64 for n in value)


def parse_entry(name: str, fields: Any) -> Entry:
    fields = fields if isinstance(fields, dict) else {}
    code, shape, offsets = map(fields.get, ("dtype", "shape", "data_offsets"))
    if not (isinstance(code, str) and is_sizes(shape) and is_sizes(offsets) and len(offsets) == 2):
        raise invalid(f"{name!r} needs a dtype, a shape and two data_offsets")
    begin, end = offsets
    if code not in DTYPES:
        if begin > end:
            raise invalid(f"{name!r} ends before it begins")
        return Entry(begin, end, code, shape)
    if len(shape) > MAX_RANK:
        raise invalid(f"{name!r} has rank {len(shape)}, above the limit of {MAX_RANK}")
    claimed = math.prod(shape) * DTYPES[code].itemsize
    if claimed != end - begin:
        raise invalid(
            f"{name!r} claims shape {tuple(shape)} of {code}, or {claimed:,} bytes, "
            f"over {end - begin:,}"
        )
    return Entry(begin, end, code, shape)


def checked_size(entries: dict[str, Entry], data_bytes: int, is_whole: bool) -> int:
    """The size of the data, which the entries must cover in order."""
    reached = 0
    for name, entry in entries.items():
        if entry.begin != reached:
            raise invalid(f"{name!r} begins at byte {entry.begin:,} of the data, not {reached:,}")
        reached = entry.end
    if reached > data_bytes or (reached < data_bytes and is_whole):
        raise invalid(f"the header claims {reached:,} bytes of data, but {data_bytes:,} follow it")
    return reached


def read_header(source: Source) -> Header:
    file, size = source.file, source.end - source.start
    length = int.from_bytes(file.read(LENGTH_BYTES), "little")
    if length > HEADER_LIMIT:
        raise invalid(f"the header claims {length:,} bytes, over the limit of 100 MB")
    if LENGTH_BYTES + length > size:
        raise invalid(f"the file ends after {size:,} bytes, inside its header")
    try:
        fields = json.loads(file.read(length).decode(), object_pairs_hook=without_duplicates)
        # Python also reads what is not JSON or not Unicode: NaN, and half of a surrogate pair.
        json.dumps(fields, ensure_ascii=False, allow_nan=False, check_circular=False).encode()
    except (ValueError, RecursionError) as cause:
        raise invalid(f"the header is not valid JSON: {cause}") from None
    if not isinstance(fields, dict):
        raise invalid("the header is not a JSON object")
    metadata = fields.pop(METADATA, None)
    if metadata is None:
        metadata = {}
    if not isinstance(metadata, dict) or not all(isinstance(v, str) for v in metadata.values()):
        raise invalid(f"{METADATA} must map text to text")
    return Header(source.start + LENGTH_BYTES + length, fields, metadata)


def bytes_of(tensor: Tensor) -> Any:
    """The buffer of a contiguous tensor, whatever its dtype."""
    return tensor.view(-1).view(dtypes.uint8)


def read_tensor(
    source: Source, start: int, size: int, dtype: dtypes.dtype, shape: list[int]
) -> Tensor:
    if source.map is not None and start % dtype.itemsize == 0:
        return _ops.frombuffer(source.map[start : start + size], dtype=dtype).view(shape)
    tensor = _ops.empty(shape, dtype=dtype)
    source.file.seek(start)
    read_into(source.file, bytes_of(tensor))
    return tensor


def read(source: Source, header: Header) -> dict[str, Any]:
    entries = {name: parse_entry(name, fields) for name, fields in header.fields.items()}
    in_file_order = dict(sorted(entries.items(), key=lambda item: item[1][:2]))
    data_bytes = checked_size(in_file_order, source.end - header.data_start, source.is_whole)
    named: dict[str, Any] = dict.fromkeys(entries)
    for name, (begin, end, code, shape) in in_file_order.items():
        start, size = header.data_start + begin, end - begin
        if code in DTYPES:
            named[name] = read_tensor(source, start, size, DTYPES[code], shape)
        else:
            raw = read_tensor(source, start, size, dtypes.uint8, [size])
            named[name] = unsupported("safetensors", name, code, tuple(shape), raw)
    source.file.seek(header.data_start + data_bytes)
    return named


def write(file: BinaryIO, entries: dict[str, Any], metadata: Mapping[str, str] | None) -> None:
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
        code = entry.dtype if isinstance(entry, Unsupported) else CODES[entry.dtype]
        fields[name] = {"dtype": code, "shape": entry.shape, "data_offsets": offsets[name]}
    header = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()
    header += b" " * (-(LENGTH_BYTES + len(header)) % ALIGNMENT)
    if len(header) > HEADER_LIMIT:
        raise invalid(f"save: the header would take {len(header):,} bytes; the limit is 100 MB")
    file.write(len(header).to_bytes(LENGTH_BYTES, "little") + header)
    for name in in_file_order:
        file.write(bytes_of(tensors[name].contiguous().cpu()))
