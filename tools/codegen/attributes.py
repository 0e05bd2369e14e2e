"""From the op table: the structs of a call's attributes, and their way to and from Python."""

from collections.abc import Iterator

from .op_table import OPS
from .op_table.attributes import ATTRIBUTES, Attribute

BOUNDS = {"bool": "0, 1", "int32_t": "INT32_MIN, INT32_MAX", "uint32_t": "0, UINT32_MAX"}

for op in OPS:
    known = {attribute.name for attribute in ATTRIBUTES.get(op.family, ())}
    assert known.issuperset(op.attributes.split()), f"{op.name} has an unknown attribute"


def declarator(attribute: Attribute) -> str:
    return attribute.name + (f"[{attribute.length}]" if attribute.length > 1 else "")


def header() -> Iterator[str]:
    yield "#ifndef LMMC_ATTRIBUTES_H\n#define LMMC_ATTRIBUTES_H\n"
    yield "#include <stdbool.h>\n#include <stdint.h>\n"
    for family, attributes in ATTRIBUTES.items():
        yield "typedef struct {"
        yield from (f"    {a.type} {declarator(a)}; /* {a.doc} */" for a in attributes)
        yield f"}} {family}_attributes_t;\n"
    yield "typedef union {"
    yield from (f"    {family}_attributes_t {family};" for family in ATTRIBUTES)
    yield "} attributes_t;\n\n#endif"


def declarations() -> Iterator[str]:
    yield "from libc.stdint cimport int32_t, int64_t, uint32_t\n\n"
    yield 'cdef extern from "_core/ops/attributes.h" nogil:'
    for family, attributes in ATTRIBUTES.items():
        yield f"    ctypedef struct {family}_attributes_t:"
        yield from (f"        {a.type.replace('bool', 'bint')} {declarator(a)}" for a in attributes)
        yield ""
    yield "    ctypedef union attributes_t:"
    yield from (f"        {family}_attributes_t {family}" for family in ATTRIBUTES)


def conversions() -> Iterator[str]:
    """Cython itself turns a struct into a dict."""
    families = ", ".join(f"FAMILY_{family.upper()}" for family in ATTRIBUTES)
    yield f"from lmmc._core.ops.facts cimport ({families})\n\n"
    yield "cdef dict family_attributes(const Call *call):"
    for family in ATTRIBUTES:
        yield f"    if OPS[<int>call.op].family == FAMILY_{family.upper()}:"
        yield f"        return call.attrs.{family}"
    yield "    return {}\n\n"
    yield "cdef int set_attribute(Call *call, int family, str name, value) except -1:"
    for family, attributes in ATTRIBUTES.items():
        for attribute in attributes:
            yield f'    if family == FAMILY_{family.upper()} and name == "{attribute.name}":'
            yield f"        call.attrs.{family}.{attribute.name} = value"
    yield "    return 0"


def fields() -> Iterator[str]:
    """For graph files, which name each attribute, so that the structs are free to change."""
    yield '#include <stddef.h>\n\n#include "attributes.h"\n#include "facts.h"\n'
    yield "typedef struct {\n    int family;\n    const char *name;\n    int offset, size, length;"
    yield "    int64_t least, most;\n} attribute_field_t;\n"
    yield "static const attribute_field_t ATTRIBUTE_FIELDS[] = {"
    for family, attributes in ATTRIBUTES.items():
        for a in attributes:
            place = f"offsetof(attributes_t, {family}.{a.name}), sizeof({a.type}), {a.length}"
            bounds = BOUNDS.get(a.type, "INT64_MIN, INT64_MAX")
            yield f'    {{FAMILY_{family.upper()}, "{a.name}", {place}, {bounds}}},'
    yield "    {0},\n};"
