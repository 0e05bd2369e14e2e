"""Products of vectors, matrices and tensors."""

import numpy as np

from .table import call, cuts_a_fraction, differs, samples

ROUNDINGS = 8  # PyTorch sums in the dtype itself, and the terms cancel


def tensors_of(dtype, arguments):
    items = [item for given in arguments for item in (given if type(given) is list else [given])]
    return [item for item in items if str(getattr(item, "dtype", "")) == f"torch.{dtype}"]


differs(
    "matmul linalg.matmul mm bmm mv inner einsum linalg.multi_dot addmm addmv addbmm baddbmm",
    "PyTorch refuses to sum products of bools, but forgets to when there are none",
    lambda *arguments, **_: any(tensor.numel() == 0 for tensor in tensors_of("bool", arguments)),
)
differs(
    "tensordot",
    "PyTorch refuses bools, except for some shapes",
    lambda *arguments, **_: bool(tensors_of("bool", arguments)),
)
differs(
    "einsum",
    "A total of uint64 is uint64",
    lambda *arguments, **_: len(tensors_of("uint64", arguments)) == 1,
)


def small(make):
    """Factors whose sums stay well inside every dtype."""
    return lambda *shape, **options: make(*shape, low=-2, high=2, **options)


@samples("dot", "vdot", slack=ROUNDINGS)
def _(make):
    for size in (0, 1, 5, 70):
        yield call(small(make)(size), small(make)(size))
    yield call(make(3), make(4))
    yield call(make(3), make(1))
    yield call(make(), make())
    yield call(make(2, 2), make(2))


@samples("matmul", "linalg.matmul", "mm", "bmm", "mv", slack=ROUNDINGS)
def _(make):
    for a, b in [
        ((3,), (3,)), ((4, 3), (3,)), ((3,), (3, 2)), ((4, 3), (3, 2)), ((7, 34), (34, 9)),
        ((2, 4, 3), (2, 3, 5)), ((2, 4, 3), (1, 3, 5)), ((2, 1, 4, 3), (3, 3, 2)),
        ((0, 3), (3, 2)), ((2, 0), (0, 3)), ((2, 0), (0,)), ((0, 2, 3), (0, 3, 2)),
        ((2, 3), (2, 3)), ((2, 1), (3,)), ((), (3,)), ((2, 2, 3), (3, 3, 2)),
    ]:  # fmt: skip
        yield call(small(make)(*a), small(make)(*b))


@samples("inner", "kron", "outer", slack=ROUNDINGS)
def _(make):
    for a, b in [
        ((3,), (3,)), ((4,), (2,)), ((0,), (2,)), ((), ()), ((), (2, 3)), ((2, 3), ()),
        ((2, 3), (4, 3)), ((2, 1, 3), (3,)), ((3,), (2, 2, 3)), ((2, 0), (3, 0)), ((2, 1), (2, 3)),
    ]:  # fmt: skip
        yield call(small(make)(*a), small(make)(*b))


@samples("kron", dtypes=["int32"])
def _(make):
    yield call(make(2, 1, 1, 3, 1, 1, 1, 1, 2), make(2, 1, 2, 1, 1, 1, 3))


@samples("tensordot", slack=ROUNDINGS)
def _(make):
    x = small(make)
    yield call(x(2, 3, 4), x(3, 4, 2))
    for dims in (0, 1, 2, 3, -1, make.of([1], "int64"), make.of([[1], [0]], "int64")):
        yield call(x(2, 3), x(3, 4), dims)
    yield call(x(), x(), dims=0)
    yield call(x(2, 3), x(3, 2), ([0, 1], [1, 0]))
    yield call(x(2, 3, 4), x(4, 5, 2), [(-1, 0), (0, -1)])
    yield call(x(2, 3, 4), x(5, 3), ([1], [1]))
    yield call(x(2), x(3), ([], []))
    yield call(x(2, 0), x(0, 3), 1)
    yield call(x(0, 2), x(2, 3), 1)
    for dims in ([0, 0], [0, 1]), ([0], [0, 1]), ([2], [0]), ([0], [1], [0]):
        yield call(x(3, 3), x(3, 3), dims)


@samples("tensordot", dtypes=["int64", "float64", "complex64"], finite=True, slack=ROUNDINGS)
def _(make):
    yield call(make(2, 1), make(3, 4), 1)
    yield call(make(2, 3, 1), make(1, 2, 4), 2)


@samples("cross", "linalg.cross", slack=ROUNDINGS)
def _(make):
    x = small(make)
    for a, b in [((3,), (3,)), ((4, 3), (1, 3)), ((3, 3), (3, 3)), ((0, 3), (0, 3))]:
        yield call(x(*a), x(*b))
    for dim in (0, 1, -1, 3):
        yield call(x(3, 3, 2), x(3, 3, 1), dim=dim)
    for a, b in [((2, 3), (3,)), ((2, 4), (2, 4)), ((2, 3), (2, 1)), ((2, 3), (4, 3)), ((), ())]:
        yield call(x(*a), x(*b))


