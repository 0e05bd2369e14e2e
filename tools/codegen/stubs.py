"""From the annotated definitions in the source: the type stubs."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from .definitions import Definition, definitions, registered, tensor_members

# Tensor's own methods and attributes hide these names inside its class.
HIDDEN = {
    r"\b(bool|int|float)\b": r"builtins.\1",
    r"(?<![\w.])dtype\b(?!:)": "_dtype",
    r"(?<![\w.])device\b(?!:)": "_device",
}
IMPORTS = """\
import builtins
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

from lmmc._ops.random.generator import Generator
from lmmc._ops.quantized.tensor import QuantizedTensor
from lmmc._tensor.attributes import Size, memory_format
from lmmc._tensor.device import device as _device
from lmmc._typing import *"""


def stubs(definition: Definition, in_class: bool = False) -> Iterator[str]:
    signature = f"({definition.parameters}) -> {definition.result}"
    if in_class:
        signature = re.sub(r"^\([^,)]*", "(self", signature)
    for hidden, replacement in HIDDEN.items():
        signature = re.sub(hidden, replacement, signature)
    for name in (definition.name, *definition.aliases):
        lines = "@property\n" if definition.decorator in ("property", "attribute") else ""
        lines += f"def {name}{signature}:"
        lines += f'\n    """{definition.doc}"""' if definition.doc else " ..."
        if name in ("__eq__", "__ne__"):
            lines += "  # type: ignore[override]"
        if definition.decorator == "attribute" and "Assigning to it" in definition.doc:
            value = "Operand" if definition.result == "Tensor" else signature.partition("-> ")[2]
            lines += f"\n@{name}.setter\ndef {name}(self, value: {value}) -> None: ..."
        yield textwrap.indent(lines, "    " if in_class else "")


def functions(root: Path, *decorators: str) -> Iterator[str]:
    yield IMPORTS
    yield "from lmmc._tensor.dtypes import dtype as _dtype"
    yield "from lmmc._tensor.tensor import Tensor\n"
    for definition in registered(root, *decorators):
        yield from stubs(definition)


def tensor(root: Path) -> Iterator[str]:
    yield f"{IMPORTS}\nfrom lmmc._tensor.dtypes import dtype as _dtype\n\nclass Tensor:"
    for definition in tensor_members(root):
        yield from stubs(definition, in_class=True)


def helpers(path: Path) -> Iterator[str]:
    """For a compiled module whose functions the typed Python ones call."""
    yield f"{IMPORTS}\nfrom lmmc._tensor.dtypes import dtype as _dtype"
    yield "from lmmc._tensor.tensor import Tensor\n"
    for definition in definitions(path):
        yield from stubs(definition)


def dtypes(root: Path) -> Iterator[str]:
    source = root / "lmmc/_tensor/dtypes.pyx"
    yield "import builtins\n\nclass dtype:"
    for definition in definitions(source):
        if not definition.name.startswith("_"):
            yield from stubs(definition, in_class=True)
    yield "\n_dtype = dtype\nBY_NAME: dict[str, dtype]"
    names = re.findall(r'\] = \{"(\w+)"', (root / "lmmc/_core/tensor/dtype_facts.h").read_text())[
        1:
    ]
    for name in names + re.findall(r'"(\w+)": "', source.read_text()):
        yield f"{name}: dtype"


def capi(root: Path) -> Iterator[str]:
    yield f"{IMPORTS}\nfrom lmmc._enums import Status as Status\nfrom lmmc._op_ids import Op as Op"
    yield "from lmmc._tensor.tensor import Tensor\n"
    for definition in definitions(root / "lmmc/capi.pyx"):
        result = {
            "_gives_status": "Status",
            "_gives_status_and_result": f"tuple[Status, {definition.result} | None]",
        }.get(definition.decorator, definition.result)
        yield from stubs(definition._replace(result=result))
