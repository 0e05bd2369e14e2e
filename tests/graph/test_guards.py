"""A compiled call sees Python's state as the eager call would, and is still a graph."""

import collections
import contextlib
import dataclasses
import enum
import functools
import gc
import itertools
import math
import operator
import os
import re
import signal
import sys
import weakref
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from comparing import assert_same_bits, check_compiled

import lmmc
import lmmc.nn.functional as F

pytestmark = pytest.mark.usefixtures("no_leaks")

PRELUDE = """
import collections, functools, operator, threading, weakref, lmmc, numpy as np
from collections.abc import Mapping
from types import ModuleType, SimpleNamespace
class Plain:
    shared = 2
    def __init__(self): self.k = 2
    def method(self): return self.k
    def __call__(self): return 2
    doubled = property(lambda self: 2 * self.k)
    @staticmethod
    def static(k=2): return k
    @functools.cached_property
    def cached(self): return self.k
class Derived(Plain):
    def method(self): return super().method() + 1
class Slotted:
    __slots__ = ("k",)
class Lazy:
    def __getattr__(self, name): return table[name]
class Table(Mapping):
    def __getitem__(self, name): return table[name]
    def __iter__(self): return iter(table)
    def __len__(self): return len(table)
class Options(dict):
    __getattr__ = dict.__getitem__
class Lenient(dict):
    __getattr__ = dict.get
class Forwarding(Plain):
    alias = property(operator.attrgetter("k"))
    __getitem__ = object.__getattribute__
def closure(k):
    def change(new):
        nonlocal k
        k = new
    return lambda: k, change
def defaults(a=2, *, b=2): return a * b
@functools.cache
def memoised(): return k
@lmmc.no_grad()
def wrapped(): return k
def items():
    yield from nested
k, table, row, members, nested = 2, {"k": 2}, [2, 3], {2}, [[1], [2]]
plain, derived, slotted, lazy, mapping = Plain(), Derived(), Slotted(), Lazy(), Table()
slotted.k, (read, change), weight = 2, closure(2), lmmc.ones(2)
module, space = ModuleType("module"), SimpleNamespace(k=2)
module.k, bound, weak = 2, functools.partial(defaults, b=2), weakref.ref(plain)
queue, ordered = collections.deque([2]), collections.OrderedDict(a=1, b=2)
inner, array = lmmc.compile(lambda: k), np.ones(2, "float32")
options, lenient, forwarding, local = Options(k=2), Lenient(), Forwarding(), threading.local()
local.k, Forwarding.__len__ = 2, row.__len__
"""
# What a function multiplies by, and what then changes that.
CHANGES = [
    ("k", "k = 3"),
    ("k", "k = 2.0"),
    ("abs(-2)", "abs = lambda k: 7"),
    ("read()", "change(3)"),
    ("defaults()", "defaults.__defaults__ = (3,)"),
    ("defaults()", "defaults.__kwdefaults__['b'] = 3"),
    ("defaults()", "defaults.__code__ = (lambda a, *, b: 9).__code__"),
    ("defaults()", "defaults = lambda: 9"),
    ("bound()", "bound.keywords['b'] = 3"),
    ("plain.k", "plain.k = 3"),
    ("plain.k", "vars(plain)['k'] = 3"),
    ("plain.k", "plain.__dict__ = {'k': 3}"),
    ("plain.k", "Plain.k = property(lambda self: 3)"),
    ("plain.shared", "Plain.shared = 3"),
    ("plain.shared", "plain.shared = 3"),
    ("Plain().shared", "Plain.shared = 3"),
    ("Derived.shared", "Plain.shared = 3"),
    ("plain.doubled", "plain.k = 3"),
    ("plain.cached", "plain.cached = 3"),
    ("plain.method()", "Plain.method = lambda self: 3"),
    ("plain.method()", "plain.method = lambda: 3"),
    ("plain.method()", "plain.__class__ = Derived"),
    ("plain.static()", "Plain.static.__defaults__ = (3,)"),
    ("plain()", "Plain.__call__ = lambda self: 3"),
    ("derived()", "Derived.__call__ = lambda self: 3"),
    ("derived.method()", "Plain.method = lambda self: 3"),
    ("slotted.k", "slotted.k = 3"),
    ("lazy.k", "table['k'] = 3"),
    ("lazy.k", "lazy.k = 3"),
    ("options.k", "options['k'] = 3"),
    ("getattr(options, 'k')", "options['k'] = 3"),
    ("(lenient.k or 2)", "lenient['k'] = 3"),
    ("forwarding.alias", "forwarding.k = 3"),
    ("forwarding['k']", "forwarding.k = 3"),
    ("len(forwarding)", "row.pop()"),
    ("local.k", "local.k = 3"),
    ("getattr(plain, 'absent', 2)", "plain.absent = 3"),
    ("hasattr(slotted, 'k')", "del slotted.k"),
    ("vars(plain)['k']", "plain.k = 3"),
    ("operator.attrgetter('k')(plain)", "plain.k = 3"),
    ("weak().k", "plain.k = 3"),
    ("module.k", "module.k = 3"),
    ("space.k", "space.k = 3"),
    ("len(repr(space))", "space.k = 30"),
    ("table['k']", "table['k'] = 3"),
    ("table.get('absent', 2)", "table['absent'] = 3"),
    ("sum(table.values())", "table['other'] = 3"),
    ("sum(dict(mapping).values())", "table['other'] = 3"),
    ("dict(**table)['k']", "table['k'] = 3"),
    ("next(iter(ordered.values()))", "ordered.move_to_end('a')"),
    ("row[-1]", "row.append(4)"),
    ("len(row)", "row.pop()"),
    ("(2 if row else 3)", "row.clear()"),
    ("defaults(*row[:1])", "row[0] = 3"),
    ("lmmc.tensor(row)", "row[0] = 3"),
    ("sum([n for n in row])", "row[0] = 3"),
    ("sum(map(sum, nested))", "nested[0].append(3)"),
    ("sum(map(sum, items()))", "nested[0].append(3)"),
    ("sum(map(sum, map(lambda i: nested[i], (0, 1))))", "nested[0].append(3)"),
    ("(3 in members)", "members.add(3)"),
    ("queue[0]", "queue.appendleft(3)"),
    ("memoised()", "k = 3; memoised.cache_clear()"),
    ("wrapped()", "k = 3"),
    ("inner()", "k = 3"),
    ("weight", "weight = weight * 3"),
    ("weight", "weight.data = weight * 3"),
    ("len(weight)", "weight.resize_(1)"),
    ("weight.requires_grad", "weight.requires_grad_()"),
    ("lmmc.from_numpy(array)", "array = array * 3"),
    ("array", "array += 1"),
    ("lmmc.tensor(array)", "array[1] = 3"),
    ("lmmc.as_tensor(array, dtype=lmmc.float64)", "array[1] = 3"),
    ("len(array)", "array = array[1:]"),
    ("array.shape[0]", "array = array[1:]"),
]


