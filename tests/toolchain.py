"""Builds programs and extensions as a user does, against whichever lmmc is installed."""

import functools
import importlib
import importlib.util
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import lmmc

HEADERS = Path(lmmc.get_include(), "lmmc")
CC = shlex.split(os.environ.get("CC", "cc"))
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def example(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[1] / "examples")
        return importlib.import_module(name)


def run(*command, **options):
    """The output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, f"exit status {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


@functools.cache
def flags(*options):
    return run(sys.executable, "-m", "lmmc", *options).split()


def build_program(source, directory):
    program = directory / source.stem
    own = shlex.split(os.environ.get("CFLAGS", ""))
    libraries = [*flags("--cflags", "--libs"), "-pthread", "-lm"]
    run(*CC, "-std=c11", *STRICT, *own, source, *libraries, "-o", program)
    return program


SETUP = """
from Cython.Build import cythonize
from setuptools import Extension, setup

import lmmc

extension = Extension({name!r}, [{source!r}], include_dirs=[lmmc.get_include()],
                      extra_compile_args=["-O0", "-g0", *{options!r}], extra_link_args={link!r},
                      language={language!r})
setup(ext_modules=cythonize([extension], compiler_directives={{"freethreading_compatible": True}}))
"""


def build_extension(source, directory, link=(), options=(), language=None):
    """Builds a .pyx or .c file with setuptools, and imports it."""
    (directory / source.name).write_text(source.read_text())
    script = SETUP.format(
        name=source.stem,
        source=source.name,
        link=[*link, *options],
        options=options,
        language=language,
    )
    run(sys.executable, "-c", script, "build_ext", "--inplace", cwd=directory)
    (library,) = directory.glob(f"{source.stem}.*.so")
    spec = importlib.util.spec_from_file_location(source.stem, library)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
