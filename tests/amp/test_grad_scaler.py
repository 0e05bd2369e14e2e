"""`GradScaler`."""

import math

import pytest

import lmmc


def train(library, slopes):
    w = library.ones(2, requires_grad=True)
    optimizer = library.optim.SGD([w], lr=0.5)
    scaler = library.amp.GradScaler("cpu", init_scale=8.0, growth_interval=2)
    for step, slope in enumerate(slopes):
        optimizer.zero_grad()
        scaler.scale((w * slope).sum()).backward()
        if step % 2:
            scaler.unscale_(optimizer)
        scaler.step(optimizer)
        scaler.update()
        yield w.tolist(), scaler.state_dict()


def test_steps_and_scales_are_pytorchs(torch):
    slopes = [1.0, 2.0, 3.0, math.inf, math.nan, 1.0, 1e38, 1.0, 1.0]
    assert list(train(lmmc, slopes)) == list(train(torch, slopes))


def test_a_bad_step_is_skipped_and_good_ones_grow_the_scale():
    steps = [(w[0], state["scale"]) for w, state in train(lmmc, [1.0, math.inf, 1.0, 1.0])]
    assert steps == [(0.5, 8), (0.5, 4), (0, 4), (-0.5, 8)]


def test_it_saves_a_gradient_that_float16_would_lose():
    w, x = lmmc.ones(1, 1, requires_grad=True), lmmc.full((1, 1), 2.0**-14)
    scaler = lmmc.GradScaler("cpu")
    with lmmc.autocast("cpu", lmmc.float16):
        loss = (x @ w).float().sum() * 2.0**-14
    scaler.scale(loss).backward()
    scaler.unscale_(lmmc.optim.SGD([w]))
    assert w.grad.item() == 2.0**-28


def test_calls_out_of_order_are_refused():
    scaler, optimizer = lmmc.GradScaler("cpu"), lmmc.optim.SGD([lmmc.ones(1, requires_grad=True)])
    with pytest.raises(lmmc.Error, match="no step"):
        scaler.update()
    scaler.step(optimizer)
    for again in (scaler.step, scaler.unscale_):
        with pytest.raises(lmmc.Error, match="already"):
            again(optimizer)


def test_a_disabled_one_does_nothing_and_its_state_is_refused():
    disabled, enabled, loss = lmmc.cuda.amp.GradScaler(enabled=False), lmmc.GradScaler("cpu"), 1
    assert (disabled.scale(loss), disabled.get_scale(), disabled.update()) == (loss, 1, None)
    with pytest.raises(ValueError, match="that was enabled"):
        enabled.load_state_dict(disabled.state_dict())
    enabled.load_state_dict(lmmc.GradScaler("cpu", 4.0).state_dict())
    assert enabled.get_scale() == 4


def test_a_compiled_function_sees_each_new_scale():
    scaler = lmmc.GradScaler("cpu")
    compiled = lmmc.compile(lambda x: scaler.scale(x))
    for scale in (2.0, 4.0):
        scaler.update(scale)
        assert compiled(lmmc.ones(1)).item() == scale
