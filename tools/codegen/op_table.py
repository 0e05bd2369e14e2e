"""One row of facts per primitive op. After editing it, run tools/generate.

Ids are part of the C ABI: add rows at the end, and never renumber one.
"""

from dataclasses import dataclass
from typing import Literal

Family = Literal["elementwise", "reduction", "product", "copy"]
Rule = Literal["same", "float", "real", "compare", "select", "widen", "index"]


@dataclass(frozen=True)
class Op:
    id: int
    name: str
    operands: str  # their names, as Python's keywords have them
    kinds: str  # that it computes in: b(ool), i(nteger), f(loat), c(omplex)
    doc: str
    rule: Rule = "same"  # see rule_t in op_facts.h
    family: Family = "elementwise"
    aliases: str = ""
    cost: int = 1  # per element, where a vector add is 1
    signless: bool = False  # the unsigned kernel serves signed integers too
    divides: bool = False  # an integer zero as second operand is an error
    nonempty: bool = False  # a reduction with no answer for no elements
    kernel: str = ""  # another op's, where the two share one
    regular: bool = True  # its Python function and in-place form come from this row


X, XY = "input", "input other"

OPS = [
    Op(1, "copy", X, "bifc", "The same values.", family="copy", regular=False),
    Op(2, "neg", X, "ifc", "The negation.", aliases="negative", signless=True),
    Op(3, "abs", X, "ifc", "The absolute value.", "real", aliases="absolute"),
    Op(4, "sqrt", X, "fc", "The square root.", "float", cost=2),
    Op(5, "exp", X, "fc", "The exponential.", "float", cost=4),
    Op(6, "log", X, "fc", "The natural logarithm.", "float", cost=4),
    Op(7, "sin", X, "fc", "The sine, of radians.", "float", cost=6),
    Op(8, "cos", X, "fc", "The cosine, of radians.", "float", cost=6),
    Op(9, "tanh", X, "fc", "The hyperbolic tangent.", "float", cost=6),
    Op(10, "erf", X, "f", "The error function.", "float", cost=6),
    Op(11, "relu", X, "if", "The input where it is positive, and zero elsewhere."),
    Op(12, "sigmoid", X, "fc", "The logistic function, 1 / (1 + exp(-input)).", "float", cost=6),
    Op(13, "gelu", X, "f", "The input times its normal CDF.", "float", cost=8, regular=False),
    Op(14, "gelu_tanh", X, "f", "GELU's tanh approximation.", "float", cost=8, regular=False),
    Op(15, "silu", X, "fc", "The input times its sigmoid.", "float", cost=6),
    Op(16, "bitwise_not", X, "bi", "Every bit flipped; logical not for bool.", signless=True),
    Op(17, "add", XY, "bifc", "The sum.", signless=True, regular=False),
    Op(18, "sub", XY, "ifc", "The difference.", signless=True, regular=False),
    Op(19, "mul", XY, "bifc", "The product.", aliases="multiply", signless=True),
    Op(20, "div", XY, "fc", "The true quotient.", "float", cost=2, regular=False),
    Op(21, "floor_divide", XY, "if", "The quotient, rounded down.", cost=16, divides=True),
    Op(22, "trunc_divide", XY, "if", "The quotient, rounded toward zero.", cost=16, divides=True,
       regular=False),
    Op(23, "remainder", XY, "if", "The remainder with the divisor's sign.", cost=16, divides=True),
    Op(24, "fmod", XY, "if", "The remainder with the dividend's sign.", cost=16, divides=True),
    Op(25, "pow", "input exponent", "ifc", "The input raised to a power.", cost=16, regular=False),
    Op(26, "eq", XY, "bifc", "Whether input == other.", "compare", signless=True),
    Op(27, "ne", XY, "bifc", "Whether input != other.", "compare", aliases="not_equal",
       signless=True),
    Op(28, "lt", XY, "bif", "Whether input < other.", "compare", aliases="less"),
    Op(29, "le", XY, "bif", "Whether input <= other.", "compare", aliases="less_equal"),
    Op(30, "gt", XY, "bif", "Whether input > other.", "compare", aliases="greater"),
    Op(31, "ge", XY, "bif", "Whether input >= other.", "compare", aliases="greater_equal"),
    Op(32, "bitwise_and", XY, "bi", "The bits set in both.", signless=True),
    Op(33, "bitwise_or", XY, "bi", "The bits set in either.", signless=True),
    Op(34, "bitwise_xor", XY, "bi", "The bits set in exactly one.", signless=True),
    Op(35, "bitwise_left_shift", XY, "i", "A left shift; a count out of range gives 0.",
       signless=True),
    Op(36, "bitwise_right_shift", XY, "i", "A right shift that keeps the sign."),
    Op(37, "minimum", XY, "bif", "The lesser of each pair, or NaN if either is."),
    Op(38, "maximum", XY, "bif", "The greater of each pair, or NaN if either is."),
    Op(39, "where", "condition input other", "bifc", "input where the condition holds, else other.",
       "select", signless=True, regular=False),
    Op(40, "clamp", "input min max", "if", "minimum(maximum(input, min), max).", regular=False),
    Op(41, "add_scaled", "input other alpha", "ifc", "input + alpha * other.", signless=True,
       regular=False),
    Op(42, "sub_scaled", "input other alpha", "ifc", "input - alpha * other.", signless=True,
       regular=False),
    Op(43, "sum", X, "bifc", "The sum over axes.", "widen", "reduction", regular=False),
    Op(44, "mean", X, "fc", "The mean over axes.", "same", "reduction", kernel="sum",
       regular=False),
    Op(45, "amin", X, "bif", "The least value over axes.", "same", "reduction", nonempty=True),
    Op(46, "amax", X, "bif", "The greatest value over axes.", "same", "reduction", nonempty=True),
    Op(47, "argmin", X, "bif", "The row-major index of the first least value over axes.", "index",
       "reduction", nonempty=True),
    Op(48, "argmax", X, "bif", "The row-major index of the first greatest value over axes.",
       "index", "reduction", nonempty=True),
    Op(49, "dot", XY, "ifc", "The sum of products of two vectors.", family="product"),
    Op(50, "matmul", XY, "ifc",
       "The matrix product over the last two axes; earlier ones broadcast.", family="product"),
    Op(51, "cube", X, "ifc", "The input times itself twice.", signless=True, regular=False),
]
