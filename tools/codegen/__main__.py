"""Rewrites every generated file, or with --check lists the stale ones and fails."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from . import attributes, bindings, definitions, ops, reference, stubs, typed
from .layout import fitted

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "Written by tools/generate. Do not edit."
COMMENTS = {".h": "/* {} */", ".md": "<!-- {} -->"}


def outputs() -> Iterator[tuple[str, Iterable[str]]]:
    """In an order where each file is written before another is made from it."""
    yield "include/lmmc/op_ids.h", ops.ids_header()
    yield "lmmc/_core/ops/private_ids.h", ops.private_ids_header()
    yield "lmmc/_core/ops/rows.h", ops.rows_header()
    yield "lmmc/_cpu/op_kernels.h", ops.kernels_header()
    yield "lmmc/_core/ops/attributes.h", attributes.header()
    yield "lmmc/_core/ops/attribute_fields.h", attributes.fields()
    yield "lmmc/_core/ops/attributes.pxd", attributes.declarations()
    yield "lmmc/_tensor/dispatch/attributes.pxi", attributes.conversions()
    yield "lmmc/_ops/regular.pyx", ops.functions()
    yield "lmmc/_core/public_types.pxd", bindings.public_types(ROOT)
    yield "lmmc/_core/types.pxd", ops.private_ids_for_cython()
    yield "lmmc/_core/api.pxd", bindings.linked_functions(ROOT)
    yield "lmmc/capi.pxd", bindings.door(ROOT)
    yield "lmmc/_forwarders.pxi", bindings.forwarders(ROOT)
    yield "lmmc/typed.pxd", typed.declarations()
    yield "lmmc/_typed.pxi", typed.definitions()
    yield "lmmc/_enums.py", bindings.python_enum(ROOT, "Status")
    # Apart, since it is slow to import.
    yield "lmmc/_op_ids.py", [*bindings.python_enum(ROOT, "Op"), *ops.private_ids_for_python()]
    top_level = "function", "function_and_method", "nn_and_top_function"
    in_place = [f"{name} = Tensor.{name}" for name in definitions.IN_PLACE_FUNCTIONS]
    yield "lmmc/_ops/__init__.pyi", [*stubs.functions(ROOT, *top_level), *in_place]
    yield "lmmc/_ops/_framework/catalog.py", definitions.catalog(ROOT)
    errors = "from lmmc._errors import LinAlgError as LinAlgError"
    yield "lmmc/linalg.pyi", [errors, *stubs.functions(ROOT, "linalg_function")]
    yield "lmmc/fft.pyi", stubs.functions(ROOT, "fft_function")
    yield "lmmc/nn/functional.pyi", stubs.functions(ROOT, "nn_function", "nn_and_top_function")
    for source in sorted(ROOT.glob("lmmc/_ops/**/*.pyx")):
        if source not in definitions.op_modules(ROOT) and "cdef class" not in source.read_text():
            yield str(source.relative_to(ROOT).with_suffix(".pyi")), stubs.helpers(source)
    yield "lmmc/_tensor/tensor.pyi", stubs.tensor(ROOT)
    yield "lmmc/_tensor/dtypes.pyi", stubs.dtypes(ROOT)
    yield "lmmc/capi.pyi", stubs.capi(ROOT)
    yield "docs/reference.md", reference.reference(ROOT)


def git_attributes() -> Iterator[str]:
    """Code hosts fold generated files in a diff, and leave them out of their counts."""
    yield "tests/*/golden/* binary"
    yield from sorted(f"/{name} linguist-generated" for name, _ in outputs())


def main(check: bool) -> int:
    stale = 0
    for name, lines in chain(outputs(), [(".gitattributes", git_attributes())]):
        path = ROOT / name
        text = "\n".join([COMMENTS.get(path.suffix, "# {}").format(NOTICE), *lines]) + "\n"
        if path.suffix in (".pxd", ".pxi", ".pyx"):
            text = "\n".join(map(fitted, text.split("\n")))
        if path.exists() and path.read_text() == text:
            continue
        if check:
            print(f"{name} is stale: run tools/generate")
            stale = 1
        else:
            path.write_text(text)
    return stale


sys.exit(main("--check" in sys.argv))
