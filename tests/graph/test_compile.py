"""`lmmc.compile`: what is traced when, and what a run does."""

import collections
import pickle
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from comparing import assert_same_bits, check_compiled

import lmmc

from samples import assert_same, refused

pytestmark = pytest.mark.usefixtures("no_leaks")


def test_written_out_gelu_matches_numpy():
    def gelu(xp, x):
        return 0.5 * x * (1 + xp.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))

    x = np.linspace(-5, 5, 100_001, dtype=np.float32)
    ours = lmmc.compile(lambda x: gelu(lmmc, x))(lmmc.tensor(x))
    np.testing.assert_allclose(ours.numpy(), gelu(np, x.astype(float)), rtol=1e-6, atol=1e-6)


def test_tensors_are_symbolic_only_in_a_trace():
    @lmmc.compile
    def look(x):
        return x * 2, [t.is_symbolic for t in (x, x[0] + 1, lmmc.ones(1))]

    result, seen = look(x := lmmc.ones(2, 3))
    assert [*seen, x.is_symbolic, result.is_symbolic] == [True, True, False, False, False]
    with lmmc.Graph() as graph:
        assert repr(graph.input(3) + 1) == "symbolic tensor(shape=(3,), dtype=lmmc.float32)"


def test_it_traces_once_for_each_kind_of_argument():
    scale, graphs = lmmc.compile(lambda x, factor=2: x * factor), set()
    x = lmmc.ones(2, 3)
    calls = [(x,), (x.double(),), (lmmc.ones(3, 2),), (x.T,), (x, 1), (x, 1.0), (x, True)]
    calls += [(x, 0.0), (x, -0.0), (x, float("nan"))]
    calls += [(x, np.float32(0.0)), (x, np.float32(-0.0))]
    for arguments in calls * 2:
        assert_same_bits(scale(*arguments), scale.__wrapped__(*arguments))
        graphs.add(scale.graph(*arguments))
    assert len(graphs) == len(calls)
    assert_same(scale(lmmc.full((2, 3), 4.0)), np.full((2, 3), 8, "float32"))
    assert scale.graph(lmmc.full((2, 3), 4.0)) in graphs
    assert_same(scale(factor=3, x=x), np.full((2, 3), 3, "float32"))


def test_the_cache_drops_what_was_used_longest_ago():
    double = lmmc.compile(lambda x: x * 2, cache_size=2)
    graphs = {double.graph(lmmc.ones(size)) for size in (1, 2, 1, 3, 1, 3)}
    assert len(graphs) == 3 and double.graph(lmmc.ones(2)) not in graphs


def test_nested_inputs_and_outputs():
    Pair = collections.namedtuple("Pair", "low high")

    @lmmc.compile
    def shuffle(batch, *, pair):
        first, rest = batch["xs"][0], batch["xs"][1][0]
        return {"sum": [first + rest], 2: (None, "text", -0.5), "max": first.max(0)}, Pair(
            *pair[::-1]
        )

    a, b = lmmc.tensor([1.0, 5.0]), lmmc.tensor([10.0, 20.0])
    for _ in range(2):
        found, pair = shuffle({"xs": [a, (b,)]}, pair=Pair(a, b))
        assert found["sum"][0].tolist() == [11, 25] and found[2] == (None, "text", -0.5)
        assert (found["max"].values.item(), found["max"].indices.item()) == (5, 1)
        assert type(pair) is Pair and pair.low is b and pair.high is a


@lmmc.compile(cache_size=3)
def halve(x):
    """Its own words."""
    return x / 2


def test_as_a_decorator_and_a_method():
    class Model:
        weight = 3

        @lmmc.compile
        def forward(self, x):
            return halve(x) * self.weight

    assert Model().forward(lmmc.tensor([4.0])).tolist() == [6]
    assert (halve.__name__, halve.__doc__) == ("halve", "Its own words.")
    assert pickle.loads(pickle.dumps(halve)) is halve


def test_it_can_be_weakly_referenced_as_a_function_can():
    compiled, deaths = lmmc.compile(lambda x: x + 1), []
    compiled.note = "kept"
    weak = weakref.ref(compiled, deaths.append)
    assert weak().note == "kept"
    del compiled
    assert deaths == [weak]


