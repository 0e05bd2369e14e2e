"""`python -m lmmc --cflags --libs`: the flags that build a C program against this lmmc."""

import argparse
from pathlib import Path

from lmmc import get_include

parser = argparse.ArgumentParser(prog="python -m lmmc", description=__doc__)
parser.add_argument("--cflags", action="store_true", help="the compiler's flags")
parser.add_argument("--libs", action="store_true", help="the linker's flags")
options = parser.parse_args()
if not (options.cflags or options.libs):
    parser.error("give --cflags, --libs or both")

package = Path(get_include()).parent
flags = [f"-I{get_include()}"] if options.cflags else []
if options.libs:
    flags += [f"-L{package}", f"-Wl,-rpath,{package}", "-llmmc"]
print(*flags)