@pytest.mark.parametrize(("factor", "change"), CHANGES)
def test_a_change_is_seen(factor, change):
    names, x = {"__name__": "user"}, lmmc.tensor([1, 2])
    exec(PRELUDE, names)
    function = eval(f"lambda x: x * {factor}", names)
    for _ in range(100):  # so that the interpreter has specialised its instructions
        before = function(x)
    compiled = lmmc.compile(function)
    assert_same_bits(compiled(x), before)
    graph = compiled.graph(x)
    assert compiled.graph(x) is graph
    exec(change, names)
    assert str(function(x)) != str(before)
    assert_same_bits(compiled(x), function(x))
    assert compiled.graph(x) is not graph
    names.clear()


class Layer:
    def __init__(self):
        self.weight, self.training, self.unread = lmmc.ones(100), True, []
        self.parts = [self]

    @lmmc.compile
    def forward(self, x):
        return F.dropout(x * self.parts[0].weight, training=self.training)


def test_each_value_of_a_flag_keeps_its_graph():
    layer, x, graphs = Layer(), lmmc.ones(100), set()
    for turn in range(100):
        layer.training = turn % 2 == 0
        layer.unread.append(turn)
        assert (layer.forward(x) == 1).all() != layer.training
        graphs.add(Layer.forward.graph(layer, x))
    assert len(graphs) == 2


def test_state_that_keeps_changing_is_seldom_traced():
    state = SimpleNamespace(step=0)
    scale = lmmc.compile(lambda x: (x * state.step, x.is_symbolic))
    by_argument = lmmc.compile(lambda x, step: (x * step, x.is_symbolic))
    x, traces = lmmc.ones(1), 0
    for state.step in range(1000):
        for result, was_traced in (scale(x), by_argument(x, state.step)):
            assert result.item() == state.step
            traces += was_traced
    assert traces < 100
    assert [scale(x)[1] for _ in range(300)][-1]


