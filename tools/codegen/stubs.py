"""From the annotated definitions in the source: the type stubs and the reference."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

DEFINITION = re.compile(
    r"^ *(?:@(?P<decorator>\w+)(?P<options>[^\n]*)\n *)?"
    r"def (?P<name>\w+)\((?P<parameters>(?:(?!def ).)*?)\) -> (?P<result>[^:]+):\n"
    r'(?: *"""(?P<doc>.*?)""")?',
    re.MULTILINE | re.DOTALL,
)
OPTION = re.compile(r"\.(also|named)\(([^)]*)\)")
REGISTERS = r"^@(\w*function|method|attribute)"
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

from lmmc._ops.delegated.generator import Generator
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
    kind: str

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
            if self.decorator == "attribute" and "Assigning to it" in self.doc:
                lines += f"\n@{name}.setter\ndef {name}(self, value: Operand) -> None: ..."
            yield textwrap.indent(lines, "    " if in_class else "")


def kind_of(path: Path) -> str:
    return next((part for part in path.parts[-3:] if part in ("composite", "delegated")), "native")


def definitions(path: Path) -> Iterator[Definition]:
    kind = kind_of(path)
    for match in DEFINITION.finditer(path.read_text()):
        options = match["options"] or ""
        quoted = {key: re.findall(r"\w+", names) for key, names in OPTION.findall(options)}
        name, aliases = quoted.get("named", [match["name"]])[0], quoted.get("also", [])
        parameters = " ".join(match["parameters"].split()).rstrip(",")
        parameters = re.sub(r"Tensor (\w+) not None", r"\1: Tensor", parameters)
        parameters = re.sub(r"Tensor (\w+):", r"\1:", parameters)
        doc = " ".join((match["doc"] or "").split())
        decorator = match["decorator"] or ""
        yield Definition(decorator, name, aliases, parameters, match["result"], doc, kind)
        if ".in_place" in options:
            parameters = re.sub(r"(, \*)?, out: [^=]*= None$", "", parameters)
            aliases = [f"{alias}_" for alias in aliases]
            doc = f"`{name}`, in place."
            yield Definition("method", f"{name}_", aliases, parameters, "Tensor", doc, kind)


def op_modules(root: Path) -> list[Path]:
    """The modules in _ops that register something."""
    paths = [*root.glob("lmmc/_ops/**/*.pyx"), *root.glob("lmmc/_ops/**/*.py")]
    return sorted(path for path in paths if re.search(REGISTERS, path.read_text(), re.MULTILINE))


def registered(root: Path, *decorators: str) -> list[Definition]:
    found = [definition for path in op_modules(root) for definition in definitions(path)]
    return [definition for definition in found if definition.decorator in decorators]


def index(root: Path) -> Iterator[str]:
    """Importing every module would make `import lmmc` take twice as long."""
    modules = {".".join(p.relative_to(root).with_suffix("").parts): p for p in op_modules(root)}
    on_use = {name: path for name, path in modules.items() if kind_of(path) != "native"}
    yield "IMPORTED_AT_ONCE = ("
    yield from (f'    "{name}",' for name in modules if name not in on_use)
    yield ")\nIMPORTED_ON_USE: dict[str, list[tuple[str, ...]]] = {"
    for name, path in on_use.items():
        yield f'    "{name}": ['
        for definition in definitions(path):
            if re.match(REGISTERS, f"@{definition.decorator}"):
                words = [definition.decorator, definition.name, *definition.aliases]
                yield "        (" + ", ".join(f'"{word}"' for word in words) + "),"
        yield "    ],"
    yield "}"


def tensor_members(root: Path) -> list[Definition]:
    in_class = definitions(root / "lmmc/_tensor/tensor.pyx")
    return [*in_class, *registered(root, "method", "function_and_method", "attribute")]


def functions(root: Path, *decorators: str) -> Iterator[str]:
    yield IMPORTS
    yield "from lmmc._tensor.dtypes import dtype as _dtype"
    yield "from lmmc._tensor.tensor import Tensor\n"
    for definition in registered(root, *decorators):
        yield from definition.stubs()


def tensor(root: Path) -> Iterator[str]:
    yield f"{IMPORTS}\nfrom lmmc._tensor.dtypes import dtype as _dtype\n\nclass Tensor:"
    for definition in tensor_members(root):
        yield from definition.stubs(in_class=True)


def helpers(path: Path) -> Iterator[str]:
    """For a compiled module whose functions the typed Python ones call."""
    yield f"{IMPORTS}\nfrom lmmc._tensor.dtypes import dtype as _dtype"
    yield "from lmmc._tensor.tensor import Tensor\n"
    for definition in definitions(path):
        yield from definition.stubs()


def dtypes(root: Path) -> Iterator[str]:
    source = root / "lmmc/_tensor/dtypes.pyx"
    yield "import builtins\n\nclass dtype:"
    for definition in definitions(source):
        if not definition.name.startswith("_"):
            yield from definition.stubs(in_class=True)
    yield "\n_dtype = dtype"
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
    both = registered(root, "function_and_method")
    rest = [m for m in registered(root, "function") + tensor_members(root) if m not in both]
    yield "\n## Functions\n"
    yield from reference_table([member for member in rest if member.decorator == "function"], False)
    yield "\n## Functions that are also methods\n\n`lmmc.f(t, ...)` and `t.f(...)` are the same.\n"
    yield from reference_table(both, False)
    yield "\n## Methods and attributes\n"
    yield from reference_table([member for member in rest if member.decorator != "function"], True)
