"""From the op table: the C enum, the engine's rows, the kernel list and the Python functions."""

from collections.abc import Iterator

from .op_table import OPS, Op

KIND_NAMES = {"b": "KIND_BOOL", "i": "KIND_INTEGER", "f": "KIND_FLOAT", "c": "KIND_COMPLEX"}
BITS = (8, 16, 32, 64)
KERNEL_TYPES = {
    "b": {"BOOL": "b8"},
    "i": {f"INT{n}": f"i{n}" for n in BITS} | {f"UINT{n}": f"u{n}" for n in BITS},
    "f": {"FLOAT32": "f32", "FLOAT64": "f64"},
    "c": {"COMPLEX64": "c64", "COMPLEX128": "c128"},
}
SUFFIXES = {name: suffix for types in KERNEL_TYPES.values() for name, suffix in types.items()}


def constant(op: Op) -> str:
    return f"LMMC_OP_{op.name.upper()}"


def c_function(op: Op) -> str | None:
    """The public function that takes the op's id. Without one, the id stays private."""
    if op.family == "elementwise":
        return ("unary", "binary", "ternary", "elementwise")[min(len(op.operands.split()), 4) - 1]
    if op.family == "gather" and op.updates:
        return "scatter"
    if op.name in ("kthvalue", "median", "nanmedian", "mode"):
        return "order_statistic"
    return {"reduction": "reduce", "scan": "scan"}.get(op.family)


PRIVATE_OPS = [op for op in OPS if not c_function(op)]


def ids_header() -> Iterator[str]:
    yield "/* The ops, each with the function that takes it, and its operands. */"
    yield '#ifndef LMMC_OP_IDS_H\n#define LMMC_OP_IDS_H\n\n#include "base.h"\n'
    yield "typedef enum lmmc_op_t LMMC_OPEN_ENUM {"
    for op in filter(c_function, OPS):
        yield f"    /* lmmc_{c_function(op)}({', '.join(op.operands.split())}): {op.doc} */"
        yield f"    {constant(op)} = {op.id},"
    yield "} lmmc_op_t;\n\n#endif"


def private_ids_header() -> Iterator[str]:
    yield "#ifndef LMMC_PRIVATE_OP_IDS_H\n#define LMMC_PRIVATE_OP_IDS_H\n"
    yield "#include <lmmc/op_ids.h>\n"
    yield from (f"#define {constant(op)} ((lmmc_op_t){op.id})" for op in PRIVATE_OPS)
    yield "\n#endif"


def private_ids_for_cython() -> Iterator[str]:
    yield "from lmmc._core.public_types cimport *\n\n"
    yield 'cdef extern from "_core/ops/private_ids.h" nogil:'
    yield from (f"    const lmmc_op_t {constant(op)}" for op in PRIVATE_OPS)


def private_ids_for_python() -> Iterator[str]:
    yield '\n\nclass PrivateOp:\n    """The ids that no public function takes."""\n'
    yield from (f"    {op.name.upper()} = {op.id}" for op in PRIVATE_OPS)


def rows_header() -> Iterator[str]:
    yield '#include "private_ids.h"\n'
    yield f"enum {{ OP_COUNT = {OPS[-1].id + 1} }};\n\nstatic const op_facts_t OPS[OP_COUNT] = {{"
    for op in OPS:
        kinds = " | ".join(KIND_NAMES[kind] for kind in op.kinds)
        yield (
            f'    [{constant(op)}] = {{"{op.name}", FAMILY_{op.family.upper()}, '
            f"{len(op.operands.split())}, RULE_{op.rule.upper()}, {kinds}, {op.cost}, "
            f"{op.divides:d}, {op.nonempty:d}, {op.updates:d}, {op.parameters}, {op.halves:d}, "
            f'"{op.attributes}", "{op.results}"}},'
        )
    yield "};"


def kernel_types(op: Op) -> dict[str, str]:
    """The suffix of the op's kernel for each dtype that it computes in."""
    types = {name: suffix for kind in op.kinds for name, suffix in KERNEL_TYPES[kind].items()}
    if op.dtypes:
        return {name: SUFFIXES[name] for name in op.dtypes.split()}
    if op.family not in ("elementwise", "reduction"):
        return {}
    if op.rule == "widen":
        return {"INT64": "u64", "UINT64": "u64"} | KERNEL_TYPES["f"] | KERNEL_TYPES["c"]
    if op.rule == "select":  # it moves bits, so the narrow floats need no conversion
        types |= {"FLOAT16": "u16", "BFLOAT16": "u16", "FLOAT8_E4M3FN": "u8", "FLOAT8_E5M2": "u8"}
    if op.halves:
        types |= {"FLOAT16": "f16", "BFLOAT16": "bf16"}
    if op.family == "reduction":
        types.pop("BOOL", None)  # reduced as uint8
    if op.signless:
        return {name: suffix.replace("i", "u") for name, suffix in types.items()}
    return types


def kernels_header() -> Iterator[str]:
    for op in OPS:
        macro = "ELEMENTWISE" if op.family == "elementwise" else "REDUCER"
        for dtype, suffix in kernel_types(op).items():
            yield f"{macro}({constant(op)}, LMMC_{dtype}, {op.kernel or op.name}_{suffix})"
        if op.rule == "compare":
            yield f"MIXED_SIGN({constant(op)}, 0, {op.name}_u64_i64)"
            yield f"MIXED_SIGN({constant(op)}, 1, {op.name}_i64_u64)"


def definition(decorator: str, names: list[str], parameters: str, doc: str, call: str) -> str:
    name, *aliases = names
    also = ".also(" + ", ".join(f'"{alias}"' for alias in aliases) + ")" if aliases else ""
    return (
        f"\n\n@{decorator}{also}\ndef {name}({parameters}) -> Tensor:\n"
        f'    """{doc}"""\n    return {call}'
    )


def functions() -> Iterator[str]:
    yield (
        "from lmmc._core.types cimport *\n"
        "from lmmc._tensor.dispatch.calls cimport binary, reduce, ternary, unary\n"
        "from lmmc._tensor.operators cimport compare\n"
        "from lmmc._tensor.tensor cimport Tensor\n\n"
        "from lmmc._ops._framework.registry import function_and_method, method"
    )
    out = "*, Tensor out: Tensor | None = None"
    for op in filter(lambda op: op.regular, OPS):
        names = [op.name, *op.aliases.split()]
        if op.family == "reduction":
            parameters = f"Tensor input not None, dim: Axes = None, keepdim: bool = False, {out}"
            call = f"reduce({constant(op)}, input, dim, keepdim, LMMC_DTYPE_NONE, out)"
            yield definition("function_and_method", names, parameters, op.doc, call)
            continue
        first, *rest = op.operands.split()
        kind = "Operand"
        runner = "compare" if op.rule == "compare" else ("unary", "binary", "ternary")[len(rest)]
        if op.name == "matmul":
            kind = "Operand | QuantizedTensor"
        others = "".join(f", {name}: {kind}" for name in rest)
        call = f"{runner}({constant(op)}, {', '.join([first, *rest])}, {{}})"
        parameters = f"{first}: {kind}{others}, {out}"
        yield definition("function_and_method", names, parameters, op.doc, call.format("out"))
        if op.family == "elementwise" and op.in_place and op.rule != "test":
            yield definition(
                "method",
                [f"{name}_" for name in names],
                f"Tensor {first} not None{others}",
                f"`{op.name}`, in place.",
                call.format(first),
            )
