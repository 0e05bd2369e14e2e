"""`save_graph` and `load_graph`. A saved graph must give the bits of the eager function."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from comparing import assert_same_bits, check_saved, tensors_in
from fuzzing import graph_files
from test_every_op import NEED_THE_INPUT, NEED_VALUES, UNSET
from test_random_programs import SMALL, pick, random_program, run

import lmmc
import lmmc.nn.functional as F
from lmmc._graph.pytree import flatten, rebuild

from op_samples.forms import arguments_of, forms_of
from op_samples.table import ROWS, Maker
from samples import ALL_DTYPES, sample, tensor_of

pytestmark = pytest.mark.usefixtures("no_leaks")
GOLDEN = Path(__file__).with_name("golden")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "graph.safetensors"


def saved(function, path, *examples):
    lmmc.save_graph(function, path, examples)
    return lmmc.load_graph(path)


def check_sample(form, call, path):
    treespec = flatten(arguments_of(call, 0), tensors := [])

    def function(*tensors):
        arguments, options = rebuild(treespec, iter(tensors))
        return tensors_in(form(*arguments, **options))

    try:
        function(*map(lmmc.clone, tensors))
    except (lmmc.Error, TypeError, AttributeError):
        return
    try:
        check_saved(function, tensors, path)
    except lmmc.Error as refusal:
        assert "cannot hold the Python" in str(refusal)


@pytest.mark.parametrize("part", range(8))
def test_the_loader_accepts_every_op(part, path, request):
    most = None if request.config.getoption("--exhaustive") else 1
    for row in ROWS[part::8]:
        if row.name not in NEED_VALUES | NEED_THE_INPUT | UNSET:
            for dtype in [d for d in ("float32", "int64") if d in row.dtypes][:most]:
                for call in list(row.calls(Maker(dtype, 0, False)))[::-1][:most]:
                    for form in list(forms_of(row.name))[:most]:
                        try:
                            check_sample(form, call, path)
                        except Exception as failure:
                            failure.add_note(f"{form} {dtype} {call}")
                            raise


def test_the_loader_accepts_random_programs(path, request):
    for seed in range(3000 if request.config.getoption("--exhaustive") else 80):
        rng = np.random.default_rng(seed)
        shape, dtypes = pick(rng, SMALL), [pick(rng, ALL_DTYPES + ["float32"] * 20) for _ in "xyz"]
        tensors = [tensor_of(sample(rng, shape, dtype), dtype) for dtype in dtypes]
        program = random_program(rng, list(map(lmmc.clone, tensors)), 2 + seed % 25)
        try:
            run(*program, *map(lmmc.clone, tensors))
        except ZeroDivisionError:
            continue
        check_saved(lambda *tensors, program=program: run(*program, *tensors), tensors, path)


def test_a_run_picks_its_graph_and_the_weights_are_stored_once(path):
    weight = lmmc.randn(256, 256)

    def layer(x):
        return F.linear(x, weight).relu() + lmmc.arange(65536.0).view(256, 256)[len(x)]

    examples = [(lmmc.randn(n, 256),) for n in (1, 8)] + [(lmmc.randn(8, 256).double(),)]
    graph = saved(layer, path, *examples)
    for (x,) in [*examples, (lmmc.randn(256, 8).T,)]:
        assert_same_bits(graph(x), layer(x.contiguous()))
    assert sum(map(len, safetensors.numpy.load_file(path).values())) == 4 * 256 * (256 + 2)
    with pytest.raises(ValueError, match=r"no saved graph takes .* \(8, 256\), not \(2, 256\)"):
        graph(lmmc.ones(2, 256).double())


@pytest.mark.parametrize("format", ["int8", "int4", "fp8", "fp4"])
def test_quantized_weights_stay_small(format, path):
    weight = lmmc.quantize(lmmc.randn(200, 256), format)
    check_saved(lambda i: F.linear(F.embedding(i, weight), weight), [lmmc.arange(3)], path)
    assert path.stat().st_size < weight.nbytes + 2000


def test_state_lasts_between_runs_and_belongs_to_one_load(path):
    cache = lmmc.zeros(4, 2)
    column = cache[:, 1]

    def step(position, value):
        cache[position] = value
        return column.sum()

    first = saved(step, path, *[(lmmc.zeros(n).long(), lmmc.zeros(n, 2)) for n in (1, 2)])
    before, second = path.read_bytes(), lmmc.load_graph(path)
    assert first(lmmc.tensor([0, 1]), lmmc.ones(2, 2)) == 2
    assert first(lmmc.tensor([3]), lmmc.full((1, 2), 5.0)) == 7
    assert second(lmmc.tensor([3]), lmmc.ones(1, 2)) == 1
    assert path.read_bytes() == before and not cache.any()
    with pytest.raises(IndexError, match="out of bounds"):
        first(lmmc.tensor([4]), lmmc.ones(1, 2))


def test_captured_tensors_over_one_array_stay_tied(path):
    array = np.zeros(6, "float32")
    a, b = lmmc.from_numpy(array[:4]), lmmc.from_numpy(array[2:][::-1])
    assert saved(lambda x: (a.add_(x), b + 0)[1], path, (lmmc.ones(4),))(a + 1).tolist() == [
        0,
        0,
        1,
        1,
    ]


@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex128"])
def test_what_no_step_reads_is_not_written(dtype, path):
    table = lmmc.full((50, 50), 77, dtype=getattr(lmmc, dtype))
    table[10:20, 3], table[30, 5:9] = 1, 2
    check_saved(
        lambda x: (x * table[10:20, 3].flip(0), table[30, 5:9].unfold(0, 3, 1) + 0),
        [lmmc.ones(10)],
        path,
    )
    stored = np.concatenate(list(safetensors.numpy.load_file(path).values())).view(dtype)
    assert set(stored.tolist()) == {0, 1, 2}


def test_arguments_and_results_nest(path):
    def function(pair, c):
        return {"sum": pair[0] + pair[1], 2: [c, None, "text", 1.5], "top": c.topk(1)}

    x = lmmc.arange(3.0)
    result = saved(function, path, ((x, x), x))([x, x * 2], x)
    assert result["sum"].tolist() == [0, 3, 6] and result[2][1:] == [None, "text", 1.5]
    assert type(result["top"]) is tuple and result["top"][1] == 2
    assert saved(lambda: None, path, ())() is None


def test_a_file_is_the_same_each_time_and_a_result_outlasts_it(path):
    weight = lmmc.arange(5.0)
    graph = saved(lambda x: (x + weight[1:], weight), path, (lmmc.ones(4),))
    first, (_, kept) = path.read_bytes(), graph(lmmc.ones(4))
    weight = weight.clone()
    saved(lambda x: (x + weight[1:], weight), path, (lmmc.ones(4),))
    assert path.read_bytes() == first
    del graph
    path.unlink()
    assert kept.tolist() == [0, 1, 2, 3, 4]


def test_a_loaded_graph_holds_no_descriptor_and_joins_no_trace(path):
    before = len(os.listdir("/proc/self/fd"))
    graph = saved(lambda x: x * 2, path, (lmmc.ones(2, requires_grad=True),))
    assert len(os.listdir("/proc/self/fd")) == before
    assert lmmc.compile(lambda x: graph(x) + 1)(lmmc.ones(2)).tolist() == [3, 3]
    with pytest.raises(NotImplementedError, match="no gradients"):
        graph(lmmc.ones(2, requires_grad=True))
    with pytest.raises(TypeError, match="takes 1 tensors, not 2"):
        graph(lmmc.ones(2), lmmc.ones(2))


def test_checks_on_values_are_kept(path):
    graph = saved(lambda x: F.one_hot(x, 3), path, (lmmc.arange(2),))
    assert graph(lmmc.tensor([2, 0])).tolist() == [[0, 0, 1], [1, 0, 0]]
    with pytest.raises(lmmc.Error) as eager:
        F.one_hot(lmmc.tensor([3, 0]), 3)
    with pytest.raises(lmmc.Error) as loaded:
        graph(lmmc.tensor([3, 0]))
    assert loaded.value.status == eager.value.status


X = lmmc.ones(2, 2)
REFUSED = [
    (lambda x: F.dropout(lmmc.linalg.inv(x)), [(X,)], "behind linalg.inv, "),
    (lmmc.custom_op(lambda x: x + 1), [(X,)], "cannot hold the Python"),
    (lambda x: x * x.sum().item(), [(X,)], "has no graph: .*item"),
    (lambda x, n: x * n, [(X, 2)], "arguments that are tensors.* not int"),
    (lambda x: x, [X], "a tuple of arguments"),
    (lambda x: x, [], "a list of examples"),
    (lambda x: x, [(X,), (X.T,)], "same shapes"),
    (lambda x: (x, len(x)), [(X,), (X[:1],)], "nested alike"),
    (lambda x: (x, x.dtype), [(X,)], "results that are tensors"),
    (lambda x: x.zero_(), [(X[:, :1],)], "writes tensor 0 of an example"),
    (lambda x: x.expand(2**28, 2, 2) + 1, [(X,)], "a run would need 4294967296 bytes"),
]


@pytest.mark.parametrize(("function", "examples", "words"), REFUSED, ids=[r[2] for r in REFUSED])
def test_a_refusal_names_its_cause_and_keeps_the_old_file(function, examples, words, path):
    path.write_bytes(b"old")
    with pytest.raises(lmmc.Error, match=f"save_graph: .*{words}"):
        lmmc.save_graph(function, path, examples)
    assert path.read_bytes() == b"old" and os.listdir(path.parent) == [path.name]


def changed(graph, table, *place_and_value):
    *place, last, value = place_and_value
    row = graph[table]
    for i in place:
        row = row[i]
    row[last] = value


DAMAGE = [
    ("views", 0, 3, [2, 4], "leaves its buffer"),
    ("views", 2, 1, 2, "leaves its buffer|misaligned"),
    ("views", 0, 4, [-3, 1], "leaves its buffer"),
    ("views", 0, 2, "float33", "dtype is missing"),
    ("views", 0, 0, 99, "buffer is missing or out of range"),
    ("buffers", 1, 1, 2**39, "does not finish|do not finish|does not fill"),
    ("buffers", 1, 2, 2**39, "further apart"),
    ("buffers", 2, 1, "absent", "no tensor named 'absent'"),
    ("steps", 0, 1, "kernel", "no op named 'kernel'"),
    ("steps", 0, 1, "add", "has memory|do not broadcast"),
    ("steps", 1, 0, "gather", "it is no call"),
    ("steps", 0, 2, 99, "count of fused steps"),
    ("steps", 0, 3, [1, 0], "wrong number of operands"),
    ("steps", 0, 3, [1, 1, 2], "no step has filled|cannot multiply"),
    ("steps", 0, 4, {"axis": 0}, "setting that matmul does not take"),
    ("steps", -1, 4, {"axis": 7}, "axis 7 is out of range"),
    ("outputs", 0, 1, "output 0 is temporary"),
]


@pytest.mark.parametrize("damage", DAMAGE, ids=[damage[-1] for damage in DAMAGE])
def test_an_inconsistent_file_is_refused(damage, path):
    weight = lmmc.ones(3, 4)
    saved(lambda x: (x @ weight).exp().cumsum(0), path, (lmmc.ones(2, 3),))
    tensors, metadata = lmmc.load(path), lmmc.load_metadata(path)
    fields = json.loads(metadata["lmmc.graph"])
    changed(fields["graphs"][0], *damage[:-1])
    lmmc.save(tensors, path, metadata=metadata | {"lmmc.graph": json.dumps(fields)})
    with pytest.raises(ValueError, match=f"load_graph: .*{path.name}.*({damage[-1]})"):
        lmmc.load_graph(path)


def one_step(path, op, settings, *views, absent=0):
    """The graph of an op whose last view is its input, and whose others are its results."""
    views = [views[-1], *views[:-1]]
    operands = [*range(1, len(views)), 0, *[["bool", [0, 0]]] * absent]
    graph = {
        "buffers": [["result" if i else "input", view.nbytes] for i, view in enumerate(views)],
        "views": [[i, 0, "float32", view.shape, view.stride()] for i, view in enumerate(views)],
        "inputs": [0],
        "outputs": operands[: len(views) - 1],
        "steps": [["call", op, 0, operands, settings]],
    }
    fields = {"": {"version": 1, "graphs": [graph]}, ".results": ["list", [None] * len(views[1:])]}
    lmmc.save({}, path, metadata={f"lmmc.graph{key}": json.dumps(fields[key]) for key in fields})
    return lmmc.load_graph(path)(views[0])


def test_settings_that_python_never_gives(path):
    huge = int(np.float64(1e300).view("int64"))
    settings = {"method": 3, "size": [1, 2], "scale": [0, huge]}
    assert one_step(path, "resample", settings, X, X)[0].equal(X)

    lmmc.full((100_000,), 7.0)  # what a freed block then holds
    rows, statistic = lmmc.empty(100_000, 0), lmmc.empty(100_000, 1)
    results = one_step(path, "rms_norm", {"normalized_axes": 1}, rows, statistic, rows, absent=1)
    assert not results[1].any()

    settings = {"kernel": [1, 2**31 - 1], "padding": [0, 2**30 - 1], "stride": [1, 1]}
    with pytest.raises(MemoryError, match="over the limit"):
        one_step(path, "max_pool", settings | {"dilation": [1, 1]}, X[:1, :1], X[:1, :1])


@pytest.mark.parametrize("choice", [-(2**31), -4, -1, 99])
@pytest.mark.parametrize(
    ("op", "setting", "words"),
    [
        ("resample", "method", "is no way to resample"),
        ("choose_scales", "format", "is not a quantized format"),
    ],
)
def test_a_choice_outside_its_list_is_refused(op, setting, words, choice, path):
    with pytest.raises(ValueError, match=words):
        one_step(path, op, {setting: choice}, X, X)


@pytest.mark.parametrize("name", graph_files.PROGRAMS)
def test_each_setting_at_its_extremes(name, path):
    from codegen.op_table import OPS

    (graph,) = json.loads(graph_files.original.__wrapped__(name)[1]["lmmc.graph"])["graphs"]
    steps = {step[1]: step for step in graph["steps"] if step[0] == "call"}
    extremes = [sign * 2**bits - (sign > 0) for bits in (1, 31, 32, 62, 63) for sign in (1, -1)]
    verdicts = set()
    for op in (op for op in OPS if op.name in steps):
        one = graph_files.alone(steps[op.name], graph)
        settings, results = one["steps"][0][4], json.dumps(["list", [None] * len(one["outputs"])])
        for key, value in itertools.product(op.attributes.split(), extremes):
            is_pair = isinstance(settings.get(key), list)
            one["steps"][0][4] = settings | {key: [value] * 2 if is_pair else value}
            fields = {"version": 1, "graphs": [one]}
            path.write_bytes(graph_files.file_of({}, {"lmmc.graph.results": results}, fields))
            verdicts.add(graph_files.check(path))
    assert verdicts == {False, True}


def test_other_files_are_refused(path):
    with pytest.raises(FileNotFoundError, match=path.name):
        lmmc.load_graph(path)
    lmmc.save(X, path)
    with pytest.raises(ValueError, match="tensors but no graph"):
        lmmc.load_graph(path)
    lmmc.save(X, path, metadata={"lmmc.graph": '{"version": 2}'})
    with pytest.raises(NotImplementedError, match="version 1, not 2"):
        lmmc.load_graph(path)


@pytest.mark.parametrize("name", graph_files.PROGRAMS)
def test_a_file_of_version_1_gives_what_its_function_does(name, isa):
    function, arguments = graph_files.PROGRAMS[name]()
    results = lmmc.load_graph(GOLDEN / f"{name}.safetensors")(*map(lmmc.clone, arguments))
    lmmc.testing.assert_close(tensors_in(results), tensors_in(function(*arguments)))


def test_every_op_of_version_1_keeps_its_operands_and_settings():
    from codegen.op_table import OPS

    ops = {op.name: op for op in OPS}
    for line in (GOLDEN / "ops.txt").read_text().splitlines():
        name, operands, *settings = line.split()
        assert len(ops[name].operands.split()) == int(operands)
        assert set(settings) <= set(ops[name].attributes.split())


def test_loading_imports_no_numpy(path):
    saved(lambda x: x + X, path, (X,))
    code = f"""if 1:
        import lmmc, sys
        lmmc.load({str(path)!r}), lmmc.load({str(path)!r}, mmap=True)
        lmmc.load_graph({str(path)!r})
        lmmc.fft.fft(lmmc.randn(67))
        assert "numpy" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)
