"""One row per exact elementwise op: its dtypes, and NumPy's way to the answer.

A row is all that a new op needs. tests/ops/elementwise/test_elementwise.py runs it, and
arithmetic.py makes from it the samples that check the op against PyTorch, in graphs and for its
gradient.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

import lmmc

from samples import ALL_DTYPES, EPSILON, kind, name_of, rounded, sample, values_of


def as_sampled(rng, operands):
    return operands


@dataclass(frozen=True)
class Row:
    name: str  # in the op table
    arity: int
    kinds: str  # that it accepts: b(ool), i(nteger), f(loat), c(omplex)
    reference: Callable
    result: str = "same"  # or "float", "real", "bool", "complex"
    exact: str = "bif"  # the kinds for which NumPy gives the very same values
    adjust: Callable = as_sampled  # moves random operands into the op's domain
    function: str = ""
    keywords: dict = field(default_factory=dict)

    def __str__(self):
        return self.name

    @property
    def public_name(self):
        return self.function or self.name

    def __call__(self, *operands, library=lmmc, **keywords):
        return getattr(library, self.public_name)(*operands, **self.keywords, **keywords)

    def in_place(self, target, *others):
        return getattr(target, f"{self.public_name}_")(*others, **self.keywords)

    @property
    def dtypes(self):
        return [dtype for dtype in ALL_DTYPES if kind(dtype) in self.kinds]

    def operands(self, rng, shapes, dtypes):
        return self.adjust(rng, [sample(rng, *pair) for pair in zip(shapes, dtypes, strict=True)])

    def working_dtype(self, common):
        return "float32" if self.result == "float" and kind(common) in "bi" else common

    def result_dtype(self, common):
        if self.result == "real":
            return {"complex64": "float32", "complex128": "float64"}.get(common, common)
        if self.result == "complex":
            return "complex128" if common == "float64" else "complex64"
        return "bool" if self.result == "bool" else self.working_dtype(common)

    def expected(self, operands, common):
        working = self.working_dtype(common)
        compute = "float32" if working in ("float16", "bfloat16") else working
        arrays = [x for x in operands if isinstance(x, np.ndarray)]
        has_wide_integers = any(x.dtype.kind in "iu" and x.itemsize >= 4 for x in arrays)
        if has_wide_integers and kind(compute) in "fc" and self.name not in ("mul", "div", "ldexp"):
            compute = np.promote_types(compute, "float64").name
        operands = [rounded(operand, compute) for operand in operands]
        if kind(working) not in self.exact:
            operands = [x.astype(np.promote_types(compute, "float64")) for x in operands]
        shape = np.broadcast_shapes(*(x.shape for x in operands))
        with np.errstate(all="ignore"):
            values = self.reference(*map(np.atleast_1d, operands))  # NumPy 1 widens at rank 0
            return rounded(values.reshape(shape), self.result_dtype(common))

    def check(self, result, operands, common):
        """ULP bounds have their own tests. Here an inexact op only has to be close."""
        expected, dtype = self.expected(operands, common), self.result_dtype(common)
        assert name_of(result.dtype) == dtype
        if kind(self.working_dtype(common)) in self.exact:
            np.testing.assert_array_equal(values_of(result), expected, strict=True)
        else:
            tolerance = EPSILON[dtype] * (1 if result.itemsize == 2 else 32)
            assert result.shape == expected.shape
            with np.errstate(invalid="ignore"):  # NumPy 1 warns of complex infinities
                np.testing.assert_allclose(values_of(result), expected, tolerance, tolerance)


def nonzero_divisor(rng, operands):
    a, b = operands
    if b.dtype.kind in "iu":
        b = np.where(rng.random(b.shape) < 0.5, b, b >> b.dtype.type(8 * b.itemsize - 3))
    return [a, np.where(b == 0, np.ones_like(b), b)]


def small_second(limit):
    def adjust(rng, operands):
        a, b = operands
        return [a, np.asarray(b % limit, b.dtype) if b.dtype.kind in "iu" else b]

    return adjust


def often_equal(rng, operands):
    signs = [np.sign(x.real).astype(x.dtype) if x.dtype != bool else x for x in operands]
    pairs = zip(operands, signs, strict=True)
    return [np.where(rng.random(x.shape) < 0.5, x, sign) for x, sign in pairs]


def trunc_divide(a, b):
    return np.trunc(a / b) if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


def power(a, b):
    return np.where(b == 0, np.ones_like(a), a**b)


def gelu_tanh(x):
    return x / (1 + np.exp(-2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def ldexp(a, b):
    if a.dtype.kind == "c":
        return a * np.exp2(b)
    return a * np.exp2(np.where(np.isfinite(b), np.clip(b, -5000, 5000), b).astype("longdouble"))


def often_zero(rng, operands):
    return [np.where(rng.random(x.shape) < 0.5, x, np.zeros_like(x)) for x in operands]


def sign(x):
    if x.dtype.kind == "c":
        return x / np.where(x == 0, 1, abs(x))
    return np.sign(x) if x.dtype.kind == "f" else (x > 0).astype("int8") - (x < 0)


def keeping_integers(rounding):
    """Before 2.1, NumPy rounds integers as floats."""
    return lambda x: rounding(x) if x.dtype.kind == "f" else x


def lerp(a, b, weight):
    nearer = np.where(abs(weight) < 0.5, a + weight * (b - a), b + (weight - 1) * (b - a))
    if nearer.dtype.char not in "gG":
        return nearer
    limit = np.where(np.isnan(nearer), (1 - weight) * a + weight * b, nearer)
    return np.where(weight == 0, a, np.where(weight == 1, b, limit))


def in_range(formula):
    """What is not finite is worked out again in long doubles, where no step overflows."""

    def reference(*operands):
        values = formula(*operands)
        if values.dtype.kind not in "fc":
            return values
        wide = formula(*(x.astype(np.promote_types(x.dtype, "g")) for x in operands))
        return np.where(np.isfinite(values), values, wide.astype(values.dtype))

    return reference


def nan_to_num(x):
    return np.nan_to_num(x, nan=1, posinf=2, neginf=3)


def pair(real, imag):
    return np.stack(np.broadcast_arrays(real, imag), -1).view(f"c{2 * real.itemsize}")[..., 0]


def polar(size, angle):
    return pair(np.asarray(size * np.cos(angle)), size * np.sin(angle))


erf, erfc = (np.vectorize(function, otypes="d") for function in (math.erf, math.erfc))
EVERY = "bifc"
INEXACT = {"result": "float", "exact": ""}
COMPARES = {"result": "bool", "exact": EVERY, "adjust": often_equal}

LOGICAL = COMPARES | {"adjust": often_zero}

ALPHA = {"alpha": 3}
ROWS = [
    Row("neg", 1, "ifc", np.negative, exact=EVERY),
    Row("abs", 1, "ifc", np.abs, "real"),
    Row("sqrt", 1, EVERY, np.sqrt, "float"),
    Row("exp", 1, EVERY, np.exp, **INEXACT),
    Row("log", 1, EVERY, np.log, **INEXACT),
    Row("sin", 1, EVERY, np.sin, **INEXACT),
    Row("cos", 1, EVERY, np.cos, **INEXACT),
    Row("tanh", 1, EVERY, np.tanh, **INEXACT),
    Row("erf", 1, "bif", erf, **INEXACT),
    Row("relu", 1, "if", lambda x: np.where(x < 0, 0, x)),
    Row("sigmoid", 1, EVERY, lambda x: 1 / (1 + np.exp(-x)), **INEXACT),
    Row("gelu", 1, "bif", lambda x: x / 2 * erfc(-x / math.sqrt(2)), **INEXACT),
    Row(
        "gelu_tanh",
        1,
        "bif",
        gelu_tanh,
        **INEXACT,
        function="gelu",
        keywords={"approximate": "tanh"},
    ),
    Row("silu", 1, EVERY, lambda x: x / (1 + np.exp(-x)), **INEXACT),
    Row("bitwise_not", 1, "bi", np.invert),
    Row("add", 2, EVERY, np.add, exact=EVERY),
    Row("sub", 2, "ifc", np.subtract, exact=EVERY),
    Row("mul", 2, EVERY, np.multiply),
    Row("div", 2, EVERY, np.divide, "float", adjust=nonzero_divisor),
    Row("floor_divide", 2, "if", np.floor_divide, adjust=nonzero_divisor),
    Row(
        "trunc_divide",
        2,
        "if",
        trunc_divide,
        adjust=nonzero_divisor,
        function="div",
        keywords={"rounding_mode": "trunc"},
    ),
    Row("remainder", 2, "if", np.remainder, adjust=nonzero_divisor),
    Row("fmod", 2, "if", np.fmod, adjust=nonzero_divisor),
    Row("pow", 2, "ifc", power, exact="i", adjust=small_second(5)),
    Row("eq", 2, EVERY, np.equal, **COMPARES),
    Row("ne", 2, EVERY, np.not_equal, **COMPARES),
    Row("lt", 2, "bif", np.less, **COMPARES),
    Row("le", 2, "bif", np.less_equal, **COMPARES),
    Row("gt", 2, "bif", np.greater, **COMPARES),
    Row("ge", 2, "bif", np.greater_equal, **COMPARES),
    Row("bitwise_and", 2, "bi", np.bitwise_and),
    Row("bitwise_or", 2, "bi", np.bitwise_or),
    Row("bitwise_xor", 2, "bi", np.bitwise_xor),
    Row("bitwise_left_shift", 2, "i", np.left_shift, adjust=small_second(70)),
    Row("bitwise_right_shift", 2, "i", np.right_shift, adjust=small_second(70)),
    Row("minimum", 2, "bif", np.minimum),
    Row("maximum", 2, "bif", np.maximum),
    Row("clamp", 3, "if", lambda x, low, high: np.minimum(np.maximum(x, low), high)),
    Row("add_scaled", 2, "ifc", in_range(lambda a, b: a + 3 * b), function="add", keywords=ALPHA),
    Row("sub_scaled", 2, "ifc", in_range(lambda a, b: a - 3 * b), function="sub", keywords=ALPHA),
    Row("ceil", 1, "if", keeping_integers(np.ceil)),
    Row("floor", 1, "if", keeping_integers(np.floor)),
    Row("trunc", 1, "if", keeping_integers(np.trunc)),
    Row("round", 1, "if", np.round),
    Row("frac", 1, "f", lambda x: x - np.trunc(x)),
    Row("sign", 1, "bif", sign),
    Row("sgn", 1, EVERY, sign),
    Row("reciprocal", 1, EVERY, lambda x: 1 / x, "float"),
    Row("deg2rad", 1, "bif", lambda x: x * (math.pi / 180), "float"),
    Row("rad2deg", 1, "bif", lambda x: x * (180 / math.pi), "float"),
    Row("conj", 1, EVERY, np.conj, exact=EVERY, function="conj_physical"),
    Row("signbit", 1, "bif", np.signbit, **COMPARES),
    Row("isnan", 1, EVERY, np.isnan, **COMPARES),
    Row("isinf", 1, EVERY, np.isinf, **COMPARES),
    Row("isfinite", 1, EVERY, np.isfinite, **COMPARES),
    Row("isneginf", 1, "bif", np.isneginf, **COMPARES),
    Row("isposinf", 1, "bif", np.isposinf, **COMPARES),
    Row("isreal", 1, EVERY, np.isreal, **COMPARES),
    Row("logical_not", 1, EVERY, np.logical_not, **LOGICAL),
    Row("logical_and", 2, EVERY, np.logical_and, **LOGICAL),
    Row("logical_or", 2, EVERY, np.logical_or, **LOGICAL),
    Row("logical_xor", 2, EVERY, np.logical_xor, **LOGICAL),
    Row("copysign", 2, "bif", np.copysign, "float"),
    Row("fmin", 2, "bif", np.fmin),
    Row("fmax", 2, "bif", np.fmax),
    Row("gcd", 2, "i", np.gcd),
    Row("lcm", 2, "i", np.lcm),
    Row("heaviside", 2, "bif", lambda x, v: np.where(x == 0, v, x > 0), adjust=often_zero),
    Row("ldexp", 2, EVERY, ldexp, **INEXACT, adjust=small_second(9)),
    Row("lerp", 3, "fc", in_range(lerp)),
    Row("addcmul", 3, "ifc", in_range(lambda a, b, c: a + 3 * b * c), keywords={"value": 3}),
    Row("addcdiv", 3, "fc", in_range(lambda a, b, c: a + 3 * b / c), keywords={"value": 3}),
    Row("nan_to_num", 1, EVERY, nan_to_num, keywords={"nan": 1, "posinf": 2, "neginf": 3}),
    Row("hardshrink", 1, "f", lambda x: np.where(abs(x) <= 0.5, 0, x)),
    Row("complex", 2, "f", pair, "complex"),
    Row("polar", 2, "f", polar, "complex", exact=""),
]
# These do not fit a row, for their operands' dtypes or for how Python reaches them.
TESTED_APART = {"where", "square", "cube", "inverse_square", "inverse_root", "prelu", "nextafter"}
TESTED_APART |= {"round_to_fraction", "round_to_multiple", "mantissa", "exponent"}
TESTED_APART |= {"isclose", "isclose_or_nan", "mul_or_zero", "div_or_zero"}
