"""Quantized weights in safetensors: two plain tensors each, and one entry of the metadata."""

import json
from collections.abc import Mapping
from typing import Any

from lmmc._enums import Status
from lmmc._errors import Error, error, invalid
from lmmc._ops.io.formats.shards import without_duplicates
from lmmc._ops.quantized.tensor import VERSION, QuantizedTensor

KEY = "lmmc.quantized"
FIELDS = {"version", "format", "shape", "group_size", "transposed"}


def taken_apart(
    named: Mapping[str, Any], metadata: Mapping[str, str] | None
) -> tuple[dict[str, Any], Mapping[str, str] | None]:
    tensors, table = {}, {}
    for name, value in named.items():
        if not isinstance(value, QuantizedTensor):
            tensors[name] = value
            continue
        version, format, shape, group_size, codes, scales, transposed = value._parts()
        table[name] = {
            "version": version, "format": format, "shape": shape, "group_size": group_size,
            "transposed": transposed,
        }  # fmt: skip
        for part_name, part in (f"{name}.codes", codes), (f"{name}.scales", scales):
            if part_name in named:
                raise invalid(f"save: the quantized {name!r} needs the name {part_name!r}")
            tensors[part_name] = part
    if table:
        metadata = {**(metadata or {}), KEY: json.dumps(table, separators=(",", ":"))}
    return tensors, metadata


def rebuilt(name: str, facts: object, tensors: dict[str, Any]) -> QuantizedTensor:
    if isinstance(facts, dict) and facts.get("version", VERSION) != VERSION:
        message = f"this lmmc reads layouts of version {VERSION}, not {facts['version']!r}"
        raise error(Status.NOT_IMPLEMENTED, message)
    if not isinstance(facts, dict) or set(facts) != FIELDS:
        raise invalid(f"it needs exactly the fields {', '.join(sorted(FIELDS))}")
    if name in tensors:
        raise invalid("a plain tensor has the same name")
    parts = {part: tensors.get(f"{name}.{part}") for part in ("codes", "scales")}
    for part, tensor in parts.items():
        if tensor is None:
            raise invalid(f"its {part} are missing")
    return QuantizedTensor(**facts, **parts)  # type: ignore[arg-type]


def is_part(name: str, named: Mapping[str, Any]) -> bool:
    """Whether it is the name of the codes or the scales of some weights in `named`."""
    owner = named.get(name.rpartition(".")[0])
    return name.endswith((".codes", ".scales")) and isinstance(owner, QuantizedTensor)


def put_together(tensors: dict[str, Any], metadata: Mapping[str, str]) -> dict[str, Any]:
    try:
        table = json.loads(metadata.get(KEY, "{}"), object_pairs_hook=without_duplicates)
    except (ValueError, RecursionError) as cause:
        raise invalid(f"the metadata's {KEY!r} is not valid JSON: {cause}") from None
    if not isinstance(table, dict):
        raise invalid(f"the metadata's {KEY!r} is not a JSON object")
    weights = {}
    for name, facts in table.items():
        try:
            weights[name] = rebuilt(name, facts, tensors)
        except Error as cause:
            raise error(cause.status, f"the quantized {name!r}: {cause}") from None
    named: dict[str, Any] = {}
    for name, tensor in tensors.items():
        if is_part(name, weights):
            owner = name.rpartition(".")[0]
            named[owner] = weights[owner]
        else:
            named[name] = tensor
    return named
