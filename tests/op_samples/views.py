"""Views, splits and broadcasting. `squeeze_` and its kin run as in-place forms of these rows."""

from .table import COMPLEX, ONE_OF_EACH, attr, call, samples, tested_apart


@samples("reshape", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(2, 3, 4), (4, -1))
    yield call(make(2, 3), shape=[3, 2])
    yield call(make(1, 1), ())
    yield call(make(0, 3), (5, 0))
    yield call(make(2, 3), (4,))


@samples("view", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(2, 6), 2, 3, -1)
    yield call(make(2, 6), size=(1, 2, 6))
    yield call(make(), 1)
    yield call(make(3, dtype="float32"), attr("int32"))
    yield call(make(3, dtype="float32"), dtype=attr("int32"))
    yield call(make(3), 2)
    yield call(make(3))


@samples("view_as", "reshape_as", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(2, 6), make(2, 2, 3, dtype="int8"))
    yield call(make(1), other=make())
    yield call(make(2, 6), make(5))


@samples("flatten", dtypes=ONE_OF_EACH)
def _(make):
    for shape in [(), (3,), (2, 0, 3), (2, 3, 4)]:
        yield call(make(*shape))
    for first, last in [(1, -1), (0, 1), (1, 2), (2, 2), (2, 1), (0, 4)]:
        yield call(make(2, 3, 4, 5), start_dim=first, end_dim=last)


@samples(
    "ravel",
    "t",
    "T",
    "H",
    "mT",
    "mH",
    "adjoint",
    "real",
    "imag",
    "view_as_real",
    dtypes=ONE_OF_EACH,
)
def _(make):
    for shape in [(), (3,), (3, 4), (0, 2), (2, 3, 4)]:
        yield call(make(*shape))


@samples("real", "imag", "view_as_real", dtypes=COMPLEX)
def _(make):
    yield call(make(2, 1, 3))


@samples("unflatten", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(2, 12, 3), 1, (2, -1, 3))
    yield call(make(4), dim=-1, sizes=[1, 4])
    yield call(make(0, 4), 1, (-1, 2))
    yield call(make(0, 4), 0, (-1, 2))
    for dim, sizes in [(1, (3,)), (0, (-1, 0)), (1, ()), (2, (1,)), (1, (-1, -1))]:
        yield call(make(0, 4), dim, sizes)
    yield call(make(), 0, (1,))


@samples("permute", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(2, 3, 4), (2, 0, -2))
    yield call(make(2, 3), dims=[1, 0])
    yield call(make(), ())
    yield call(make(2, 3), (0, 0))


@samples("transpose", "swapaxes", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(2, 3, 4), 0, -1)
    yield call(make(2, 0), 1, 1)
    yield call(make(), 0, -1)
    yield call(make(2, 3), 0, 2)


@samples("movedim", dtypes=ONE_OF_EACH)
def _(make):
    for source, destination in [
        (0, 2),
        (-1, 1),
        ((0, 1), (3, 0)),
        ([3, 2, 1], [0, -1, 1]),
        ((), ()),
        ((0, 0), (1, 2)),
        ((0, 1), (2, -2)),
        ((0, 1), (2,)),
        (4, 0),
    ]:
        yield call(make(2, 3, 4, 5), source, destination)
    yield call(make(), source=0, destination=-1)


@samples("squeeze", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(1, 3, 1))
    yield call(make())
    for dim in [0, 1, -1, (0, 2), (), 3]:
        yield call(make(1, 3, 1), dim)


@samples("unsqueeze", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(), 0)
    for dim in [0, 2, -1, -3, 3]:
        yield call(make(2, 3), dim=dim)


@samples("select", dtypes=ONE_OF_EACH)
def _(make):
    for dim, index in [(0, 1), (-1, -3), (1, 3), (2, 0)]:
        yield call(make(2, 3), dim, index)
    yield call(make(), 0, 0)


@samples("diagonal", dtypes=ONE_OF_EACH)
def _(make):
    for offset in [0, 1, -1, 4, -3, 2**62, -(2**62)]:
        yield call(make(3, 4), offset)
    for dim1, dim2 in [(2, 0), (-2, -1), (1, 1), (0, 3)]:
        yield call(make(2, 3, 4), offset=1, dim1=dim1, dim2=dim2)
    yield call(make(0, 3))
    yield call(make(3))


