"""The update rules, against PyTorch's and against their formulas."""

import copy
import math
import warnings

import pytest

import lmmc
from lmmc import optim
from lmmc.testing import assert_close

ELEMENTWISE = ["SGD", "Adam", "AdamW", "RMSprop", "Adagrad", "Adadelta"]
NAMES = [*ELEMENTWISE, "LBFGS"]
MORE_OPTIONS = {
    "Adam": [
        {"decoupled_weight_decay": True, "weight_decay": 0.2, "betas": (0.5, 0.7), "eps": 0.1}
    ],
    "LBFGS": [{"history_size": 2}, {"max_eval": 3}, {"max_iter": 1}],
}


@pytest.fixture(scope="module")
def optim_db(torch):
    with warnings.catch_warnings(action="ignore"):
        from torch.testing._internal.common_optimizers import optim_db
    return {info.optim_cls.__name__: info for info in optim_db}


def converted(library, value):
    if isinstance(value, dict):
        return {key: converted(library, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(converted(library, item) for item in value)
    if hasattr(value, "requires_grad"):
        return library.from_dlpack(value.detach()).clone().requires_grad_(value.requires_grad)
    return value


def start(dtype=lmmc.float64):
    lmmc.manual_seed(0)
    return [
        lmmc.randn(shape, dtype=dtype, requires_grad=True) for shape in [(3, 4), (4,), (), (2,)]
    ]


def train(optimizer, steps):
    """The last parameter never gets a gradient."""
    w, b, c, _ = params = optimizer.param_groups[0]["params"]

    def closure():
        optimizer.zero_grad()
        loss = ((w * b + c - 1).abs() ** 2).mean() + (w.abs() ** 4).mean() + b.abs().cosh().sum()
        loss.backward()
        return loss

    return converted(lmmc, [[optimizer.step(closure) for _ in range(steps)], params])


@pytest.mark.parametrize("dtype", ["float64", "complex128", "float32"])
@pytest.mark.parametrize("name", NAMES)
def test_optim_db(torch, optim_db, name, dtype):
    samples = [sample.kwargs for sample in optim_db[name].optim_inputs_func(device="cpu")]
    for options in samples + MORE_OPTIONS.get(name, []):
        options = options | (
            {"max_iter": min(options.get("max_iter", 5), 5)} if name == "LBFGS" else {}
        )
        params = start(getattr(lmmc, dtype))
        theirs = getattr(torch.optim, name)(converted(torch, params), **options)
        ours = getattr(optim, name)(params, **converted(lmmc, options))
        steps, tolerance = 2 if name == "LBFGS" else 5, 1e-4 if dtype == "float32" else 1e-7
        assert_close(train(ours, steps), train(theirs, steps), rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("name", NAMES)
def test_the_refusals_of_optim_db(torch, optim_db, name):
    for case in optim_db[name].optim_error_inputs_func(device="cpu", dtype=torch.float32):
        given = case.optimizer_error_input
        if "betas" in given.kwargs and "Tensor" in case.error_regex or "foreach" in given.kwargs:
            continue  # lmmc has no such limits
        twins = {}

        def shared(value, twins=twins):
            if isinstance(value, torch.Tensor):
                return twins.setdefault(value, converted(lmmc, value))
            if isinstance(value, dict):
                return {key: shared(item) for key, item in value.items()}
            return type(value)(map(shared, value)) if isinstance(value, list | tuple) else value

        params = start() if given.params is None else shared(given.params)
        with pytest.raises(case.error_type, match=f"^{name}: "):
            getattr(optim, name)(params, **shared(given.kwargs))


@pytest.mark.parametrize("to_lmmc", [True, False])
@pytest.mark.parametrize("name", NAMES)
def test_a_checkpoint_crosses_to_the_other_library(torch, name, to_lmmc):
    first, second = (torch, lmmc) if to_lmmc else (lmmc, torch)
    options = {
        "SGD": {"momentum": 0.9},
        "Adam": {"amsgrad": True},
        "RMSprop": {"centered": True, "momentum": 0.5},
        "LBFGS": {"max_iter": 3},
    }.get(name, {})
    saver = getattr(first.optim, name)(converted(first, start()), lr=0.1, **options)
    _, params = train(saver, 2)
    loader = getattr(second.optim, name)(converted(second, params))
    assert loader.defaults.keys() == saver.defaults.keys()
    loader.load_state_dict(converted(second, saver.state_dict()))
    assert repr(loader) == repr(saver)
    assert_close(train(loader, 2), train(saver, 2))


@pytest.mark.any_device
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("SGD", 1 - 0.1 * 2),
        ("Adam", 1 - 0.1),
        ("AdamW", 1 - 0.1 * 0.01 - 0.1),
        ("RMSprop", 1 - 0.1 * 2 / math.sqrt(0.01 * 4)),
        ("Adagrad", 1 - 0.1),
        ("Adadelta", 1 - 0.1 * 2 * math.sqrt(1e-6 / (0.4 + 1e-6))),
    ],
)
def test_the_first_step(name, expected):
    x = lmmc.ones(3, requires_grad=True)
    x.grad = lmmc.full((3,), 2.0)
    getattr(optim, name)([x], lr=lmmc.tensor(0.1)).step()
    assert x.tolist() == pytest.approx([expected] * 3, abs=1e-6)
    assert x.grad.tolist() == [2, 2, 2]


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_a_step_on_meta(name):
    x = lmmc.ones(3, device="meta", requires_grad=True)
    x.grad = lmmc.ones_like(x)
    optimizer = getattr(optim, name)([x])
    optimizer.step()
    assert all(value.is_meta for key, value in optimizer.state[x].items() if key != "step")


@pytest.mark.parametrize("dtype", [lmmc.float16, lmmc.bfloat16])
def test_a_half_type_neither_underflows_nor_stalls(dtype):
    x = lmmc.ones(3, dtype=dtype, requires_grad=True)
    x.grad = lmmc.tensor([0, 1e-4, 1], dtype=dtype)
    optimizer = optim.Adam([x], lr=0.25)
    optimizer.step()
    assert x.tolist() == [1, 0.75, 0.75]
    optimizer.load_state_dict(optimizer.state_dict())
    optimizer.zero_grad(set_to_none=False)
    optimizer.step()
    assert optimizer.state[x]["exp_avg_sq"][2].item() == pytest.approx(0.001 * 0.999)


def test_centered_rmsprop_survives_a_steady_gradient():
    x = lmmc.zeros(200, requires_grad=True)
    x.grad = lmmc.linspace(0.1, 3, 200)
    optimizer = optim.RMSprop([x], alpha=0.6, centered=True)
    for _ in range(60):
        optimizer.step()
    assert x.isfinite().all()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *[(name, {}) for name in ELEMENTWISE],
        ("SGD", {"momentum": 0.9, "nesterov": True}),
        ("SGD", {"momentum": 0.9, "dampening": 0.5}),
        ("Adam", {"amsgrad": True}),
        ("RMSprop", {"centered": True, "momentum": 0.5}),
    ],
)
def test_steps_can_be_differentiated(name, options):
    def stepped(origin, *grads):
        x = origin.clone()
        optimizer = getattr(optim, name)([x], 0.1, weight_decay=0.1, differentiable=True, **options)
        for x.grad in grads:
            optimizer.step()
        return x

    lmmc.manual_seed(0)
    inputs = [lmmc.randn(2, dtype=lmmc.float64, requires_grad=True) for _ in range(3)]
    assert lmmc.autograd.gradcheck(stepped, inputs)


