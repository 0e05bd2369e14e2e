"""Reading and writing by indices and masks."""

import numpy as np

from .table import COMPLEX, REAL, call, cuts_a_fraction, differs, samples

SHAPE = (3, 4, 2)


def longs(make, values):
    return make.of(values, "int64")


def with_size(axis, size):
    shape = list(SHAPE)
    shape[axis] = size
    return shape


def distinct(make, size, count):
    """PyTorch leaves open which of two duplicates wins."""
    return longs(make, make.rng.permutation(size)[:count])


def bad_indices(make):
    """For axis 0 of a tensor of shape (2, 3), with values of shape (2, 4)."""
    for values in ([[0, 2]], [[0, -1]], [0], [[0, 0, 0, 0]]):
        yield longs(make, values)
    yield make.of([[0]], "float32")


@samples("gather")
def _(make):
    for axis in (0, 1, -1):
        yield call(make(*SHAPE), axis, make.indices(SHAPE[axis], *with_size(axis, 5)))
    yield call(make(*SHAPE), dim=1, index=make.indices(4, 2, 1, 1), sparse_grad=False)
    yield call(make(3), 0, make.of([2, 0], "int32"))
    yield call(make(), 0, longs(make, 0))
    yield call(make(), -1, make.indices(1, 3))
    yield call(make(3), 0, longs(make, 2))
    yield call(make(2, 3), 0, make.indices(1, 0, 7, 7))
    yield call(make(0, 3), 0, make.indices(1, 1, 3))
    yield call(make(2, 3), 2, make.indices(2, 1, 1))
    for index in bad_indices(make):
        yield call(make(2, 3), 0, index)


def scatters(make, **limits):
    for axis in (0, 1, -1):
        shape = with_size(axis, 5)
        yield (
            make(*SHAPE, **limits),
            axis,
            make.indices(SHAPE[axis], *shape),
            make(*shape, **limits),
        )
    yield make(*SHAPE, **limits), 1, make.indices(4, 2, 3, 1), make(3, 3, 3, **limits)
    yield make(), 0, longs(make, 0), make()
    yield make(3), 0, make.of([2], "int32"), make()
    yield make(2, 3), 0, make.indices(1, 0, 3), make(2, 3)
    yield make(3), 0, make.indices(3, 2), make()
    yield make(3), 0, make.indices(3, 2), make(1)
    yield make(3), 1, make.indices(3, 2), make(2)
    for index in bad_indices(make):
        yield make(2, 3), 0, index, make(2, 4)


@samples("scatter", "scatter_add")
def _(make):
    for arguments in scatters(make):
        yield call(*arguments)
    yield call(make(3), 0, make.indices(3, 2), src=make(2))


@samples("scatter")
def _(make):
    for reduce in ("add", "multiply", "sum"):
        yield call(make(3, 4), 1, make.indices(4, 3, 3), make(3, 3, low=-2, high=2), reduce=reduce)
        yield call(make(3, 4), 0, make.indices(3, 2, 4), 2, reduce=reduce)
    yield call(make(3, 4), 1, make.indices(4, 2, 2), 2.5)
    yield call(make(3, 4), 1, make.indices(4, 2, 2), value=True)
    yield call(make(3, 4), 1, make.indices(4, 2, 2))


@samples("scatter", "scatter_add", "index_add", "index_copy", dtypes=["float32"])
def _(make):
    yield call(make(3), 0, make.indices(3, 2), make(2, dtype="int64"))
    yield call(make(3), 0, longs(make, [1]), make(1))


def reductions(make, *names):
    """Those that the dtype has. PyTorch refuses the others only once it has elements to reduce."""
    if make.dtype in COMPLEX:
        return names
    return [name for name in (*names, "amax", "amin") if (name, make.dtype) != ("mean", "bool")]


