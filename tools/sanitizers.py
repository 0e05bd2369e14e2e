"""Runs the tests under the sanitizers and valgrind, on builds of its own in build/sanitize.

  address   the C tests under AddressSanitizer and UBSan, with leak checking
  thread    the C tests under ThreadSanitizer
  valgrind  the C tests under memcheck, which also sees uninitialised values
  python    the Python tests under AddressSanitizer and UBSan
  fuzz      only if asked for: a target of tools/fuzz, under the same

--quick runs the first two, and builds only this CPU's best instruction set.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import lmmc

import native_build
from native_build import LIBRARY, MODULES, ORDINARY, Variant

CC = shlex.split(os.environ.get("CC", "cc"))
WORK = native_build.WORK.parent / "sanitize"
PROGRAMS = sorted(Path("tests/doors/c").rglob("*.c"))
PARTS = ("address", "thread", "valgrind", "python")
QUICK_PARTS = ("address", "thread")

ADDRESS = Variant(
    WORK / "address",
    # A list of globals to guard would keep the linker from dropping the core's Python parts.
    "-Og -g1 -w -fsanitize=address,undefined --param asan-globals=0 -fno-wrapv "
    "-DCYTHON_USE_FREELISTS=0",
    # Integer elements are meant to wrap. Sizes and offsets, outside the kernels, are not.
    kernel_cflags="-fwrapv",
)
THREAD = Variant(WORK / "thread", "-Og -g1 -fsanitize=thread")
VALGRIND = (
    "valgrind --quiet --error-exitcode=1 --leak-check=full --fair-sched=yes "
    "--suppressions=tests/doors/c/valgrind.supp"
).split()

# Tests ask for more memory than there is, and expect a refusal.
ENVIRONMENT = {
    "ASAN_OPTIONS": "allocator_may_return_null=1",
    "TSAN_OPTIONS": "allocator_may_return_null=1 halt_on_error=1",
    "UBSAN_OPTIONS": "halt_on_error=1 print_stacktrace=1",
}


def build(variant: Variant, *targets: Path) -> None:
    variant.work.mkdir(parents=True, exist_ok=True)
    script = native_build.ninja_script(native_build.translations_of(MODULES), variant)
    native_build.run_ninja(script, variant.work, *targets)


def passes(command: Sequence[str | Path], **environment: str) -> bool:
    settings = os.environ | ENVIRONMENT | environment
    done = subprocess.run(command, env=settings, capture_output=True, text=True, timeout=1800)
    if done.returncode:
        print(f"{shlex.join(map(str, command))} gave {done.returncode}:\n{done.stderr}", flush=True)
    return done.returncode == 0


def check_programs(part: str, variant: Variant, isas: Sequence[str], *runner: str) -> bool:
    """Runs each C test on the variant's library, once for each instruction set."""
    library = (variant.work / LIBRARY).resolve()
    build(variant, variant.work / LIBRARY)
    (WORK / part).mkdir(parents=True, exist_ok=True)

    def check(source: Path) -> bool:
        program = WORK / part / source.stem
        flags = ["-std=c11", "-g", "-Iinclude", *shlex.split(variant.cflags), "-pthread"]
        libraries = [str(library), f"-Wl,-rpath,{library.parent}", "-lm"]
        return passes([*CC, *flags, source, *libraries, "-o", program]) and all(
            passes([*runner, program], LMMC_ISA=isa) for isa in isas
        )

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(check, PROGRAMS)))


def mirror_checkout(variant: Variant) -> Path:
    """A copy of the checkout, with the variant built in place."""
    build(variant)
    root = (variant.work / "site").resolve()
    shutil.rmtree(root, ignore_errors=True)
    left_out = shutil.ignore_patterns("build", ".git", ".venv", ".*_cache", "__pycache__", "*.so")
    shutil.copytree(".", root, ignore=left_out)
    native_build.install(variant.work, root)
    return root


def run_python(variant: Variant, arguments: list[str]) -> bool:
    root = mirror_checkout(variant)
    # Python is not built with ASan, which must load first and find C++'s `throw` when it does.
    runtimes = [
        subprocess.check_output([*CC, f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so.6")
    ]
    environment = {
        "LD_PRELOAD": " ".join(runtimes),
        # Python frees little at exit. The tests count lmmc's live bytes instead.
        "ASAN_OPTIONS": ENVIRONMENT["ASAN_OPTIONS"] + " detect_leaks=0",
        "CC": shlex.join([*CC, "-fsanitize=address,undefined"]),  # for what the tests build
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": f"{root}:{root}/tools",
    }
    command = [sys.executable, "-m", *arguments]
    return subprocess.call(command, cwd=root, env=os.environ | ENVIRONMENT | environment) == 0


def check(part: str, isas: tuple[str, ...], arguments: list[str]) -> bool:
    address = replace(ADDRESS, instruction_sets=isas)
    if part == "address":
        return check_programs(part, address, isas)
    if part == "thread":
        return check_programs(part, replace(THREAD, instruction_sets=isas[-1:]), isas[-1:])
    if part == "valgrind":  # it has no AVX-512, so the library chooses
        return check_programs(part, ORDINARY, [""], *VALGRIND)
    if part == "fuzz":
        return run_python(address, ["fuzzing", *arguments])
    # A report ends the process, so it must not go to a file that pytest means to print later.
    pytest = ["pytest", "-q", "--capture=sys", *arguments]
    return run_python(address, [*pytest, "--ignore=tests/doors/test_c_programs.py"])  # run above


def main() -> int:
    parser = argparse.ArgumentParser(
        "tools/sanitize", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--only", choices=(*PARTS, "fuzz"), action="append", help="may be repeated")
    parser.add_argument("--quick", action="store_true", help="what CI runs")
    parser.add_argument("rest", nargs="*", help="for pytest or the fuzzer, after --")
    options = parser.parse_args()

    known = tuple(native_build.INSTRUCTION_SETS)
    isas = known[: known.index(lmmc.get_isa()) + 1]
    failed = False
    for part in options.only or (QUICK_PARTS if options.quick else PARTS):
        start = time.monotonic()
        passed = check(part, isas[-1:] if options.quick else isas, options.rest)
        verdict = "passed" if passed else "FAILED"
        print(f"{part}: {verdict} in {time.monotonic() - start:.0f} s", flush=True)
        failed |= not passed
    return failed


if __name__ == "__main__":
    sys.exit(main())
