"""Learning rates, against PyTorch's and against their formulas."""

import copy
import math
import re

import pytest

import lmmc
from lmmc.optim import lr_scheduler

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:torch", "ignore:Detected call")

SCHEDULES = [
    "LambdaLR(o, [lambda e: 1 / (e + 1), lambda e: 0.9**e])",
    "MultiplicativeLR(o, lambda e: 0.9)",
    "StepLR(o, 3, 0.5)",
    "MultiStepLR(o, [0, 2, 5, 5, 11], 0.5)",
    "ConstantLR(o)",
    "LinearLR(o, 0.5, 0, 8)",
    "ExponentialLR(o, 0.8)",
    "PolynomialLR(o, 9, 2)",
    "CosineAnnealingLR(o, 4, 0.01)",
    "CosineAnnealingWarmRestarts(o, 3, eta_min=0.01)",
    "CosineAnnealingWarmRestarts(o, 2, 2)",
    "CyclicLR(o, 0.01, [0.1, 0.2], 2, 3)",
    "CyclicLR(o, 0.01, 0.1, 2, mode='triangular2', cycle_momentum=False)",
    "CyclicLR(o, 0.01, 0.1, 3, mode='exp_range', gamma=0.9)",
    "CyclicLR(o, 0.01, 0.1, 2, scale_fn=lambda x: 1 / x)",
    "OneCycleLR(o, [1, 2], 20)",
    "OneCycleLR(o, 1, epochs=3, steps_per_epoch=6, anneal_strategy='linear', three_phase=True)",
    "ChainedScheduler([LinearLR(o), StepLR(o, 2), CosineAnnealingLR(o, 30, 0.001)])",
    "SequentialLR(o, [LinearLR(o, 0.1), CosineAnnealingLR(o, 6), ConstantLR(o, 0.5, 2)], [3, 8])",
    "SequentialLR(o, [ExponentialLR(o, 0.5), MultiplicativeLR(o, lambda e: 0.9)], [3])",
    "SequentialLR(o, [ConstantLR(o), CosineAnnealingWarmRestarts(o, 3)], [2])",
    "SequentialLR(o, [ChainedScheduler([LinearLR(o), StepLR(o, 2)]), StepLR(o, 2)], [5])",
    "ReduceLROnPlateau(o, patience=1, cooldown=2, min_lr=[0.002, 0])",
    "ReduceLROnPlateau(o, 'max', 0.5, 0, 0.5, 'abs', eps=0.01)",
]


def optimizer_in(library, name="SGD", lr=0.1):
    groups = [{"params": [library.ones(1)]}, {"params": [library.ones(1)], "lr": 0.5}]
    return getattr(library.optim, name)(groups, lr=lr)


def made(library, text, name="SGD"):
    return eval(text, vars(library.optim.lr_scheduler) | {"o": optimizer_in(library, name)})


def run(scheduler, epochs):
    """Every rate and momentum on the way."""
    found = []
    for epoch in epochs:
        groups = scheduler.optimizer.param_groups
        found += [*scheduler.get_last_lr(), *(group["lr"] for group in groups)]
        found += [group["betas"][0] if "betas" in group else group["momentum"] for group in groups]
        scheduler.step(*[2 + math.sin(epoch)] * hasattr(scheduler, "patience"))
    return found


@pytest.mark.parametrize("name", ["SGD", "Adam"])
@pytest.mark.parametrize("text", SCHEDULES)
def test_a_schedule_is_pytorchs(torch, text, name):
    expected = run(made(torch, text, name), range(16))
    assert run(made(lmmc, text, name), range(16)) == pytest.approx(expected, rel=1e-12, abs=1e-15)


def resume(saver, loader):
    run(saver, range(4))
    loader.load_state_dict(copy.deepcopy(saver.state_dict()))
    loader.optimizer.load_state_dict(saver.optimizer.state_dict())
    assert run(loader, range(4, 16)) == pytest.approx(run(saver, range(4, 16)))


@pytest.mark.parametrize("text", SCHEDULES)
def test_a_schedule_resumes(text):
    resume(made(lmmc, text), made(lmmc, text))


@pytest.mark.parametrize("text", SCHEDULES)
def test_a_checkpoint_crosses_both_ways(torch, text):
    resume(made(torch, text), made(lmmc, text))
    resume(made(lmmc, text), made(torch, text))


