"""Writes a kernel's program, from the definitions in the .cl files that it needs.

The dialect is C, with two additions.

- A part of a name, between underscores, may be a parameter. In a kernel, `X` is the type of the
  tensor `x`, and the launch gives the others. `T` brings `W`, the wide type of its totals, and
  `R`, the type of its real part.
- A definition whose name ends in `_T` serves any type, and one in `_I`, `_F` or `_C` the integers,
  floats or complex types. So `add_f32` is found under that name, or else as `add_F` or `add_T`.
  `f32_from_i8` and the other conversions are written here.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lmmc._tensor import dtypes

GROUP = 256  # threads
MOST_WORDS = 100  # OpenCL need take only 1024 bytes of arguments, so any more go in a buffer

INTEGERS = ["b8", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"]
NARROW = ["f16", "bf16", "e4m3", "e5m2"]
REAL_PARTS = {"c64": "f32", "c128": "f64"}
KINDS = dict.fromkeys(INTEGERS, "I") | dict.fromkeys(NARROW, "T")
KINDS |= {"f32": "F", "f64": "F", "c64": "C", "c128": "C"}
DTYPE_NAMES = """bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16
    float8_e4m3fn float8_e5m2 float32 float64 complex64 complex128""".split()
TYPES = {dtypes.BY_NAME[name]: type for name, type in zip(DTYPE_NAMES, KINDS, strict=True)}

IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")
DEFINED_NAME = re.compile(r"#define (\w+)|typedef .*\b(\w+);$|(kernel \w+)\(|\w+ (\w+)\(", re.S)
PARAMETER = re.compile(r"(?:const )?(\w+) (\*?)(\w+)")


@cache
def definitions() -> dict[str, str]:
    """By name. Each starts in the first column, and a kernel's name includes that word."""
    found = {}
    for folder in "functions", "kernels":
        for path in (Path(__file__).parent / folder).glob("*.cl"):
            text = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)
            for definition in re.split(r"\n(?=[^\s}])", text):
                if match := DEFINED_NAME.match(definition := definition.strip()):
                    found[match[match.lastindex or 0]] = definition
    return found


def related_types(type: str) -> dict[str, str]:
    wide = {"I": "u64" if type == "u64" else "i64", "C": "c128"}.get(KINDS[type], "f64")
    return {"T": type, "W": wide, "R": REAL_PARTS.get(type, type)}


def substituted(text: str, parameters: dict[str, str]) -> str:
    def replaced(name: re.Match[str]) -> str:
        return "_".join(parameters.get(part, part) for part in name[0].split("_"))

    return IDENTIFIER.sub(replaced, text)


def conversion(target: str, source: str) -> str:
    """An expression in x, which rounds once."""
    if source == "b8":
        return f"{target}_from_u8(x != 0)"
    if source == target:
        return "x"
    if source in NARROW:
        return f"{target}_from_f32(widen_{source}(x))"
    if target == "b8":
        return f"!is_zero_{source}(x)"
    if target in REAL_PARTS and source in REAL_PARTS:
        return f"make_{target}(x.re, x.im)"
    if target in REAL_PARTS:
        return f"make_{target}(x, 0)"
    if source in REAL_PARTS:
        return f"{target}_from_{REAL_PARTS[source]}(x.re)"
    if target in NARROW:
        return f"narrow_{target}(to_odd_{source}(x))"
    return f"saturate_{target}(x)" if target in INTEGERS and source not in INTEGERS else "x"


def through_c128(name: str, wide: str) -> str:
    names = "ab"[: definitions()[wide].partition(")")[0].count(",") + 1]
    parameters = ", ".join(f"c64 {x}" for x in names)
    arguments = ", ".join(f"c128_from_c64({x})" for x in names)
    return f"c64 {name}({parameters}) {{ return c64_from_c128({wide}({arguments})); }}"


