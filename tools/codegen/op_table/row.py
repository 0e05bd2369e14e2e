"""What a row of the op table says."""

from dataclasses import dataclass
from typing import Literal

Family = Literal[
    "elementwise", "reduction", "product", "copy", "scan", "gather", "sort",
    "nn", "conv", "quantized", "kernel", "sparse",
]
Rule = Literal[
    "same", "float", "real", "compare", "select", "widen", "index",
    "test", "logical", "complex", "exponent",
]


@dataclass(frozen=True)
class Op:
    id: int
    name: str
    operands: str  # their names, as Python's keywords have them
    kinds: str  # that it computes in: b(ool), i(nteger), f(loat), c(omplex)
    doc: str
    rule: Rule = "same"  # see rule_t in _core/ops/facts.h
    family: Family = "elementwise"
    attributes: str = ""  # those of its family that it takes; see attributes.py
    results: str = "result"  # their names; a call may ask for those after the first
    aliases: str = ""
    cost: int = 1  # per element, where a vector add is 1
    signless: bool = False  # the unsigned kernel serves signed integers too
    divides: bool = False  # an integer zero as second operand is an error
    nonempty: bool = False  # a reduction with no answer for no elements
    updates: bool = False  # the result is its first operand with some elements changed
    parameters: int = 0  # how many of the last operands are real settings, outside promotion
    halves: bool = False  # the half types have kernels of their own
    dtypes: str = ""  # those with a kernel, as "BOOL FLOAT32", where `kinds` does not tell
    kernel: str = ""  # another op's, where the two share one
    regular: bool = True  # its Python function and in-place form come from this row
    in_place: bool = True  # it has an in-place form; a test never does


X, XY = "input", "input other"
