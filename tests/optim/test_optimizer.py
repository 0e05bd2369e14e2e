"""Groups, state and hooks."""

import pickle

import pytest

import lmmc
from lmmc import optim


def leaf(*shape):
    x = lmmc.ones(shape, requires_grad=True)
    x.grad = lmmc.ones(shape)
    return x


def test_groups_have_their_own_options_and_names():
    a, b, c = leaf(1), leaf(1), leaf(1)
    optimizer = optim.SGD([{"params": [("a", a)], "lr": 0.5}, {"params": [("b", b)]}], lr=0.25)
    optimizer.add_param_group({"params": iter([("c", c)]), "maximize": True})
    optimizer.step()
    assert [a.item(), b.item(), c.item()] == [0.5, 0.75, 1.25]
    saved = optimizer.state_dict()
    assert saved["state"] == {}
    found = [(group["param_names"], group["params"]) for group in saved["param_groups"]]
    assert found == [(["a"], [0]), (["b"], [1]), (["c"], [2])]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        (lambda x: x, "an iterable of tensors"),
        (lambda x: iter([]), "empty parameter list"),
        (lambda x: [x * 2], "non-leaf"),
        (lambda x: [x, 1], "only tensors"),
        (lambda x: [{"params": {x}}], "order"),
        (lambda x: [{"params": x}, {"params": x}], "more than one"),
        (lambda x: [x, ("y", leaf(1))], "names"),
    ],
)
def test_bad_parameters_are_refused(params, message):
    with pytest.raises(lmmc.Error, match=f"^Adam: .*{message}"):
        optim.Adam(params(leaf(2)))


@pytest.mark.parametrize("others", [[leaf(3)], [leaf(2), leaf(2)]])
def test_a_checkpoint_that_does_not_fit_changes_nothing(others):
    other, optimizer = optim.Adam(others, lr=1), optim.Adam([leaf(2)])
    other.step()
    before = optimizer.state_dict()
    with pytest.raises(ValueError, match="^load_state_dict: .*not (fit|match)"):
        optimizer.load_state_dict(other.state_dict())
    assert optimizer.state_dict() == before


def test_an_old_checkpoint_loads():
    x = leaf(2)
    optimizer = optim.AdamW([x])
    state = {"step": 2**24, "exp_avg": lmmc.ones(2).double(), "exp_avg_sq": lmmc.ones(2)}
    optimizer.load_state_dict({"state": {71: state}, "param_groups": [{"params": [71], "lr": 0.5}]})
    optimizer.step()
    assert x.tolist() == pytest.approx([1 - 0.005 - 0.5] * 2)
    assert optimizer.state[x]["step"].item() == 2**24 + 1
    assert optimizer.state[x]["exp_avg"].dtype == lmmc.float32


def test_zero_grad():
    x = leaf(2)
    optimizer = optim.SGD([x])
    x.grad = x * 2
    optimizer.zero_grad(set_to_none=False)
    assert x.grad.tolist() == [0, 0] and not x.grad.requires_grad
    optimizer.zero_grad()
    assert x.grad is None


def test_step_hooks_run_once_and_are_not_pickled():
    class Logged(optim.SGD):
        def step(self, closure=None):
            events.append("step")
            return super().step(closure)

    events, optimizer = [], Logged([leaf(1)])
    optimizer.register_step_pre_hook(lambda self, args, kwargs: (args, {"closure": lambda: 7}))
    with optimizer.register_step_post_hook(lambda *_: events.append("after")):
        assert optimizer.step() == 7
    optimizer.step()
    assert events == ["step", "after", "step"]

    plain = optim.Adam([leaf(1)])
    plain.register_step_post_hook(lambda *_: None)
    plain.step()
    twin = pickle.loads(pickle.dumps(plain))
    assert twin.state[twin.param_groups[0]["params"][0]]["step"] == 1


def test_state_dict_hooks():
    events, optimizer = [], optim.SGD([leaf(1)])
    optimizer.register_state_dict_pre_hook(lambda _: events.append(2))
    optimizer.register_state_dict_pre_hook(lambda _: events.append(1), prepend=True)
    optimizer.register_state_dict_post_hook(lambda _, saved: {"wrapped": saved})
    optimizer.register_load_state_dict_pre_hook(lambda _, saved: saved["wrapped"])
    optimizer.register_load_state_dict_post_hook(lambda _: events.append(3))
    optimizer.load_state_dict(optimizer.state_dict())
    assert events == [1, 2, 3]


def test_the_state_of_a_users_optimizer_follows_its_parameter():
    x = leaf(2)
    optimizer = optim.Optimizer([x], {})
    state = {"step": lmmc.tensor(3), "past": [lmmc.ones(5).double()], "mask": lmmc.ones(2).bool()}
    optimizer.load_state_dict({"state": {0: state}, "param_groups": [{"params": [0]}]})
    step, (past,), mask = optimizer.state[x].values()
    assert (step.dtype, past.dtype, mask.dtype) == (lmmc.int64, lmmc.float32, lmmc.bool)


def test_adagrad_shares_its_state():
    optimizer = optim.Adagrad([x := leaf(2)])
    optimizer.share_memory()
    optimizer.step()
    assert all(value.is_shared() for value in optimizer.state[x].values())
