"""The elementwise ops with exact or correctly rounded results."""

from . import approximate, exact
from .table import FLOATS, INEXACT, REAL, call, differs, samples
from samples import ALL_DTYPES, INTEGERS

NOT_BOOL = [dtype for dtype in ALL_DTYPES if dtype != "bool"]
WITH_NUMBER = """
    add sub rsub mul eq ne lt le gt ge copysign bitwise_and bitwise_or bitwise_xor clamp_min
    clamp_max
"""
UNARY_SHAPES = [(), (0, 3), (70,), (2, 3, 5)]
BINARY_SHAPES = [((), ()), ((0, 3), (3,)), ((70,), (70,)), ((2, 3, 5), (3, 1)), ((4,), (2, 1))]


# These need other operands than the plain ones, and have samples of their own.
NOT_PLAIN = (
    """
    abs div floor_divide remainder fmod bitwise_left_shift bitwise_right_shift lerp complex polar
""".split()
    + [function.name for function in approximate.FUNCTIONS]
)


def plain_unary(make):
    for shape in UNARY_SHAPES:
        yield call(make(*shape))
    yield call(make.of([0, 0.5, 1, 1.5, 2.5]))


def plain_binary(make):
    for first, second in BINARY_SHAPES:
        yield call(make(*first), make(*second))
    yield call(make.of([0, 0, 1, 1, 2]), make.of([0, 1, 0, 1, 2]))
    yield call(make(2), make(3))


def plain_ternary(make):
    for first, second in BINARY_SHAPES:
        yield call(make(*first), make(*second), make(*second))


PLAIN = {1: plain_unary, 2: plain_binary, 3: plain_ternary}
for row in exact.ROWS:
    if row.name not in NOT_PLAIN and not row.keywords:
        samples(row.public_name, has_reference=True)(PLAIN[row.arity])

samples("square", "positive", "conj", "resolve_conj", "resolve_neg")(plain_unary)
samples("is_conj", "is_neg", "frexp", "nan_to_num")(plain_unary)
samples("rsub", "clamp_min", "clamp_max", "nextafter", "isclose", "allclose", "equal")(plain_binary)


@samples("abs", dtypes=REAL)  # PyTorch has no complex abs_, and op_db covers complex abs
def _(make):
    for shape in UNARY_SHAPES:
        yield call(make(*shape))


@samples(*WITH_NUMBER.split())
def _(make):
    for number in (3, 2.5, True):
        yield call(make(2, 3), number)


@samples("add", "mul", "lt", "maximum", "fmax", "copysign", "logical_xor", "ldexp", "equal")
def _(make):
    if make.dtype not in ("uint16", "uint32", "uint64"):  # which PyTorch does not promote
        for dtype in ("int32", "float64"):
            yield call(make(5), make(5, dtype=dtype))


@samples("add", "sub", "rsub", dtypes=NOT_BOOL)
def _(make):
    yield call(make(2, 3), make(3), alpha=2)
    yield call(make(2, 3), 1, alpha=3)


@samples("div", "true_divide", "floor_divide", "remainder", "fmod")
def _(make):
    for first, second in BINARY_SHAPES:
        yield call(make(*first), make(*second, low=1))
    if make.dtype != "bool":
        yield call(make(9), 4)
        yield call(make(9), 2.5)
        yield call(make(9), -3)
    if make.dtype in INTEGERS:
        yield call(make(2), make.of([1, 0]))


@samples("div", dtypes=NOT_BOOL)
def _(make):
    for mode in (None, "floor", "trunc", "up"):
        yield call(make(9), make(9, low=1), rounding_mode=mode)


@samples("bitwise_left_shift", "bitwise_right_shift")
def _(make):
    for first, second in BINARY_SHAPES:
        yield call(make(*first), make(*second, low=0, high=4))
    yield call(make(5), 2)


@samples("pow", dtypes=NOT_BOOL, slack=2)
def _(make):
    for exponent in (0, 1, 2, 3, -1, -2, 0.0, 1.0, 2.0, 0.5, -0.5, -2.0, 1.5):
        yield call(make(20), exponent)
    yield call(make(2, 5, low=1, high=3), make(5, low=0, high=4))
    yield call(2, make(5, low=0, high=4))


