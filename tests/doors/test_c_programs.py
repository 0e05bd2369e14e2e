"""Builds and runs each program in c/. To add one, put a file there that includes check.h."""

import functools
import re
from pathlib import Path

import pytest
from toolchain import HEADERS, build_program, run

PROGRAMS = sorted(Path(__file__).with_name("c").glob("*.c"))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return functools.cache(lambda source: build_program(source, tmp_path_factory.mktemp("c")))


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_program_passes_and_the_library_prints_nothing(source, built):
    assert run("sh", "-c", '"$0" 2>&1', built(source)) == ""


def test_every_public_function_is_called(built):
    """In liblmmc.so a function can link and still crash, since no module initialisation runs."""
    headers = "".join(header.read_text() for header in HEADERS.glob("*.h"))
    declared = set(re.findall(r"^LMMC_API [^(]*?(\w+)\(", headers, re.MULTILINE))
    imported = run("nm", "--undefined-only", *map(built, PROGRAMS))
    assert "lmmc_tensor_create" in declared
    assert declared - set(re.findall(r"\w+", imported)) == set()