@cache
def definition_of(name: str) -> str | None:
    """None for a variable, or a name of the device's own."""
    type = name.rpartition("_")[2]
    stem, known = name.removesuffix(type), definitions()
    if name in known or type not in KINDS:
        return known.get(name)
    if (target := stem.removesuffix("_from_")) in KINDS:
        return f"{target} {name}({type} x) {{ return {conversion(target, type)}; }}"
    if type == "c64" and stem + "C" not in known and stem + "c128" in known:
        return through_c128(name, stem + "c128")
    generic = known.get(stem + KINDS[type]) or known.get(stem + "T")
    return generic and substituted(generic, {KINDS[type]: type} | related_types(type))


def needed_by(text: str, seen: set[str]) -> Iterator[str]:
    """Each definition comes after those that it uses."""
    for name in IDENTIFIER.findall(text):
        if name not in seen:
            seen.add(name)
            if definition := definition_of(name):
                yield from needed_by(definition, seen)
                is_function = not definition.startswith(("#", "typedef"))
                yield "FUNCTION " * is_function + definition


class Signature:
    """Turns a kernel's parameters into variables. They arrive as buffers and 64-bit words."""

    def __init__(self) -> None:
        self.words = 0
        self.buffers: list[str] = []
        self.variables: list[str] = []
        self.macros: dict[str, int] = {}
        self.types: dict[str, str] = {}

    def take(self, count: int = 1) -> str:
        self.words += count
        return ", ".join(f"WORD({k})" for k in range(self.words - count, self.words))

    def add_tensor(self, type: str, name: str, dtype: dtypes.dtype | None) -> str:
        self.macros[f"has_{name}"] = dtype is not None
        if type == name.upper():
            self.types[type] = TYPES[dtype or dtypes.uint8]
        if dtype is None:
            return f"GLOBAL {type} *{name} = 0;"
        self.buffers.append(f"BUFFER({name}_buffer)")
        return f"GLOBAL {type} *{name} = (GLOBAL {type} *)ADDRESS({name}_buffer, {self.take()});"

    def add_walk(self, name: str, operands: int, rank: int) -> str:
        first, self.words = self.words, self.words + (rank + 1) * (operands + 1)
        places = f"{name} = {first}, {name}_operands = {operands}, {name}_rank = {rank}"
        return f"enum {{ {places} }}; const i64 {name}_size = WORD({first});"

    def add(self, parameter: str, variant: Any) -> None:
        """`variant` is what launching.pyx says of the argument."""
        ((type, star, name),) = PARAMETER.findall(parameter)
        if star:
            line = self.add_tensor(type, name, variant)
        elif type == "Walk":
            line = self.add_walk(name, *variant)
        elif variant is int:
            line = f"const {type} {name} = {self.take()};"
        elif variant is float:
            line = f"const {type} {name} = as_double({self.take()});"
        elif variant is bytes:
            line = f"const {type} {name} = unpack_{type}({self.take(2)});"
        else:
            line = f"const {type} {name}[{variant}] = {{{self.take(variant)}}};"
        self.variables.append(f"\n    {line}")


def program(dialect: str, name: str, settings: dict[str, Any], variants: tuple[Any, ...]) -> str:
    """A setting that is a number becomes a macro. Any other is a parameter."""
    signature = Signature()
    parameters = {key: value for key, value in settings.items() if isinstance(value, str)}
    parameters |= related_types(TYPES[settings["T"]]) if "T" in settings else {}
    text = substituted(definitions()[f"kernel {name}"], parameters)
    header, body = text.partition("(")[2].split(") {", 1)
    for parameter, variant in zip(header.split(","), variants, strict=True):
        signature.add(parameter, variant)
    body = substituted("".join(signature.variables) + body, signature.types)
    macros = {"GROUP": GROUP, "WORD_COUNT": signature.words, "MOST_WORDS": MOST_WORDS}
    macros |= signature.macros | {k: v for k, v in settings.items() if isinstance(v, int)}
    return "\n".join(
        [
            *(f"#define {macro} {value:d}" for macro, value in macros.items()),
            (Path(__file__).parent / "drivers" / f"{dialect}.cl").read_text(),
            "typedef struct { i64 at[WORD_COUNT]; } Words;",
            *needed_by(body, set()),
            f"ENTRY lmmc_{name}({' '.join([*signature.buffers, 'WORDS'])}) {{{body}\n",
        ]
    )
