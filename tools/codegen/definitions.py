"""Finds the annotated definitions in the source, and lists the modules that hold them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

DEFINITION = re.compile(
    r"^ *(?:@(?P<decorator>\w+)(?P<options>[^\n]*)\n *)?"
    r"def (?P<name>\w+)\((?P<parameters>(?:(?!def ).)*?)\) -> (?P<result>[^:]+):\n"
    r'(?: *"""(?P<doc>.*?)""")?',
    re.MULTILINE | re.DOTALL,
)
OPTION = re.compile(r"\.(also|named)\(([^)]*)\)")
REGISTERS = r"^@(\w*function|method|attribute)"
# The methods that PyTorch has as functions too.
IN_PLACE_FUNCTIONS = """abs_ acos_ acosh_ addmv_ arccos_ arccosh_ arcsin_ arcsinh_ arctan_ arctanh_
    asin_ asinh_ atan_ atanh_ ceil_ clamp_ clamp_max_ clamp_min_ clip_ conj_physical_ cos_ cosh_
    deg2rad_ erf_ erfc_ exp2_ exp_ expm1_ fill_ fix_ floor_ frac_ gcd_ i0_ lcm_ ldexp_ log10_ log1p_
    log2_ log_ logit_ nan_to_num_ neg_ negative_ rad2deg_ reciprocal_ relu_ round_ rsqrt_ sigmoid_
    sin_ sinc_ sinh_ sqrt_ square_ tan_ tanh_ trunc_ xlogy_ zero_""".split()


class Definition(NamedTuple):
    decorator: str
    name: str
    aliases: list[str]
    parameters: str
    result: str
    doc: str
    kind: str
    is_final: bool = False


def kind_of(path: Path, options: str) -> str:
    if ".delegated" in options:
        return "delegated"
    return "native" if path.suffix == ".pyx" else "composite"


def definitions(path: Path) -> Iterator[Definition]:
    for match in DEFINITION.finditer(path.read_text()):
        options = match["options"] or ""
        quoted = {key: re.findall(r"\w+", names) for key, names in OPTION.findall(options)}
        name, aliases = quoted.get("named", [match["name"]])[0], quoted.get("also", [])
        parameters = " ".join(match["parameters"].split()).rstrip(",")
        parameters = re.sub(r"Tensor (\w+) not None", r"\1: Tensor", parameters)
        parameters = re.sub(r"Tensor (\w+):", r"\1:", parameters)
        doc = " ".join((match["doc"] or "").split())
        decorator, kind = match["decorator"] or "", kind_of(path, options)
        result, is_final = match["result"], ".final" in options
        yield Definition(decorator, name, aliases, parameters, result, doc, kind, is_final)
        if ".in_place" in options:
            parameters = re.sub(r"(, \*)?, out: [^=]*= None$", "", parameters)
            aliases = [f"{alias}_" for alias in aliases]
            doc = f"`{name}`, in place."
            yield Definition("method", f"{name}_", aliases, parameters, "Tensor", doc, kind)


def op_modules(root: Path) -> list[Path]:
    """The modules in _ops that register something."""
    paths = [*root.glob("lmmc/_ops/**/*.pyx"), *root.glob("lmmc/_ops/**/*.py")]
    return sorted(path for path in paths if re.search(REGISTERS, path.read_text(), re.MULTILINE))


def registered(root: Path, *decorators: str) -> list[Definition]:
    found = [definition for path in op_modules(root) for definition in definitions(path)]
    return [definition for definition in found if definition.decorator in decorators]


def acts_on_import(path: Path) -> bool:
    """Whether a compiled module adds an attribute, or makes a call outside any definition."""
    return path.suffix == ".pyx" and bool(re.search(r"^(@attribute|\w+\()", path.read_text(), re.M))


def catalog(root: Path) -> Iterator[str]:
    """Importing every module would make `import lmmc` take twice as long."""
    modules = {".".join(p.relative_to(root).with_suffix("").parts): p for p in op_modules(root)}
    on_use = {name: path for name, path in modules.items() if not acts_on_import(path)}
    yield "IMPORTED_AT_ONCE = ("
    yield from (f'    "{name}",' for name in modules if name not in on_use)
    yield ")\nIMPORTED_ON_USE: dict[str, list[tuple[str, ...]]] = {"
    for name, path in on_use.items():
        yield f'    "{name}": ['
        for definition in definitions(path):
            if re.match(REGISTERS, f"@{definition.decorator}"):
                decorator = definition.decorator + ".final" * definition.is_final
                words = [decorator, definition.name, *definition.aliases]
                yield "        (" + ", ".join(f'"{word}"' for word in words) + "),"
        yield "    ],"
    yield "}"
    yield "IN_PLACE_FUNCTIONS = ("
    yield from (f'    "{name}",' for name in IN_PLACE_FUNCTIONS)
    yield ")"


def tensor_members(root: Path) -> list[Definition]:
    in_class = definitions(root / "lmmc/_tensor/tensor.pyx")
    return [*in_class, *registered(root, "method", "function_and_method", "attribute")]
