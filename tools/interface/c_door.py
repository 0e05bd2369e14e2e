"""What compiled C programs rely on. The names come from the headers, and the compiler measures."""

import os
import re
import shlex
import subprocess
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from codegen.bindings import split, without_comments

from .snapshots import Facts

FUNCTION = re.compile(r"^(LMMC_API|static inline) ([\w *]+?)(\w+)\(([^)]*)\)", re.MULTILINE)
COMPOUND = re.compile(r"typedef (enum|struct) (\w+) \{([^}]*)\}")
TYPEDEF = re.compile(r"typedef ([^;{]+);")
MACRO = re.compile(r"^#define (LMMC_\w+)(\(.*?\))? ", re.MULTILINE)
# The name in a declaration: that of a pointer to a function, or the last one outside brackets.
DECLARED = re.compile(r"(?<=\(\*)\w+|\w+(?=(\[\w+\])?$)")

HELPER_MACROS = {"LMMC_API", "LMMC_BEGIN_DECLS", "LMMC_END_DECLS", "LMMC_OPEN_ENUM"}
SPARE_FIELDS = {"reserved", "opaque"}  # later fields are cut from these
APPENDED_TO = "lmmc_python_api_t"  # callers never allocate it, so it may grow


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def name_and_type(declaration: str) -> tuple[str, str]:
    name = DECLARED.search(declaration)
    assert name, declaration
    before, after = declaration[: name.start()], declaration[name.end() :]
    if after.startswith(")("):
        after = f")({parameter_types(after[2:-1])})"
    return name[0], before.rstrip() + after


def parameter_types(parameters: str) -> str:
    listed = split(parameters, ",")
    return ", ".join(item if item == "void" else name_and_type(item)[1] for item in listed)


def fields(body: str) -> Iterator[tuple[str, str]]:
    for line in split(body, ";"):
        first, *others = [line] if "(*" in line else split(line, ",")
        yield name_and_type(first)
        yield from (name_and_type(f"{first.split()[0]} {other}") for other in others)


def symbol_versions(library: Path) -> dict[str, str]:
    table = output("readelf", "--dyn-syms", "--wide", library)
    return dict(re.findall(r"(\w+)@@(\S+)", table))


def described(text: str, versions: dict[str, str]) -> Iterator[tuple[str, ...]]:
    """Each name, its description, and a C expression for each `%ld` in that."""
    for name, parameters in MACRO.findall(text):
        if parameters or name.startswith("LMMC_VERSION_"):
            yield name, f"macro{parameters}"
        elif name not in HELPER_MACROS:
            yield name, "%ld", name
    for declaration in TYPEDEF.findall(text):
        name, kind = name_and_type(declaration)
        yield name, f"typedef {kind}"
    for kind, name, body in COMPOUND.findall(text):
        if name != APPENDED_TO:
            measures = f"sizeof({name})", f"_Alignof({name})"
            yield name, f"{kind} of %ld bytes, aligned to %ld", *measures
        if kind == "enum":
            for member in re.findall(r"(\w+)[^,]*", body):
                yield member, f"%ld in {name}", member
            continue
        for field, kind in fields(body):
            if field not in SPARE_FIELDS:
                yield f"{name}.{field}", f"{kind} at %ld", f"offsetof({name}, {field})"
    for linkage, result, name, parameters in FUNCTION.findall(text):
        home = f"@{versions.get(name, 'nowhere')}" if linkage == "LMMC_API" else "inline"
        if not name.startswith("lmmc_private_"):
            yield name, f"{result}({parameter_types(parameters)}) {home}"
    for capsule in re.findall(r'PyCapsule_Import\("(.*?)"', text):
        yield capsule, "capsule"


def facts(include: Path, library: Path) -> Facts:
    headers = sorted(include.glob("lmmc/*.h"))
    text = without_comments("".join(header.read_text() for header in headers))
    lines = ["#include <lmmc/python.h>", "int main(void) {"]
    for name, description, *numbers in described(text, symbol_versions(library)):
        arguments = "".join(f", (long){number}" for number in numbers)
        lines.append(f'printf("{name}: {description}\\n"{arguments});')
    with TemporaryDirectory() as directory:
        source, program = Path(directory, "measure.c"), Path(directory, "measure")
        source.write_text("\n".join([*lines, "}\n"]))
        paths = [f"-I{include}", f"-I{sysconfig.get_path('include')}"]
        output(*shlex.split(os.environ.get("CC", "cc")), *paths, source, "-o", program)
        return dict(line.split(": ") for line in output(program).splitlines())