def test_captured_tensors_are_read_at_each_run():
    weight, array = lmmc.ones(2, 2), np.ones(2, "float32")
    function = lmmc.compile(lambda x: x + (weight.T * 2).sum(0) + lmmc.from_numpy(array))
    graph = function.graph(lmmc.zeros(2))
    assert function(lmmc.zeros(2)).tolist() == [5, 5]
    weight[0] = 10
    array[1] = 0
    assert function(lmmc.zeros(2)).tolist() == [41, 4] and function.graph(lmmc.zeros(2)) is graph
    weight.t_()
    assert function(lmmc.zeros(2)).tolist() == [23, 22]
    weight.set_(lmmc.zeros(2, 2))
    assert function(lmmc.zeros(2)).tolist() == [1, 0]


def test_a_captured_tensor_is_written_once_by_each_call():
    total = lmmc.zeros(3)

    @lmmc.compile
    def accumulate(x):
        before = total * 1
        total[1:] += x
        total[0] = 7
        return before + total, total

    for step in (1, 2, 3):
        both, same = accumulate(lmmc.ones(2))
        assert total.tolist() == [7, step, step] and same is total
    assert both.tolist() == [14, 5, 5]


def test_an_input_that_is_also_captured_and_written():
    state = lmmc.arange(4.0)

    @lmmc.compile
    def update(x):
        doubled = x * 2
        state.add_(x.flip(0) * 1 + x)
        return doubled + x * 2

    assert update(lmmc.zeros(4)).tolist() == [0] * 4
    assert update(state).tolist() == [6, 10, 14, 18] and state.tolist() == [3, 4, 5, 6]


def test_a_fused_write_reads_all_its_inputs_first():
    def shift(x):
        x[1:] = x[:-1] * 2 + 1

    check_compiled(shift, lambda: [lmmc.arange(50_000.0)])


def test_what_a_trace_makes_is_new_in_each_run():
    @lmmc.compile
    def build(x):
        total, steps = lmmc.zeros(3), lmmc.tensor([1.0, 2, 3])
        first = x * steps
        steps *= 10
        total[1:] += x[1:]
        steps += x
        return total, steps, first, lmmc.ones(2)

    for _ in range(2):
        results = build(lmmc.ones(3))
        assert [t.tolist() for t in results] == [[0, 1, 1], [11, 21, 31], [1, 2, 3], [1, 1]]
        for tensor in results:
            tensor.fill_(-1)


def test_results_share_memory_as_they_do_eagerly():
    @lmmc.compile
    def parts(x):
        y = x + 1
        return x[1:], y, y, y[0], x + 1

    x = lmmc.zeros(3)
    tail, y, same, first, equal = parts(x)
    tail += 5
    first += 5
    assert tail.base is x and same is y and first.base is y
    assert (x.tolist(), y.tolist(), equal.tolist()) == ([0, 5, 5], [6, 1, 1], [1, 1, 1])


def test_a_subclass_keeps_its_type():
    class Length(lmmc.Tensor): ...

    assert type(halve(lmmc.ones(2).as_subclass(Length))) is Length
    assert type(halve(lmmc.ones(2))) is lmmc.Tensor


DRAWS = [
    lambda x: x + lmmc.rand(50),
    lambda x: lmmc.randn(50),
    lambda x: lmmc.randint(1000, (50,)),
    lambda x: lmmc.randperm(50),
    lambda x: (lmmc.rand_like(x), lmmc.randn_like(x), lmmc.randint_like(x, 99)),
    lambda x: (lmmc.randn(3), lmmc.normal(x, x))[1],
    lambda x: (x.bernoulli(), lmmc.poisson(x * 9), x.multinomial(20)),
    lambda x: lmmc.empty(50).uniform_().mul_(x),
    lambda x: x.normal_(),
    lambda x: x[::2].exponential_(),
    lambda x: lmmc.rand(50, out=lmmc.empty(0)),
    lambda x: lmmc.nn.functional.dropout(x),
]


@pytest.mark.parametrize("draw", DRAWS)
def test_random_ops_draw_afresh_and_as_eager_ones_do(draw):
    def three_draws(function):
        lmmc.manual_seed(5)
        return [function(lmmc.full((50,), 0.5)) for _ in range(3)]

    ours = three_draws(lmmc.compile(draw))
    assert_same_bits(ours, three_draws(draw))
    assert str(ours[0]) != str(ours[1])


