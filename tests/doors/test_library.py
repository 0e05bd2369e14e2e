"""liblmmc.so and the flags, as a user's build sees them."""

import re
import shutil
import subprocess
import sys

import pytest
from toolchain import CC, HEADERS, build_program, flags, run

LIBRARY = HEADERS.parents[1] / "liblmmc.so"

needs_binutils = pytest.mark.skipif(not shutil.which("readelf"), reason="needs readelf")

FIRST_PROGRAM = r"""
#include <stdio.h>
#include <lmmc/lmmc.h>   /* cc main.c $(python -m lmmc --cflags --libs); no interpreter runs */

int main(void) {
lmmc_tensor_t a, row;
double value;
if (lmmc_tensor_create(LMMC_BFLOAT16, LMMC_DIMS(2, 3), &a) != LMMC_STATUS_OK)
    puts(lmmc_last_error());                       /* thread-local, names the cause */
lmmc_tensor_set(&a, LMMC_DIMS(1, 2), 1.5);         /* exact forms exist for int64 and complex */
lmmc_tensor_select(&a, 0, 1, &row);                /* borrowed: axis 0, index 1 */
lmmc_tensor_retain(&row);                          /* now owning */
lmmc_tensor_destroy(&a);
lmmc_tensor_get(&row, LMMC_DIMS(2), &value);
lmmc_tensor_destroy(&row);
printf("%g\n", value);
}
"""


def test_a_program_needs_only_the_printed_flags(tmp_path):
    (tmp_path / "main.c").write_text(FIRST_PROGRAM)
    run(*CC, "main.c", *flags("--cflags", "--libs"), cwd=tmp_path)
    assert run(tmp_path / "a.out", env={}) == "1.5\n"


def test_the_flags_come_apart_and_one_kind_is_required():
    assert flags("--cflags") + flags("--libs") == flags("--cflags", "--libs")
    assert subprocess.run([sys.executable, "-m", "lmmc"], capture_output=True).returncode == 2


def test_a_program_ignores_a_bad_isa_and_init_reports_it(tmp_path):
    source = tmp_path / "isa.c"
    source.write_text(
        "#include <lmmc/lmmc.h>\n#include <stdio.h>\n"
        'int main(void) { printf("%s %d", lmmc_get_isa(), lmmc_init()); }\n'
    )
    program = build_program(source, tmp_path)
    best, status = run(program, env={}).split()
    assert status == "0"
    assert run(program, env={"LMMC_ISA": "mmx"}) == f"{best} 1"


@needs_binutils
@pytest.mark.unsanitized("this build needs the sanitizers' libraries too")
def test_the_library_needs_only_the_c_library():
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "--dynamic", LIBRARY))
    assert needed
    assert [name for name in needed if not re.match(r"lib(c|m|pthread)\.|ld-", name)] == []


@needs_binutils
def test_the_public_symbols_are_exactly_the_headers_functions():
    headers = "".join(header.read_text() for header in HEADERS.glob("*.h"))
    declared = set(re.findall(r"^LMMC_API [^(]*?(\w+)\(", headers, re.MULTILINE))
    symbols = run("readelf", "--dyn-syms", "--wide", LIBRARY)
    assert set(re.findall(r"(\w+)@@LMMC_\d", symbols)) == declared


@needs_binutils
def test_the_library_leaves_the_x87_registers_alone():
    """MMX registers are the same ones, so using one spoils the caller's next long double."""
    code = run("objdump", "--disassemble", "--no-show-raw-insn", LIBRARY)
    assert "<lmmc_tensor_create" in code
    assert re.findall(r"%mm[0-7]", code) == []
