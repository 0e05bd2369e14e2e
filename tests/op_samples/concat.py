"""Joins, and copies that are repeated, reversed or shifted."""

from .table import attr, call, samples


@samples("cat")
def _(make):
    for axis in (0, 1, -1):
        shapes = [[2, 3, 4] for _ in range(3)]
        shapes[1][axis], shapes[2][axis] = 0, 5
        yield call([make(*shape) for shape in shapes], axis)
    yield call((make(3),))
    yield call([make(2, 1)] * 70, dim=1)
    yield call([make(0), make(2, 3), make(0, dtype="float64")], 1)
    yield call([make(0), make(0)], 3)
    yield call([make(0, 2), make(0, 3)], 1)
    yield call([make(2, 3), make(1, 3, dtype="float32"), make.mask(1, 3)])
    yield call([])
    yield call(make(2, 3))
    yield call([make(2), 1])
    yield call([make(), make()])
    yield call([make(2), make()])
    yield call([make(2, 3), make(2)])
    yield call([make(2, 3), make(2, 4)])
    yield call([make(2, 3), make(2, 3)], 2)


@samples("stack")
def _(make):
    for axis in (0, 1, 2, -1, -3, 3, -4):
        yield call([make(2, 3), make(2, 3), make(2, 3)], axis)
    yield call([make(), make()])
    yield call([make(0), make(0)], dim=1)
    yield call([make(2), make(2, dtype="float64")])
    yield call([])
    yield call([make(2, 3), make(0)])
    yield call([make(2), make(3)])


@samples("hstack", "vstack", "dstack", "column_stack")
def _(make):
    for shape in [(), (0,), (3,), (2, 3), (2, 3, 4), (2, 0, 1, 2)]:
        yield call([make(*shape), make(*shape)])
    for first, second in [((), (1,)), ((3,), (2, 3)), ((2,), (2, 3)), ((0,), (2, 3)), ((2,), (3,))]:
        yield call((make(*first), make(*second)))
    yield call([])
    yield call(make(2, 3))
    yield call([make(2), None])


@samples("block_diag")
def _(make):
    yield call(make(2, 3), make(), make(4), make(0, 2), make(2, 0), make(0), make(1, 1))
    yield call(make(2, 2), make(1, 2, dtype="float64"))
    yield call(make(2, 2))
    yield call()
    yield call(make(2), make(1, 1, 1))
    yield call(make(2), 1)


@samples("flip")
def _(make):
    for axes in [(0,), (-1,), (0, 2), [2, 1, 0], (), (0, 0), (3,)]:
        yield call(make(2, 3, 4), axes)
    yield call(make(), dims=(0,))
    yield call(make(0, 2), (0, 1))


@samples("fliplr", "flipud")
def _(make):
    for shape in [(), (3,), (2, 3), (2, 3, 4), (0, 2)]:
        yield call(make(*shape))


@samples("rot90")
def _(make):
    yield call(make(2, 3))
    for turns in range(-2, 5):
        yield call(make(2, 3, 4), turns, (2, 0))
    yield call(make(2, 0), k=3, dims=[-2, -1])
    yield call(make(3))
    for axes in [(0, 0), (0, 2), (0,), (0, -2)]:
        yield call(make(2, 3), 1, axes)


@samples("roll")
def _(make):
    for shift in (0, 1, -2, 27):
        yield call(make(3, 4), shift)
        yield call(make(3, 4), shift, -1)
    yield call(make(2, 3, 4), shifts=(1, -1, 2), dims=(2, 0, 2))
    yield call(make(), 1)
    yield call(make(0, 2), 1, 0)
    yield call(make(), 1, 0)
    yield call(make(2, 3), (1, 1))
    yield call(make(2, 3), 1, (0, 1))
    yield call(make(2, 3), (), ())
    yield call(make(2, 3), 1, 2)


@samples("repeat", "tile")
def _(make):
    for counts in [(1, 1), (2, 1), (1, 3), (2, 3), (2, 1, 2), (0, 2), (2,), (), (-1, 2)]:
        yield call(make(2, 3), counts)
    yield call(make(), ())
    yield call(make(), (2, 3))
    yield call(make(0, 2), [3, 2])
    yield call(make(2, 1, 2, 1, 1, 1, 1, 1, 2), (2,) * 9)


@samples("repeat_interleave")
def _(make):
    for axis in (None, 0, 1, -1, 3):
        yield call(make(2, 3, 2), 3, axis)
    yield call(make(), 2)
    yield call(make(2, 3), 0, dim=1)
    yield call(make(2, 3), 1, dim=1, output_size=3)
    yield call(make(0, 3), 2, 0)
    for counts in ([2, 0, 3], [0, 0, 0], [0, 1, 0], [2], 2, [1, 2], [1, -1, 2], [[1, 1, 1]]):
        yield call(make(2, 3), make.of(counts, "int64"), 1)
    yield call(make(2, 2), make.of([1, 2, 0, 3], "int32"), output_size=6)
    yield call(make(0, 2), make.indices(1, 0), 0)
    yield call(make(2), make.of([1, 2], "int64"), output_size=4)
    yield call(make(2), make.of([1, 2], "float32"))
    yield call(make(2), 2, output_size=3)
    yield call(make(2), -1)
    yield call(make(), 2, 0)


@samples("repeat_interleave", dtypes=["int32", "int64"])
def _(make):
    yield call(make(5, low=0, high=3))
    yield call(repeats=make.of([0, 2, 1]), output_size=3)
    yield call(make(0))
    yield call(make.of(2))


@samples("tril", "triu")
def _(make):
    for diagonal in (0, 1, -1, 3, -3, 4, -4, 2**40, -(2**40)):
        yield call(make(3, 4), diagonal)
    yield call(make(2, 4, 3), diagonal=-2)
    for shape in [(1, 1), (0, 3), (0, 2, 2), (3,), ()]:
        yield call(make(*shape))


@samples("tril_indices", "triu_indices", dtypes=["int64"])
def _(make):
    for rows, columns in [(3, 5), (5, 3), (1, 1), (0, 3), (3, 0), (-1, 2)]:
        for offset in range(-6, 7):
            yield call(rows, columns, offset)
    yield call(row=3, col=3, dtype=attr("int32"), device="cpu")
    yield call(3, 3, dtype=attr("float32"))
