"""Builds liblmmc.so and the extension modules: Cython first, then one parallel Ninja run.

Run as a script from the root, it builds build/liblmmc.so alone, for whatever machine CC targets.
"""

import os
import shlex
import shutil
import subprocess
import sysconfig
import tomllib
from dataclasses import dataclass
from pathlib import Path

import ninja
from setuptools import Extension
from setuptools.command.build_ext import build_ext

from translation import SHARED, check_needs_no_initialisation, module_name, translate

PACKAGE = Path("lmmc")
WORK = Path(os.environ.get("LMMC_BUILD_DIR", "build")) / str(sysconfig.get_config_var("SOABI"))
EXTENSION_SUFFIX = str(sysconfig.get_config_var("EXT_SUFFIX"))
LIBRARY = "liblmmc.so"
CORE = sorted(p for part in ("_core", "_cpu", "_meta") for p in (PACKAGE / part).rglob("*.pyx"))
MODULES = [SHARED, *sorted(set(PACKAGE.rglob("*.pyx")) - set(CORE))]

SHOWS_PROGRESS = not (WORK / LIBRARY).exists()  # only the first build is long

CC = os.environ.get("CC", "cc")
CFLAGS = os.environ.get("CFLAGS", "")

MACROS = subprocess.getoutput(f"{CC} {CFLAGS} -dM -E -x c /dev/null")

INSTRUCTION_SETS = {"baseline": ""}
# The compiler's target, which in a cross build is not this machine.
if "#define __x86_64__ " in MACROS:
    # GCC would pass values through MMX registers, which turns the next long double into NaN.
    INSTRUCTION_SETS["baseline"] = "-mno-mmx"
    INSTRUCTION_SETS["avx2"] = "-mavx2 -mfma -mf16c"
    INSTRUCTION_SETS["avx512"] = (
        "-mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mf16c -mprefer-vector-width=512"
    )

# What each needs, as Linux lists it.
FEATURES = {"baseline": "", "avx2": "avx2 fma f16c"}
FEATURES["avx512"] = "avx512f avx512bw avx512dq avx512vl fma f16c"

COMMON = (
    "-std=gnu11 -fPIC -fno-plt -fwrapv -fno-strict-aliasing -ffp-contract=off -DNDEBUG "
    "-Wall -Iinclude -Ilmmc"
)
# Every op must fit a stack of 128 kB, on which a few large frames may nest.
LARGEST_FRAME = 48 << 10
COMMON += f" -Wframe-larger-than={LARGEST_FRAME} -Werror=frame-larger-than"
COMMON += "" if "#define __clang__ " in MACROS else f"={LARGEST_FRAME}"
# Section flags let the linker drop everything that Cython emits for the interpreter.
IN_LIBRARY = "-ffunction-sections -fdata-sections -fno-semantic-interposition"
# Nothing imports the library's modules. Several have one name, and so one initialiser's name.
NO_INITIALISER = "'-DPyMODINIT_FUNC=static PyObject *' -Wno-unused-function"
# Neither maths flag changes a result. They let sqrt and conditional arithmetic vectorise.
KERNEL = f"{IN_LIBRARY} -O3 -Wextra -fopenmp-simd -fno-math-errno -fno-trapping-math"
KERNEL += " -falign-loops=64"  # a short loop that straddles two cache lines may run at half speed
# Loading two fields as one vector stalls if they were just stored apart, as a descriptor's are.
CYTHON = f"-O2 -fno-tree-slp-vectorize -I{sysconfig.get_path('include')} -DCYTHON_USE_TYPE_SPECS=1"

RULES = """
rule compile
  command = $cc {common} $flags $cflags -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
  description = compile $out
rule link
  command = $cc -shared $cflags $in $flags $ldflags -o $out
  description = link $out
"""


@dataclass(frozen=True)
class Variant:
    """One way to compile the C. tools/sanitize makes several from one run of Cython."""

    work: Path = WORK
    cflags: str = CFLAGS
    kernel_cflags: str = ""  # these follow cflags
    instruction_sets: tuple[str, ...] = tuple(INSTRUCTION_SETS)


ORDINARY = Variant()