@samples("unfold", dtypes=ONE_OF_EACH)
def _(make):
    for size, step in [(2, 1), (3, 2), (7, 9), (0, 3), (8, 1), (2, 0), (-1, 1)]:
        yield call(make(2, 7, 3), 1, size, step)
    for size in range(3):
        yield call(make(), dimension=0, size=size, step=1)


# Only the first element is in the same place in every layout. tensor/test_views.py has the rest.
@samples("as_strided", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(2, 3), (2, 2), (0, 0))
    yield call(make(2, 3), size=(0, 2), stride=(1, 9))
    yield call(make(2, 3), (2,), (10**6,))


@samples("expand", "broadcast_to", dtypes=ONE_OF_EACH)
def _(make):
    for size in [(3, 4), (2, -1, 4), (3, 0), (4, 4), (3,), (-1, 3, 1)]:
        yield call(make(3, 1), size)
    yield call(make(), size=())


@samples("expand_as", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(3, 1), make(2, 3, 4, dtype="int8"))
    yield call(make(3, 2), make(3, 4))


@samples("broadcast_tensors", "atleast_1d", "atleast_2d", "atleast_3d", dtypes=ONE_OF_EACH)
def _(make):
    yield call()
    for shape in [(), (3,), (2, 3), (2, 0, 1), (1, 2, 3, 4)]:
        yield call(make(*shape))
    yield call(make(3, 1), make(), make(2, 1, 4, dtype="int8"))
    yield call(make(3), make(4))
    yield call([make(3), make()])
    yield call(make(3), 1)


@samples("broadcast_shapes", dtypes=["float32"])
def _(make):
    yield call()
    yield call((3, 1), (), [2, 1, 4])
    yield call(3, (2, 1))
    yield call((0,), (1, 1))
    yield call((3,), (4,))
    yield call((-2,), (1,))


@samples("meshgrid", dtypes=ONE_OF_EACH)
def _(make):
    for indexing in [None, "ij", "xy", "yx"]:
        yield call(make(2), make(), make(4), indexing=indexing)
        yield call([make(3), make(0)], indexing=indexing)
        yield call(make(3), indexing=indexing)
    yield call()
    yield call(make(2, 2), make(2))


@samples("narrow", "narrow_copy", dtypes=ONE_OF_EACH)
def _(make):
    for start, length in [(1, 3), (-2, 2), (5, 0), (0, 5), (3, 3), (-6, 1), (1, -1)]:
        yield call(make(2, 5), -1, start, length)
    yield call(make(4, 2), dim=0, start=1, length=2)
    yield call(make(), 0, 0, 1)


@samples("narrow", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(5), 0, make.of(1, "int64"), 2)


@samples("split", "unsafe_split", "chunk", dtypes=ONE_OF_EACH)
def _(make):
    for size in [1, 2, 4, 5, 9, 0, -1]:
        yield call(make(2, 5), size, 1)
        yield call(make(0, 2), size)
    yield call(make(4), 2, dim=1)
    yield call(make(), 1)


@samples("split", "split_with_sizes", dtypes=ONE_OF_EACH)
def _(make):
    for sizes in [[2, 3], (0, 5, 0), [2, 2], [2, 4], [6, -1], []]:
        yield call(make(2, 5), sizes, dim=-1)
    yield call(make(0), [])


@samples("tensor_split", dtypes=ONE_OF_EACH)
def _(make):
    for cuts in [1, 3, 9, 0, [], [2, 5], (5, 1, -2, 99)]:
        yield call(make(2, 7), cuts, 1)
    yield call(make(7), make.of(3, "int64"))
    yield call(make(7), make.of([1, 4], "int64"))
    yield call(make(7), make.of([[1, 4]], "int64"))
    yield call(make(), 1)


@samples("tensor_split", "hsplit", "vsplit", "dsplit", dtypes=ONE_OF_EACH)
def _(make):
    for shape in [(), (4,), (4, 6), (2, 4, 6), (0, 0, 0)]:
        for cuts in [2, 4, 0, [1, 3]]:
            yield call(make(*shape), cuts)
    yield call(make(2, 4, 6), sections=2)
    yield call(make(2, 4, 6), indices=[1])
    yield call(make(2, 4, 6))


@samples("unbind", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(3))
    yield call(make(0, 2))
    yield call(make(2, 3, 4), dim=-2)
    yield call(make())


tested_apart("ops/shape/test_views.py", "view_as_complex")