@pytest.mark.parametrize("text", [t for t in SCHEDULES if not re.search("Chain|Reduce|, Multi", t)])
def test_last_epoch_resumes_from_the_optimizers_state(text):
    saver, optimizer = made(lmmc, text), optimizer_in(lmmc)
    run(saver, range(6))
    optimizer.load_state_dict(saver.optimizer.state_dict())
    loader = eval(text[:-1] + ", last_epoch=5)", vars(lr_scheduler) | {"o": optimizer})
    assert run(loader, range(8)) == pytest.approx(run(saver, range(8)))


@pytest.mark.parametrize(
    ("text", "factors"),
    [
        ("StepLR(o, 2, 0.5)", [1, 1, 0.5, 0.5, 0.25]),
        ("LinearLR(o, 0, 1, 2)", [0, 0.5, 1, 1, 1]),
        ("ConstantLR(o, 0, 2)", [0, 0, 1, 1, 1]),
        ("CosineAnnealingLR(o, 2)", [1, 0.5, 0, 0.5, 1]),
        (
            "OneCycleLR(o, 0.1, 4, pct_start=0.25, anneal_strategy='linear')",
            [1, 2 / 3, 1 / 3, 0, 0],
        ),
        (
            "SequentialLR(o, [StepLR(o, 9), ChainedScheduler([ConstantLR(o, 0.5)])], [2])",
            [1, 1, 0.5, 0.5, 0.5],
        ),
    ],
)
def test_known_rates(text, factors):
    scheduler = made(lmmc, text)
    found = run(scheduler, range(4))[::6] + scheduler.get_last_lr()[:1]
    assert found == pytest.approx([0.1 * factor for factor in factors], abs=1e-6)


def test_an_epoch_can_be_given():
    scheduler = made(lmmc, "CosineAnnealingWarmRestarts(o, 2, 2)")
    scheduler.step(3.5)
    assert scheduler.get_last_lr()[0] == pytest.approx(0.05 * (1 + math.cos(math.pi * 1.5 / 4)))
    scheduler = made(lmmc, "StepLR(o, 2)")
    scheduler.step(5)
    assert scheduler.get_last_lr() == pytest.approx([0.001, 0.005])


def test_a_tensor_rate_is_updated_in_place():
    lr = lmmc.tensor(1.0)
    scheduler = lr_scheduler.LambdaLR(optimizer_in(lmmc, lr=lr), lambda epoch: 0.5**epoch)
    run(scheduler, range(2))
    assert lr.item() == 0.25


def test_a_negative_metric_can_plateau():
    scheduler = made(lmmc, "ReduceLROnPlateau(o, patience=1)")
    for _ in range(3):
        scheduler.step(lmmc.tensor(-1.0, requires_grad=True))
    assert scheduler.get_last_lr() == pytest.approx([0.01, 0.05])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("StepLR(o, 0)", "step_size"),
        ("StepLR(o, 1, last_epoch=3)", "initial_lr"),
        ("LambdaLR(o, [abs])", "2 parameter groups"),
        ("OneCycleLR(o, 1, epochs=2)", "total_steps"),
        ("[s.step() for s in [OneCycleLR(o, 1, 3)] * 4]", "only 3 steps"),
        ("SequentialLR(o, [StepLR(o, 1)], [1])", "milestone"),
        ("ChainedScheduler([ReduceLROnPlateau(o)])", "metric"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message):
        made(lmmc, text)


@pytest.mark.parametrize("name", ["SGD", "Adam"])
@pytest.mark.parametrize("text", SCHEDULES)
def test_the_optimizer_may_be_loaded_before_the_scheduler_is_made(text, name):
    first, optimizer = made(lmmc, text, name), optimizer_in(lmmc, name)
    run(first, range(7))
    optimizer.load_state_dict(first.optimizer.state_dict())
    second = eval(text, vars(lr_scheduler) | {"o": optimizer})
    second.load_state_dict(copy.deepcopy(first.state_dict()))
    assert run(second, range(7, 12)) == run(first, range(7, 12))


def test_loaded_rates_do_not_come_back_after_a_step():
    optimizer = optimizer_in(lmmc)
    optimizer.load_state_dict(optimizer.state_dict())
    scheduler = lr_scheduler.ExponentialLR(optimizer, 0.5)
    optimizer.step(), scheduler.step()
    scheduler.load_state_dict(scheduler.state_dict())
    assert optimizer.param_groups[0]["lr"] == 0.05
