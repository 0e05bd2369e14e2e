"""Running totals and softmax."""

from .table import FLOATS, REAL, attr, call, differs, samples


@samples("cumsum", "cumprod", "cummin", "cummax", "logcumsumexp", "softmax", "log_softmax")
def _(make):
    for shape in [(), (0,), (3, 0), (1,), (40,), (3, 9, 4), (17, 18)]:
        for dim in range(-1, max(len(shape), 1)):
            yield call(make(*shape, low=-2, high=2), dim)
    yield call(make(2, 3), dim=-2)
    yield call(make(3), 1)
    yield call(make(), -2)
    yield call(make(3), None)


@samples("cumsum", "cumprod", dtypes=REAL, finite=True)
def _(make):
    for dtype in ("int32", "float32", "float64", "complex64"):
        yield call(make(3, 4, low=-3, high=3), 1, dtype=attr(dtype))


@samples("softmax", "log_softmax", dtypes=["int64", *FLOATS])
def _(make):
    for dtype in ("float16", "float32", "float64"):
        yield call(make(3, 4), 1, attr(dtype))
    yield call(make(3, 4), dim=0, dtype=attr("int64"))
    yield call(make(5, low=-1000, high=1000), 0, dtype=attr("float32"))


differs(
    "cummin cummax logcumsumexp",
    "PyTorch does not check the dtype of an empty or 0-d tensor",
    lambda x, *_, **__: (x.ndim == 0 or x.numel() == 0) and not x.is_floating_point(),
)
differs(
    "softmax log_softmax",
    "PyTorch does not check the dtype of an empty tensor",
    lambda x, *_, **__: x.numel() == 0 and not x.is_floating_point(),
)
differs(
    "softmax log_softmax nn.functional.softmax nn.functional.log_softmax "
    "nn.functional.cross_entropy",
    "at +infinity lmmc gives the limit, and PyTorch NaN",
    lambda x, *_, **__: x.is_floating_point() and x.isposinf().any(),
)
differs(
    "nn.functional.softmin",
    "at -infinity lmmc gives the limit, and PyTorch NaN",
    lambda x, *_, **__: x.is_floating_point() and x.isneginf().any(),
)