@samples("linalg.vecdot", slack=ROUNDINGS)
def _(make):
    for a, b in [
        ((3,), (3,)), ((), ()), ((2, 40), (2, 40)), ((4, 2, 3), (2, 1)), ((3,), (2, 3)),
        ((2, 0), (2, 0)), ((2, 3), (2, 4)), ((1,), (3,)),
    ]:  # fmt: skip
        for dim in (-1, 0, 2):
            if len(a) > 1 or len(b) > 1 or dim < 2:
                yield call(small(make)(*a), small(make)(*b), dim=dim)


@samples("linalg.multi_dot", finite=True, slack=4 * ROUNDINGS)
def _(make):
    for shapes in [
        [(2, 3), (3, 4)], [(3,), (3,)], [(3,), (3, 4), (4,)], [(5, 2), (2, 5), (5,)],
        [(2, 5), (5, 1), (1, 4), (4, 3), (3, 2)], [(2, 0), (0, 3), (3, 2)],
        [], [(2, 2)], [(2, 2), (2,), (2, 2)], [(2, 1), (2, 3)], [(1, 2, 2), (2, 2)],
    ]:  # fmt: skip
        yield call([make(*shape, low=-1, high=1) for shape in shapes])


def scaled_product_samples(a, b, shape, broadcasts=True):
    def calls(make):
        x = small(make)
        for added in [shape, (7,)] + broadcasts * [shape[-1:], (), (1,) * len(shape), (1, *shape)]:
            yield call(x(*added), x(*a), x(*b))
        for beta, alpha in [(2, 3), (0, 2), (0.5, 1.5), (1, 1j), (1 - 2j, 1)]:
            yield call(x(*shape), x(*a), x(*b), beta=beta, alpha=alpha)
        yield call(x(7), x(*a), x(*b), beta=0)
        yield call(x(*shape), x(*a, 1), x(*b))
        yield call(x(*shape), x(*a[:-1], 1), x(*b))
        yield call(x(*shape), x(*a[:-1], 0), x(*(0 if n == a[-1] else n for n in b)), beta=2)
        if make.dtype.startswith(("float", "bfloat", "complex")):
            yield call(make.of(np.full(shape, np.nan)), x(*a), x(*b), beta=0)

    return calls


for name, *shapes in [
    ("addmm", (2, 5), (5, 4), (2, 4)),
    ("addmv", (2, 5), (5,), (2,)),
    ("addr", (2,), (4,), (2, 4)),
    ("addbmm", (3, 2, 5), (3, 5, 4), (2, 4), False),  # PyTorch's addbmm_ resizes its input
    ("baddbmm", (3, 2, 5), (3, 5, 4), (3, 2, 4)),
]:
    samples(name, slack=ROUNDINGS)(scaled_product_samples(*shapes))


differs("addmm addmv addbmm baddbmm", "a fraction is refused", cuts_a_fraction)
differs(
    "addr",
    "a zero alpha cancels NaN and infinity",
    lambda _, *vectors, alpha=1, beta=1: (
        alpha == 0 and any(not v.isfinite().all() for v in vectors)
    ),
)


@samples("addbmm", "baddbmm", dtypes=["float32"])
def _(make):
    yield call(make(2, 2), make(1, 2, 3), make(2, 3, 2))
    yield call(make(2, 2), make(0, 2, 3), make(0, 3, 2), beta=3)


@samples("addr", dtypes=["bool"])
def _(make):
    for beta, alpha in [(False, True), (True, False), (False, False)]:
        yield call(make(3, 4), make(3), make(4), beta=beta, alpha=alpha)


@samples("einsum", finite=True, slack=ROUNDINGS)
def _(make):
    x = small(make)
    for equation, *shapes in [
        ("", ()), ("ji", (2, 3)), ("aB", (2, 3)), ("ii", (3, 3)), ("iji->ij", (3, 2, 3)),
        ("ij->", (2, 3)), ("...i->i", (2, 2, 3)), ("i,i", (5,), (5,)), ("i,j", (2,), (3,)),
        ("ij,jk", (2, 3), (3, 4)), ("ij, ij -> ij", (2, 3), (2, 1)), ("ij,jk", (2, 0), (0, 4)),
        ("...ij,...jk->...ik", (2, 1, 2, 3), (4, 3, 2)),
        ("bn,anm,bm->ba", (2, 3), (4, 3, 2), (2, 2)),
        ("ii", (1, 3)), ("i,i", (2,), (3,)), ("ij", (2,)), ("i,j", (2,)), ("i->j", (2,)),
        ("i->ii", (2,)), ("i1", (2, 2)), ("..i", (2, 2)), ("......", (2,)),
    ]:  # fmt: skip
        yield call(equation, *[x(*shape) for shape in shapes])
    yield call("ij,kj", [x(2, 3), x(4, 3)])
    yield call(x(2, 3), [26, 0])
    yield call(x(4, 2, 3), [..., 0, 1], x(3), [1], [0, ...])
    yield call(x(2), [52])
