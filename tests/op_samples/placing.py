"""Diagonals, copies with a part replaced, and elementwise callbacks."""

from .table import call, samples


@samples("diag", "diagflat", "diag_embed")
def _(make):
    for shape in [(), (0,), (3,), (3, 4), (2, 1, 3)]:
        yield call(make(*shape))
    for offset in [1, -2, 5]:
        yield call(make(3), offset)
        yield call(make(3, 4), offset)


@samples("diag_embed")
def _(make):
    for dim1, dim2 in [(0, 2), (3, 1), (-1, -2), (1, 1), (0, 4)]:
        yield call(make(2, 3, 4), offset=1, dim1=dim1, dim2=dim2)


@samples("fill_diagonal_")
def _(make):
    for shape in [(3, 3), (2, 5), (4, 3), (7, 3), (9, 3), (10, 3), (5, 1), (3, 0), (3, 3, 3)]:
        yield call(make(*shape), 1)
        yield call(make(*shape), fill_value=0, wrap=True)
    yield call(make(2, 2), make())
    yield call(make(3), 1)
    yield call(make(2, 3, 2), 1)


@samples("select_scatter")
def _(make):
    yield call(make(3, 4), make(4), 0, 1)
    yield call(make(3, 4), make(3, dtype="bool"), dim=-1, index=-1)
    yield call(make(3), make(), 0, 2)
    yield call(make(3, 4), make(1), 0, 1)
    yield call(make(3, 4), make(4), 0, 3)


@samples("slice_scatter")
def _(make):
    yield call(make(3, 4), make(3, 4))
    yield call(make(3, 7), make(3, 3), 1, 1, None, 2)
    yield call(make(5), make(2), start=-3, end=-1)
    yield call(make(5), make(0), start=9)
    yield call(make(5), make(1), end=2)
    yield call(make(5), make(5), step=0)
    yield call(make(), make())


@samples("diagonal_scatter")
def _(make):
    yield call(make(3, 4), make(3))
    yield call(make(2, 3, 4), make(3, 1), offset=-1, dim1=0, dim2=2)
    yield call(make(3, 4), make(0), 4)
    yield call(make(3, 4), make(2))


# Only the first element is in the same place in every layout. PyTorch's samples cover the rest.
@samples("as_strided_scatter")
def _(make):
    yield call(make(3, 4), make(1), (1,), (1,))
    yield call(make(3, 4), make(2), (1,), (1,))


@samples("cartesian_prod")
def _(make):
    yield call(make(3))
    yield call(make(2), make(1), make(3))
    yield call(make(2), make(0))
    yield call(make(2), make())
    yield call(make(2), make(2, 2))
    yield call()


WITH_CALLBACKS = ["bool", "uint8", "int64", "float16", "float32", "float64", "complex64"]


@samples("apply_", dtypes=WITH_CALLBACKS)
def _(make):
    for shape in [(), (0,), (2, 3)]:
        yield call(make(*shape), lambda a: type(a)(a * a))


@samples("map_", dtypes=WITH_CALLBACKS)
def _(make):
    yield call(make(2, 3), make(3), lambda a, b: type(a)(a + 2 * b))
    yield call(make(3), make(2, 3), lambda a, b: b)


@samples("map2_", dtypes=WITH_CALLBACKS)
def _(make):
    yield call(make(2, 3), make(3), make(2, 1), lambda a, b, c: type(a)(a + b * c))


@samples("combinations")
def _(make):
    for r in (-1, 0, 1, 2, 3, 5):
        yield call(make(4), r)
        yield call(make(3), r=r, with_replacement=True)
        yield call(make(0), r)
    yield call(make(6))
    yield call(make(2, 2))


@samples("vander", finite=True, slack=4)
def _(make):
    for count in (None, -1, 0, 1, 4):
        yield call(make(3), count)
        yield call(make(0), N=count)
        yield call(make(2), count, increasing=True)
    yield call(make(2, 2))


@samples("unravel_index", dtypes=["bool", "uint8", "int32", "int64", "float32"])
def _(make):
    for shape in (7, (), (4, 5), [2, 1, 3], (2, -1)):
        yield call(make(3, 2, high=30), shape)
        yield call(make(), shape)
    yield call(make(0), (0, 3))
    yield call(make(2), (0, 3))
