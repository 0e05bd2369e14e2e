"""Schedules that rise and fall. Each sets the rates from the epoch alone."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

from lmmc._arguments import as_float, check_callable, check_choice, check_flags
from lmmc._errors import invalid
from lmmc.optim.lr_scheduler._base import (
    LRScheduler,
    as_epoch,
    as_last_epoch,
    attributes_of,
    floats_per_group,
)
from lmmc.optim.lr_scheduler._decay import cosine
from lmmc.optim.optimizer import Group, Optimizer


def between(start: float, end: float, part: float) -> float:
    return start + (end - start) * part


def uses_beta(op: str, optimizer: Optimizer) -> bool:
    """Whether the optimizer's momentum is the first of its `betas`."""
    if not {"momentum", "betas"} & optimizer.defaults.keys():
        raise invalid(
            f"{op}: {type(optimizer).__name__} has no momentum; pass cycle_momentum=False"
        )
    return "betas" in optimizer.defaults


def set_momentum(group: Group, momentum: float, use_beta1: bool) -> None:
    group |= {"betas": (momentum, *group["betas"][1:])} if use_beta1 else {"momentum": momentum}


def start_groups(optimizer: Optimizer, last_epoch: int, **options: list[float]) -> None:
    """A run that is resumed keeps the values that its groups were saved with."""
    for name, values in options.items():
        for group, value in zip(optimizer.param_groups, values, strict=True):
            if last_epoch == -1 or name not in group:
                group[name] = value


class CosineAnnealingWarmRestarts(LRScheduler):
    """Cosine annealing that restarts after `T_0` epochs, each time for `T_mult` times as long."""

    def __init__(
        self,
        optimizer: Optimizer,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0.0,
        last_epoch: int = -1,
    ) -> None:
        op = "CosineAnnealingWarmRestarts"
        self.T_0, self.T_mult = as_epoch(op, "T_0", T_0, 1), as_epoch(op, "T_mult", T_mult, 1)
        self.eta_min = as_float(op, "eta_min", eta_min)
        super().__init__(optimizer, last_epoch)

    def step(self, epoch: float | None = None) -> None:
        """Goes on by one epoch, or to the given one, which may have a fraction."""
        epoch = self.last_epoch + 1 if epoch is None else as_epoch("step", "epoch", epoch)
        self.T_cur, self.T_i = epoch % self.T_0 if self.T_mult == 1 else epoch, self.T_0
        while self.T_cur >= self.T_i:
            self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult
        super().step(math.floor(epoch))

    def get_lr(self) -> list[float]:
        return [between(self.eta_min, lr, cosine(self.T_cur / self.T_i)) for lr in self.base_lrs]


