"""Pooling and unpooling."""

import numpy as np

from .table import FLOATS, SOME_FLOATS, call, differs, functional, samples

POOLED = ["int8", "int32", "int64", "uint64", *FLOATS]


@samples(*functional("max_pool1d"), dtypes=FLOATS)
def _(make):
    yield call(make(2, 3, 7), 2)
    yield call(make(2, 8), 3, 2, 1, 2, True, True)
    yield call(make(2, 3), 4)


@samples(*functional("max_pool2d"), dtypes=POOLED)
def _(make):
    yield call(make(2, 2, 4, 5), 2)
    yield call(make(2, 5, 6), 3, 2, 1, return_indices=True)
    yield call(make(1, 2, 6, 5), (2, 3), (3, 1), (1, 0), (2, 1), True, True)
    yield call(make(0, 2, 4, 4), [2], [])
    yield call(make(1, 4, 4), 5, 2, ceil_mode=True)
    yield call(make(1, 4, 4), 2, padding=2)
    yield call(make(1, 4, 4), 0)
    yield call(make(1, 0, 4, 4), 2)
    yield call(make(4, 4), 2)


@samples(*functional("avg_pool1d"), dtypes=FLOATS)
def _(make):
    yield call(make(2, 3, 7), 2)
    yield call(make(2, 8), 3, 2, 1, True, False)
    yield call(make(2, 3), 4)


@samples(*functional("avg_pool2d"), dtypes=FLOATS)
def _(make):
    yield call(make(2, 2, 4, 5), 2)
    for count_include_pad in (False, True):
        yield call(make(2, 6, 5), (3, 2), 2, 1, True, count_include_pad)
    yield call(make(1, 1, 5, 7), 2, (1, 3), divisor_override=-3)
    yield call(make(1, 4, 4), 2, divisor_override=0)
    yield call(make(1, 4, 4), 2, padding=2)
    yield call(make(1, 4, 4), 5)


@samples(*functional("adaptive_avg_pool2d"), dtypes=FLOATS)
def _(make):
    for size in [1, 3, (None, 2), (7, 6), (0, 2), (2,), (-1, 2)]:
        yield call(make(1, 2, 5, 4), size)
    yield call(make(2, 3, 5), (2, 3))


@samples(*functional("max_pool3d"), dtypes=["int64", *SOME_FLOATS])
def _(make):
    yield call(make(1, 2, 4, 2, 3), 2)
    yield call(make(2, 5, 3, 4), (2, 3, 2), (2, 1, 3), 1, (2, 1, 1), True, True)
    yield call(make(0, 1, 2, 2, 2), 2, return_indices=True)
    yield call(make(1, 1, 2, 2), 2)
    yield call(make(2, 2, 2), 2)


for rank in (1, 2, 3):

    @samples(f"max_pool{rank}d", dtypes=["float32"])
    def _(make, rank=rank):
        yield call(make(2, *[3] * rank), 2, [], 1, 2, True)


@samples(*functional("avg_pool3d"), dtypes=SOME_FLOATS)
def _(make):
    yield call(make(1, 2, 4, 3, 2), (3, 2, 2), 2, 1, True)
    yield call(make(2, 4, 3, 2), 2, (1, 2, 1), (1, 1, 0), count_include_pad=False)
    yield call(make(1, 3, 2, 3), 2, ceil_mode=True, divisor_override=-3)
    yield call(make(1, 2, 2, 2), 2, divisor_override=0)


@samples(*functional("adaptive_avg_pool1d adaptive_max_pool1d"), dtypes=SOME_FLOATS)
def _(make):
    for size in [1, (3,), 7, 0]:
        yield call(make(2, 5), size)


@samples(*functional("adaptive_avg_pool3d"), dtypes=SOME_FLOATS)
def _(make):
    for size in [1, (2, None, 3), (2, 0, 1), (2, 2)]:
        yield call(make(2, 3, 2, 4), size)


@samples("adaptive_max_pool1d", dtypes=["float32"])
def _(make):
    yield call(make(1, 2, 7), 3)


@samples(*functional("adaptive_max_pool2d"), dtypes=SOME_FLOATS)
def _(make):
    for size in [2, (None, 3), (3, 5), (0, 2), (2,), (-1, 2)]:
        yield call(make(1, 2, 4, 4), size, True)


@samples(*functional("adaptive_max_pool3d"), dtypes=SOME_FLOATS)
def _(make):
    yield call(make(2, 3, 2, 4), (2, 3, 3), True)
    yield call(make(1, 1, 4, 2, 2), 2)


@samples(*functional("fractional_max_pool2d"), dtypes=["float32", "float64"])
def _(make):
    x, draws = make(1, 2, 7, 6), make(1, 2, 2, low=0, high=0.9)
    yield call(x, 2, (4, 3), None, True, draws)
    yield call(x, (3, 2), output_ratio=(0.2, 0.7), _random_samples=draws)
    yield call(x, 2)
    yield call(x, 2, 6)


@samples(*functional("fractional_max_pool3d"), dtypes=["float32", "float64"])
def _(make):
    yield call(make(1, 5, 4, 5), (2, 1, 2), 3, None, True, make(1, 1, 3, low=0, high=0.9))


@samples(*functional("lp_pool1d"), dtypes=SOME_FLOATS, finite=True)
def _(make):
    yield call(make(2, 5), 2, 2, ceil_mode=True)
    yield call(make(1, 2, 4), 1, 3, 1)
    for power in (1.5, -2, np.inf, -np.inf):
        yield call(make(1, 5, low=1), power, 2, 2, True)
    yield call(make(1, 2), 2, 3)


@samples(*functional("lp_pool2d"), dtypes=SOME_FLOATS, finite=True)
def _(make):
    yield call(make(1, 2, 4, 3), 2, (3, 2), 2, True)


@samples(*functional("lp_pool3d"), dtypes=SOME_FLOATS, finite=True)
def _(make):
    yield call(make(1, 3, 2, 4), 4, 2, (1, 1, 2))


@samples(*functional("max_unpool1d"), dtypes=SOME_FLOATS)
def _(make):
    x, indices = make(2, 2), make.of([[1, 2], [0, 3]], "int64")
    for size in [None, (5,), (1, 2, 5), (6,), 5]:
        yield call(x, indices, 2, output_size=size)
    yield call(x, indices, 1)
    yield call(x, make.of([[1, 2], [-1, 3]], "int64"), 2)
    yield call(x, make.of([[1, 2]], "int64"), 2)


@samples(*functional("max_unpool2d"), dtypes=SOME_FLOATS)
def _(make):
    yield call(make(1, 1, 2, 2), make.of([[[[0, 3], [11, 8]]]], "int64"), 3, (2, 3), 1)


@samples(*functional("max_unpool3d"), dtypes=SOME_FLOATS)
def _(make):
    yield call(make(1, 2, 1, 1), make.of([[[[5]], [[9]]]], "int64"), 2)


differs(
    " ".join(functional("avg_pool1d avg_pool2d avg_pool3d")),
    "Means are for floats, as `mean` is. PyTorch takes int64 here, and no other integer.",
    lambda x, *_, **__: not x.is_floating_point(),
)
