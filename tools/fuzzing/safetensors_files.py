"""The .safetensors reader and its quantized metadata, against the safetensors package."""

import json
import math
from pathlib import Path
from random import Random
from typing import Any

import safetensors

import lmmc
from fuzzing.c_reader import read_in_c
from fuzzing.files import contents_of, damaged, loaded
from fuzzing.inputs import MAX_RANK, draw_shape, near, rarely
from fuzzing.weights import FORMATS, check_weights, draw_layout, part_sizes

SUFFIX = ".safetensors"
METADATA, QUANTIZED, LONE = "__metadata__", "lmmc.quantized", "__tensor__"
DTYPES = {
    "BOOL": "bool", "BF16": "bfloat16", "C64": "complex64", "F8_E4M3": "float8_e4m3fn",
    "F8_E5M2": "float8_e5m2", **{f"F{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"I{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"U{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
}  # fmt: skip
NAMES = ["a", "b", "", "w", "w.codes", "dtype", "é\n", "\U0001f600", "\0", LONE]
JUNK: list[Any] = [
    None, True, False, 0, 1, 1.0, 0.5, math.nan, math.inf, "", "1", "f32", "F8_E8M0", "F4",
    "\ud800", [], {}, [[1]], [None], {"a": "b"}, {"a": 1}, METADATA, *DTYPES, *FORMATS,
]  # fmt: skip
WORDS = [
    *(bytes([character]) for character in b' \t\n\r\0\f{}[],:"\\-+.e019\xff\x80'),
    *rb'-0 1e400 1E2 NaN -Infinity null true \u0061 \udc00 \ud83d\ude00 "a":1, /**/'.split(),
    b"\xef\xbb\xbf", b"\xed\xa0\x80", b"9" * 30, b"9" * 5000, b"[" * 2000,
]  # fmt: skip
PARSER_LIMITS = ("`-0.0`", "number out of range", "recursion limit")


class Undecided(Exception):
    """The package is no guide to this header. Either answer will do."""


def mistaken(rng: Random, value: Any) -> Any:
    """A copy of a JSON value with one change somewhere in it."""
    if isinstance(value, dict | list) and value and rarely(rng, 0.85):
        changed: Any = value.copy()
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rarely(rng, 0.8):
            changed[key] = mistaken(rng, changed[key])
        elif rarely(rng, 0.5):
            del changed[key]
        elif isinstance(value, dict):
            changed[rng.choice([*NAMES, METADATA])] = rng.choice([changed[key], rng.choice(JUNK)])
        else:
            changed.insert(key, rng.choice([0, 1, near(rng, 2)]))
        return changed
    return near(rng, value) if type(value) is int and rarely(rng, 0.8) else rng.choice(JUNK)


def draw_weights(rng: Random, name: str, layouts: dict[str, Any]) -> str:
    """Adds the parts to `layouts`, and gives the metadata."""
    format, shape, group_size = draw_layout(rng)
    codes, scales = part_sizes(format, shape, group_size)
    layouts |= {f"{name}.codes": ("U8", [codes]), f"{name}.scales": ("U16", [scales])}
    facts = {"version": 1, "format": format, "shape": list(shape), "group_size": group_size}
    table = {name: facts | {"transposed": len(shape) == 2 and rarely(rng, 0.3)}}
    return json.dumps(mistaken(rng, table) if rarely(rng, 0.5) else table)


def draw(rng: Random) -> bytes:
    names = rng.sample(NAMES, rng.randrange(4))
    layouts = {name: (rng.choice(list(DTYPES)), list(draw_shape(rng))) for name in names}
    metadata = {name: rng.choice(NAMES) for name in rng.sample(NAMES, rng.randrange(3))}
    if rarely(rng, 0.25):
        metadata[QUANTIZED] = draw_weights(rng, rng.choice(NAMES), layouts)
    entries, size = [(METADATA, metadata)] if metadata else [], 0
    for name, (code, shape) in layouts.items():
        offsets = [size, size := size + math.prod(shape) * getattr(lmmc, DTYPES[code]).itemsize]
        entry: Any = {"dtype": code, "shape": shape, "data_offsets": offsets}
        entries.insert(rng.randint(0, len(entries)), (name, entry))
    fields = dict(entries)
    while rarely(rng, 0.35):
        fields = mistaken(rng, fields)
    text = json.dumps(fields, ensure_ascii=rarely(rng, 0.5), indent=rng.choice([None] * 9 + [1]))
    header = text.encode(errors="surrogatepass") + b" " * rng.randrange(8)
    if rarely(rng, 0.3):
        header = damaged(rng, header, WORDS)
    whole = len(header).to_bytes(8, "little") + header + rng.randbytes(size)
    return damaged(rng, whole, WORDS) if rarely(rng) else whole


def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The format forbids a repeated key, though the package lets some by."""
    if len(dict(pairs)) < len(pairs):
        raise Undecided  # lmmc refuses those that it reads
    return dict(pairs)


def as_bytes(entry: Any) -> bool:
    """Makes an entry of a dtype that lmmc lacks one of bytes, which is all that lmmc checks."""
    match entry:
        case {"dtype": str(code), "shape": list(shape), "data_offsets": [int(begin), int(end)]}:
            if code not in DTYPES and all(type(n) is int and 0 <= n < 2**63 for n in shape):
                code.encode()  # which refuses half of a surrogate pair, as the package would
                entry |= {"dtype": "U8", "shape": [end - begin]}
                return True
    return False


def expected_from(whole: bytes) -> tuple[dict[str, Any], dict[str, str]] | None:
    """The package's tensors, and the metadata. None if it refuses, or if lmmc should."""
    try:
        end = 8 + int.from_bytes(whole[:8], "little")
        fields, plain = (json.loads(whole[8:end].decode(), object_pairs_hook=unique) for _ in "12")
        entries = plain.items() if isinstance(plain, dict) and end <= len(whole) else ()
        lacking = [name for name, entry in entries if as_bytes(entry)]
        if lacking:
            header = json.dumps(plain).encode()
            whole = len(header).to_bytes(8, "little") + header + whole[end:]
        tensors = dict(safetensors.deserialize(whole))
    except (ValueError, RecursionError):
        return None
    except safetensors.SafetensorError as refusal:
        if any(words in str(refusal) for words in PARSER_LIMITS):
            raise Undecided from None
        return None
    for name, tensor in tensors.items():
        shape, dtype, entry = tensor["shape"], DTYPES.get(tensor["dtype"]), fields[name]
        is_by_the_book = isinstance(entry, dict) and isinstance(entry["dtype"], str)
        if not dtype or len(shape) > MAX_RANK or not is_by_the_book:
            return None
        if math.prod(filter(None, shape)) * getattr(lmmc, dtype).itemsize >= 2**63:
            return None
        if name in lacking:
            dtype, shape = entry["dtype"], entry["shape"]
        tensors[name] = dtype, tuple(shape), bytes(tensor["data"])
    return tensors, fields.get(METADATA) or {}


def check(path: Path) -> bool:
    result, in_c = loaded(path), read_in_c(path)
    try:
        expected = expected_from(path.read_bytes())
    except Undecided:
        return not isinstance(result, lmmc.Error)
    assert (in_c is None) == (expected is None)
    if isinstance(result, lmmc.Error):
        assert not expected or (QUANTIZED in expected[1] and "quantized" in str(result)), result
        return False
    assert expected, "the package refuses this"
    tensors, metadata = expected
    metadata.pop(QUANTIZED, None)
    assert lmmc.load_metadata(path) == metadata
    found: dict[str, lmmc.Tensor] = {}
    for name, value in (result if isinstance(result, dict) else {LONE: result}).items():
        if isinstance(value, lmmc.QuantizedTensor):
            check_weights(value, value._codes, value._scales)
            found |= {f"{name}.codes": value._codes, f"{name}.scales": value._scales}
        else:
            found[name] = value
    assert contents_of(found) == tensors
    for name, tensor in found.items():
        if isinstance(tensor, lmmc.Tensor) and "\0" not in name:
            assert in_c and in_c[name] == tensors[name]
    return True
