"""Reductions, statistics, norms, and the calculus of samples."""

import math

import numpy as np

from .table import FLOATS, INEXACT, REAL, attr, call, differs, samples

ORDERS = [0, 1, 2, 3, 0.5, -1, -2.5, math.inf, -math.inf]
FRACTIONAL = [*INEXACT, "int64"]  # with one dtype that is refused

differs(
    "nansum nanmean",
    "PyTorch has them for complex numbers only on a GPU",
    lambda input, *_, dtype=None, **__: input.is_complex() or (dtype and dtype.is_complex),
)
differs(
    "amin amax min max argmin argmax aminmax",
    "PyTorch forgets to refuse complex numbers when there are none",
    lambda input, *_, **__: input.is_complex() and not input.numel(),
)
differs(
    "trapezoid cumulative_trapezoid",
    "with no samples, PyTorch forgets to refuse bool and to make integers floating",
    lambda y, *_, **__: not (y.numel() or y.is_floating_point() or y.is_complex()),
)
differs(
    "var_mean std_mean",
    "PyTorch's running mean turns an infinity into NaN, where its `mean` does not",
    lambda input, *_, **__: input.isinf().any(),
)


def along_one_axis(make, **bounds):
    for shape in [(), (5,), (3, 40), (2, 3, 4), (0, 3), (2, 1)]:
        for axis in range(-1, max(len(shape), 1)):
            yield call(make(*shape, **bounds), axis)
        yield call(make(*shape, **bounds), dim=0, keepdim=True)
    yield call(make(3, 4), 2)
    yield call(make(3, 4), 0.5)


def whole(make, **bounds):
    for shape in [(), (1,), (70,), (3, 4), (0,), (2, 0)]:
        yield call(make(*shape, **bounds))


def over_several_axes(make):
    yield call(make(2, 3, 4), (0, 2))
    yield call(make(2, 3, 4), dim=[-1, 1], keepdim=True)
    yield call(make(2, 3, 4), (0, 1, 2))
    yield call(make(2, 0, 4), (0, 1))
    yield call(make(2, 3), (0, -2))


@samples("sum", "mean", "nansum", "nanmean", "amin", "amax", "all", "any")
def _(make):
    yield from whole(make)
    yield from along_one_axis(make)
    yield from over_several_axes(make)
    yield call(make(2, 3), ())
    yield call(make(2, 3), [], True)


@samples("all", "any", "count_nonzero")
def _(make):
    for values in [np.zeros((3, 70)), np.ones((3, 70)), np.eye(3, 70), 1 - np.eye(3, 70)]:
        yield from (call(make.of(values), dim) for dim in [None, 0, 1, (0, 1), ()])
    yield from whole(make)
    yield call(make(3), 1)


@samples("sum", "mean", "nansum", "nanmean", "prod")
def _(make):
    for dtype in ["float64", "float32", "complex128"]:
        if dtype == "complex128" or make.dtype in REAL:
            yield call(make(3, 4), dtype=attr(dtype))
            yield call(make(3, 4), 1, True, dtype=attr(dtype))


@samples("sum", "nansum", "prod", dtypes=REAL, finite=True)
def _(make):
    for dtype in ["bool", "int16", "int64"]:
        yield call(make(3, 4), 0, dtype=attr(dtype))


@samples("prod", slack=2)
def _(make):
    yield from whole(make, low=-2, high=2)
    yield from along_one_axis(make, low=-2, high=2)


@samples("min", "max", "argmin", "argmax")
def _(make):
    yield from whole(make)
    yield from along_one_axis(make)
    yield call(make(3, 2000), 1)


@samples("min", "max")
def _(make):
    yield call(make(3, 1), make(4))
    yield call(make(3), other=make(3))
    yield call(make(3), make(4))


@samples("argmin", "argmax")
def _(make):
    yield call(make(3, 4), keepdim=True)


@samples("aminmax")
def _(make):
    yield from whole(make)
    for shape in [(), (3, 40), (0, 3)]:
        yield call(make(*shape), keepdim=True)
        yield call(make(*shape), dim=0)
        yield call(make(*shape), dim=-1, keepdim=True)


