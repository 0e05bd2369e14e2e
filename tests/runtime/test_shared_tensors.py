"""Eight threads on the same objects. What has one right answer gets it, and nothing crashes."""

import contextlib
import functools
import itertools
import pickle
import random
import sys
import sysconfig
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lmmc
from lmmc import capi

THREADS = 8


@pytest.fixture
def race(request):
    """Calls `step(thread, rng)` on every thread, over and over. Gives each one's answers."""
    seconds = request.config.getoption("--race-seconds")

    def run(step):
        def repeat(thread):
            rng, answers = random.Random(thread), []
            start.wait()
            deadline = time.monotonic() + seconds
            while len(answers) < 3 or time.monotonic() < deadline:
                answers.append(step(thread, rng))
            return answers

        start = threading.Barrier(THREADS)
        with ThreadPoolExecutor(THREADS) as executor:
            return list(executor.map(repeat, range(THREADS)))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield run
    sys.setswitchinterval(interval)


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="there is a GIL")
def test_no_module_turns_the_gil_on(fresh_python):
    code = """
        import pkgutil

        for module in pkgutil.walk_packages(lmmc.__path__, "lmmc."):
            if not module.name.endswith(("__main__", "liblmmc")):
                __import__(module.name)
        print(sys._is_gil_enabled())
    """
    assert fresh_python(code) == "False"


def test_first_calls_at_once(fresh_python):
    code = """
        import threading
        from concurrent.futures import ThreadPoolExecutor

        def gradient(x):
            (leaf := x.requires_grad_()).exp().log().sum().backward()
            return leaf.grad.sum()

        CALLS = [
            lambda x: x.cumsum(axis=0)[1].sum(),
            lambda x: lmmc.linalg.inv(x).sum(),
            lambda x: lmmc.fft.fft(x).real.sum(),
            lambda x: lmmc.einsum("ij,jk->", x, x),
            lambda x: lmmc.randperm(2).sum() + 1,
            lambda x: lmmc.nn.functional.softmax(x, 0).sum(),
            lambda x: lmmc.compile(lambda x: x.sort().values.sum())(x),
            gradient,
        ]

        def call_all(first):
            start.wait()
            return [round(call(lmmc.eye(2)).item()) for call in CALLS[first:] + CALLS[:first]]

        sys.setswitchinterval(1e-6)
        start = threading.Barrier(8)
        with ThreadPoolExecutor(8) as executor:
            print(*{sum(answers) for answers in executor.map(call_all, [0, 1, 4, 6] * 2)})
    """
    assert fresh_python(code) == str(7 * 2 + 4)


def changes(side):
    def fresh(rng):
        return lmmc.ones(rng.choice([(side, side), (side, side), (side,), (2, 3, 1), (), (0,)]))

    return [
        lambda x, rng: x.resize_(side, side),
        lambda x, rng: x.resize_(rng.randrange(2 * side), side),
        lambda x, rng: x.set_(fresh(rng)),
        lambda x, rng: x.set_(),
        lambda x, rng: x.__init__(side, side),
        lambda x, rng: x.__init__(side, side),
        lambda x, rng: setattr(x, "data", fresh(rng).to(rng.choice([lmmc.float32, lmmc.int8]))),
        lambda x, rng: x.t_(),
        lambda x, rng: x.unsqueeze_(0).squeeze_(),
        lambda x, rng: x.share_memory_(),
        lambda x, rng: lmmc.add(fresh(rng), 1, out=x),
        lambda x, rng: (capi.tensor_destroy(x), time.sleep(0), x.__init__(side, side)),
    ]


