"""Runs the manual's examples. docs/contributing.md says how to write one."""

import ast
import builtins
import os
import re
import sys

import pytest
from pages import PAGES, ROOT, Page
from toolchain import build_extension, build_program, flags, run

import lmmc

from samples import refused

(SETUP,) = (block for block in PAGES[ROOT / "docs/cython.md"].blocks if block.file == "setup.py")
ROWS = [row for page in PAGES.values() for row in page.rows_under("Example", "Result") if any(row)]


def is_excerpt(block):
    return "/" in block.file


def check_excerpt(block):
    """Its lines follow each other in the file, however they are indented there."""
    whole, part = (ROOT / block.file).read_text(), block.code.partition("\n")[2]
    assert " ".join(part.split()) in " ".join(whole.split()), f"{block.file} has no such lines"


def run_c(block, directory):
    """Runs a program and gives its output, or builds an extension module for the Python blocks."""
    source = directory / (block.file or f"line_{block.line}.c")
    source.write_text(block.code)
    if "PyMODINIT_FUNC" in block.code:
        build_extension(source, directory, link=flags("--libs"))
        return ""
    return run(build_program(source, directory), cwd=directory)


def build_cython(blocks, directory):
    (directory / "kernels.pyx").write_text("\n".join(block.code for block in blocks))
    quickly = os.environ | {"CFLAGS": "-O0 -g0"}
    run(sys.executable, "-c", SETUP.code, "build_ext", "--inplace", cwd=directory, env=quickly)


def run_python(blocks, directory):
    """Runs them as one script, with the page's own line numbers, and gives each one's output."""
    script = ""
    for block in blocks:
        script += "\n" * (block.line - 1 - script.count("\n")) + block.code
        # On the line of the closing fence. A process that a block spawns imports the script again.
        script += "print(end='\\f' * (__name__ == '__main__'))\n"
    (directory / "page.py").write_text(script)
    return run(sys.executable, "-W", "error", "page.py", cwd=directory).split("\f")[:-1]


def check_calls(compiled, python):
    """Every function that the compiled blocks offer to Python is called."""
    offered = re.findall(r'(?:^def |{")(\w+)', "".join(b.code for b in compiled), re.MULTILINE)
    called = re.findall(r"(\w+)\(", "".join(block.code for block in python))
    assert set(offered) <= set(called), "no Python block calls it"


def check_page(page, directory):
    by_language = {language: [] for language in ("python", "cython", "c", "text", "sh", "diagram")}
    for block in page.blocks:
        if is_excerpt(block):
            check_excerpt(block)
        elif block is not SETUP:
            assert block.language in by_language, f"nothing tests the block at line {block.line}"
            by_language[block.language].append(block)
    python, cython, c, text, *_ = by_language.values()

    check_calls(cython + c, python)
    outputs = {block: run_c(block, directory) for block in c if "PyMODINIT_FUNC" in block.code}
    if cython:
        build_cython(cython, directory)
    if python:
        outputs |= zip(python, run_python(python, directory), strict=True)
    outputs |= {block: run_c(block, directory) for block in c if block not in outputs}
    shown = {page.blocks[page.blocks.index(block) - 1]: block.code for block in text}
    assert {block: output for block, output in outputs.items() if output} == shown


@pytest.mark.parametrize("page", PAGES.values(), ids=str)
def test_blocks(page, tmp_path):
    check_page(page, tmp_path)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```json\n{}\n```", "nothing tests"),
        ("```\nlmmc.ones(2)\n```", "nothing tests"),
        ("1. Step:\n\n   ```python\n   1 / 0\n   ```", "line 4"),
        ("```python\nprint(1)\n```\n```text\n2\n```", "Differing"),
        ("```cython\ndef unused(): pass\n```", "no Python block calls"),
        ("```c\nint no_main;\n```", "main"),
        ("```python\n# lmmc/__init__.py\nabsent = 1\n```", "no such lines"),
    ],
)
def test_a_wrong_or_untested_block_fails(text, complaint, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        check_page(Page("faulty", text), tmp_path)


def evaluated(cell):
    """The value of the last statement in a cell of code, with a tensor as its list."""
    code = re.fullmatch("`([^`]+)`", cell)
    assert code, "the cell must be one piece of code"
    module, names, value = ast.parse(code[1]), vars(lmmc).copy(), None
    last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
    exec(ast.unparse(module), names)
    if last:
        value = eval(ast.unparse(last), names)
    return value.tolist() if isinstance(value, lmmc.Tensor) else value


@pytest.mark.parametrize(("example", "result"), ROWS)
def test_row(example, result):
    if result.endswith("Error"):
        with refused(getattr(builtins, result)):
            evaluated(example)
    else:
        assert repr(evaluated(example)) == repr(evaluated(result))