@samples("logsumexp")
def _(make):
    yield from along_one_axis(make)
    yield from over_several_axes(make)
    yield call(make(3, 4, low=100, high=120), 1)


@samples("var", "std", "var_mean", "std_mean", dtypes=FRACTIONAL)
def _(make):
    yield from whole(make)
    yield from along_one_axis(make)
    yield from over_several_axes(make)
    for unbiased in (False, True):
        yield call(make(3, 4), unbiased)
        yield call(make(3, 4), unbiased=unbiased)
        yield call(make(3, 4), 1, unbiased, True)
    for correction in (None, 0, 2, 1.5, -1, 4, 9):
        yield call(make(3, 4), 1, correction=correction)
    yield call(make(3, 4), keepdim=True)
    yield call(make(3, 4), 0, unbiased=True, correction=1)


@samples("linalg.vector_norm", "norm", dtypes=FRACTIONAL, slack=2)
def _(make):
    yield from whole(make)
    for order in ORDERS:
        yield call(make(), order)
        yield call(make(3, 40), order)
        yield call(make(3, 40), order, 0)
        yield call(make(2, 3, 4), order, (0, -1), True)
        yield call(make(0, 3), order, 0)
        yield call(make(0, 3), order, 1)
    for dtype in ["float64", "complex128"]:
        yield call(make(3, 4), dim=1, dtype=attr(dtype))
    yield call(make(3, 4), 2, 2)


@samples("norm", dtypes=FRACTIONAL, finite=True, slack=4)
def _(make):
    for order in ["fro", "nuc", None, "max"]:
        yield call(make(3, 4), order)
        yield call(make(3, 4), order, 1)
        yield call(make(2, 3, 4), order)
        yield call(make(2, 3, 4), order, (2, 0), True)
        yield call(make(2, 3, 4), order, (0, 1, 2))


@samples("dist", slack=2)
def _(make):
    yield call(make(), make())
    yield call(make(0), make(0))
    yield call(make(3), make(3, dtype="float64"))
    yield call(make(3), make(4))
    for order in ORDERS:
        yield call(make(3, 1), make(4), order)


@samples("renorm", dtypes=FRACTIONAL, slack=2)
def _(make):
    for order in (0.5, 1, 2, math.inf, 0, -1):
        yield call(make(5, 3), order, 0, 8)
        yield call(make(2, 3, 4), p=order, dim=-2, maxnorm=0.5)
    yield call(make(0, 3), 2, 1, 1)
    yield call(make(3), 2, 0, 1)
    yield call(make(2, 3), 2, 0, -1)
    yield call(make(2, 3), 2, 2, 1)


@samples("cdist", dtypes=[*FLOATS, "int64", "complex64"], finite=True, slack=8)
def _(make):
    for order in (0, 0.5, 1, 2, 3, math.inf, -1):
        yield call(make(4, 3), make(5, 3), order)
        yield call(make(2, 1, 4, 9), make(3, 2, 9), p=order)
        yield call(make(4, 0), make(5, 0), order)
        yield call(make(0, 3), make(5, 3), order)
    yield call(make(30, 9), make(2, 4, 9))
    yield call(make(90, 40), make(100, 40), 1)
    for mode in ["use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist", "quickest"]:
        yield call(make(4, 9), make(5, 9), compute_mode=mode)
    yield call(make(3), make(3))
    yield call(make(2, 3), make(2, 4))
    yield call(make(2, 2, 3), make(3, 2, 3))


@samples("trace")
def _(make):
    for shape in [(3, 3), (2, 5), (5, 2), (0, 3), (3,), (2, 2, 2)]:
        yield call(make(*shape))


@samples("sum_to_size")
def _(make):
    for size in [(), (4,), (1,), (3, 1), (2, 1, 4), (2, 3, 4), (1, 2, 3, 4), (2, 4), (-1,)]:
        yield call(make(2, 3, 4), size)
    yield call(make(1, 3), 3)
    yield call(make(2, 3), 1, 3)
    yield call(make(0, 3), size=(1, 3))
    yield call(make(), ())


