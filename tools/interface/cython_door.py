"""What `lmmc.capi` and `lmmc.typed` declare, and what a module so compiled asks for at import."""

import re
from collections.abc import Iterator
from pathlib import Path

from lmmc import capi

from .c_door import SPARE_FIELDS, name_and_type
from .snapshots import Facts


def declarations(package: Path, module: str) -> Iterator[tuple[str, str]]:
    text = (package.parent / f"{module.replace('.', '/')}.pxd").read_text()
    text = re.sub(r"(?<=[(,])\n +", " ", re.sub(r"#.*", "", text)).replace("( ", "(")
    owner = ""
    for indent, line in re.findall(r"^( *)(\S.*)", text, re.MULTILINE):
        if cimport := re.fullmatch(r"from (\S+) cimport (.*)", line):
            if cimport[2] == "*":
                yield from declarations(package, cimport[1])
            else:
                yield from ((name, f"from {cimport[1]}") for name in cimport[2].split(", "))
        elif len(indent) > 4:
            name = name_and_type(line.removesuffix(" noexcept nogil"))[0]
            if name not in SPARE_FIELDS:
                yield owner + name, line if line != name else ""
        elif line == "enum:":
            owner = ""
        else:
            line = line.removesuffix(":")
            function = re.search(r"(\w+)\)?\(", line)
            name = function[1] if function else line.split()[-1]
            owner = f"{name}."
            yield name, line


def typed_declarations(package: Path) -> Iterator[tuple[str, str]]:
    """A module that cimports these has their layout and their inline code built in."""
    text = re.sub(r"#.*", "", (package / "typed.pxd").read_text())
    for definition in re.findall(r"^(?:cdef|ctypedef) (.*(?:\n +.*)*)", text, re.MULTILINE):
        name = re.findall(r"(\w+)[(:]", definition)[0]
        yield f"typed.{name}", " ".join(definition.split())


def facts(package: Path) -> Facts:
    found = dict(declarations(package, "lmmc.capi")) | dict(typed_declarations(package))
    # Cython compares these texts when a module imports a function.
    for name, capsule in sorted(vars(capi)["__pyx_capi__"].items()):
        found[f"{name} at import"] = repr(capsule).split('"')[1]
    return found
