"""Interpolation, sampling on grids, and shuffles of pixels and channels."""

from .table import (
    FLOATS,
    SOME_FLOATS,
    call,
    differs,
    extremes_differ,
    functional,
    gradient_differs,
    samples,
)


@samples(*functional("interpolate"), dtypes=["uint8", *FLOATS])
def _(make):
    for mode in ("nearest", "nearest-exact"):
        yield call(make(1, 2, 5), 8, mode=mode)
        yield call(make(2, 1, 3, 7), (5, 3), mode=mode)
        yield call(make(1, 2, 3, 4), scale_factor=(1.7, 2), mode=mode)
        yield call(make(1, 2, 3, 2, 3), scale_factor=1.5, mode=mode, recompute_scale_factor=True)
    x = make(1, 1, 3, 3)
    for size in [None, 0, (2,), 2.0]:
        yield call(x, size)
    yield call(x, 2, 2.0)
    yield call(x, 2, align_corners=False)
    yield call(x, 2, recompute_scale_factor=True)
    yield call(x, 2, mode="linear")
    yield call(x, 2, mode="closest")
    yield call(x, scale_factor=0.1)


@samples(*functional("interpolate"), dtypes=FLOATS, finite=True)
def _(make):
    for align_corners in (None, True):
        yield call(make(1, 2, 5), 8, None, "linear", align_corners)
        yield call(make(2, 1, 3, 7), (5, 3), None, "bilinear", align_corners)
        yield call(make(1, 2, 5, 4), None, (0.3, 1.7), "bilinear", align_corners)
    yield call(make(1, 1, 3, 4), None, 1.7, "bilinear", recompute_scale_factor=True)
    yield call(make(1, 1, 3, 4), None, (1.1, 2), "bilinear")


@samples(*functional("interpolate"), dtypes=SOME_FLOATS, finite=True)
def _(make):
    yield call(make(1, 1, 2, 3, 2), None, (1.2, 0.7, 2), "trilinear")
    yield call(make(1, 2, 3, 2, 1), (4, 3, 1), None, "trilinear", True)
    yield call(make(1, 2, 5), 3, mode="area")
    yield call(make(1, 1, 3, 2, 3), None, 0.7, "area")
    x = make(1, 2, 3, 7)
    yield call(x, None, (1.1, 0.6), "bicubic")
    yield call(x, (5, 1), None, "bicubic", True)
    yield call(x, (4, 2), None, "bilinear", True, antialias=True)
    yield call(x, None, (1.1, 0.45), "bicubic", antialias=True)
    yield call(x, (5, 4), None, "lanczos", antialias=True)
    yield call(x, 2, mode="lanczos")
    yield call(x, 2, antialias=True)


@samples(
    *functional("upsample upsample_nearest upsample_bilinear"), dtypes=["float32"], finite=True
)
def _(make):
    yield call(make(1, 1, 2, 3), 4)
    yield call(make(1, 1, 2, 3), scale_factor=2)


@samples(*functional("grid_sample"), dtypes=SOME_FLOATS, finite=True, slack=4)
def _(make):
    x, grid = make(2, 2, 3, 4), make(2, 1, 3, 2, low=-2, high=2)
    for turn, mode in enumerate(("bilinear", "nearest", "bicubic")):
        for padding in ("zeros", "border", "reflection"):
            yield call(x, grid, mode, padding, (turn + len(padding)) % 2 == 0)
    volume, points = make(1, 1, 2, 3, 1), make(1, 2, 1, 2, 3, low=-1.5, high=1.5)
    yield call(volume, points)
    yield call(volume, points, "bilinear", "reflection", True)
    yield call(make(0, 1, 2, 2), make(0, 1, 1, 2))
    yield call(volume, points, "bicubic")
    yield call(x, grid, "linear")
    yield call(x, grid, padding_mode="wrap")
    yield call(x, points)


@samples("grid_sampler", dtypes=["float32"], finite=True, slack=4)
def _(make):
    yield call(make(1, 1, 3, 4), make(1, 1, 3, 2, low=-2, high=2), 2, 1, True)


@samples(*functional("affine_grid"), dtypes=SOME_FLOATS, finite=True)
def _(make):
    yield call(make(2, 2, 3), (2, 1, 2, 3))
    yield call(make(1, 3, 4), [1, 5, 2, 1, 3], True)
    for size in [(1, 1, 0, 2), (1, 1, 2), (1, 1, 2, 2, 2)]:
        yield call(make(1, 2, 3), size)


MOVED = ["uint8", "float32", "complex64"]


@samples(*functional("pixel_shuffle"), dtypes=MOVED)
def _(make):
    for shape, factor in [((2, 8, 1, 3), 2), ((2, 1, 2), 1), ((0, 2, 2), 2), ((3, 2, 2), 2)]:
        yield call(make(*shape), factor)
    yield call(make(4, 2), 2)
    yield call(make(4, 2, 2), 0)


@samples(*functional("pixel_unshuffle"), dtypes=MOVED)
def _(make):
    for shape in [(2, 1, 2, 2, 4), (1, 2, 3)]:
        yield call(make(*shape), 2)


@samples(*functional("channel_shuffle"), dtypes=MOVED)
def _(make):
    for shape in [(2, 6, 2), (1, 4, 2, 1), (1, 3, 2)]:
        yield call(make(*shape), 2)


IN_FIXED_POINT = (
    "Conversion rounds once: PyTorch blends uint8 in fixed point, and rounds after each axis."
)
differs(
    "nn.functional.upsample_bilinear",
    IN_FIXED_POINT,
    lambda x, *_, **__: not x.is_floating_point(),
)
differs(
    "nn.functional.interpolate",
    IN_FIXED_POINT,
    lambda x, *_, mode="nearest", **__: "nearest" not in mode and not x.is_floating_point(),
)
gradient_differs(
    "nn.functional.interpolate",
    "PyTorch leaves an axis that keeps its size as it is, but filters its gradient.",
    lambda x, size=None, factors=None, *_, antialias=False, **__: (
        antialias and factors is not None and int(x.shape[2] * factors[0]) == x.shape[2]
    ),
)
extremes_differ(
    "nn.functional.grid_sample",
    "PyTorch loses a far coordinate before it reflects it, and infinity has no reflection",
    "large huge greatest large64 greatest64 inf minus_inf",
)