@samples("cov", "corrcoef", finite=True, slack=4)
def _(make):
    for shape in [(), (6,), (1, 6), (3, 40), (3, 1), (0, 3), (3, 0), (2, 2, 2)]:
        yield call(make(*shape))


@samples("cov", finite=True, slack=4)
def _(make):
    counts, weights = make.of([1, 0, 3, 2], "int64"), make.of([0.5, 2, 0, 1], "float32")
    for correction in (0, 1, 2):
        yield call(make(3, 4), correction=correction)
        yield call(make(3, 4), correction=correction, fweights=counts)
        yield call(make(3, 4), correction=correction, aweights=weights)
        yield call(make(4), correction=correction, fweights=counts, aweights=weights)
    yield call(make(3, 5), fweights=counts)
    yield call(make(3, 4), fweights=weights)
    yield call(make(3, 4), aweights=counts)
    yield call(make(3, 2), fweights=make.of([0, 0], "int64"))
    yield call(make(3, 2), aweights=make.of([2, -1], "float32"))


@samples("diff")
def _(make):
    for n in (0, 1, 2, 7, -1):
        yield call(make(5), n)
        yield call(make(4, 3), n, 0)
        yield call(make(2, 3), n, prepend=make(2, 1), append=make(2, 2))
    yield call(make(0, 3), dim=0)
    yield call(make(3), append=make(1, dtype="float64"))
    yield call(make())
    yield call(make(2, 3), dim=2)
    yield call(make(2, 3), prepend=make(3))
    yield call(make(2, 3), append=make(3, 1))


@samples("trapezoid", "cumulative_trapezoid", finite=True, slack=8)
def _(make):
    def points(*shape):
        return make.of(np.sort(make(*shape).array.real))

    for shape in [(1,), (2,), (9,), (3, 5), (0, 3), (3, 0), ()]:
        yield call(make(*shape))
        yield call(make(*shape), dx=0.25, dim=0)
    yield call(make(3, 5), points(5))
    yield call(make(5, 3), x=points(5), dim=0)
    yield call(make(3, 5), points(3, 5))
    yield call(make(2, 3, 5), points(1, 5))
    yield call(make(3, 5), points(3, 2))
    yield call(make(3, 5), make.of([0, 1, 3, 4, 9], "float64"))
    yield call(make(3, 5), points(4))
    yield call(make(3, 5), points(3, 4))
    yield call(make(3, 5), points(5), dx=2)
    yield call(make(3, 5), dx=1j)


@samples("gradient", finite=True, slack=4)
def _(make):
    rows, columns = make.of([0, 1, 3], "float32"), make.of([1, 2, 5, 7, 8], "float32")
    for edge_order in (1, 2, 3):
        yield call(make(2), edge_order=edge_order)
        yield call(make(3, 5), edge_order=edge_order)
        yield call(make(3, 5), spacing=0.5, dim=-1, edge_order=edge_order)
        yield call(make(3, 5), spacing=[2, -0.25], dim=(1, 0), edge_order=edge_order)
        yield call(make(3, 5), spacing=(rows, columns), edge_order=edge_order)
    yield call(make())
    yield call(make(3, 5), dim=())
    yield call(make(3, 5), spacing=[1])
    yield call(make(3, 7), spacing=[columns], dim=1)
    yield call(make(3, 5), dim=(0, 0))


# PyTorch weighs by integer coordinates in float32, so it cannot answer for wider samples.
@samples("gradient", dtypes=["int64", "float32", "complex64"], finite=True, slack=4)
def _(make):
    yield call(make(5), spacing=[make.of([1, 2, 5, 7, 8], "int64")])


@samples("cosine_similarity", dtypes=[*FLOATS, "int64", "complex64"], finite=True, slack=8)
def _(make):
    yield call(make(4, 3), make(4, 3))
    yield call(make(4, 1, 3), make(5, 3), dim=-1)
    yield call(make(4, 1), make(4, 3), 1, 20)
    yield call(make.of([0, 0]), make(2), 0)
    yield call(make(), make(), 0)
    yield call(make(4, 0), make(4, 0))
    yield call(make(3), make(3))
    yield call(make(4, 3), make(4, 2))