@samples("scatter_reduce")
def _(make):
    for reduce in reductions(make, "sum", "prod", "mean"):
        for include_self in (True, False):
            for arguments in list(scatters(make, low=-2, high=2))[2:8]:
                yield call(*arguments, reduce, include_self=include_self)
    yield call(make(3), 0, make.indices(3, 2), make(2), "add")


@samples("index_select")
def _(make):
    for axis in (0, 1, -1, 3):
        yield call(make(*SHAPE), axis, make.indices(2, 5))
    for values in (1, [], [2], [-1], [[0]]):
        yield call(make(2, 3), dim=0, index=longs(make, values))
    for count in (0, 1, 2):
        yield call(make(), 0, make.indices(1, count))
    yield call(make(3), 0, make.of([2, 2], "int32"))
    yield call(make(0, 3), 1, longs(make, [2]))
    yield call(make(0, 3), 1, longs(make, [3]))
    yield call(make(3), 0, make.of([0], "float32"))


def slice_writes(make, **limits):
    for axis in (0, 1, -1):
        source = make(*with_size(axis, 2), **limits)
        yield make(*SHAPE, **limits), axis, distinct(make, SHAPE[axis], 2), source
    yield make(2, 3), 0, longs(make, 1), make(1, 3)
    yield make(2, 3), 1, longs(make, []), make(2, 0)
    yield make(), 0, longs(make, [0]), make()
    for values in ([2], [-1], [[0]], [0, 1]):
        yield make(2, 3), 0, longs(make, values), make(1, 3)
    yield make(2, 3), 0, longs(make, [0]), make(1, 2)


@samples("index_add", "index_copy")
def _(make):
    for arguments in slice_writes(make):
        yield call(*arguments)


@samples("index_add")
def _(make):
    for alpha in (1, 2, 0, 2.5):
        yield call(make(3, 4), 0, make.indices(3, 6), make(6, 4), alpha=alpha)


differs("index_add", "a fraction is refused", cuts_a_fraction)
differs(
    "index_add",
    "a zero alpha cancels NaN and infinity",
    lambda *arguments, alpha=1: alpha == 0 and not arguments[-1].isfinite().all(),
)


@samples("index_reduce", dtypes=REAL)
def _(make):
    for reduce in reductions(make, "prod", "mean"):
        for include_self in (True, False):
            for arguments in list(slice_writes(make))[2:7]:
                yield call(*arguments, reduce, include_self=include_self)
            source = make(3, 4, low=-2, high=2)
            yield call(make(2, 4), 0, make.indices(2, 3), source, reduce, include_self=include_self)
    yield call(make(3), 0, make.indices(3, 2), make(2), "sum")


@samples("index_fill")
def _(make):
    for axis in (0, 1, -1, 3):
        yield call(make(*SHAPE), axis, make.indices(2, 3), 7)
    for values in (1, [], [-1], [2], [-3], [[0]]):
        yield call(make(2, 3), 0, longs(make, values), value=2.5)
    yield call(make(), 0, longs(make, [0, 0]), make())
    yield call(make(3), 0, longs(make, [0]), make(1))


@samples("index_put")
def _(make):
    for adds in (False, True):
        rows, columns = longs(make, [2, -3]), longs(make, [[1], [3], [0]])
        yield call(make(3, 4), (rows,), make(2, 4), adds)
        yield call(make(3, 4), [rows], make(4), accumulate=adds)
        yield call(make(*SHAPE), (rows, columns), make(3, 1, 1), adds)
        yield call(make(3, 4), (longs(make, 1), longs(make, 2)), make(), adds)
        yield call(make(3, 4), (make.mask(3, 4),), make(), adds)
        yield call(make(3, 4), (make.of([1, 0, 1], "bool"), rows), make(2), adds)
        yield call(make(3, 4), (longs(make, []),), make(4), adds)
        yield call(make(3, 4), (longs(make, [0, 3]),), make(), adds)
        yield call(make(3, 4), (rows,), make(3), adds)
        yield call(make(3), (rows, rows), make(), adds)
    yield call(make(3, 4), (make.indices(3, 6),), make(6, 4), True)
    yield call(make(3, 4), (make.indices(3, 20), make.indices(4, 20)), make(20), True)
    yield call(make(3), (), make())
    yield call(make(3), (None,), make())
    yield call(make(3), longs(make, [0]), make())