GRADIENT_CHANGES = [
    lambda x, rng: x.requires_grad_(),
    lambda x, rng: x.requires_grad_(),
    lambda x, rng: x.detach_(),
    lambda x, rng: x.mul_(lmmc.ones((), requires_grad=True)),
    lambda x, rng: x[1:].add_(lmmc.ones((), requires_grad=True)),
    lambda x, rng: setattr(x, "grad", rng.choice([None, lmmc.ones_like(x)])),
    lambda x, rng: x.register_hook(lmmc.clone).remove(),
    lambda x, rng: x.retain_grad(),
]
USES = [
    lambda x: x + x,
    lambda x: x.mul_(x),
    lambda x: x.T.contiguous(),
    lambda x: x.sum(1),
    lambda x: x.max(1),
    lambda x: lmmc.var_mean(x, 0),
    lambda x: x.cumsum(1),
    lambda x: x @ x,
    lambda x: x.sort(),
    lambda x: x.median(1),
    lambda x: x.softmax(1),
    lambda x: x[1:, ::-1].exp(),
    lambda x: x[x > 0],
    lambda x: x[[1, 0], 1:],
    lambda x: x.__setitem__((slice(None), [0, 1]), 1),
    lambda x: x.gather(1, lmmc.zeros_like(x, dtype=lmmc.int64)),
    lambda x: x.index_add_(0, lmmc.arange(len(x)), x.detach().clone()),
    lambda x: lmmc.cat([x, x]),
    lambda x: x.repeat(2, 1).flip(0).tril().roll(1),
    lambda x: x.nonzero(),
    lambda x: x.normal_(),
    lambda x: lmmc.nn.functional.layer_norm(x, x.shape[1:], x[0]),
    lambda x: lmmc.nn.functional.avg_pool1d(x, 2),
    lambda x: lmmc.linalg.det(x[:3, :3]),
    lambda x: (x.shape, x.stride(), x.base, x.grad_fn, x.grad, x.storage().size(), x.item(0, 0)),
    lambda x: (x[:2].tolist(), next(x.flat, 0), next(iter(x), 0)),
    lambda x: (x.detach().numpy().sum(), memoryview(x).tobytes(), np.from_dlpack(x).sum()),
    lambda x: pickle.dumps(x),
]


@pytest.mark.parametrize("side", [4, 200], ids=["small", "large"])
@pytest.mark.parametrize("mode", ["plain", "gradients", "compiled"])
def test_a_tensor_changes_while_others_use_it(race, mode, side, no_leaks):
    x = lmmc.ones(side, side)
    changers = changes(side) + GRADIENT_CHANGES * (mode == "gradients")
    uses = [lmmc.compile(use, cache_size=2) for use in USES] if mode == "compiled" else USES
    if mode == "compiled":  # and captured
        uses += [lmmc.compile(lambda _, use=use: use(x)) for use in USES]

    def step(thread, rng):
        # Python code that finds another shape than it did a moment ago may fail in any way.
        with contextlib.suppress(Exception):
            if thread < 2:
                rng.choice(changers)(x, rng)
                time.sleep(0)
            elif isinstance(y := rng.choice(uses)(x), lmmc.Tensor) and y.requires_grad:
                y.backward(x if y.shape == x.shape else lmmc.ones_like(y))

    with warnings.catch_warnings(action="ignore"):
        race(step)
    x.__init__(3)
    assert (x + 1).tolist() == [1, 1, 1]
    x.grad = None


