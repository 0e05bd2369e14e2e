"""`lmmc.Kernel`, against NumPy's own generalised functions."""

import sys
import threading

import numpy as np
import pytest

import lmmc
from lmmc.autograd import gradcheck, gradgradcheck

from samples import (
    assert_same,
    broadcastable_shape,
    in_random_layout,
    random_shape,
    refused,
    threads,
)

pytestmark = pytest.mark.usefixtures("no_leaks")

# With each, NumPy's way to the answer, and the sizes of the two cores.
CASES = {
    "weighted_sum": ("(),()->()", lambda x, y: x + 2 * y, "", ""),
    "running_sum": ("(n),()->(n)", lambda x, y: np.cumsum(x * y[..., None], -1), "n", ""),
    "dot": (" ( n ), (n) -> () ", lambda x, y: (x * y).sum(-1), "n", "n"),
    "matmul": ("(m,k),(k,n)->(m,n)", np.matmul, "mk", "kn"),
}
BACKWARDS = {
    "weighted_sum": lambda grad, x, y: (grad, 2 * grad),
    "running_sum": lambda grad, x, y: (
        (later := grad.flip(-1).cumsum(-1).flip(-1)) * y[..., None],
        (later * x).sum(-1),
    ),
    "dot": lambda grad, x, y: (grad[..., None] * y, grad[..., None] * x),
    "matmul": lambda grad, x, y: (grad @ y.mT, x.mT @ grad),
}


@pytest.fixture(scope="module")
def make(typed_user):
    def make(name, signature=None, **options):
        options.setdefault("backward", BACKWARDS.get(name))
        return lmmc.Kernel(name, signature or CASES[name][0], *typed_user.LOOPS[name], **options)

    return make


def whole_numbers(rng, shape, dtype):
    return in_random_layout(rng, np.asarray(rng.integers(-5, 6, shape), dtype))


@pytest.mark.parametrize("name", CASES)
def test_any_rank_strides_and_broadcast(make, name):
    rng, kernel, (_, reference, *cores) = np.random.default_rng(0), make(name), CASES[name]
    for turn in range(300):
        batch = (70, 45) if turn % 30 == 0 else random_shape(rng, 3)
        sizes = dict(zip("mkn", rng.choice([0, 1, 2, 3, 7, 40], 3).tolist(), strict=True))
        dtypes = rng.choice(["int8", "int32", "float32", "float64"], 2)
        arrays = [
            whole_numbers(rng, (*broadcastable_shape(rng, batch), *map(sizes.get, core)), dtype)
            for core, dtype in zip(cores, dtypes, strict=True)
        ]
        dtype = next((each for each in ("float64", "float32") if each in dtypes), "int32")
        with threads(1 + turn % 4):
            result = kernel(*map(lmmc.from_numpy, arrays))
        assert result.is_contiguous()
        assert_same(result, reference(*[x.astype(dtype) for x in arrays]).astype(dtype))


@pytest.mark.parametrize("shape", [(5,), (4, 5), (3, 4, 5), (300, 2, 70), (9000, 33)])
def test_any_axis(make, shape):
    rng, scan, dot = np.random.default_rng(0), make("running_sum"), make("dot")
    for dim in range(-len(shape), len(shape)):
        x = whole_numbers(rng, shape, "float32")
        y = whole_numbers(rng, x.sum(dim).shape, "float32")
        assert_same(scan(x, y, dim=dim), np.cumsum(x * np.expand_dims(y, dim), dim))
        assert_same(dot(x, x, dim=dim), (x * x).sum(dim))


@pytest.mark.parametrize(
    ("dtype", "other", "expected"),
    [
        ("bool", True, "int32"), ("int16", 2, "int32"), ("int16", 0.5, "float32"),
        ("int64", 2, "float64"), ("uint32", 2, "float64"), ("float32", 0.1, "float32"),
        ("float16", 3, "float16"), ("bfloat16", 0.5, "bfloat16"), ("float64", 0.1, "float64"),
    ],
)  # fmt: skip
def test_promotion(make, dtype, other, expected):
    x = lmmc.ones(2, 2, dtype=getattr(lmmc, dtype))
    for result, value in [
        (make("weighted_sum")(x, other), 1 + 2 * other),
        (make("running_sum")(x, other)[:, 1], 2 * other),
        (make("matmul")(x, lmmc.full_like(x, other, dtype=lmmc.result_type(x, other))), 2 * other),
    ]:
        assert result.dtype is getattr(lmmc, expected)
        assert (result == result.new_tensor(value)).all()


