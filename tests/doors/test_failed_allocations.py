"""Each allocation fails in turn, in graphs, ops and gradients. c/allocations.c has the C door."""

import contextlib
import gc
import itertools
import os
import sys
from pathlib import Path

import pytest
from graph.comparing import bits_of, tensors_in
from toolchain import build_extension, flags, run

import lmmc

from op_samples.forms import arguments_of, forms_of
from op_samples.table import ROWS, Maker

pytestmark = pytest.mark.usefixtures("no_leaks")
F = lmmc.nn.functional


@pytest.fixture(scope="module")
def starver(tmp_path_factory):
    here = Path(__file__).parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CPATH", str(here / "c"))
        source = here / "extensions" / "starver.c"
        return build_extension(source, tmp_path_factory.mktemp("c"), link=flags("--libs"))


def state_of(value):
    return [(t.dtype, t.shape, bits_of(t.detach())) for t in tensors_in(value)]


def live_bytes():
    return lmmc.memory_stats()["live_bytes"]


@contextlib.contextmanager
def failing(starver, allowed):
    starver.fail_after(allowed)
    try:
        yield
    finally:
        failed = starver.stop_failing()
    assert not failed, f"failure {allowed} was ignored"


def fail_in_turn(starver, function, arguments):
    """Gives the number of failures, and then the result. No failure may write to `arguments`."""
    before = state_of(arguments)
    for failures in itertools.count():
        held = live_bytes()
        try:
            with failing(starver, failures):
                return failures, function(*arguments)
        except MemoryError as failure:
            assert isinstance(failure, lmmc.Error) and "allocate" in str(failure)
        assert state_of(arguments) == before, f"failure {failures} left a write behind"
        if live_bytes() > held:
            gc.collect()
        assert live_bytes() <= held, f"failure {failures} leaked"


def check(starver, function, make_arguments, eager=None):
    """After all the failures, the call must give what it gives without any."""
    ours, theirs = make_arguments(), make_arguments()
    expected = (eager or function)(*theirs)
    failures, result = fail_in_turn(starver, function, ours)
    assert state_of([result, ours]) == state_of([expected, theirs])
    return failures


def every_kind_of_step(x, weight, index):
    hidden = (x @ weight + 1).relu()  # a chain after a product
    total = (hidden.T * 2 + x).sum()  # and before a reduction
    picked = hidden[index]
    picked[:, index] = picked[:, :4] * 2
    picked += picked.flip(0) * 3
    hidden[1:] = hidden[:-1] * 2 + 1  # a chain that overlaps its output
    joined = lmmc.cat(hidden.unbind()[:40])
    inverse = lmmc.linalg.inv(weight[:3, :3] + 9 * lmmc.eye(3))  # an opaque step
    return total, picked, joined.sort().values, inverse, x[0], F.layer_norm(hidden.T, (256,))


def graph_inputs():
    lmmc.manual_seed(0)
    return lmmc.randn(256, 256), lmmc.randn(256, 256), lmmc.tensor([5, 0, 200, 7])


def declared_graph():
    with lmmc.Graph() as graph:
        x, weight = graph.input((256, 256)), graph.input((256, 256))
        outputs = every_kind_of_step(x, weight, graph.input(4, lmmc.int64))
    return graph.compile(outputs)


def test_running_a_compiled_function(starver):
    compiled = lmmc.compile(every_kind_of_step)
    compiled(*graph_inputs())
    assert check(starver, compiled, graph_inputs, every_kind_of_step) > 10


def test_tracing_a_function(starver):
    def trace_and_run(*arguments):
        return lmmc.compile(every_kind_of_step)(*arguments)

    assert check(starver, trace_and_run, graph_inputs, every_kind_of_step) > 20


def test_a_failed_trace_is_not_remembered(starver):
    inputs = graph_inputs()
    expected = state_of(every_kind_of_step(*inputs))
    for failures in range(0, 20, 3):
        compiled = lmmc.compile(every_kind_of_step)
        with pytest.raises(MemoryError), failing(starver, failures):
            compiled(*inputs)
        assert state_of(compiled(*inputs)) == expected


