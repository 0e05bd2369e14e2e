"""From the annotated definitions in the source: the type stubs and the reference."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

DEFINITION = re.compile(
    r"^ *(?:@(?P<decorator>\w+)(?:\.(?P<naming>also|named)\((?P<names>[^)]*)\))?\n *)?"
    r"def (?P<name>\w+)\((?P<parameters>(?:(?!def ).)*?)\) -> (?P<result>[^:]+):\n"
    r'(?: *"""(?P<doc>.*?)""")?',
    re.MULTILINE | re.DOTALL,
)
# Tensor's own methods and attributes hide these names inside its class.
HIDDEN = {
    r"\b(bool|int|float)\b": r"builtins.\1",
    r"(?<![\w.])dtype\b(?!:)": "_dtype",
    r"(?<![\w.])device\b(?!:)": "_device",
}
IMPORTS = """\
import builtins
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

from lmmc._tensor.attributes import Size, memory_format
from lmmc._tensor.attributes import device as _device
from lmmc._typing import *"""


class Definition(NamedTuple):
    decorator: str
    name: str
    aliases: list[str]
    parameters: str
    result: str
    doc: str

    def stubs(self, in_class: bool = False) -> Iterator[str]:
        signature = f"({self.parameters}) -> {self.result}"
        if in_class:
            signature = re.sub(r"^\([^,)]*", "(self", signature)
        for hidden, replacement in HIDDEN.items():
            signature = re.sub(hidden, replacement, signature)
        for name in (self.name, *self.aliases):
            lines = "@property\n" if self.decorator in ("property", "attribute") else ""
            lines += f"def {name}{signature}:"
            lines += f'\n    """{self.doc}"""' if self.doc else " ..."
            if name in ("__eq__", "__ne__"):
                lines += "  # type: ignore[override]"
            yield textwrap.indent(lines, "    " if in_class else "")


def definitions(path: Path) -> Iterator[Definition]:
    for match in DEFINITION.finditer(path.read_text()):
        names = re.findall(r"\w+", match["names"] or "")
        name = names.pop() if match["naming"] == "named" else match["name"]
        parameters = " ".join(match["parameters"].split()).rstrip(",")
        parameters = re.sub(r"Tensor (\w+) not None", r"\1: Tensor", parameters)
        parameters = re.sub(r"Tensor (\w+):", r"\1:", parameters)
        doc = " ".join((match["doc"] or "").split())
        yield Definition(match["decorator"] or "", name, names, parameters, match["result"], doc)


def registered(root: Path, *words: str) -> list[Definition]:
    """The definitions in _ops whose decorator's name holds one of the words."""
    paths = [*root.glob("lmmc/_ops/*.pyx"), *root.glob("lmmc/_ops/*.py")]
    found = [definition for path in sorted(paths) for definition in definitions(path)]
    return [definition for definition in found if any(w in definition.decorator for w in words)]


def tensor_members(root: Path) -> list[Definition]:
    in_class = definitions(root / "lmmc/_tensor/tensor.pyx")
    return [*in_class, *registered(root, "method", "attribute")]


def functions(root: Path) -> Iterator[str]:
    yield IMPORTS
    yield "from lmmc._tensor.dtypes import dtype as _dtype"
    yield "from lmmc._tensor.tensor import Tensor\n"
    for definition in registered(root, "function"):
        yield from definition.stubs()


def tensor(root: Path) -> Iterator[str]:
    yield f"{IMPORTS}\nfrom lmmc._tensor.dtypes import dtype as _dtype\n\nclass Tensor:"
    for definition in tensor_members(root):
        yield from definition.stubs(in_class=True)


def dtypes(root: Path) -> Iterator[str]:
    source = root / "lmmc/_tensor/dtypes.pyx"
    yield "import builtins\n\nclass dtype:"
    for definition in definitions(source):
        if definition.decorator == "property":
            yield from definition.stubs(in_class=True)
    names = re.findall(r'\] = \{"(\w+)"', (root / "lmmc/_kernels/dtype_facts.h").read_text())[1:]
    for name in names + re.findall(r'"(\w+)": "', source.read_text()):
        yield f"{name}: dtype"


def capi(root: Path) -> Iterator[str]:
    yield f"{IMPORTS}\nfrom lmmc._enums import Op as Op\nfrom lmmc._enums import Status as Status"
    yield "from lmmc._tensor.tensor import Tensor\n"
    for definition in definitions(root / "lmmc/capi.pyx"):
        result = {
            "_gives_status": "Status",
            "_gives_status_and_result": f"tuple[Status, {definition.result} | None]",
        }.get(definition.decorator, definition.result)
        yield from definition._replace(result=result).stubs()


def reference_table(members: list[Definition], drops_first: bool) -> Iterator[str]:
    yield "| Name | What it gives |\n|---|---|"
    for member in sorted(members, key=lambda member: member.name.lower()):
        if member.name.startswith("_"):
            continue
        parameters = re.sub(
            r": (?:[^,=\[]|\[[^\]]*\])+(= )?", lambda m: "=" * bool(m[1]), member.parameters
        )
        if drops_first:
            parameters = parameters.partition(", ")[2]
        call = "" if member.decorator in ("property", "attribute") else f"({parameters})"
        also = "".join(f" Also `{alias}`." for alias in member.aliases)
        yield f"| `{member.name}{call}` | {member.doc}{also} |"


def reference(root: Path) -> Iterator[str]:
    yield "# Python reference\n\n[The Python door](python.md) has the rules that these share."
    everything = registered(root, "function") + tensor_members(root)
    both = [member for member in registered(root, "function") if "method" in member.decorator]
    rest = [member for member in everything if member not in both]
    yield "\n## Functions\n"
    yield from reference_table([member for member in rest if member.decorator == "function"], False)
    yield "\n## Functions that are also methods\n\n`lmmc.f(t, ...)` and `t.f(...)` are the same.\n"
    yield from reference_table(both, False)
    yield "\n## Methods and attributes\n"
    yield from reference_table([member for member in rest if member.decorator != "function"], True)
