"""What no graph can repeat runs eagerly, with each effect once, and `graph` says why."""

import collections
import contextlib
import copy
import io
import itertools
import random
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest
from comparing import assert_same_bits

import lmmc

from samples import refused

pytestmark = pytest.mark.usefixtures("no_leaks")
calls = 0


def new_state():
    random.seed(1), np.random.seed(1), lmmc.manual_seed(1)
    return SimpleNamespace(
        count=0,
        log=[],
        table={},
        counts=collections.defaultdict(int),
        numbers=itertools.count(),
        squares=(n * n for n in range(9)),
        rng=np.random.default_rng(1),
        array=np.ones(2, "float32"),
        data=bytearray(2),
        file=io.StringIO(),
        lock=threading.Lock(),
        total=lmmc.zeros(2),
        matrix=lmmc.tensor([[1.0, 2], [3, 4]]),
        unset=lmmc.empty(0),
        written=lmmc.zeros(()),
    )


def visible(state):
    names = "count log table counts numbers array data total matrix unset written".split()
    return [str(getattr(state, name)) for name in names], state.file.getvalue()


def counting(state, x):
    state.count += 1
    return x * state.count


def extending(state, x):
    log = state.log
    log += [1]
    return x * len(log)


def retrying(state, x):
    while True:
        try:
            state.log.append(1)
            return x
        except BaseException:
            pass


def cleaning_up(state, x):
    try:
        return x * random.random()
    finally:
        state.log.append(1)


def abandoning(state, x):
    def numbers():
        try:
            yield 1
        finally:
            state.log.append(1)

    pending = numbers()
    return x * next(pending) * random.random()


def locking(state, x):
    with state.lock:
        return x + 1


def scratching(state, x):
    array = np.zeros(2, "float32")
    lmmc.from_numpy(array).add_(x)
    return x * array.sum()


def exporting(state, x):
    array = (total := lmmc.zeros(2)).numpy()
    total += x
    return x * array.sum()


def copying_views(state, x):
    whole, part = copy.deepcopy([x[:], x[1:]])
    return whole.add_(1)[1:] * part


def catching(state, x):
    try:
        return lmmc.linalg.cholesky(-x.diag())
    except lmmc.linalg.LinAlgError:
        return x


def suppressing(state, x):
    with contextlib.suppress(IndexError):
        return x[x.long() + 5]
    return x


def swallowing(state, x):
    try:
        return x * x.sum().item()
    except ValueError:
        return x


EAGER = [
    (lambda s, x: x * random.random(), "calls random.random"),
    (lambda s, x: x * random.gauss(), "Random"),
    (lambda s, x: x * np.random.rand(), "numpy.random"),
    (lambda s, x: x * s.rng.normal(), "numpy.random"),
    (lambda s, x: x * (time.time() > 0), "calls time.time"),
    (lambda s, x: x * next(s.numbers), "uses a count"),
    (lambda s, x: x * next(s.squares), "uses a generator"),
    (lambda s, x: x * sum(n for n, _ in zip(s.numbers, "ab")), "uses a count"),  # noqa: B905
    (lambda s, x: x * s.array[0], "uses an? ndarray"),
    (lambda s, x: lmmc.from_numpy(s.array).add_(x) * lmmc.tensor(s.array), "may share its memory"),
    (copying_views, "deepcopy|storage"),
    (lambda s, x: x * s.array.T[0], "`T` of an? ndarray"),
    (lambda s, x: np.add(s.array, 1, out=s.array).tolist(), "uses an? ndarray"),
    (lambda s, x: x * s.data[0], "uses a bytearray"),
    (counting, r"sets `count` of a SimpleNamespace .*test_eager.py, line \d+"),
    (extending, "changes a list"),
    (lambda s, x: s.log.append(1), "changes a list"),
    (lambda s, x: list(map(s.log.append, "ab")), "changes a list"),
    (lambda s, x: s.table.setdefault(len(s.table), 1), "changes a dict"),
    (lambda s, x: s.counts[len(s.counts)], "changes a defaultdict"),
    (lambda s, x: setattr(s, "total", s.total + x), "sets `total`"),
    (lambda s, x: setattr(s.total, "data", s.total + x), "sets `data`"),
    (lambda s, x: s.total.set_(s.total + x) * 1, "shape or memory is changed"),
    (lambda s, x: s.matrix.t_() * x, "shape or memory is changed"),
    (lambda s, x: lmmc.exp(x, out=s.unset) * 1, "empty `out`"),
    (lambda s, x: s.total.requires_grad_(not s.total.requires_grad).ndim, "changes a Tensor"),
    (lambda s, x: print("text", file=s.file), "calls print"),
    (lambda s, x: s.file.write("text"), "calls io.write"),
    (lambda s, x: lmmc.manual_seed(3) and lmmc.rand(2), "manual_seed"),
    (lambda s, x: f"{x}", "formats a tensor"),
    (lambda s, x: x[x > 1], "depends on the mask's values"),
    (lambda s, x: x if x.sum() > 0 else -x, "is symbolic"),
    (lambda s, x: s.log, "returns a list that it did not make"),
    (lambda s, x: range(2) if x is None else collections.UserList([1]), "outputs that are"),
    (retrying, "changes a list"),
    (cleaning_up, "calls random.random"),
    (abandoning, "calls random.random"),
    (locking, "lock"),
    (scratching, "writes memory that an array"),
    (exporting, "writes memory that an array"),
    (catching, "may catch an error"),
    (suppressing, "may catch an error"),
    (swallowing, "is symbolic"),
]