def test_an_op_sees_a_tensor_as_it_was_before_a_change_or_after(race):
    states = [lmmc.full((size,), 720_720 // size) for size in (1, 7, 55, 40_040)]
    x = states[0].clone()

    def step(thread, rng):
        return (x.set_(rng.choice(states).clone()) if thread < 2 else x[:] * 1).sum().item()

    assert set(itertools.chain(*race(step))) == {720_720}


@pytest.mark.parametrize("size", [3, 40_000])
def test_backward_through_one_graph_loses_no_gradient(race, size, no_leaks):
    w = lmmc.ones(size, dtype=lmmc.float64, requires_grad=True)
    shared = (w * w)[1:]

    def step(thread, rng):
        (shared.sum() + 2 * w[0]).backward(retain_graph=True)

    turns = sum(map(len, race(step)))
    assert w.grad.tolist() == [2 * turns] * size


def test_backward_races_with_the_freeing_of_its_graph(race, no_leaks):
    w = lmmc.full((3,), 2.0, requires_grad=True)
    latest = [(w * w * w).sum()]

    def step(thread, rng):
        latest[0] = (w * w * w).sum() if thread < 2 else latest[0]
        try:
            assert lmmc.autograd.grad(latest[0], w)[0].tolist() == [12] * 3
        except lmmc.Error as error:
            assert "freed by an earlier backward" in str(error)

    race(step)


def test_each_thread_has_its_own_mode(race):
    w = lmmc.ones(3, requires_grad=True)

    def step(thread, rng):
        mode = rng.choice([lmmc.enable_grad, lmmc.no_grad, lmmc.inference_mode])
        with mode():
            y = w * 2
        assert y.requires_grad == (mode is lmmc.enable_grad)
        assert y.is_inference() == (mode is lmmc.inference_mode)

    race(step)


def test_one_compiled_function_and_one_graph(race, no_leaks):
    weight = lmmc.tensor(3.0)
    compiled = lmmc.compile(lambda x: (x * weight + 1).sum(), cache_size=2)
    graph = compiled.graph(lmmc.ones(40_000))

    def step(thread, rng):
        size = rng.choice([1, 2, 3, 40_000])
        x = lmmc.full((size,), float(thread))
        run = graph if size == 40_000 and thread % 2 else compiled
        assert run(x).item() == size * (3 * thread + 1)

    race(step)


def test_a_list_changes_while_ops_read_it(race, no_leaks):
    x, numbers, tensors = lmmc.ones(3, 3), [1, 1], [lmmc.ones(2)]
    uses = [
        lambda: lmmc.zeros(numbers),
        lambda: lmmc.tensor([numbers, numbers]),
        lambda: x[numbers],
        lambda: x.split(numbers),
        lambda: lmmc.cat(tensors),
        lambda: lmmc.tensor(tensors),
        functools.partial(lmmc.compile(lmmc.stack), tensors),
    ]

    def step(thread, rng):
        if thread < 2:
            numbers[:] = [lmmc.tensor(1), 2, 0][: rng.randrange(4)] * rng.randrange(4)
            tensors[:] = [lmmc.ones(2) for _ in range(rng.randrange(9))]
        else:
            with contextlib.suppress(lmmc.Error, IndexError):
                rng.choice(uses)()

    race(step)
    tensors.clear()


def test_a_capsule_is_taken_once(race, no_leaks):
    serials, latest = itertools.count(1), [lmmc.tensor(0).__dlpack__()]

    def step(thread, rng):
        with contextlib.suppress(ValueError):
            taken = lmmc.from_dlpack(latest[0])
            latest[0] = lmmc.tensor(next(serials)).__dlpack__()
            return taken.item()

    taken = [serial for serial in itertools.chain(*race(step)) if serial is not None]
    assert sorted(taken) == list(range(next(serials) - 1))


def test_one_generator_gives_each_number_once(race):
    def draw(generator):
        return lmmc.rand(5, dtype=lmmc.float64, generator=generator).tolist()

    shared, alone = lmmc.Generator(), lmmc.Generator()
    drawn = sorted(itertools.chain(*race(lambda thread, rng: draw(shared))))
    assert drawn == sorted(draw(alone) for _ in drawn)


@pytest.mark.parametrize(
    ("walk", "number"),
    [
        (lambda x: x.flat, int),
        (lambda x: iter(x.flatten()), int),
        (lambda x: lmmc.nditer(x, x), min),
        (lmmc.ndenumerate, lambda item: item[1] if item[0] == divmod(item[1], 3) else -1),
    ],
    ids=["flat", "rows", "nditer", "ndenumerate"],
)
def test_one_iterator_gives_each_element_once(race, walk, number):
    count = 30_000
    shared = walk(lmmc.arange(count).view(-1, 3).T.contiguous().T)
    taken = race(lambda thread, rng: list(itertools.islice(shared, 50)) or time.sleep(0.01) or [])
    found = itertools.chain(*itertools.chain(*taken), shared)
    assert sorted(map(number, found)) == list(range(count))
