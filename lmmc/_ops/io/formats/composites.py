"""Tensors that are made of dense parts, such as quantized and sparse ones, in files and pickles.

In safetensors, each part of `w` is a plain tensor, such as `w.codes`. All else is JSON, in one
entry of the metadata for each kind: `"lmmc.quantized": {"w": {"version": 1, ...}}`.
"""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any, ClassVar

# Each kind's module and class. A file chooses among these, and can import nothing else.
KINDS = {
    "affine": ("lmmc._ops.quantized.affine_tensor", "AffineTensor"),
    "named": ("lmmc._ops.named.tensor", "NamedTensor"),
    "nested": ("lmmc.nested._tensor", "NestedTensor"),
    "quantized": ("lmmc._ops.quantized.tensor", "QuantizedTensor"),
    "sparse": ("lmmc.sparse._tensor", "SparseTensor"),
}
KEYS = {f"lmmc.{kind}": kind for kind in KINDS}


class Composite:
    """What a kind inherits, before Tensor, in order to be saved, pickled and copied."""

    __slots__ = ()
    _KIND: ClassVar[str]  # its key in KINDS
    _PLURAL: ClassVar[str]  # for messages, as in "sparse tensors"
    _VERSION: ClassVar[int]  # of its stored layout
    _FIELDS: ClassVar[tuple[str, ...]]  # the names of its facts

    def _taken_apart(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """Its facts, which JSON can hold, and its dense parts, whose names have no dot."""
        raise NotImplementedError

    @classmethod
    def _put_together(cls, facts: dict[str, Any], part: Callable[[str], Tensor]) -> Composite:
        """The inverse. `facts` has just the _FIELDS, but no value or part can be trusted."""
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        return _ops.rebuild_composite, (self._KIND, *stored_form(self))

    # In place of Tensor's, so that all three go through `__reduce__`.
    __reduce_ex__: Any = object.__reduce_ex__
    __copy__: Any = None
    __deepcopy__: Any = None


def stored_form(value: Composite) -> tuple[dict[str, Any], dict[str, Tensor]]:
    facts, parts = value._taken_apart()
    return {"version": value._VERSION, **facts}, parts


def rebuilt(kind: str, facts: object, find: Callable[[str], object]) -> Composite:
    module, name = KINDS[kind]
    cls: type[Composite] = getattr(__import__(module, fromlist=[name]), name)
    if isinstance(facts, dict) and facts.get("version", cls._VERSION) != cls._VERSION:
        message = f"this lmmc reads layouts of version {cls._VERSION}, not {facts['version']!r}"
        raise error(Status.NOT_IMPLEMENTED, message)
    fields = {"version", *cls._FIELDS}
    if not isinstance(facts, dict) or set(facts) != fields:
        raise invalid(f"it needs exactly the fields {', '.join(sorted(fields))}")
    if type(facts["version"]) is not int:
        raise wrong_type(name, "an int as version", facts["version"])

    def part(role: str) -> Tensor:
        tensor = find(role)
        if tensor is None:
            raise invalid(f"its {role} are missing")
        if not isinstance(tensor, Tensor) or isinstance(tensor, Composite):
            raise wrong_type(name, "a Tensor", tensor)
        return tensor

    return cls._put_together({field: facts[field] for field in cls._FIELDS}, part)


def taken_apart(
    named: Mapping[str, Any], metadata: Mapping[str, str] | None
) -> tuple[dict[str, Any], Mapping[str, str] | None]:
    import json

    tensors: dict[str, Any] = {}
    tables: dict[str, dict[str, Any]] = {}
    for name, value in named.items():
        if not isinstance(value, Composite):
            tensors[name] = value
            continue
        tables.setdefault(value._KIND, {})[name], parts = stored_form(value)
        for role, part in parts.items():
            if (part_name := f"{name}.{role}") in named:
                raise invalid(f"save: the {value._KIND} {name!r} needs the name {part_name!r}")
            tensors[part_name] = part
    for kind, table in tables.items():
        metadata = {**(metadata or {}), f"lmmc.{kind}": json.dumps(table, separators=(",", ":"))}
    return tensors, metadata


def is_part(name: str, named: Mapping[str, Any]) -> bool:
    """Whether it is the name of a part of some composite in `named`."""
    prefix, dot, role = name.rpartition(".")
    owner = named.get(prefix)
    return bool(dot) and isinstance(owner, Composite) and role in owner._taken_apart()[1]


def table_in(metadata: Mapping[str, str], key: str) -> dict[str, object]:
    import json

    from lmmc._ops.io.formats.shards import without_duplicates

    try:
        table = json.loads(metadata[key], object_pairs_hook=without_duplicates)
    except (ValueError, RecursionError) as cause:
        raise invalid(f"the metadata's {key!r} is not valid JSON: {cause}") from None
    if not isinstance(table, dict):
        raise invalid(f"the metadata's {key!r} is not a JSON object")
    return table


def put_together(tensors: dict[str, Any], metadata: Mapping[str, str]) -> dict[str, Any]:
    """Each composite takes the place of its first part."""
    composites: dict[str, Composite] = {}
    owners: dict[str, str] = {}

    def add(kind: str, name: str, facts: object) -> None:
        def find(role: str) -> object:
            owners[f"{name}.{role}"] = name
            return tensors.get(f"{name}.{role}")

        if name in tensors or name in composites:
            raise invalid(f"{'a plain' if name in tensors else 'another'} tensor has the same name")
        composites[name] = rebuilt(kind, facts, find)

    for key, kind in KEYS.items():
        for name, facts in table_in(metadata, key).items() if key in metadata else ():
            try:
                add(kind, name, facts)
            except Error as cause:
                raise error(cause.status, f"the {kind} {name!r}: {cause}") from None
    found = tensors | composites
    return {name: found[name] for name in (owners.get(stored, stored) for stored in tensors)}