@pytest.mark.parametrize(("function", "reason"), EAGER)
def test_it_does_what_the_eager_call_does(function, reason):
    def whole(state, x):
        state.written.add_(lmmc.rand(()))
        return function(state, x)

    def three_calls(function):
        state = new_state()
        return [function(state, lmmc.tensor([1.0, 2]) * n) for n in (1, 2, 3)], visible(state)

    ours, theirs = three_calls(compiled := lmmc.compile(whole)), three_calls(whole)
    assert_same_bits(ours[0], theirs[0])
    assert str(ours) == str(theirs)
    state = new_state()
    before = visible(state)
    with refused(ValueError, f"runs eagerly, because .*{reason}"):
        compiled.graph(state, lmmc.ones(2))
    assert visible(state) == before


def test_globals_and_nonlocals_are_set_by_each_call():
    turns, first = 0, calls

    @lmmc.compile
    def count():
        global calls
        calls += 1

    @lmmc.compile
    def turn():
        nonlocal turns
        turns += 1

    for _ in range(3):
        count(), turn()
    assert (calls - first, turns) == (3, 3)


def test_arguments_are_changed_by_each_call():
    xs, grow = [lmmc.ones(2)], lmmc.compile(lambda xs: xs.append(xs[0].unsqueeze_(0)))
    grow(xs), grow(xs)
    assert len(xs) == 3 and xs[0].shape == (1, 1, 2)


def test_it_becomes_a_graph_when_the_cause_goes(capsys):
    state = SimpleNamespace(verbose=True, table=None)

    @lmmc.compile
    def scale(x):
        if state.verbose:
            print("scaling")
        if state.table is None:
            state.table = lmmc.rand(2)
        return x * state.table

    x = lmmc.ones(2)
    assert scale(x).equal(scale(x)) and capsys.readouterr().out == "scaling\n" * 2
    state.verbose = False
    assert scale.graph(x)(x).equal(state.table)


def test_an_array_that_is_made_inside_is_new_in_each_call():
    @lmmc.compile
    def accumulate(x):
        return lmmc.from_numpy(np.zeros(2, "float32")).add_(x)

    @lmmc.compile
    def read_twice(x):
        factors = lmmc.from_numpy(array := np.ones(2, "float32"))
        first = x * factors
        array += 1
        return first + x * factors, factors

    for _ in range(3):
        assert accumulate(x := lmmc.ones(2)).tolist() == [1, 1]
        total, factors = read_twice(x)
        assert (total.tolist(), factors.add_(1).tolist()) == ([3, 3], [3, 3])
    assert read_twice.graph(x)


def test_an_error_comes_after_the_writes_before_it():
    total = lmmc.zeros(2)
    with refused(ValueError, "do not broadcast"):
        lmmc.compile(lambda x: total.add_(1) + x)(lmmc.ones(3))
    assert total.tolist() == [1, 1]


def test_an_unused_op_still_fails():
    with refused(IndexError, "out of bounds"):
        lmmc.compile(lambda x, index: (x[index], x)[1])(lmmc.ones(2), lmmc.tensor([2]))