def ninja_script(translations: dict[Path, Path], variant: Variant = ORDINARY) -> str:
    work, library = variant.work, variant.work / LIBRARY
    lines = [
        f"builddir = {work}",
        f"cc = {CC}",
        f"cflags = {variant.cflags}",
        f"ldflags = {os.environ.get('LDFLAGS', '')}",
        RULES.format(common=COMMON),
    ]

    def compile_(source: Path, name: str, flags: str, last: str = "") -> str:
        target = f"{work}/objects/{name}.o"
        lines.append(f"build {target}: compile {source}\n  flags = {flags}")
        if last:
            lines.append(f"  cflags = $cflags {last}")
        return target

    objects = [
        compile_(
            source,
            f"{isa}.{module_name(source)}",
            f"{KERNEL} -DISA={isa} {flags}",
            variant.kernel_cflags,
        )
        for isa, flags in INSTRUCTION_SETS.items()
        if isa in variant.instruction_sets
        for source in sorted(PACKAGE.glob("_cpu/**/*.c"))
    ]
    for source in sorted(PACKAGE.glob("_runtime/*.c")):
        objects.append(compile_(source, module_name(source), f"{IN_LIBRARY} -O2 -Wextra"))
    for source in CORE:
        flags = f"{IN_LIBRARY} {CYTHON} {NO_INITIALISER}"
        objects.append(compile_(translations[source], module_name(source), flags))
    exports = PACKAGE / "_core/exports.map"
    lines.append(
        f"build {library}: link {' '.join(objects)} | {exports}\n"
        # nodelete: workers may be asleep in this code when a program calls dlclose.
        "  flags = -pthread -lm -Wl,--gc-sections,--no-undefined,-Bsymbolic,-z,nodelete,"
        f"-soname,{LIBRARY},--version-script={exports}"
    )
    for source in sorted(translations.keys() - CORE):
        target = compile_(translations[source], module_name(source), CYTHON)
        rpath = shlex.quote("$$ORIGIN/" + os.path.relpath(PACKAGE, source.parent))
        lines.append(
            f"build {work}/{module_name(source)}.so: link {target} || {library}\n"
            f"  flags = {library} -Wl,-rpath,{rpath}"
        )
    return "\n".join(lines) + "\n"


def replace_file(source: Path, target: Path) -> None:
    """Gives the target a new inode, so that a process which has the old one loaded is unharmed."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    shutil.copy2(source, target)


def run_ninja(script: str, work: Path, *targets: Path) -> None:
    path = work / "build.ninja"
    path.write_text(script)
    jobs = str(len(os.sched_getaffinity(0)))
    # In pip's isolated build the directory is empty, and Ninja is on the path.
    program = os.path.join(ninja.BIN_DIR, "ninja")
    quiet = [] if SHOWS_PROGRESS else ["--quiet"]
    subprocess.run([program, *quiet, "-j", jobs, "-f", path, *targets], check=True)


def install_package_files(package: Path) -> None:
    """Writes what pkg-config and CMake read. Its paths are relative, so the package may move."""
    version = tomllib.loads(Path("pyproject.toml").read_text())["project"]["version"]
    for template in Path("tools/package_files").glob("*/*"):
        target = package / template.parent.name / template.name
        target.parent.mkdir(exist_ok=True)
        target.write_text(template.read_text().replace("@VERSION@", version))


def install(work: Path, root: Path) -> None:
    replace_file(work / LIBRARY, root / PACKAGE / LIBRARY)
    for name in map(module_name, MODULES):
        replace_file(work / f"{name}.so", root / (name.replace(".", "/") + EXTENSION_SUFFIX))
    shutil.copytree("include", root / PACKAGE / "include", dirs_exist_ok=True)
    install_package_files(root / PACKAGE)


def translations_of(modules: list[Path]) -> dict[Path, Path]:
    """The C of the library, and of these extension modules."""
    core = translate(CORE, WORK, False)
    for source in CORE:
        check_needs_no_initialisation(source, core[source])
    return core | translate(modules, WORK, True)


def sets_for_this_cpu() -> tuple[str, ...]:
    """Its best instruction set, and any others that are built already."""
    features = set(Path("/proc/cpuinfo").read_text().split())
    best = [isa for isa in INSTRUCTION_SETS if features.issuperset(FEATURES[isa].split())][-1]
    built = {path.name.partition(".")[0] for path in WORK.glob("objects/*.kernels.o")}
    return tuple(isa for isa in INSTRUCTION_SETS if isa == best or isa in built)


def build(modules: list[Path]) -> None:
    """Builds the library and these extension modules in WORK."""
    is_quick = os.environ.get("LMMC_BUILD_FOR") == "this-cpu"
    variant = Variant(instruction_sets=sets_for_this_cpu()) if is_quick else ORDINARY
    if SHOWS_PROGRESS:
        print("Translating Cython, and then compiling.", flush=True)
    run_ninja(ninja_script(translations_of(modules), variant), WORK)


class BuildNative(build_ext):
    def run(self) -> None:
        build(MODULES)
        install(WORK, Path() if self.inplace else Path(self.build_lib))


EXTENSIONS = [Extension(module_name(source), []) for source in MODULES]

if __name__ == "__main__":
    build([])
    replace_file(WORK / LIBRARY, WORK.parent / LIBRARY)
