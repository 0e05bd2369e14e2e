"""Convolution, folding and padding."""

from .table import FLOATS, SOME_FLOATS, call, differs, functional, samples

LONG_SUMS = {"finite": True, "slack": 8}  # op_db has a hundred products in each, of up to 81
CONVOLVED = ["uint8", "int64", *FLOATS, "complex64"]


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


@samples(*functional("conv3d"), dtypes=["int64", *SOME_FLOATS, "complex64"], **LONG_SUMS)
def _(make):
    make = small(make)
    yield call(make(2, 2, 4, 3, 3), make(2, 1, 2, 2, 3), make(2), (2, 1, 2), (2, 0, 1), 1, 2)
    yield call(make(2, 3, 2, 4), make(1, 2, 3, 2, 4), padding="same", dilation=(1, 3, 1))
    yield call(make(0, 1, 2, 2, 3), make(2, 1, 2, 2, 1), padding="valid")
    x, weight = make(1, 2, 2, 2, 2), make(2, 2, 1, 2, 2)
    for bad in [{"padding": "full"}, {"groups": 2}, {"dilation": 2}, {"bias": make(3)}]:
        yield call(x, weight, **bad)
    yield call(x, weight, padding="same", stride=2)


@samples(*functional("conv_transpose1d"), dtypes=[*SOME_FLOATS, "complex64"], finite=True)
def _(make):
    make = small(make)
    yield call(make(2, 4, 3), make(4, 3, 2), make(6), 3, 1, 2, 2)
    yield call(make(2, 3), make(2, 1, 2), output_padding=2, dilation=3)
    yield call(make(2, 3), make(2, 1, 2), output_padding=1)
    yield call(make(2, 3), make(2, 1, 2), padding=3)


@samples(*functional("conv_transpose2d"), dtypes=SOME_FLOATS, finite=True)
def _(make):
    make = small(make)
    yield call(make(1, 2, 3, 2), make(2, 3, 4, 3), make(3), 2, 1, (1, 0))
    yield call(make(2, 2, 3), make(2, 2, 2, 1), None, (2, 3), (0, 2), (2, 1), 2, (3, 1))
    yield call(make(0, 1, 2, 2), make(1, 2, 2, 2))
    x, weight = make(1, 2, 2, 2), make(2, 3, 2, 2)
    for bad in [{"stride": 0}, {"groups": 0}, {"groups": 3}, {"bias": make(2)}]:
        yield call(x, weight, **bad)
    yield call(x, make(3, 2, 2, 2))
    yield call(x, make(2, 2, 2))


@samples(*functional("conv_transpose3d"), dtypes=SOME_FLOATS, **LONG_SUMS)
def _(make):
    make = small(make)
    yield call(make(2, 2, 3, 2, 2), make(2, 1, 2, 2, 3), make(2), 2, (1, 0, 2), (1, 0, 1), 2)
    yield call(make(1, 2, 2, 3), make(1, 2, 3, 2, 1), output_padding=1, dilation=2)


@samples(*functional("conv_tbc"), dtypes=SOME_FLOATS, finite=True)
def _(make):
    make = small(make)
    yield call(make(5, 2, 3), make(2, 3, 4), make(4), 1)
    yield call(make(5, 3), make(2, 3, 4), make(4))


@samples(*functional("unfold"), dtypes=["bool", *SOME_FLOATS])
def _(make):
    yield call(make(2, 2, 3, 4), 2)
    yield call(make(2, 4, 5), (2, 3), (2, 1), (1, 2), (1, 3))
    yield call(make(0, 1, 2, 2), 1)
    yield call(make(1, 2, 2), 1)
    yield call(make(1, 2, 2), 3)
    yield call(make(1, 1, 1, 2, 2), 1)


@samples(*functional("fold"), dtypes=["bool", *SOME_FLOATS, "complex64"])
def _(make):
    yield call(make(2, 8, 6), (3, 4), 2)
    yield call(make(6, 12), (4, 5), (2, 3), (2, 1), (1, 2), (1, 3))
    yield call(make(0, 1, 4), 2, 1)
    yield call(make(4, 5), 3, 2)
    yield call(make(5, 4), 3, 2)


@samples("constant_pad_nd", dtypes=["int64", "float32"])
def _(make):
    yield call(make(3, 4), (1, -1, 0, 2), 3)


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
    " ".join(functional("conv_transpose1d conv_transpose2d conv_transpose3d")),
    "They are for floats. PyTorch takes int64 here, and no other integer.",
    lambda x, *_, **__: not (x.is_floating_point() or x.is_complex()),
)
