"""Elementwise ops that approximate a function."""

from .approximate import FUNCTIONS
from .table import call, differs, samples

SHAPES = [(), (0, 3), (3, 7)]


def tensors_in(*arguments, **options):
    return [value for value in (*arguments, *options.values()) if hasattr(value, "dtype")]


def holds_infinity(*arguments, **options):
    return any(x.isinf().any() for x in tensors_in(*arguments, **options))


def holds_only_integers(*arguments, **options):
    tensors = tensors_in(*arguments, **options)
    return not any(x.is_floating_point() or x.is_complex() for x in tensors)


def is_float64_trigamma(*arguments):
    (x,) = tensors_in(*arguments)
    return (
        x.element_size() == 8
        and x.is_floating_point()
        and any(n is not x and n == 1 for n in arguments)
    )


def is_root_of_zero_or_infinity(base, exponent):
    return isinstance(exponent, float) and exponent == -0.5 and (base.isinf() | (base == 0)).any()


def pairs_nan_with_an_end(a, x):
    if a.shape != x.shape:
        return a.isnan().any() or x.isnan().any()
    return ((a.isnan() | x.isnan()) & ((a == 0) | a.isinf() | (x == 0) | x.isinf())).any()


differs("igamma igammac", "PyTorch loses a NaN beside zero or infinity", pairs_nan_with_an_end)
differs("i0 sinc polygamma", "they have their limits at infinity, not NaN", holds_infinity)
differs(
    "hypot logaddexp logaddexp2 igamma igammac",
    "bool and integers compute in float32, as for atan2, where PyTorch refuses them",
    holds_only_integers,
)
differs("polygamma", "PyTorch's order 1 is right to only 9 digits", is_float64_trigamma)
differs(
    "pow float_power",
    "PyTorch takes rsqrt, which is not IEEE's pow at -0.0 and -inf",
    is_root_of_zero_or_infinity,
)


def unary(low=-9, high=9):
    def calls(make):
        for shape in SHAPES:
            yield call(make(*shape, low=low, high=high))

    return calls


def binary(make):
    yield call(make(3, 7, low=-2), make(3, 7, low=-2))
    yield call(make(3, 1), make(4))
    yield call(make(), make())
    yield call(make(0, 3), make(3))
    yield call(make(5), make(5, dtype="float64"))
    yield call(make(2), make(3))


# Where the usual range would mostly miss the domain.
RANGES = dict.fromkeys("log log2 log10 log1p rsqrt acosh".split(), (-2, 9))
RANGES |= dict.fromkeys("asin acos atanh erfinv".split(), (-1.1, 1.1)) | {"sinc": (-3, 3)}
NOT_PLAIN = ("logit", "pow", "trigamma")  # which have samples of their own

for function in FUNCTIONS:
    if function.name not in NOT_PLAIN:
        calls = binary if function.arity == 2 else unary(*RANGES.get(function.name, ()))
        samples(function.name, has_reference=True)(calls)
samples("angle")(unary())
samples("igamma", "igammac")(binary)


@samples("xlogy")
def _(make):
    yield call(make(9), 2.5)
    yield call(0, make(9))
    yield call(3, make(9))
    yield call(make(3, 7), make(3, 7, low=0.5))


@samples("logit")
def _(make):
    for shape in SHAPES:
        yield call(make(*shape, low=-0.1, high=1.1))
    for eps in (None, 0.125, 0.0, -1.0):
        yield call(make(3, 7, low=-0.1, high=1.1), eps=eps)
    yield call(make(3, 7, low=0.05, high=0.95))
    yield call(make(3), "small")


@samples("pow", "float_power")
def _(make):
    yield call(make(3, 7, low=-3, high=3), make(3, 7, low=0, high=3))
    yield call(make(3, 1, low=1, high=3), make(4, low=0, high=3))
    yield call(make(low=1, high=3), make(low=0, high=3))
    yield call(make(0, 3), make(3))
    for exponent in (0, 1, 2, 3, 4, 0.5, -0.5, -1.0, -2.0, 1.7):
        yield call(make(9, low=-3, high=3), exponent)
    yield call(make(9, low=1, high=3), 1 + 2j)
    yield call(2, make(9, low=0, high=6))
    yield call(2.5, make(9, low=-3, high=3))
    yield call(make(2), make(3))


@samples("mvlgamma")
def _(make):
    for shape in SHAPES:
        yield call(make(*shape, low=2), 3)
    yield call(make(9), 1)
    yield call(make(9, low=3), p=5)
    yield call(make(3), 0)


@samples("polygamma")
def _(make):
    for n in (0, 1, 2, 5, -1):
        yield call(n, make(9, low=1))
        yield call(make(9, low=1), n)
    yield call(2, make(9, low=-3))
    yield call(2, make(low=1))
    yield call(2, make(0, 3))
