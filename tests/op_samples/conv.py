"""Convolution, pooling, interpolation and padding."""

from .table import FLOATS, call, differs, functional, samples

CONVOLVED = ["uint8", "int64", *FLOATS, "complex64"]
POOLED = ["int8", "int32", "int64", "uint64", *FLOATS]


def small(make):
    return lambda *shape: make(*shape, low=-2, high=2)


@samples(*functional("conv1d"), dtypes=CONVOLVED, finite=True)
def _(make):
    make = small(make)
    yield call(make(2, 3, 7), make(4, 3, 3), make(4))
    yield call(make(4, 9), make(6, 2, 2), None, 2, 3, 2, 2)
    yield call(make(1, 2, 6), make(4, 1, 4), padding="same", groups=2)
    yield call(make(0, 2, 5), make(3, 2, 2), stride=(2,), padding="valid")
    yield call(make(2, 3), make(1, 2, 4))
    yield call(make(2, 3), make(1, 2, 2), stride=(1, 1, 1))


@samples(*functional("conv2d"), dtypes=CONVOLVED, finite=True)
def _(make):
    make = small(make)
    yield call(make(2, 2, 4, 5), make(3, 2, 3, 2), make(3), padding=1)
    yield call(make(4, 5, 6), make(2, 2, 2, 3), None, (2, 3), (1, 2), (2, 1), 2)
    yield call(make(1, 3, 5, 4), make(3, 1, 3, 3), make(3), stride=2, padding=1, groups=3)
    yield call(make(2, 3, 2, 3), make(7, 3, 1, 1))
    yield call(make(1, 2, 4, 4), make(2, 2, 2, 3), padding="same", dilation=(1, 2))
    x, weight = make(1, 2, 3, 3), make(2, 2, 2, 2)
    for bad in [{"stride": 0}, {"padding": -1}, {"padding": "full"}, {"groups": 0}, {"groups": 2}]:
        yield call(x, weight, **bad)
    yield call(x, weight, padding="same", stride=2)
    yield call(x, weight, dilation=3)
    yield call(x, weight, make(3))
    yield call(x, make(2, 2, 2))
    yield call(make(3, 3), weight)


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


@samples(*functional("pad"), dtypes=["bool", "uint8", "int64", *FLOATS, "complex64"])
def _(make):
    for pad in [(), (1, 2), (-1, 2, 3, -1), (-4, 1), (-5, 3), (1,), (1, 1) * 3]:
        yield call(make(3, 4), pad)
    yield call(make(2, 0), (1, 1), value=1)
    for mode in ("reflect", "replicate", "circular"):
        yield call(make(2, 4), (3, 1), mode)
        yield call(make(1, 2, 3, 4), (1, 2, 2, 0), mode)
        yield call(make(1, 2, 3, 2), (1, 1, 0, 2, 1, 0), mode)
        yield call(make(2, 3, 4), (-1, 2, 1, -1), mode)
        yield call(make(2, 4), (5, 0), mode)
        yield call(make(4), (1, 1), mode)
        yield call(make(2, 4), (1, 1), mode, 1)
    yield call(make(2, 4), (1, 1), "mirror")


differs(
    "nn.functional.avg_pool1d nn.functional.avg_pool2d",
    "Means are for floats, as `mean` is. PyTorch takes int64 here, and no other integer.",
    lambda x, *_, **__: not x.is_floating_point(),
)
differs(
    "nn.functional.interpolate",
    "Conversion rounds once: PyTorch blends uint8 in fixed point, and rounds after each axis.",
    lambda x, *_, mode="nearest", **__: mode == "bilinear" and not x.is_floating_point(),
)
differs(
    "nn.functional.interpolate",
    "These modes and antialias are not implemented.",
    lambda *_, mode="nearest", antialias=False, **__: (
        antialias or mode in ("area", "bicubic", "trilinear", "lanczos")
    ),
)
