"""Imports point one way."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "lmmc"
SOURCES = [
    path
    for path in sorted(PACKAGE.rglob("*"))
    if path.suffix in {".py", ".pyx", ".pxd", ".pxi", ".c", ".h"}
    and not path.is_relative_to(PACKAGE / "include")
]

# A module may use its own level and those below. Whatever is not listed stands on top.
LEVELS = {"_enums": 0, "_op_ids": 0, "_errors": 1, "_runtime": 2}
LEVELS |= {"_core": 3, "_cpu": 4, "_meta": 4, "_tensor": 5, "_ops": 6}
TOP = 7
LIBRARY = [
    path for path in SOURCES if path.relative_to(PACKAGE).parts[0] in ("_core", "_cpu", "_meta")
]


def used_parts(text):
    """The top-level parts of lmmc that source code imports. "" is the package itself."""
    text = re.sub(r"lmmc._core.(types|api) ", "", text)  # the public headers, as Cython sees them
    parts = set(re.findall(r'(?:#include|cdef extern from) "(?:\.\./)*(_\w+)/', text))
    parts |= set(re.findall(r"^\s*(?:from|c?import) lmmc\.(\w+)", text, re.MULTILINE))
    for names in re.findall(r"^\s*from lmmc c?import (\([^)]*|.*)", text, re.MULTILINE):
        parts |= set(re.findall(r"(\w+)(?: as \w+)?", re.sub("#.*", "", names)))
    if re.search(r"^\s*(c?import lmmc\b(?!\.)|from \.)", text, re.MULTILINE):
        parts.add("")
    return parts


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("from lmmc._ops.shape.views cimport x\n    import lmmc.nn", {"_ops", "nn"}),
        ("from lmmc import (\n    _errors as e,  # why\n    capi,\n)", {"_errors", "capi"}),
        ('#include "../_core/x.h"\n#include <lmmc/tensor.h>', {"_core"}),
        ("import lmmc", {""}),
        ("from .. import nn", {""}),
    ],
)
def test_every_form_of_import_is_seen(text, parts):
    assert used_parts(text) == parts


def test_no_module_imports_from_a_higher_level():
    assert PACKAGE / "_core/c_api/float64/mat.pyx" in SOURCES
    upward = [
        f"{path.relative_to(PACKAGE)} uses lmmc.{part}"
        for path in SOURCES
        for part in used_parts(path.read_text()) - {"_typing"}  # only type checkers import it
        if LEVELS.get(part, TOP) > LEVELS.get(Path(path.relative_to(PACKAGE).parts[0]).stem, TOP)
    ]
    assert upward == []


def test_the_library_imports_nothing_from_python():
    pattern = re.compile(r"^\s*(import |from \S+ import |(from|cimport) cpython)", re.MULTILINE)
    assert len(LIBRARY) > 100
    assert [path for path in LIBRARY if pattern.search(path.read_text())] == []


def cimports_of(path, what=r"\S"):
    return re.findall(rf"^from lmmc\.([\w.]+) cimport {what}", path.read_text(), re.MULTILINE)


def test_the_cores_modules_form_no_cycle():
    uses = {}
    for path in PACKAGE.glob("_core/**/*.p[xy][dx]"):
        name = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        uses.setdefault(name, set()).update(set(cimports_of(path)) - {name})
    assert len(list(TopologicalSorter(uses).static_order())) > 30


def test_only_generated_declarations_are_cimported_whole():
    for name in {name for path in SOURCES for name in cimports_of(path, r"\*")}:
        declarations = PACKAGE.joinpath(*name.split(".")).with_suffix(".pxd")
        assert declarations.read_text().startswith("# Written by tools/generate"), name


def test_every_cimport_names_its_module_in_full():
    """Cython does not see `from package cimport module` as a dependency, and would not rebuild."""
    pattern = re.compile(r"^from lmmc(\._[a-z]+)? cimport", re.MULTILINE)
    assert [path for path in SOURCES if pattern.search(path.read_text())] == []
