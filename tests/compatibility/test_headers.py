"""The headers, as C11 and C++17, under the warnings that careful projects turn on."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from toolchain import CC, HEADERS, STRICT, flags, run

INCLUDE = [f"-I{HEADERS.parent}", "-isystem", sysconfig.get_path("include")]
NAMES = sorted(header.name for header in HEADERS.glob("*.h"))
GCC = (
    "-Wconversion -Wsign-conversion -Wshadow -Wundef -Wcast-qual -Wcast-align=strict -Wvla "
    "-Wredundant-decls -Wmissing-declarations -Wdouble-promotion -Wwrite-strings -Wformat=2"
)
COMPILERS = {
    "gcc": f"-xc -std=c11 {GCC} -Wstrict-prototypes -Wc++-compat -Wdeclaration-after-statement",
    "g++": f"-xc++ -std=c++17 {GCC} -Wold-style-cast -Wuseless-cast -Weffc++ -Wextra-semi "
    "-Wzero-as-null-pointer-constant",
    # Later releases of clang have a warning against pointers themselves, and against C11.
    "clang": "-xc -std=c11 -Weverything -Wno-padded -Wno-unknown-warning-option "
    "-Wno-unsafe-buffer-usage -Wno-pre-c11-compat",
    "clang++": "-xc++ -std=c++17 -Weverything -Wno-padded -Wno-unknown-warning-option "
    "-Wno-unsafe-buffer-usage -Wno-c++98-compat-pedantic",
}


@pytest.fixture(params=COMPILERS)
def compiler(request):
    if not shutil.which(request.param) and not os.environ.get("CI"):
        pytest.skip(f"needs {request.param}")
    return [request.param, *STRICT, *COMPILERS[request.param].split(), *INCLUDE]


def including(directory, stem, *headers):
    path = directory / f"{stem}.c"
    path.write_text("".join(f"#include <{header}>\n" for header in headers))
    return path


def test_each_header_alone_and_all_together(compiler, tmp_path):
    headers = [f"lmmc/{name}" for name in NAMES]
    sources = [including(tmp_path, Path(header).stem, header, header) for header in headers]
    sources.append(including(tmp_path, "together", "Python.h", *reversed(headers)))
    run(*compiler, "-fsyntax-only", *sources)


def test_a_program_that_uses_every_macro(compiler, tmp_path):
    source = Path(__file__).with_name("every_macro.c")
    run(*compiler, "-O2", source, *flags("--libs"), "-o", tmp_path / "program")
    run(tmp_path / "program")


def test_lmmc_h_gathers_all_but_python_h(tmp_path):
    used = run(*CC, *INCLUDE, "-MM", including(tmp_path, "main", "lmmc/lmmc.h"))
    other_names = {"init.h", "tensor3.h", "tensor_nd.h"}
    assert set(re.findall(r"lmmc/(\w+\.h)", used)) == set(NAMES) - {"python.h"} - other_names


def test_the_headers_define_no_macro_without_the_prefix(tmp_path):
    def macros(*headers):
        text = run(*CC, *INCLUDE, "-E", "-dM", including(tmp_path, "main", "Python.h", *headers))
        return set(re.findall(r"#define (\w+)", text))

    added = macros("lmmc/python.h") - macros("stddef.h", "stdint.h")
    assert {name[:5] for name in added} == {"LMMC_"}


def test_the_standard_headers_macros_and_the_limited_api_are_no_obstacle(tmp_path):
    standard = "Python.h complex.h iso646.h stdbool.h stdnoreturn.h tgmath.h".split()
    source = including(tmp_path, "main", *standard, "lmmc/python.h")
    run(*CC, *STRICT, *INCLUDE, "-fsyntax-only", source)
    if not sysconfig.get_config_var("Py_GIL_DISABLED"):  # which has no limited API
        run(*CC, *STRICT, *INCLUDE, "-fsyntax-only", "-DPy_LIMITED_API=0x030B0000", source)


def test_short_enums_are_refused(tmp_path):
    source = including(tmp_path, "main", "lmmc/tensor.h")
    command = [*CC, *INCLUDE, "-fsyntax-only", "-fshort-enums", source]
    assert b"rule out -fshort-enums" in subprocess.run(command, capture_output=True).stderr
