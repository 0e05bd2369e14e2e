"""From the public C headers: Cython's declarations, and the cimport door's forwarders.

The headers are written plainly enough for these few patterns, and the C compiler checks the result.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HEADERS = (
    "status dtype dims tensor element view op_ids ops statistics scan contract index gather join "
    "order nn conv ranges random linalg fft io quantized kernel graph iter memory runtime exchange "
    "sparse float64 version"
).split()
FUNCTION = re.compile(r"LMMC_API ([\w *]+?)(\w+)\(([^)]*)\);")
TYPE = re.compile(
    r"#define (?P<constant>\w+) \d+"
    r"|(?P<kind>enum|struct) (?P<name>lmmc_\w+_t) \{(?P<body>[^}]*)\}"
    r"|typedef struct \w+ (?P<opaque>\w+);"
    r"|typedef (?P<alias>[^;{]+);"
    r"|struct (?P<foreign>\w+);"
)


class Function(NamedTuple):
    result: str
    name: str
    parameters: list[str]

    def signature(self) -> str:
        return f"{self.result}{self.name}({', '.join(self.parameters)}) noexcept nogil"


def without_comments(text: str) -> str:
    """And without the mark that only C++ needs."""
    return re.sub(r"/\*.*?\*/| LMMC_OPEN_ENUM(?= \{)", "", text, flags=re.DOTALL)


def declarations(root: Path) -> str:
    headers = (root / "include/lmmc" / f"{name}.h" for name in HEADERS)
    return without_comments("".join(header.read_text() for header in headers))


def split(text: str, separator: str) -> list[str]:
    return [" ".join(part.split()) for part in text.split(separator) if part.strip()]


def c_functions(root: Path) -> list[Function]:
    return [
        Function(result, name, [] if parameters == "void" else split(parameters, ","))
        for result, name, parameters in FUNCTION.findall(declarations(root).replace("struct ", ""))
    ]


def field(declaration: str) -> str:
    """Cython takes one declarator a line, and must be told that a callback needs no GIL."""
    if "(*" in declaration:
        return f"{declaration} noexcept nogil"
    first, *others = split(declaration, ",")
    return "\n        ".join([first, *(f"{first.split()[0]} {other}" for other in others)])


def public_types(root: Path) -> Iterator[str]:
    yield "from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t\n\n"
    yield 'cdef extern from "lmmc/lmmc.h" nogil:'
    for match in TYPE.finditer(declarations(root)):
        if match["constant"]:
            yield f"    enum:\n        {match['constant']}\n"
        elif match["opaque"]:
            yield f"    ctypedef struct {match['opaque']}\n"
        elif match["foreign"]:
            yield f"    struct {match['foreign']}\n"
        elif match["alias"]:
            yield f"    ctypedef {field(match['alias'])}\n"
        else:
            yield f"    ctypedef {match['kind']} {match['name']}:"
            if match["kind"] == "enum":
                yield from (f"        {item.split()[0]}" for item in split(match["body"], ","))
            else:
                yield from (f"        {field(item)}" for item in split(match["body"], ";"))
            yield ""
    yield "    lmmc_dims_t lmmc_dims(const int64_t *data, int64_t size) noexcept"
    yield "    lmmc_dims_t LMMC_DIMS(...) noexcept"


def linked_functions(root: Path) -> Iterator[str]:
    yield "from libc.stdint cimport int64_t, uint32_t, uint64_t"
    yield "from libc.stdio cimport FILE\n"
    yield "from lmmc._core.types cimport *\n\n"
    yield 'cdef extern from "lmmc/lmmc.h":'
    yield from (f"    {function.signature()}" for function in c_functions(root))


def door(root: Path) -> Iterator[str]:
    yield "# lmmc's C interface for Cython. The headers in lmmc.get_include() document each name."
    yield "from libc.stdint cimport int64_t, uint32_t, uint64_t"
    yield "from libc.stdio cimport FILE\n"
    yield "from lmmc._core.public_types cimport *\n\n"
    yield "cdef int lmmc_from_object(object source, lmmc_tensor_t *out) except -1"
    yield "cdef int lmmc_quantized_from_object(object source, lmmc_quantized_t *out) except -1"
    yield "cdef object lmmc_to_object(lmmc_tensor_t *tensor)"
    yield "cdef int lmmc_graph_from_object(object source, lmmc_graph_t **out) except -1"
    yield "cdef int lmmc_check(lmmc_status_t status) except -1 nogil\n"
    yield from (f"cdef {function.signature()}" for function in c_functions(root))


def forwarders(root: Path) -> Iterator[str]:
    yield "# Cython hands these out at import, so that cimporting modules need no linking."
    for function in c_functions(root):
        arguments = ", ".join(re.split(r"\W", parameter)[-1] for parameter in function.parameters)
        keyword = "" if function.result == "void " else "return "
        yield f"\n\ncdef {function.signature()}:\n    {keyword}api.{function.name}({arguments})"


def python_enum(root: Path, name: str) -> Iterator[str]:
    yield f'"""`lmmc_{name.lower()}_t`, for Python callers."""\n\nfrom enum import IntEnum'
    yield f'\n\nclass {name}(IntEnum):\n    """`lmmc_{name.lower()}_t`."""\n'
    yield '    __module__ = "lmmc.capi"\n'
    for member, value in re.findall(rf"LMMC_{name.upper()}_(\w+) = (\d+)", declarations(root)):
        yield f"    {member} = {value}"
