"""Quantized weights in safetensors: two plain tensors each, and one entry of the metadata."""

import json
from collections.abc import Mapping

from lmmc._enums import Status
from lmmc._errors import Error, error, invalid
from lmmc._ops.formats.safetensors import without_duplicates
from lmmc._ops.quantized import VERSION, QuantizedTensor
from lmmc._tensor.tensor import Tensor

KEY = "lmmc.quantized"
FIELDS = {"version", "format", "shape", "group_size", "transposed"}

Stored = Tensor | QuantizedTensor


def taken_apart(
    named: Mapping[str, Stored], metadata: Mapping[str, str] | None
) -> tuple[dict[str, Tensor], Mapping[str, str] | None]:
    if KEY in (metadata or {}):
        raise invalid(f"save: the metadata key {KEY!r} is reserved")
    tensors, table = {}, {}
    for name, value in named.items():
        if isinstance(value, Tensor):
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


def rebuilt(name: str, facts: object, tensors: dict[str, Tensor]) -> QuantizedTensor:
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


def put_together(tensors: dict[str, Tensor], metadata: Mapping[str, str]) -> dict[str, Stored]:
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
    named: dict[str, Stored] = {}
    for name, tensor in tensors.items():
        owner, dot, part = name.rpartition(".")
        if dot and owner in weights and part in ("codes", "scales"):
            named[owner] = weights[owner]
        else:
            named[name] = tensor
    return named