def test_four_inputs_and_a_fixed_size(make):
    kernel = make("gather_four", "(),(),(),()->(4)")
    assert kernel(1, lmmc.tensor([2.0, 5]), 3.0, 4, dim=0).tolist() == [
        [1, 1],
        [2, 5],
        [3, 3],
        [4, 4],
    ]


def test_out_may_overlap_or_be_empty(make):
    x, out = lmmc.arange(6.0), lmmc.empty(0, dtype=lmmc.float64)
    assert make("weighted_sum")(x, x.flip(0), out=out) is out and out.tolist() == [
        10,
        9,
        8,
        7,
        6,
        5,
    ]
    make("running_sum")(x[:-1], 1, out=x[1:])
    assert x.tolist() == [0, 0, 1, 3, 6, 10]


def test_subclasses_overrides_and_meta(make):
    class Tagged(lmmc.Tensor):
        pass

    class Other:
        @classmethod
        def __torch_function__(cls, function, types, arguments, options):
            return function.__name__, options["dim"]

    kernel = make("dot")
    assert type(kernel(lmmc.ones(2).as_subclass(Tagged), lmmc.ones(2))) is Tagged
    assert kernel(Other(), 1, dim=0) == ("dot", 0)
    assert kernel(*lmmc.empty(2, 10**6, 10**6, device="meta")).shape == (10**6,)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        ("dot(x)", TypeError, "dot: it takes 2 inputs, not 1"),
        ("dot(*[x] * 9)", TypeError, "not 9"),
        ("dot(x, [1])", TypeError, "dot: .* not list"),
        ("dot(x, 1)", ValueError, r"dot: input 2 has shape \(\), which does not fit"),
        ("dot(x, x.T)", ValueError, r"input 2 has shape \(3, 2\)"),
        ("dot(x, x.repeat(2, 1))", ValueError, r"\(2,\) and \(4,\), do not broadcast"),
        ("dot(x, x, dim=2)", IndexError, "dot: .*2"),
        ("dot(x, x, out=x)", ValueError, "dot: .*shape"),
        ("dot(x * 1j, x)", TypeError, "dot: it has no loop whose dtype holds complex64"),
        ("make('weighted_sum')(x.int(), 2**40)", OverflowError, "weighted_sum: .*int32"),
        ("make('matmul')(x, x.T, dim=0)", ValueError, "no single axis"),
        ("make('dot', '(3),(2)->()')(x, x)", ValueError, "input 2"),
        ("make('dot', '(n),(n)->(m)')", ValueError, "no input has the size m"),
        ("make('gather_four', '(),(),(),()->(4)')(x[(None,) * 14], 1, 1, 1)", ValueError, "rank"),
        ("make('dot', backward=3)", TypeError, "callable"),
        ("lmmc.Kernel('dot', '()->()')", ValueError, "needs a loop"),
        ("lmmc.Kernel('dot', '()->()', abs)", TypeError, "loops from"),
        ("lmmc.Kernel('dot', '()->()', *LOOPS['dot'] * 2)", ValueError, "two loops for int32"),
    ],
)
def test_refusals(make, typed_user, call, kind, message):
    names = {"make": make, "dot": make("dot"), "x": lmmc.ones(2, 3), "LOOPS": typed_user.LOOPS}
    with refused(kind, message):
        eval(call, {"lmmc": lmmc} | names)


@pytest.mark.parametrize(
    "signature",
    """x ()  ()-> ->() (n)->(n),(n) (n,)->() (n?)->() (n->() (3n)->() (-1)->() (),(),(),(),()->()
    (a,b,c,d,e)->() (a,b,c,d),(e,f,g,h),(i)->() (99999999999999999999)->() ()->()x""".split(),
)
def test_bad_signatures(make, signature):
    with refused(ValueError, "is no signature"):
        make("dot", signature)