@dataclasses.dataclass(frozen=True)
class Frozen:
    value: object


@dataclasses.dataclass
class Mutable:
    value: object


Pair = collections.namedtuple("Pair", "value other")
HOLDERS = [
    (lambda v: v, lambda v: v),
    (lambda v: ((v,),), lambda held: held[0][0]),
    (lambda v: frozenset([v]), min),
    (lambda v: {v}, min),
    (lambda v: {v: None}, min),
    (Frozen, lambda held: held.value),
    (Mutable, lambda held: held.value),
    (lambda v: Frozen((v,)), lambda held: held.value[0]),
    (lambda v: Pair(v, 0), lambda held: held.value),
]


@pytest.mark.parametrize(("hold", "take"), HOLDERS)
def test_equal_arguments_of_other_kinds_have_other_graphs(hold, take):
    compiled, x = lmmc.compile(lambda x, held: x * take(held)), lmmc.tensor([True])
    for value in (1, 1.0, True, 0.0, -0.0, 0, False) * 2:
        held = hold(value)
        assert_same_bits(compiled(x, held), x * value)
        compiled.graph(x, held)


def test_arguments_that_are_equal_in_every_way_share_a_graph():
    compiled, x = lmmc.compile(lambda x, held, read: x * held.value * read(-1)), lmmc.ones(1)
    assert compiled.graph(x, Frozen(2), abs) is compiled.graph(x, Frozen(2), abs)


def test_the_order_of_a_dict_and_a_change_inside_an_argument():
    first = lmmc.compile(lambda held: lmmc.tensor(next(iter(held.value))))
    held = Frozen({1: 0, 2: 0})
    assert first(held).item() == 1 and first(Frozen({2: 0, 1: 0})).item() == 2
    del held.value[1]
    assert first(held).item() == 2


def test_which_arguments_are_one_object():
    a, b, row = lmmc.ones(1), lmmc.ones(1), [1]
    state = {a: 5}
    for function, calls in [
        (lambda x, y: x is y, [(a, b), (a, a), (b, a)]),
        (lambda xs: len(set(xs)), [([a, b] * 6,), ([a] * 12,)]),
        (lambda x, y: operator.is_(x, y), [(a, b), (a, a)]),
        (lambda x: len({x, a}), [(b,), (a,), (b,)]),
        (lambda x: x is a, [(b,), (a,), (b,)]),
        (lambda x: state.get(x, 0), [(b,), (a,), (b,)]),
        (lambda x: id(x) == id(a), [(b,), (a,)]),
        (lambda x, y: x is y, [(row, row), (row, [1])]),
        (lambda x, y: x is y, [(Frozen(1), Frozen(1)), (Frozen(1),) * 2, (Frozen(1), Frozen(1))]),
        (lambda x: x is row, [([1],), (row,)]),
        (lambda x, y: x.base is y, [(a[:], b), (a[:], a)]),
    ]:
        compiled = lmmc.compile(function)
        assert [compiled(*call) for call in calls] == [function(*call) for call in calls]


def test_an_argument_may_also_be_captured():
    state = SimpleNamespace(weight=lmmc.tensor([1.0, 2]))

    @lmmc.compile
    def step(x):
        x += 1
        return x * state.weight

    assert step(state.weight).tolist() == [4, 9]
    assert step.graph(state.weight)(lmmc.zeros(2)).tolist() == [2, 3]
    former, state.weight = state.weight, lmmc.tensor([3.0, 4])
    assert step(state.weight).tolist() == [16, 25]
    assert step(former).tolist() == [12, 20]


def test_a_graph_for_one_tensor_twice_takes_any_two():
    example = lmmc.zeros(1)
    graph = lmmc.compile(lambda x, y: x - y).graph(example, example)
    assert graph(lmmc.tensor([5.0]), lmmc.tensor([2.0])).item() == 3
    assert lmmc.compile(lambda x, y: x + (x is y)).graph(example, example)(example, example) == 1


UPDATES = """
class Registry:
    def __init__(self): vars(self)["tensors"] = {"w": weight}
    def __getattr__(self, name): return self.tensors[name]
    def __setattr__(self, name, value): self.tensors[name] = value
plain.w = slotted.k = space.w = table["w"] = row[0] = weight
registry = Registry()
def make(enclosed):
    def update(x, passed):
        global weight
        nonlocal enclosed
        {} += x
    return update
"""


