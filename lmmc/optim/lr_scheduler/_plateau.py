"""A schedule that follows a metric."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import SupportsFloat

from lmmc._arguments import as_float, check_choice
from lmmc._errors import invalid
from lmmc._tensor.tensor import Tensor
from lmmc.optim.lr_scheduler._base import LRScheduler, as_epoch, floats_per_group
from lmmc.optim.optimizer import Optimizer


class ReduceLROnPlateau(LRScheduler):
    """Multiplies the rate by `factor` when more than `patience` epochs in a row bring no gain."""

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float | Sequence[float] = 0,
        eps: float = 1e-8,
    ) -> None:
        op = "ReduceLROnPlateau"
        check_choice(op, "mode", mode, ["min", "max"])
        check_choice(op, "threshold_mode", threshold_mode, ["rel", "abs"])
        self.optimizer, self.mode, self.threshold_mode = optimizer, mode, threshold_mode
        self.min_lrs = floats_per_group(op, "min_lr", min_lr, optimizer)
        self.default_min_lr = None if isinstance(min_lr, Sequence) else self.min_lrs[0]
        self.factor = as_float(op, "factor", factor, 0)
        if self.factor >= 1:
            raise invalid(f"{op}: factor must be below 1, not {factor}")
        self.patience = as_epoch(op, "patience", patience)
        self.cooldown = as_epoch(op, "cooldown", cooldown)
        self.threshold, self.eps = as_float(op, "threshold", threshold), as_float(op, "eps", eps)
        self.best = math.inf if mode == "min" else -math.inf
        self.last_epoch = self.num_bad_epochs = 0
        self.cooldown_counter: float = 0
        self._last_lr = self._lrs()

    @property
    def in_cooldown(self) -> bool:
        """Whether the rate fell so lately that bad epochs are not yet counted."""
        return self.cooldown_counter > 0

    def _is_gain(self, metric: float) -> bool:
        is_relative = self.threshold_mode == "rel" and math.isfinite(self.best)
        margin = self.threshold * (abs(self.best) if is_relative else 1)
        return metric < self.best - margin if self.mode == "min" else metric > self.best + margin

    def step(self, metrics: SupportsFloat, epoch: int | None = None) -> None:  # type: ignore[override]
        """Takes this epoch's value of the metric."""
        metric = float(metrics.detach() if isinstance(metrics, Tensor) else metrics)
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self.num_bad_epochs += 1
        if self._is_gain(metric):
            self.best, self.num_bad_epochs = metric, 0
        if self.in_cooldown:
            self.cooldown_counter, self.num_bad_epochs = self.cooldown_counter - 1, 0
        if self.num_bad_epochs > self.patience:
            self._reduce()
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
        self._last_lr = self._lrs()

    def _reduce(self) -> None:
        lrs = self._lrs()
        if len(self.min_lrs) != len(lrs):  # a group has been added
            floor = self.min_lrs if self.default_min_lr is None else self.default_min_lr
            self.min_lrs = floats_per_group("ReduceLROnPlateau", "min_lrs", floor, self.optimizer)
        lower = [max(lr * self.factor, floor) for lr, floor in zip(lrs, self.min_lrs, strict=True)]
        self._set_lrs(
            new if lr - new > self.eps else lr for lr, new in zip(lrs, lower, strict=True)
        )