def test_declaring_a_graph(starver):
    failures, graph = fail_in_turn(starver, declared_graph, ())
    assert failures > 10
    assert state_of(graph(*graph_inputs())) == state_of(every_kind_of_step(*graph_inputs()))


@pytest.mark.parametrize("door", ["python", "c"])
def test_running_a_graph_on_inputs_that_it_must_copy(starver, door):
    def transposed_inputs():
        return [tensor.t().contiguous().t() for tensor in graph_inputs()]

    graph = declared_graph()
    call = graph if door == "python" else lambda *inputs: starver.run_graph(graph, *inputs)
    failures, results = fail_in_turn(starver, call, transposed_inputs())
    assert failures > 10 and state_of(results) == state_of(every_kind_of_step(*graph_inputs()))


def test_a_backward_pass(starver):
    def leaves():
        lmmc.manual_seed(0)
        shapes = (4, 3, 32, 32), (8, 3, 3, 3), (10, 8 * 15 * 15)
        return [lmmc.randn(shape).requires_grad_() for shape in shapes]

    def gradients(images, filters, weight):
        hidden = F.max_pool2d(F.conv2d(images, filters), 2).flatten(1)
        hidden[:, ::2] *= 2
        loss = F.cross_entropy(F.linear(F.gelu(hidden), weight), lmmc.arange(4))
        return lmmc.autograd.grad(loss, [images, filters, weight])

    assert check(starver, gradients, leaves) > 20


def starve_the_interpreter():
    import _testcapi as testcapi

    x = lmmc.arange(6.0)
    compiled, many, raw = lmmc.compile(lambda x: (x + 1, x * 2)), [x] * 100, bytearray(8)
    for function, argument in [
        (lmmc.cat, many),
        (compiled, x),
        (memoryview, x),
        (lmmc.asarray, memoryview(raw)),
        (x.__getitem__, [1, 2]),
        (lmmc.Tensor.unbind, x),
    ]:
        expected, failures = state_of(function(argument)), 0
        for allowed in range(40):
            try:
                testcapi.set_nomemory(allowed, allowed + 1)
                try:
                    result = function(argument)
                finally:
                    testcapi.remove_mem_hooks()
            except MemoryError:
                failures += 1
            else:
                assert state_of(result) == expected
        assert failures > 0


def test_the_interpreters_allocations():
    """The Python door takes its lists of tensors, and its buffers, from the interpreter.

    The failure may fall on any thread, so this needs a process that has none of pytest's.
    """
    pytest.importorskip("_testcapi")
    code = f"import runpy; runpy.run_path({__file__!r})['starve_the_interpreter']()"
    run(sys.executable, "-c", code, env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)})


def check_sample(starver, form, call, seed, likeness=None):
    """`likeness` is a result, like which `out=` is to be."""

    def function(arguments, options):
        return form(*arguments, **options)

    def fresh_arguments():
        arguments, options = arguments_of(call, seed)
        if likeness is not None:
            out = tuple(map(lmmc.zeros_like, tensors_in(likeness)))
            options = options | {"out": out[0] if len(out) == 1 else out}
        return arguments, options

    try:
        result = function(*fresh_arguments())
    except (lmmc.Error, TypeError, AttributeError):
        return
    fail_in_turn(starver, function, fresh_arguments())
    if likeness is None and tensors_in(result) and seed < 2:
        check_sample(starver, form, call, seed, result)


@pytest.mark.parametrize("name", sorted({row.name for row in ROWS}))
def test_samples(starver, name):
    for row in (row for row in ROWS if row.name == name):
        dtypes = [dtype for dtype in ("bfloat16", "float32") if dtype in row.dtypes] or row.dtypes
        for seed, call in enumerate(row.calls(Maker(dtypes[0], 0, False))):
            for form in forms_of(name):
                try:
                    check_sample(starver, form, call, seed)
                except Exception as failure:
                    failure.add_note(f"{form} {call}")
                    raise