@pytest.mark.parametrize(
    "target",
    "weight enclosed plain.w slotted.k space.w registry.w table['w'] row[0] passed[0]".split(),
)
def test_an_augmented_assignment_to_a_tensor_is_a_graph(target):
    names = {"__name__": "user"}
    exec(PRELUDE + UPDATES.replace("{} +=", f"{target} +="), names)
    x, weight = lmmc.ones(2), names["weight"]
    update = lmmc.compile(names["make"](weight))
    update(x, [weight]), update(x, [weight])
    assert update.graph(x, [weight]) and weight.tolist() == [3, 3]
    names.clear()


def test_the_attributes_and_gradient_of_an_argument():
    scale = lmmc.compile(lambda x: x * getattr(x, "factor", 1))
    x = lmmc.ones(1)
    assert scale(x).item() == 1
    for x.factor in (2, 3):
        assert scale(x).item() == x.factor and scale.graph(x)
    slope = lmmc.compile(lambda x: 0 if x.grad is None else x.grad * 1)
    assert slope(x) == 0
    x.grad = lmmc.full((1,), 4.0)
    assert slope(x).item() == 4


class Colour(enum.Enum):
    RED, GREEN = 1, 2


@functools.lru_cache
def axes_of(pattern):
    left, right = (re.findall(r"\w+", side) for side in pattern.split("->"))
    return [left.index(name) for name in right]


@contextlib.contextmanager
def quietly():
    with lmmc.no_grad():
        yield


@functools.singledispatch
def weight_of(value):
    return 2


def matching(x):
    match Mutable([1, {"k": 2}]):
        case Mutable([first, {"k": second}]):
            return x * first + second


def with_blocks(x):
    import math
    from math import pi

    with quietly():
        try:
            return x * {}["absent"]
        except KeyError:
            return x * math.sin(pi / 3)


def indexing_beside_a_handler(x):
    rows = x[x[0, :2].long()]
    try:
        factor = {}["absent"]
    except KeyError:
        factor = 2
    return rows[x[0, :2].long()] * factor


def with_own_state(x):
    total, parts, counts = 0, [], collections.defaultdict(int)

    def add(n):
        nonlocal total
        total += n

    for i, row in enumerate(x):
        add(i)
        parts += [row * total]
        counts[i % 2] += 1
    held = Mutable(None)
    held.value = lmmc.stack(parts)
    return held.value * counts[0]


PURE = [
    lambda x: x * math.sqrt(math.prod(x.shape)) + max(map(abs, (-1, 2))) + int("3"),
    lambda x: x * Colour.RED.value * Colour(2).value * Colour["RED"].value * len(list(Colour)),
    lambda x: x * dataclasses.replace(Frozen(1), value=2).value * (Frozen(1) == Frozen(1)),
    lambda x: functools.partial(lmmc.sum, dim=0)(Pair(x, 1)._replace(other=2).value),
    lambda x: functools.reduce(operator.add, [x * n for n in sorted({2, 1}, key=lambda n: -n)]),
    lambda x: x.permute(*axes_of("h w -> w h")) * len(f"{x.shape[0]:3} {x.dtype}".split()),
    lambda x: sum(a * b for a, b in itertools.pairwise(x)) * isinstance({}, Mapping),
    lambda x: x * lmmc.tensor(np.linspace(0, 1, 3)) * float(np.sqrt(2)) * np.pi,
    lambda x: x[np.s_[1:]] * lmmc.finfo(x.dtype).eps * weight_of(1),
    eval("lambda x: [" + "x.T, " * 300 + "lmmc.exp(x), " + ", ".join(map(str, range(300))) + "]"),
    matching,
    with_blocks,
    indexing_beside_a_handler,
    with_own_state,
]


@pytest.mark.parametrize("function", PURE)
def test_ordinary_code_is_a_graph(function):
    check_compiled(function, lambda: [lmmc.arange(6.0).view(2, 3)])


def test_threads_trace_and_run_the_same_code_at_once():
    def scale(state, x):
        return sum([x * state.k for _ in range(20)])

    def work(k):
        compiled, state, x = lmmc.compile(scale), SimpleNamespace(), lmmc.ones(1)
        for state.k in range(k, k + 10):
            assert compiled(state, x).item() == scale(state, x).item() == 20 * state.k

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(8)))
    finally:
        sys.setswitchinterval(interval)


