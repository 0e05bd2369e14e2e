"""Runs Cython, and checks the C that it writes."""

import gc
import os
import re
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension

# Cython's own helpers are compiled once, into this module, and not into each of ours.
SHARED = Path("lmmc/_cython_runtime.c")

gc.set_threshold(200_000)  # at the usual rate, Cython spends half of its time collecting garbage

DIRECTIVES = {
    "language_level": 3,
    "cdivision": True,
    "annotation_typing": False,
    "freethreading_compatible": True,
    # Only with binding(False) does a class's method check `self`. These keep its signature then.
    "embedsignature": True,
    "embedsignature.format": "clinic",
}


def module_name(source: Path) -> str:
    return ".".join(source.with_suffix("").parts)


def mend_double_release(translation: Path) -> None:
    """If a comprehension's list cannot grow, Cython 3.3 releases the new item twice."""
    append = b"int result = PyList_Append(list, x);\n    "
    right = append + b"if (result == 0) Py_DECREF(x);"
    text = translation.read_bytes()
    mended = text.replace(append + b"Py_DECREF(x);", right)
    if (
        b"int __Pyx_ListComp_AppendAndDecref(PyObject* list, PyObject* x) {" in text
        and right not in mended
    ):
        sys.exit(f"{translation}: Cython's output has changed; check `mend_double_release`")
    if mended != text:
        translation.write_bytes(mended)


def translate(sources: list[Path], work: Path, shares_helpers: bool) -> dict[Path, Path]:
    """Runs Cython where it is needed, and gives each source's C file."""
    modules = cythonize(
        [Extension(module_name(p), [] if p == SHARED else [str(p)]) for p in sources],
        build_dir=str(work),
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=module_name(SHARED) if shares_helpers else None,
        nthreads=len(os.sched_getaffinity(0)),
        quiet=True,
    )
    translated = {module.name: Path(module.sources[0]) for module in modules}
    for translation in translated.values():
        mend_double_release(translation)
    return {source: translated[module_name(source)] for source in sources}


def check_needs_no_initialisation(source: Path, translation: Path) -> None:
    """No module initialisation runs in liblmmc.so, so what relies on it would fail silently."""
    if re.search(r"^\w[^(#\n]*=", source.read_text(), re.MULTILINE):
        sys.exit(f"{source}: a core module cannot initialise a global; it would read as zero")
    if re.search(r"__Pyx_Import(Function|VoidPtr)", translation.read_text()):
        sys.exit(f"{source}: core modules share functions only through `cdef extern` blocks")
