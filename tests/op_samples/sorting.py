"""Ranking, searching and counting."""

import numpy as np

from .table import FLOATS, REAL, call, differs, samples
from samples import INTEGERS

SHAPES_AND_AXES = [((), 0), ((), -1), ((1,), 0), ((7,), 0), ((70,), -1), ((0, 3), 1), ((3, 0), 0)]
SHAPES_AND_AXES += [((3, 4, 5), axis) for axis in range(3)]
REFUSED_AXES = [((3,), 1), ((), 1), ((2, 3), -3)]


def by_values(axis_position):
    """Ties leave the indices open, so they are replaced by the values that they pick."""

    def canonical(library, result, input, *arguments):
        values, indices = result
        axis = arguments[axis_position] if len(arguments) > axis_position else -1
        if indices.ndim < input.ndim:
            indices = indices.unsqueeze(axis)
        return values, input.double().gather(axis, indices).reshape(values.shape)

    return canonical


@samples("sort", "argsort", dtypes=REAL)
def _(make):
    for shape, axis in SHAPES_AND_AXES + REFUSED_AXES:
        yield call(make(*shape), dim=axis, stable=True)
        yield call(make(*shape), dim=axis, descending=True, stable=True)
    yield call(make(2, 0), stable=True)
    yield call(make(3, dtype="complex64"))


def by_values_if_vector(library, result, input, *arguments):
    """Unless told to be stable, PyTorch may reorder the ties in a long vector."""
    if input.ndim != 1:
        return result
    *values, indices = result if isinstance(result, tuple) else [result]
    return *values, input.double()[indices]


@samples("sort", "argsort", dtypes=REAL, canonical=by_values_if_vector)
def _(make):
    yield call(make(200))
    yield call(make(4, 5), 0, True)


@samples("msort", dtypes=REAL)
def _(make):
    for shape in [(), (0,), (70,), (5, 0), (5, 3, 2)]:
        yield call(make(*shape))


@samples("topk", dtypes=REAL, canonical=by_values(1))
def _(make):
    for shape, axis in SHAPES_AND_AXES + REFUSED_AXES:
        for k in (0, 1, 3):
            yield call(make(*shape), k, axis)
        yield call(make(*shape), 2, axis, largest=False, sorted=True)
    yield call(make(2, 300), 5)
    yield call(make(4), 4)
    yield call(make(4), -1)


@samples("kthvalue", dtypes=REAL, canonical=by_values(1))
def _(make):
    for shape, axis in SHAPES_AND_AXES + REFUSED_AXES:
        yield call(make(*shape), 1, axis)
        yield call(make(*shape), 3, axis, keepdim=True)
    yield call(make(2, 70), 70)
    yield call(make(4), 0)
    yield call(make(2, 0), 1)


def along_axes(make):
    for shape, axis in [*SHAPES_AND_AXES, *REFUSED_AXES, ((2, 0), 1)]:
        yield call(make(*shape), axis)
        yield call(make(*shape), axis, keepdim=True)
    for shape in [(), (0,), (6,), (9, 10)]:
        yield call(make(*shape))


samples("median", "nanmedian", dtypes=REAL)(along_axes)
samples("mode", dtypes=REAL, finite=True, canonical=by_values(0))(along_axes)
differs(
    "quantile nanquantile",
    "beside an infinity lmmc gives the limit, and PyTorch NaN",
    lambda input, *_, **__: input.isinf().any(),
)
differs(
    "median nanmedian",
    "an empty integer tensor has no median; PyTorch gives what NaN converts to",
    lambda input, *arguments, **options: (
        not (arguments or options or input.numel() or input.is_floating_point())
    ),
)


@samples("quantile", "nanquantile", dtypes=FLOATS)
def _(make):
    several = make.of([0, 0.25, 0.625, 1])
    for shape, axis in SHAPES_AND_AXES + REFUSED_AXES:
        yield call(make(*shape), 0.375, axis)
        yield call(make(*shape), several, axis, keepdim=True)
    for interpolation in ("linear", "lower", "higher", "nearest", "midpoint", "other"):
        yield call(make(3, 7), several, 1, interpolation=interpolation)
        yield call(make(2, 3), 0.5, interpolation=interpolation)
    yield call(make(2, 3), make.of(0.75), keepdim=True)
    yield call(make(2, 3), make.of([]))
    for q in (-0.1, 1.1, float("nan"), make.of([0.5, 2]), make.of([[0.5]])):
        yield call(make(3), q)
    yield call(make(3, dtype="int64"), 0.5)


def with_repeats(make):
    def few(*shape):
        return make.of(make.rng.integers(0, 2, shape))

    for values in (make(), make(0, 3), make(40), few(4, 5)):
        yield call(values)
        yield call(values, return_inverse=True)
        yield call(values, return_counts=True)
    for shape, axis in [((9,), 0), ((20, 3), 0), ((2, 20, 2), -2), ((11, 9), 1), ((0, 3), 0)]:
        yield call(few(*shape), return_inverse=True, return_counts=True, dim=axis)
    for shape, axis in [((), 0), *REFUSED_AXES]:
        yield call(few(*shape), dim=axis)


samples("unique", dtypes=REAL, finite=True)(with_repeats)
samples("unique_consecutive", dtypes=REAL)(with_repeats)