class CyclicLR(LRScheduler):
    """Takes the rate up to `max_lr` and back in a triangle wave, and the momentum the other way."""

    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: float | Sequence[float],
        max_lr: float | Sequence[float],
        step_size_up: int = 2000,
        step_size_down: int | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        cycle_momentum: bool = True,
        base_momentum: float | Sequence[float] = 0.8,
        max_momentum: float | Sequence[float] = 0.9,
        last_epoch: int = -1,
    ) -> None:
        op = "CyclicLR"
        base_lrs = floats_per_group(op, "base_lr", base_lr, optimizer)
        self.max_lrs = floats_per_group(op, "max_lr", max_lr, optimizer)
        up = as_epoch(op, "step_size_up", step_size_up, 1)
        down = up if step_size_down is None else as_epoch(op, "step_size_down", step_size_down)
        self.total_size, self.step_ratio = up + down, up / (up + down)
        check_choice(op, "scale_mode", scale_mode, ["cycle", "iterations"])
        if scale_fn is None:
            check_choice(op, "mode", mode, ["triangular", "triangular2", "exp_range"])
            scale_mode = "iterations" if mode == "exp_range" else "cycle"
        else:
            check_callable(op, scale_fn=scale_fn)
        self.mode, self.scale_mode, self._scale_fn_custom = mode, scale_mode, scale_fn
        self.gamma = as_float(op, "gamma", gamma, 0)
        self.base_momentums = floats_per_group(op, "base_momentum", base_momentum, optimizer)
        self.max_momentums = floats_per_group(op, "max_momentum", max_momentum, optimizer)
        check_flags(op, cycle_momentum=cycle_momentum)
        self.cycle_momentum = cycle_momentum
        self.use_beta1 = cycle_momentum and uses_beta(op, optimizer)
        start_groups(optimizer, as_last_epoch(op, last_epoch), initial_lr=base_lrs)
        super().__init__(optimizer, last_epoch)

    def scale_fn(self, x: float) -> float:
        """The wave's height, at a count of cycles or of steps."""
        if self._scale_fn_custom is not None:
            return as_float("CyclicLR", "scale_fn's result", self._scale_fn_custom(x))
        if self.mode == "exp_range":
            return math.pow(self.gamma, x)
        return math.pow(0.5, x - 1) if self.mode == "triangular2" else 1

    def get_lr(self) -> list[float]:
        cycles, part = divmod(self.last_epoch / self.total_size, 1)
        ratio = self.step_ratio
        height = part / ratio if part <= ratio else (1 - part) / (1 - ratio)
        height *= self.scale_fn(int(cycles) + 1 if self.scale_mode == "cycle" else self.last_epoch)
        if self.cycle_momentum:
            ends = self.max_momentums, self.base_momentums
            for group, high, low in zip(self.optimizer.param_groups, *ends, strict=False):
                set_momentum(group, between(high, low, height), self.use_beta1)
        return [between(*ends, height) for ends in zip(self.base_lrs, self.max_lrs, strict=True)]

    def state_dict(self) -> dict[str, Any]:
        """It leaves out `scale_fn`, but keeps its attributes if it is a callable object."""
        return super().state_dict() | {"_scale_fn_custom": attributes_of(self._scale_fn_custom)}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Takes what `state_dict` gave, and keeps its own `scale_fn`."""
        if attributes := state_dict.get("_scale_fn_custom"):
            vars(self._scale_fn_custom).update(attributes)
        super().load_state_dict(state_dict | {"_scale_fn_custom": self._scale_fn_custom})


class OneCycleLR(LRScheduler):
    """Takes the rate up to `max_lr` once and then far down, and the momentum the other way."""

    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: float | Sequence[float],
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: float | Sequence[float] = 0.85,
        max_momentum: float | Sequence[float] = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        op = "OneCycleLR"
        given = dict(total_steps=total_steps, epochs=epochs, steps_per_epoch=steps_per_epoch)
        counts = {name: as_epoch(op, name, n, 1) for name, n in given.items() if n is not None}
        if total_steps is None and len(counts) < 2:
            raise invalid(f"{op}: it needs total_steps, or both epochs and steps_per_epoch")
        self.total_steps = counts.get("total_steps") or math.prod(counts.values())
        check_flags(op, cycle_momentum=cycle_momentum, three_phase=three_phase)
        rise = as_float(op, "pct_start", pct_start, 0, 1) * self.total_steps - 1
        # The step at which each group's rate and momentum have the options of these names.
        self._turns = [(0.0, "initial_lr", "max_momentum"), (rise, "max_lr", "base_momentum")]
        self._turns += [(2 * rise, "initial_lr", "max_momentum")] if three_phase else []
        self._turns += [(self.total_steps - 1, "min_lr", "max_momentum")]
        check_choice(op, "anneal_strategy", anneal_strategy, ["cos", "linear"])
        self._anneal_func_type = anneal_strategy
        first = as_float(op, "div_factor", div_factor, math.ulp(0))
        final = as_float(op, "final_div_factor", final_div_factor, math.ulp(0))
        peaks = floats_per_group(op, "max_lr", max_lr, optimizer)
        self.cycle_momentum = cycle_momentum
        self.use_beta1 = cycle_momentum and uses_beta(op, optimizer)
        start_groups(
            optimizer,
            as_last_epoch(op, last_epoch),
            initial_lr=[peak / first for peak in peaks],
            max_lr=peaks,
            min_lr=[peak / first / final for peak in peaks],
            max_momentum=floats_per_group(op, "max_momentum", max_momentum, optimizer),
            base_momentum=floats_per_group(op, "base_momentum", base_momentum, optimizer),
        )
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        if self.last_epoch > self.total_steps:
            raise invalid(f"OneCycleLR: it was made for only {self.total_steps} steps")
        # The step after the last batch would overshoot, to a rate that may be negative.
        now = min(self.last_epoch, self.total_steps - 1)
        start, end = next(pair for pair in itertools.pairwise(self._turns) if now <= pair[1][0])
        part = (now - start[0]) / (end[0] - start[0]) if end[0] != start[0] else 1
        part = 1 - cosine(part) if self._anneal_func_type == "cos" else part
        for group in self.optimizer.param_groups if self.cycle_momentum else ():
            set_momentum(group, between(group[start[2]], group[end[2]], part), self.use_beta1)
        return [between(g[start[1]], g[end[1]], part) for g in self.optimizer.param_groups]
