"""Schedules that scale the initial rate by a known factor."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

from lmmc._arguments import as_float, as_list
from lmmc.optim.lr_scheduler._base import LRScheduler, as_epoch
from lmmc.optim.optimizer import Optimizer


class Decay(LRScheduler):
    """Each step applies only the change in the factor, so that other changes to a rate last."""

    eta_min = 0.0  # the rate at a factor of zero

    def _factor(self, epoch: float) -> float:
        raise NotImplementedError

    def _scaled(self, lrs: list[float], factor: float) -> list[float]:
        return [self.eta_min + (lr - self.eta_min) * factor for lr in lrs]

    def _get_closed_form_lr(self) -> list[float]:
        return self._scaled(self.base_lrs, self._factor(self.last_epoch))

    def get_lr(self) -> list[float]:
        now = self._factor(self.last_epoch)
        before = self._factor(self.last_epoch - 1) if self.last_epoch else 1
        is_resumed = self._is_initial and self.last_epoch
        if now == before or is_resumed:
            return self._lrs()
        return self._scaled(self._lrs(), now / before) if before else self._get_closed_form_lr()


class StepLR(Decay):
    """Multiplies the rate by `gamma` once in each `step_size` epochs."""

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.step_size = as_epoch("StepLR", "step_size", step_size, 1)
        self.gamma = as_float("StepLR", "gamma", gamma, 0)
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: float) -> float:
        return math.pow(self.gamma, epoch // self.step_size)


class MultiStepLR(Decay):
    """Multiplies the rate by `gamma` at each of the `milestones`."""

    def __init__(
        self,
        optimizer: Optimizer,
        milestones: Iterable[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
    ) -> None:
        milestones = as_list("MultiStepLR", "milestones", milestones)
        self.milestones = Counter(as_epoch("MultiStepLR", "a milestone", at) for at in milestones)
        self.gamma = as_float("MultiStepLR", "gamma", gamma, 0)
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: float) -> float:
        return self.gamma ** sum(count for at, count in self.milestones.items() if at <= epoch)


class ExponentialLR(Decay):
    """Multiplies the rate by `gamma` at every epoch."""

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = as_float("ExponentialLR", "gamma", gamma, 0)
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: float) -> float:
        return math.pow(self.gamma, epoch)


class ConstantLR(Decay):
    """Scales the rate by `factor` for the first `total_iters` epochs."""

    def __init__(
        self,
        optimizer: Optimizer,
        factor: float = 1 / 3,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        self.factor = as_float("ConstantLR", "factor", factor, 0, 1)
        self.total_iters = as_epoch("ConstantLR", "total_iters", total_iters)
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: float) -> float:
        return self.factor if epoch < self.total_iters else 1


class LinearLR(Decay):
    """Scales the rate by a factor that goes evenly from one value to another."""

    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        self.start_factor = as_float("LinearLR", "start_factor", start_factor, 0, 1)
        self.end_factor = as_float("LinearLR", "end_factor", end_factor, 0, 1)
        self.total_iters = as_epoch("LinearLR", "total_iters", total_iters)
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: float) -> float:
        if epoch >= self.total_iters:
            return self.end_factor
        return self.start_factor + (self.end_factor - self.start_factor) * epoch / self.total_iters


class PolynomialLR(Decay):
    """Takes the rate to zero in `total_iters` epochs, as a power of the part that is left."""

    def __init__(
        self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1
    ) -> None:
        self.total_iters = as_epoch("PolynomialLR", "total_iters", total_iters, 1)
        self.power = as_float("PolynomialLR", "power", power, 0)
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: float) -> float:
        return math.pow(max(1 - epoch / self.total_iters, 0), self.power)


class CosineAnnealingLR(Decay):
    """Takes the rate to `eta_min` in `T_max` epochs, along half a period of a cosine."""

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self.T_max = as_epoch("CosineAnnealingLR", "T_max", T_max)
        self.eta_min = as_float("CosineAnnealingLR", "eta_min", eta_min)
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: float) -> float:
        return cosine(epoch / self.T_max) if self.T_max else 1

    def get_lr(self) -> list[float]:
        is_resumed = self._is_initial and self.last_epoch
        return self._get_closed_form_lr() if is_resumed else super().get_lr()


def cosine(progress: float) -> float:
    """It falls from 1 to 0 as `progress` goes from 0 to 1."""
    return (1 + math.cos(math.pi * progress)) / 2