def minimize(library, function, origin, **options):
    x = library.tensor(origin, dtype=library.float64, requires_grad=True)
    optimizer, visited = library.optim.LBFGS([x], **options), []

    def closure():
        optimizer.zero_grad()
        visited.append(x.tolist())
        (loss := function(x)).backward()
        return loss

    optimizer.step(closure)
    return x.tolist(), visited


def rosenbrock(x):
    return (1 - x[0]) ** 2 + 100 * (x[1] - x[0] ** 2) ** 2


@pytest.mark.parametrize("search", [None, "strong_wolfe"])
def test_lbfgs_finds_a_minimum(search):
    found, _ = minimize(lmmc, rosenbrock, [-1.2, 1], max_iter=100, line_search_fn=search)
    assert found == pytest.approx([1, 1], abs=1e-4)


@pytest.mark.parametrize("lr", [1e-3, 1, 30])
def test_the_line_search_tries_the_points_that_pytorch_does(torch, lr):
    ours, theirs = (
        minimize(library, rosenbrock, [-1.2, 1], lr=lr, max_eval=200, line_search_fn="strong_wolfe")
        for library in (lmmc, torch)
    )
    assert_close(ours, theirs, rtol=1e-6, atol=1e-6)


def test_the_line_search_backs_away_from_nan():
    options = {"lr": 100, "line_search_fn": "strong_wolfe", "max_iter": 100}
    found, visited = minimize(lmmc, lambda x: (x - x.log()).sum(), [5.0], **options)
    assert visited[1][0] < 0 and found == pytest.approx([1], abs=1e-3)


@pytest.mark.parametrize("name", NAMES)
def test_a_copy_goes_on_alike_and_apart(name):
    original = getattr(optim, name)(start())
    _, params = train(original, 1)
    loaded = getattr(optim, name)(params)
    loaded.load_state_dict(original.state_dict())
    copied, expected = copy.deepcopy(original), train(original, 1)
    assert_close(train(loaded, 1), expected, rtol=0, atol=0)
    assert_close(train(copied, 1), expected, rtol=0, atol=0)