@samples("round", dtypes=FLOATS)
def _(make):
    for decimals in (-2, -1, 0, 1, 3):
        yield call(make(20, low=-50, high=50), decimals=decimals)


@samples("nan_to_num")
def _(make):
    yield call(make(20), 1.5, 7, -3.0)
    yield call(make(20), nan=None, neginf=2.0)


@samples("hardshrink", dtypes=FLOATS)
def _(make):
    yield call(make(20), 4)
    yield call(make(20), lambd=-1.0)


@samples("prelu")
def _(make):
    for shape in [(), (3,), (2, 3), (2, 3, 4, 2), (0, 3)]:
        for weights in [(), (1,), (3,), (1, 3)]:
            yield call(make(*shape), make(*weights))


@samples("clamp", dtypes=NOT_BOOL)
def _(make):
    yield call(make(20), 2, 5)
    yield call(make(20), 5, 2)
    yield call(make(20), max=2.5)
    yield call(make(3, 4), make(4), make(3, 1))
    yield call(make(), min=make())
    yield call(make(3))


@samples("where")
def _(make):
    yield call(make.mask(2, 5), make(5), make(2, 1))
    yield call(make.mask(5), make.mask(5), make(5))
    yield call(make.mask(0), make(), make(0))
    yield call(make.mask(5), make(5), 2)
    yield call(make.mask(5), make(5))
    for shape in UNARY_SHAPES:
        yield call(make(*shape, low=0, high=1))


@samples("lerp", dtypes=INEXACT)
def _(make):
    for weight in (0, 0.25, 0.5, 1, -2.0, make(4, low=-1, high=2), make(3, 1, low=-1, high=2)):
        yield call(make(3, 4), make(4), weight)
    yield call(make(0), make(), weight=0.5)


@samples("addcmul", "addcdiv")
def _(make):
    yield call(make(70), make(70), make(70, low=1))
    yield call(make(0), make(), make(1))
    yield call(make(2), make(3), make(2))
    if make.dtype != "bool":
        yield call(make(3, 4), make(4), make(3, 1, low=1), value=2)


@samples("isclose", "allclose")
def _(make):
    values = make(30)
    yield call(values, values)
    yield call(values, values, equal_nan=True)
    yield call(values, make(30), 0.5, 2)
    yield call(values, make(30), rtol=0, atol=40)
    yield call(values, values, rtol=-1)


@samples("equal")
def _(make):
    values = make(3, 500)
    yield call(values, values)
    yield call(make.of([1, 1]), make.of([[1, 1]]))


@samples("complex", "polar", dtypes=[dtype for dtype in REAL if "16" not in dtype])
def _(make):
    for first, second in BINARY_SHAPES:
        yield call(make(*first), make(*second))


def has_bfloat16_nan(x):
    return str(getattr(x, "dtype", "")) == "torch.bfloat16" and x.isnan().any()


def has_uint8_condition(*arguments, **_):
    """The function takes its condition first, and the method second."""
    return any(str(getattr(x, "dtype", "")) == "torch.uint8" for x in arguments[:2])


differs(
    "where",
    "a condition is bool; PyTorch has deprecated uint8",
    lambda *arguments, **_: len(arguments) == 3 and has_uint8_condition(*arguments),
)
differs(
    "pow",
    "PyTorch takes 1 / sqrt(x), which is not IEEE's power of -0.0 or -inf",
    lambda base, exponent: (
        isinstance(exponent, float)
        and exponent == -0.5
        and base.is_floating_point()
        and (base.signbit() & (base.isinf() | (base == 0))).any()
    ),
)
differs(
    "sub rsub",
    "a bool promotes like any other number, unless both operands are bool",
    lambda *operands, **_: any(x is True for x in operands),
)
differs(
    "signbit copysign",
    "PyTorch's conversion to bfloat16, which makes its samples, sets a NaN's sign bit",
    lambda *operands, **_: has_bfloat16_nan(operands[-1]),
)
differs("sign sgn", "PyTorch turns NaN into 0", lambda x, **_: x.isnan().any())


differs(
    "lerp",
    "at an infinite end lmmc gives the limit, and PyTorch NaN",
    lambda start, end, *_, **__: any(hasattr(x, "isinf") and x.isinf().any() for x in (start, end)),
)
