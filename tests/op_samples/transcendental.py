"""Elementwise ops that approximate a function."""

from .table import REAL, call, differs, samples, tested_apart

SHAPES = [(), (0, 3), (3, 7)]

tested_apart("ops/test_accuracy.py", "gelu gelu_ silu silu_")


def add_unary(names, low, high, **options):
    @samples(*names.split(), **options)
    def _(make):
        for shape in SHAPES:
            yield call(make(*shape, low=low, high=high))


add_unary("exp exp2 expm1 sin cos tan sinh cosh tanh asinh atan sigmoid angle", -9, 9)
add_unary("log log2 log10 log1p rsqrt acosh", -2, 9)
add_unary("asin acos atanh erfinv", -1.1, 1.1)
add_unary("erf erfc lgamma digamma i0", -9, 9)
add_unary("sinc", -3, 3)


@samples("atan2", "hypot", "logaddexp", "logaddexp2", "xlogy", "igamma", "igammac")
def _(make):
    yield call(make(3, 7, low=-2), make(3, 7, low=-2))
    yield call(make(3, 1), make(4))
    yield call(make(), make())
    yield call(make(0, 3), make(3))
    yield call(make(5), make(5, dtype="float64"))
    yield call(make(2), make(3))


@samples("xlogy")
def _(make):
    yield call(make(9), 2.5)
    yield call(0, make(9))
    yield call(3, make(9))


@samples("logit")
def _(make):
    for shape in SHAPES:
        yield call(make(*shape, low=-0.1, high=1.1))
    for eps in (None, 0.125, 0.0, -1.0):
        yield call(make(3, 7, low=-0.1, high=1.1), eps=eps)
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