def test_a_compiled_method_lets_its_instance_die():
    class Slotted:
        __slots__ = ("parts", "training", "unread", "weight")
        __init__, forward = Layer.__init__, Layer.forward

    x = lmmc.ones(100)
    for kind in (Layer, Slotted):
        layer, array = kind(), np.ones(100, "float32")
        layer.weight, memory = lmmc.from_numpy(array), weakref.ref(array)
        layer.forward(x)
        del layer, array
        gc.collect()
        assert memory() is None


@pytest.mark.parametrize("hold", [Frozen, Mutable, lambda v: SimpleNamespace(value=v)])
def test_the_cache_keeps_no_argument_or_former_state(hold):
    state = SimpleNamespace()
    compiled = lmmc.compile(lambda held: held.value * state.weight)
    for drop in ("argument", "state"):
        arrays = {"argument": np.ones(2), "state": np.ones(2)}
        held = hold(lmmc.from_numpy(arrays["argument"]))
        state.weight, memory = lmmc.from_numpy(arrays["state"]), weakref.ref(arrays[drop])
        assert compiled(held).tolist() == [1, 1] and compiled.graph(held)
        del arrays
        held, state.weight = (None, state.weight) if drop == "argument" else (held, None)
        assert memory() is None


@pytest.mark.parametrize("threshold", [5, 8])
def test_finalisers_stay_out_of_a_trace(threshold):
    count, log, thresholds = lmmc.zeros(()), [], gc.get_threshold()

    class Garbage:
        def __init__(self):
            self.cycle = self
            weakref.finalize(self, note)

        def __del__(self):
            note()

    def note():
        log.append(count.add_(1).item())

    compiled, x = lmmc.compile(lambda x: sum([[x * n][0] for n in range(9)])), lmmc.ones(1)
    gc.set_threshold(threshold, 1, 1 << 30)
    gc.callbacks.append(lambda phase, _: phase == "stop" and Garbage())
    try:
        gc.collect()
        graph = compiled.graph(x)
    finally:
        gc.callbacks.pop()
        gc.set_threshold(*thresholds)
    gc.collect()
    assert "captured" not in str(graph) and graph(x).item() == 36
    assert log and log == list(range(1, len(log) + 1))


def test_finalisers_stay_out_of_a_graph_that_is_built_by_hand():
    count = lmmc.zeros(())

    class Garbage:
        def __del__(self):
            count.add_(1)

    garbage = Garbage()
    garbage.cycle = garbage
    with lmmc.Graph() as graph:
        x = graph.input((1,))
        del garbage
        gc.collect()
        graph.compile(x + 1)
    assert count.item() == 1
    assert graph(lmmc.ones(1)).item() == 2 and count.item() == 1


def test_the_cache_keeps_no_array_that_was_an_argument():
    double = lmmc.compile(lambda array: lmmc.from_numpy(array) * 2)
    array = np.ones(1)
    double(array)
    weak = weakref.ref(array)
    del array
    assert weak() is None


def test_a_signal_handler_stays_out_of_a_trace():
    count, log = lmmc.zeros(()), []
    former = signal.signal(signal.SIGVTALRM, lambda *_: log.append(count.add_(1).item()))
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.005)
    try:
        graph = lmmc.compile(lambda x: x * sum([abs(n) for n in range(3000)])).graph(lmmc.ones(1))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, former)
    assert "captured" not in str(graph) and log and count.item() == len(log)


@pytest.mark.parametrize("hook", ["trace", "profile"])
def test_a_users_hook_sees_the_trace_and_stays(hook):
    get, put, seen = getattr(sys, f"get{hook}"), getattr(sys, f"set{hook}"), []

    def watch(frame, event, _):
        seen.append((frame.f_code.co_name, event))
        return watch

    state, former = [2], get()
    compiled = lmmc.compile(lambda x: x * state[0])
    put(watch)
    try:
        compiled.graph(lmmc.ones(1))
        assert get() is watch
    finally:
        put(former)
    assert ("<lambda>", "call") in seen and ("<lambda>", "return") in seen
    state[0] = 3
    assert compiled(lmmc.ones(1)).item() == 3


def test_naming_a_builtin_class_does_not_draw_in_the_code_that_serves_lmmc():
    ours = {"__name__": "lmmc.driver", "abspath": os.path.abspath}
    exec("def find_cache(): abspath('kernels')", ours)
    find_cache = ours["find_cache"]

    def function(x):
        assert not isinstance(x, str)
        find_cache()
        return x + 1

    lmmc.compile(function).graph(lmmc.ones(2))