@pytest.mark.parametrize("signature", ["()->()", "(n)->(n)"])
@pytest.mark.parametrize("wrap", [lambda function: function, lmmc.compile])
def test_a_loop_that_fails_names_the_op_and_changes_nothing(make, signature, wrap):
    kernel, x = make("positive", signature), lmmc.ones(400, 300)
    target, calls = lmmc.zeros_like(x), lmmc.zeros(())

    def counted(x):
        result = kernel(x * 2)
        calls.add_(1)
        return result + 1

    functions = counted, lambda x: kernel(x, out=target), lambda x: (kernel(x + 0) * 2).sum()
    for function in map(wrap, (*functions, lambda x: [kernel(x), x + 1][1])):
        x[-1, -1] = -1
        with refused(OverflowError, "^positive: an element is negative$"):
            function(x)
        x[-1, -1] = 0
        with pytest.raises(lmmc.Error, match="^positive: numerical failure$"):
            function(x)
    assert not target.any() and calls == 0


@pytest.mark.parametrize(
    ("name", "shapes", "dim"),
    [
        ("weighted_sum", [(2, 3), (3,)], -1), ("running_sum", [(2, 3), (4, 1)], -1),
        ("running_sum", [(3, 2), (4, 1)], 0), ("dot", [(3, 2), (3,)], 0),
        ("matmul", [(2, 2, 3), (3, 1)], -1),
    ],
)  # fmt: skip
def test_gradients(make, name, shapes, dim):
    kernel, inputs = make(name), [lmmc.randn(s, dtype=float, requires_grad=True) for s in shapes]
    compiled = lmmc.compile(lambda x, y: kernel(x * 2, y, dim=dim).sin())
    assert "kernel" in str(compiled.graph(*inputs))
    assert gradcheck(compiled, inputs) and gradgradcheck(compiled, inputs)
    assert gradcheck(lambda x, y: kernel(x, y, dim=dim), inputs)


@pytest.mark.parametrize(
    ("backward", "kind", "message"),
    [
        (None, NotImplementedError, "dot was given no backward"),
        (lambda grad, x, y: x, ValueError, "dot.backward: gave 1 gradients for 2"),
        (lambda grad, x, y: (1, 2), TypeError, "a Tensor or None"),
        (lambda grad, x, y: (grad, None), ValueError, r"shape \(\) for an input of shape \(3,\)"),
    ],
)
def test_a_gradient_is_never_cut_in_silence(make, backward, kind, message):
    result = make("dot", backward=backward)(lmmc.ones(3, requires_grad=True), lmmc.ones(3))
    with refused(kind, message):
        result.backward()


@pytest.mark.parametrize("dtype", [lmmc.float32, lmmc.bfloat16, lmmc.int32])
def test_an_elementwise_kernel_fuses(make, dtype):
    kernel, rng = make("weighted_sum"), np.random.default_rng(0)
    x, y = (lmmc.tensor(whole_numbers(rng, (300, 300), "int8")).to(dtype) for _ in "xy")
    for function in [
        lambda x, y: kernel(kernel(x * 3, y.T), 1) - x,
        lambda x, y: kernel(x @ y, y[0]),
        lambda x, y: kernel(x, y + 1).sum(1),
        lambda x, y: kernel(x.double() * 2, x).to(dtype),
    ]:
        compiled = lmmc.compile(function)
        before, _, fused = str(compiled.graph(x, y)).partition("fused:")
        assert "kernel('weighted_sum', " in fused and "kernel" not in before
        assert "fused" not in fused and compiled(x, y).equal(function(x, y))


def test_a_graph_runs_kernels_without_the_gil(make):
    kernel, x = make("matmul"), lmmc.ones(250, 250)
    compiled, ticks = lmmc.compile(lambda x: kernel(kernel(x, x), x)), []
    assert "opaque" not in str(compiled.graph(x))
    worker, interval = (
        threading.Thread(target=lambda: ticks.append(compiled(x))),
        sys.getswitchinterval(),
    )
    sys.setswitchinterval(100)  # so that only a release of the GIL lets this thread go on
    try:
        worker.start()
        ticks.append("meanwhile")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert isinstance(ticks[0], str) and (ticks[1] == 250**2).all()


def test_backward_gets_a_number_as_a_tensor(make):
    x = lmmc.ones(3, requires_grad=True)
    assert lmmc.autograd.grad(make("running_sum")(x, 2).sum(), x)[0].tolist() == [6, 4, 2]