def test_a_given_generator_moves_only_with_runs():
    ours, theirs = lmmc.Generator(), lmmc.Generator()
    draw = lmmc.compile(lambda x, source: (lmmc.poisson(x, source), x.normal_(generator=source)))
    assert_same_bits(draw(lmmc.ones(9), ours), draw.__wrapped__(lmmc.ones(9), theirs))


def test_delegated_ops_run_as_opaque_steps():
    solve = lmmc.compile(lambda a, b: lmmc.linalg.solve(a * 2, b).abs() + 1)
    a, b = np.array([[2.0, 1], [1, 3]]), np.array([1.0, -2])
    ours = solve(lmmc.tensor(a), lmmc.tensor(b))
    np.testing.assert_allclose(ours.numpy(), abs(np.linalg.solve(a * 2, b)) + 1)
    assert "opaque linalg.solve" in str(solve.graph(lmmc.tensor(a), lmmc.tensor(b)))
    with refused(lmmc.linalg.LinAlgError, "singular"):
        solve(lmmc.tensor(a * 0), lmmc.tensor(b))


READS = [
    lambda x: x.sum().item(),
    lambda x: x.item(0),
    lambda x: 1 if x[0] > 0 else 0,
    lambda x: float(x[0]),
    lambda x: x.tolist(),
    lambda x: x.numpy(),
    lambda x: np.from_dlpack(x),
    lambda x: memoryview(x),
    lambda x: pickle.dumps(x),
    lambda x: list(x.flat),
    lambda x: x.data_ptr(),
    lambda x: x.nonzero(),
    lambda x: x[x.argmax()],
    lambda x: lmmc.tensor([x[0], x[1]]),
    lambda x: lmmc.zeros(x[0].long()),
    lambda x: lmmc.equal(x, x + 1),
    lambda x: x.share_memory_(),
    lambda x: x.apply_(abs),
]


@pytest.mark.parametrize("read", READS)
def test_reading_a_value_is_refused_with_advice(read):
    x = lmmc.ones(3)
    with refused(ValueError, "is symbolic.*no values.*use lmmc.where"), lmmc.Graph() as graph:
        read(escaped := graph.input(3))
    with refused(ValueError, "symbolic tensor has no elements"):
        read(escaped)
    with refused(ValueError, "is captured|is symbolic"), lmmc.Graph():
        read(x)
    with refused(ValueError, "runs eagerly"):
        lmmc.compile(read).graph(x)
    assert (x + 1).tolist() == [2, 2, 2]


def test_a_constant_can_be_read_and_used_as_a_mask():
    @lmmc.compile
    def evens(x):
        positions = lmmc.arange(len(x))
        return x[positions % 2 == 0] * positions.max().item()

    assert evens(lmmc.tensor([1, 2, 3])).tolist() == [2, 6]


def test_an_escaped_tensor_is_refused_everywhere():
    with lmmc.Graph() as graph:
        escaped = [x := graph.input(2), lmmc.zeros(2).add_(x)]
    for tensor in escaped:
        for use in (halve, lmmc.exp, lmmc.fft.fft, lmmc.Tensor.uniform_, lambda t: lmmc.cat([t])):
            with refused(ValueError, "symbolic tensor has no elements"):
                use(tensor)
        assert lmmc.capi.tensor_get(tensor, (0,))[0] == lmmc.capi.Status.INVALID_ARGUMENT
        with refused(ValueError, "belongs to another trace"), lmmc.Graph() as other:
            other.input(2) + tensor


@pytest.mark.parametrize(
    ("function", "kind", "cause"),
    [
        (lambda xs: xs[0] + lmmc.ones(3), ValueError, "do not broadcast"),
        (lambda xs: xs[0][[0, 5]], IndexError, "5 is out of bounds"),
        (lambda xs: xs[0][xs[0].long(), xs[0].long()], IndexError, "too many"),
        (lambda xs: xs[0].long() // (xs[0].long() - 1), ZeroDivisionError, "by zero"),
    ],
)
def test_errors(function, kind, cause):
    with refused(kind, cause):
        lmmc.compile(function)([lmmc.ones(2)])
    assert not (lmmc.ones(1) + 1).is_symbolic


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda xs: xs[0][xs[0] > 0], "depends on the mask's values"),
        (lambda xs: xs[0].unique(), "unique: .*depends on the mask's values"),
        (lambda xs: xs[0].unsqueeze_(0), "changed in place"),
        (lambda xs: xs.append(xs[0]), "changes a list"),
        (lambda xs: xs[0].as_strided((1,), (1,), 0), "anywhere in its storage"),
    ],
)
def test_what_has_no_graph(function, cause):
    assert_same_bits((compiled := lmmc.compile(function))([lmmc.ones(2)]), function([lmmc.ones(2)]))
    with refused(ValueError, f"runs eagerly, because .*{cause}"):
        compiled.graph([lmmc.ones(2)])