def ascending(make, *shape):
    values = make(*shape)
    return make.of(
        np.sort(np.where(np.isnan(values.array), 0, values.array), -1 if shape else None).reshape(
            shape
        )
    )


@samples("searchsorted", dtypes=REAL)
def _(make):
    shapes = [((9,), ()), ((9,), (3, 4)), ((0,), (3,)), ((1,), (5,)), ((9,), (0,))]
    shapes += [((2, 3, 6), (2, 3, 4)), ((3, 6), (3, 1)), ((2, 6), (3, 4)), ((2, 6), (4,)), ((), ())]
    for sequence, values in shapes:
        yield call(ascending(make, *sequence), make(*values))
        yield call(ascending(make, *sequence), make(*values), right=True, out_int32=True)
    for side, right in [("left", False), ("right", False), ("left", True), ("up", False)]:
        yield call(ascending(make, 9), make(20), side=side, right=right)
    for number in (3, 2.5, -1, True):
        yield call(ascending(make, 9), number)
    yield call(ascending(make, 9), make(5, dtype="float64"))
    shuffled = make.of([[1, 0, 1], [0, 1, 0]])
    for sorter in ([[1, 0, 2], [0, 2, 1]], [[1, 0, 3], [0, 2, 1]], [1, 0, 2]):
        yield call(shuffled, make(2, 4), sorter=make.of(sorter, "int64"))


@samples("bucketize", dtypes=REAL)
def _(make):
    for shape in [(), (0,), (3, 4)]:
        yield call(make(*shape), ascending(make, 6))
        yield call(make(*shape), ascending(make, 6), right=True, out_int32=True)
    yield call(4, ascending(make, 6))
    yield call(make(2, 3), ascending(make, 2, 3))


@samples("isin", dtypes=REAL)
def _(make):
    for elements, members in [((), (4,)), ((3, 4), (2, 5)), ((5,), ()), ((5,), (0,)), ((0,), (3,))]:
        yield call(make(*elements), make(*members))
    elements = make(60)
    yield call(elements, make.of(elements.array[::3]), invert=True)
    yield call(make(20), 1)
    yield call(1, make(20))
    yield call(make(20), make(9, dtype="int8"))


@samples("bincount", dtypes=INTEGERS)
def _(make):
    for size in (0, 1, 50):
        yield call(make(size, low=0))
        yield call(make(size, low=0), minlength=12)
    for dtype in ("float32", "float64", "float16", "int32", "bool"):
        yield call(make(50, low=0), make(50, dtype=dtype), 3)
    yield call(make.of([1, -1], "int8"))
    yield call(make(3, low=0), minlength=-1)
    yield call(make(3, low=0), make(4))
    yield call(make(2, 3, low=0))
    yield call(make(3, dtype="float32"))


differs(
    "bincount",
    "the dtype does not depend on the size; PyTorch gives int64 for no weights at all",
    lambda input, weights=None, *_, **__: weights is not None and input.numel() == 0,
)


@samples("histc", dtypes=FLOATS)
def _(make):
    for shape in [(), (0,), (5, 8)]:
        yield call(make(*shape))
        yield call(make(*shape), 8, -4, 4)
    yield call(make.of([0, 1, 2, 2, 3, 4]), bins=4, min=3, max=3)
    yield call(make(5), 0)
    yield call(make(5), 4, 2, 1)
    yield call(make(5), 4, 0, float("inf"))
    yield call(make(5, dtype="int64"))


@samples("histogram", dtypes=["float32", "float64"])
def _(make):
    edges = make.of([-5, -1, 0, 0.5, 4])
    for shape in [(), (0,), (5, 8)]:
        yield call(make(*shape), 7)
        yield call(make(*shape), 8, range=(-4, 4), weight=make(*shape))
        yield call(make(*shape), edges, density=True)
    yield call(make.of([-5, -1, 4, 4, 5]), edges)
    yield call(make(5), 2, range=(1, 1))
    yield call(make(5), 2, range=(2, 1))
    yield call(make(5), 0)
    yield call(make(5), make.of([1]))
    yield call(make(5), 2, weight=make(4))


differs(
    "histogram",
    "a NaN is in no bin; given edges, PyTorch counts it in the last",
    lambda input, bins=None, **_: hasattr(bins, "shape") and bool(input.isnan().any()),
)


@samples("histogramdd", dtypes=["float32", "float64"], finite=True)
def _(make):
    edges = (make.of([-5, -1, 0, 4]), make.of([-9, 0.5, 9]))
    for shape in [(0,), (40,), (5, 8)]:
        yield call(make(*shape, 3), 2)
        yield call(make(*shape, 2), [3, 4], range=[-4, 4, 0, 9], weight=make(*shape))
        yield call(make(*shape, 2), edges, density=True)
    yield call(make(5), 2)
    yield call(make(5, 2), [2])
    yield call(make(5, 2), [2, 0])
    yield call(make(5, 2), 2, range=[0, 1])
    yield call(make(5, 2), 2, weight=make(4))


differs(
    "histogramdd",
    "edges that do not ascend describe no bins",
    lambda input, bins, **_: (
        isinstance(bins, list | tuple)
        and any(hasattr(edges, "shape") and bool((edges.diff() < 0).any()) for edges in bins)
    ),
)
