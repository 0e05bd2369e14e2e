"""`lmmc.Graph`, the passes as its text shows them, and its drawing."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from comparing import check_compiled

import lmmc

from samples import assert_same, refused

pytestmark = pytest.mark.usefixtures("no_leaks")
F = lmmc.nn.functional


def groups_in(function, *arguments):
    """The ops of each step, joined by "+" where they are fused."""
    steps = []
    for line in str(lmmc.compile(function).graph(*arguments)).splitlines()[1:]:
        if op := re.search(r"(?:=|<-) (?:opaque )?([\w.]+)\(", line):
            steps += [steps.pop() + [op[1]]] if line.startswith(" " * 8) else [[op[1]]]
        elif "fused:" in line:
            steps.append([])
    return ["+".join(step) for step in steps]


def test_declare_compute_compile_run():
    weight = lmmc.tensor([[1.0, -1], [2, -2]])
    with lmmc.Graph() as graph:
        x, bias = graph.input((3, 2), name="x"), graph.input(2, name="bias")
        hidden = (x @ weight + bias).relu()
        total = (hidden.T[0].double() * 2).sum()
    assert x.is_symbolic and total.dtype is lmmc.float64 and "fused" not in str(graph)
    assert graph.compile({"hidden": hidden, "total": total}) is graph
    assert str(graph).splitlines() == [
        "graph(x: float32[3, 2], bias: float32[2]):",
        "    %captured0: float32[2, 2]",
        "    fused:",
        "        %0: float32[3, 2] = matmul(x, %captured0)",
        "        %1: float32[3, 2] = add(%0, bias)",
        "        %2: float32[3, 2] = relu(%1)",
        "    fused:",
        "        %3: float64[3] = copy(%2.view(float32[3], strides=[2]))",
        "        %4: float64[3] = mul(%3, 2)",
        "        %5: float64[] = sum(%4, axes=(0,))",
        "    return %2, %5",
    ]
    values = np.arange(6, dtype="float32").reshape(2, 3).T
    expected = np.maximum(values @ weight.numpy() + 1, 0)
    for given in (values, values.copy(), values[::-1].copy()[::-1]):
        result = graph(lmmc.from_numpy(given), lmmc.ones(1).expand(2))
        assert_same(result["hidden"], expected)
        assert result["total"].item() == expected[:, 0].sum() * 2


X, ROW = (4, 6), (6,)


@pytest.mark.parametrize(
    ("function", "shapes", "expected"),
    [
        (lambda x: (x.exp().sum(), x.cumsum(0))[1], [X], ["cumsum"]),
        (lambda x: (x.clone().mul_(2)[0].zero_(), x.cumsum(0))[1], [X], ["cumsum"]),
        (lambda x: x.softmax(1) - x.softmax(1).cumsum(0), [X], ["softmax", "cumsum", "sub"]),
        (lambda x: x.softmax(1) - x.softmax(0), [X], ["softmax", "softmax", "sub"]),
        (lambda x: (x * 0.0).copysign(x * -0.0), [X], ["mul+mul+copysign"]),
        (lambda x: x.cumsum(0) - x.neg_().cumsum(0), [X], ["cumsum", "neg", "cumsum", "sub"]),
        (lambda x: x * lmmc.arange(6).float().sqrt().cumsum(0), [X], ["mul"]),
        (lambda x, y: (x.half() + y).tanh().int(), [X, ROW], ["copy+add+tanh+copy"]),
        (lambda x, y: x * y.exp().neg() + 1, [X, ROW], ["exp+neg", "mul+add"]),
        (lambda x: (y := x.exp()) / (y + 1), [X], ["exp+add+div"]),
        (lambda x: (y := x.exp()) / y.sum(), [X], ["exp", "sum", "div"]),
        (lambda x: x.exp().add_(1).relu_().mean(0), [X], ["exp+add+relu+mean"]),
        (lambda x, y: x.sub_(0.1 * y), [X, X], ["mul+sub"]),
        (lambda x, w, b: F.gelu(F.linear(x, w, b)), [(2, 3, 6), X, (4,)], ["matmul+add+gelu"]),
        (lambda x, w, b: lmmc.addmm(b, x, w.T).relu(), [X, X, (4,)], ["contract+add+relu"]),
        (
            lambda x, w, b: F.conv2d(x, w, b).relu(),
            [(2, 3, 8, 8), (4, 3, 3, 3), (4,)],
            ["conv+relu"],
        ),
    ],
)
def test_passes(function, shapes, expected):
    assert groups_in(function, *map(lmmc.ones, shapes)) == expected


def test_temporaries_share_memory_when_their_lives_do_not_meet():
    def rounds(x):
        for _ in range(20):
            x = x.cumsum(0)
        return x

    text = str(lmmc.compile(rounds).graph(lmmc.ones(1024)))
    assert text.endswith("# 8,192 bytes of temporaries")


def test_tracing_needs_no_memory_for_the_tensors():
    with lmmc.Graph() as graph:
        x = graph.input((1 << 20, 1 << 20))
        graph.compile((x.T * 2).cumsum(0).sum())
    assert "float32[1048576, 1048576]" in str(graph)


def test_the_drawing_has_each_op_and_edge_and_keeps_names_as_text():
    with lmmc.Graph() as graph:
        x = graph.input(3, name='a"];\nevil -> \\N &lt;')
        graph.compile((x.exp() + x).cumsum(0))
    dot = graph.to_dot()
    bare = re.sub(r'"(?:[^"\\\n]|\\.)*"', "LABEL", dot)
    assert "evil" in dot and "evil" not in bare and "&amp;lt;" in dot
    assert re.findall(r"n(\d) -> n(\d)", bare) == [tuple(pair) for pair in "01 12 02 23 34".split()]
    assert re.search(r"subgraph cluster_0 \{[^}]*n1 \[[^}]*n2 \[[^}]*\}", bare)
    assert len(str(graph).splitlines()) == 7


def test_misuse():
    graph = lmmc.Graph()
    x = graph.input((2, 2))
    with refused(ValueError, "`with graph:` block"):
        x + 1
    with refused(ValueError, r"call compile\(outputs\)"):
        graph(lmmc.ones(2, 2))
    with refused(ValueError, "input: .*-1"):
        graph.input((-1, 2))
    with graph:
        with refused(ValueError, "inside another"), lmmc.Graph():
            pass
        x += 1
    graph.compile()
    for kind, cause, arguments in [
        (TypeError, "takes 1 tensors, not 0", []),
        (TypeError, "expected a Tensor", [1.0]),
        (TypeError, "input 0 must be float32, not int64", [lmmc.ones(2, 2, dtype=lmmc.int64)]),
        (ValueError, r"must have shape \(2, 2\), not \(2,\)", [lmmc.ones(2)]),
        (ValueError, "must have strides", [lmmc.ones(2, 2).T]),
        (ValueError, "read-only", [lmmc.frombuffer(bytes(16), dtype=lmmc.float32).view(2, 2)]),
    ]:
        with refused(kind, cause):
            graph(*arguments)
    with refused(ValueError, "compiled already"):
        graph.input(1)
    assert graph(target := lmmc.ones(2, 2)) is None and target.sum() == 8


def test_a_graph_notices_that_a_capture_has_another_layout():
    weight = lmmc.ones(2, 2)
    with lmmc.Graph() as graph:
        graph.compile(weight * 2)
    weight.t_()
    with refused(ValueError, "changed its shape"):
        graph()


def test_a_failure_to_compile_is_not_hidden_by_the_end_of_the_block():
    weight = lmmc.ones(1, requires_grad=True)
    with refused(NotImplementedError, "no gradients"), lmmc.Graph() as graph:
        graph.compile(weight)


def test_a_recording_belongs_to_its_thread():
    with lmmc.Graph() as graph, ThreadPoolExecutor(1) as pool:
        x = graph.input(1)
        with refused(ValueError, "thread where it began"):
            pool.submit(graph.compile, x).result()
        graph.compile(x + 1)
    assert graph(lmmc.ones(1)).tolist() == [2]


def test_temporaries_that_live_together_never_meet():
    def churn(x):
        choices, alive = np.random.default_rng(0), [x]
        for _ in range(300):
            source = alive[choices.integers(len(alive))]
            alive.append((source.sum() % 7 + x[: choices.integers(200)]).cumsum(0))
            if len(alive) > 20:
                del alive[choices.integers(1, 20)]
        return lmmc.cat(alive)

    check_compiled(churn, lambda: [lmmc.arange(200.0)], 1)