def test_arguments_that_no_graph_takes():
    assert halve(np.ones(2)).tolist() == [0.5, 0.5]
    assert (count := lmmc.compile(len))(keyed := {lmmc.ones(1): lmmc.ones(1)}) == 1
    with refused(ValueError, "keys cannot be tensors"):
        count.graph(keyed)


@pytest.mark.parametrize("shape", [(), (3,)])
def test_a_mask_with_no_axis(shape):
    def clip(t):
        t[t.sum() > 1] = 1
        t[..., t.sum() < 0] = t.sum() * 2

    for value in (2.0, 0.25, -1.0):
        check_compiled(clip, lambda value=value: [lmmc.full(shape, value)])


@pytest.mark.parametrize(
    ("part", "read"),
    [
        (lambda i: i, lambda table, i, x: table[i]),
        (lambda i: (..., i), lambda table, i, x: table[:, i]),
        (lambda i: 0, lambda table, i, x: table[0]),
        (lambda i: i, lambda table, i, x: (table[: i + 1] * x).sin().sum(0)),
        (lambda i: i, lambda table, i, x: (table @ x).sin()),
    ],
)
def test_a_table_that_is_filled_in_parts_is_not_copied_for_each(part, read):
    def accumulate(x):
        table = lmmc.zeros(200, 200)
        for i in range(200):
            table[part(i)] = lmmc.arange(200.0) + i
            x = x + read(table, i, x)
        return x

    before = lmmc.memory_stats()["live_bytes"]
    graph = lmmc.compile(accumulate).graph(x := lmmc.ones(200))
    assert lmmc.memory_stats()["live_bytes"] - before < 4 * (200 * 200 * 4)
    assert_same_bits(graph(x), accumulate(x))


def test_a_table_that_is_filled_by_columns_and_read_whole_takes_linear_memory():
    def accumulate(x):
        table = lmmc.zeros(200, 200)
        for i in range(200):
            table[:, i] = lmmc.arange(200.0) + i
            x = x + (table @ x).sin()
        return x

    before = lmmc.memory_stats()["live_bytes"]
    graph = lmmc.compile(accumulate).graph(x := lmmc.ones(200))
    # Each element is kept with its 8-byte position, beside a few whole copies.
    assert lmmc.memory_stats()["live_bytes"] - before < 7 * (200 * 200 * 4)
    assert_same_bits([graph(x), graph(x)], [accumulate(x)] * 2)


def test_bad_arguments():
    with refused(TypeError, "expected a function"):
        lmmc.compile(3)
    with refused(ValueError, "at least 1"):
        lmmc.compile(cache_size=0)
    with refused(ValueError, "read-only"):
        lmmc.compile(lambda x: x.add_(1))(lmmc.frombuffer(bytes(4), dtype=lmmc.float32))


def test_threads_share_one_function():
    weight = lmmc.randn(200, 200)

    def layer(x):
        hidden = lmmc.zeros_like(x).add_(x @ weight).tanh()
        return (hidden.softmax(1) * x).sum(1) + lmmc.fft.rfft(hidden).abs().amax(1)

    compiled = lmmc.compile(layer, cache_size=2)
    inputs = [lmmc.randn(100 + i % 3, 200) for i in range(48)]
    with ThreadPoolExecutor(6) as pool:
        assert_same_bits(list(pool.map(compiled, inputs)), list(map(layer, inputs)))


def test_a_trace_leaves_other_threads_eager():
    seen = []

    def elsewhere():
        seen.append((lmmc.ones(2) + lmmc.rand(2)).sum().item())

    with lmmc.Graph() as graph:
        (thread := threading.Thread(target=elsewhere)).start()
        thread.join()
        graph.compile(graph.input(1) + 1)

    assert graph(lmmc.ones(1)).tolist() == [2] and seen[0] >= 2


def test_a_long_trace():
    def iterate(x):
        for _ in range(3000):
            x = (x * 0.5 + 1).flip(0)
        return x

    check_compiled(iterate, lambda: [lmmc.arange(5.0)], 1)
