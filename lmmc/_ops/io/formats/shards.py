"""Checkpoints in several files, whose index says which shard has each tensor."""

import errno
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from lmmc._errors import invalid
from lmmc._ops.io.formats.safetensors import HEADER_LIMIT
from lmmc._ops.io.formats.streams import Source

USUAL_NAME = "model.safetensors"
PYTORCH_NAME = "pytorch_model.bin"
INDEX_SUFFIX = ".index.json"
ONE_OF_SEVERAL = re.compile(r"-\d+-of-(?!0*1\.)\d+\.safetensors$")


class Index(NamedTuple):
    shard_of: dict[str, Path]  # by the name of a tensor
    metadata: dict[str, str]

    @property
    def shards(self) -> list[Path]:
        return list(dict.fromkeys(self.shard_of.values()))


def without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"{key!r} appears twice")
        fields[key] = value
    return fields


def shard_path(index: Path, name: str) -> Path:
    """Symbolic links stay as they are, since a cache links each file to a blob elsewhere."""
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise invalid(f"the shard {name!r} is outside the index's folder")
    path = index.parent / name
    if not path.is_file():
        raise FileNotFoundError(errno.ENOENT, f"A shard of {index.name} is missing", str(path))
    return path


def read_index(source: Source) -> Index:
    if source.end - source.start > HEADER_LIMIT:
        raise invalid("it is JSON, but over the limit of 100 MB for an index of shards")
    try:
        fields = json.loads(source.file.read(), object_pairs_hook=without_duplicates)
    except (ValueError, RecursionError) as cause:
        raise invalid(f"it is not valid JSON: {cause}") from None
    fields = fields if isinstance(fields, dict) else {}
    names, metadata = fields.get("weight_map"), fields.get("metadata")
    if not isinstance(names, dict) or not all(isinstance(name, str) for name in names.values()):
        raise invalid("it is JSON, but has no weight_map from tensors to shards, as an index has")
    if source.path is None:
        raise invalid("it is an index of shards, which can only be found from its path")
    paths = {name: shard_path(source.path, name) for name in dict.fromkeys(names.values())}
    facts = metadata.items() if isinstance(metadata, dict) else ()
    return Index(
        {tensor: paths[name] for tensor, name in names.items()},
        {key: value if isinstance(value, str) else json.dumps(value) for key, value in facts},
    )


def checkpoint_in(folder: Path) -> Path:
    """The folder's index, or else its .safetensors file. Among several, the usual name wins."""
    names = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
    found = [name for name in names if name.lower().endswith(f".safetensors{INDEX_SUFFIX}")]
    # Either may be left from an earlier save, unless the file is the index's own shard.
    if USUAL_NAME in names and not any(
        f'"{USUAL_NAME}"'.encode() in (folder / name).read_bytes() for name in found
    ):
        found.append(USUAL_NAME)
    found = found or [name for name in names if name.lower().endswith(".safetensors")]
    found = [name for name in found if name.startswith(USUAL_NAME)] or found
    found = found or [name for name in names if name.removesuffix(INDEX_SUFFIX) == PYTORCH_NAME]
    if not found:
        raise invalid(f"the folder has no .safetensors file, no {PYTORCH_NAME}, and no index")
    if ONE_OF_SEVERAL.search(found[0]):
        raise invalid(f"the folder has shards, such as {found[0]!r}, but not their index")
    if len(found) > 1:
        raise invalid(f"the folder has both {found[0]!r} and {found[1]!r}; give the path of one")
    return folder / found[0]
