"""Tells a C build where this lmmc is: `cc main.c $(python -m lmmc --cflags --libs)`."""

import argparse
from pathlib import Path

from lmmc import __version__, get_include


def _main() -> None:
    package = Path(get_include()).parent
    answers = {
        "cflags": ("the compiler's flags", f"-I{get_include()}"),
        "libs": ("the linker's flags", f"-L{package} -Wl,-rpath,{package} -llmmc"),
        "pkgconfigdir": ("the directory to put in PKG_CONFIG_PATH", package / "pkgconfig"),
        "cmakedir": ("the directory to give CMake as lmmc_DIR", package / "cmake"),
        "version": ("lmmc's version", __version__),
    }
    parser = argparse.ArgumentParser(prog="python -m lmmc", description=__doc__)
    for option, (meaning, _) in answers.items():
        parser.add_argument(f"--{option}", action="store_true", help=meaning)
    asked = vars(parser.parse_args())
    if not any(asked.values()):
        parser.error("give at least one option")
    print(*(answer for option, (_, answer) in answers.items() if asked[option]))


if __name__ == "__main__":
    _main()