@samples("take")
def _(make):
    for values in (5, [0, -1, 0], [[1, 2], [-6, 4]], [], [6], [-7]):
        yield call(make(2, 3), longs(make, values))
    yield call(make(), longs(make, [0, -1]))
    yield call(make(0), longs(make, []))
    yield call(make(0), longs(make, [0]))


@samples("put")
def _(make):
    for adds in (False, True):
        yield call(make(2, 3), longs(make, [[1, -1], [0, 3]]), make(4), adds)
        yield call(make(), longs(make, [0]), make(), accumulate=adds)
        yield call(make(2, 3), longs(make, []), make(0), adds)
        yield call(make(2, 3), longs(make, [0, 6]), make(2), adds)
        yield call(make(2, 3), longs(make, [0, 1]), make(1), adds)
    yield call(make(2, 3), make.indices(6, 9), make(3, 3), True)


@samples("take_along_dim")
def _(make):
    for axis in (0, 1, -1, 3):
        yield call(make(*SHAPE), make.indices(2, *with_size(axis % 3, 5)), axis)
    yield call(make(1, 4), make.indices(4, 3, 2), dim=1)
    yield call(make(3, 4), make.indices(4, 1, 2), 1)
    yield call(make(2, 3), longs(make, [[-1], [-3]]), 1)
    yield call(make(2, 3), make.indices(6, 2, 2))
    yield call(make(2, 3), make.indices(3, 2, 0), 1)
    yield call(make(3, 4), make.indices(4, 2, 2), 1)
    yield call(make(3, 4), make.indices(4, 2), 1)


MASKED_SHAPES = [
    ((3, 4), (3, 4)),
    ((3, 4), (4,)),
    ((3, 4), ()),
    ((4,), (2, 1)),
    ((), ()),
    ((0, 2), (2,)),
    ((0,), (2, 1)),
    ((3,), (2,)),
]


@samples("masked_fill")
def _(make):
    for shape, mask_shape in MASKED_SHAPES:
        yield call(make(*shape), make.mask(*mask_shape), 2.5)
    yield call(make(5), mask=make.mask(5), value=make())
    yield call(make(5), make.mask(5), make.of(3, "float64"))
    yield call(make(5), make.mask(5), make(1))
    yield call(make(5), make(5, dtype="uint8"), 1)


@samples("masked_select")
def _(make):
    for shape, mask_shape in MASKED_SHAPES:
        yield call(make(*shape), make.mask(*mask_shape))
    yield call(make(5), make(5, dtype="uint8"))


@samples("masked_scatter")
def _(make):
    for shape, mask_shape in MASKED_SHAPES:
        yield call(make(*shape), make.mask(*mask_shape), make(4, 4))
    yield call(make(3), make.of([1, 1, 0], "bool"), make(1))
    yield call(make(3), make(3, dtype="uint8"), make(3))


def sparse(make):
    for shape in [(), (7,), (3, 4), (2, 3, 1, 2), (0,), (2, 0)]:
        yield make.of(np.where(make.mask(*shape).array, make(*shape).array, 0))


@samples("nonzero", "argwhere")
def _(make):
    for tensor in sparse(make):
        yield call(tensor)


@samples("nonzero")
def _(make):
    for tensor in sparse(make):
        yield call(tensor, as_tuple=True)


@samples("nonzero_static")
def _(make):
    for tensor in sparse(make):
        yield call(tensor, size=2)
        yield call(tensor, size=13, fill_value=7)
    yield call(make(3), size=0)
    yield call(make(3), size=-1)
