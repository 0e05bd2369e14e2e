"""Schedules that are made of others."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from lmmc._arguments import check_kind
from lmmc._errors import invalid, mismatch
from lmmc.optim.lr_scheduler._base import LRScheduler, as_epoch, as_last_epoch
from lmmc.optim.lr_scheduler._decay import Decay
from lmmc.optim.lr_scheduler._plateau import ReduceLROnPlateau
from lmmc.optim.optimizer import Optimizer


class Composite(LRScheduler):
    def __init__(self, optimizer: Optimizer | None, schedulers: Sequence[LRScheduler]) -> None:
        op = type(self).__name__
        check_kind(op, "schedulers", schedulers, list | tuple, "a list")
        if not schedulers:
            raise invalid(f"{op}: it needs at least one scheduler")
        for scheduler in schedulers:
            check_kind(op, "a scheduler", scheduler, LRScheduler, "an LRScheduler")
            optimizer = scheduler.optimizer if optimizer is None else optimizer
            if scheduler.optimizer is not optimizer:
                raise invalid(f"{op}: all the schedulers must belong to its optimizer")
            if isinstance(scheduler, ReduceLROnPlateau):
                raise invalid(f"{op}: it has no metric to give to a ReduceLROnPlateau")
        self.optimizer, self._schedulers = schedulers[0].optimizer, list(schedulers)
        self._last_lr = self._lrs()

    def state_dict(self) -> dict[str, Any]:
        """Its own state, and that of each of its schedulers."""
        states = [scheduler.state_dict() for scheduler in self._schedulers]
        return super().state_dict() | {"_schedulers": states}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Takes what `state_dict` gave."""
        for scheduler, state in zip(self._schedulers, state_dict["_schedulers"], strict=True):
            scheduler.load_state_dict(state)
        super().load_state_dict(state_dict | {"_schedulers": self._schedulers})


class ChainedScheduler(Composite):
    """Steps all of the schedulers at each epoch, so that their effects multiply."""

    def __init__(
        self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None = None
    ) -> None:
        super().__init__(optimizer, schedulers)

    def step(self) -> None:  # type: ignore[override]
        """Goes on to the next epoch."""
        for scheduler in self._schedulers:
            scheduler.step()
        self._last_lr = self._lrs()

    def _restart(self, is_initial: bool) -> None:
        for scheduler in self._schedulers:
            scheduler._restart(is_initial)
        self._last_lr = self._lrs()


class SequentialLR(Composite):
    """Follows one scheduler after another, and starts the next one afresh at each milestone."""

    def __init__(
        self,
        optimizer: Optimizer,
        schedulers: Sequence[LRScheduler],
        milestones: Sequence[int],
        last_epoch: int = -1,
    ) -> None:
        op = "SequentialLR"
        super().__init__(optimizer, schedulers)
        check_kind(op, "milestones", milestones, Sequence, "a list")
        self._milestones = [as_epoch(op, "a milestone", at) for at in milestones[: len(schedulers)]]
        if len(self._milestones) != len(schedulers) - 1:
            raise mismatch(f"{op}: {len(schedulers)} schedulers need one milestone fewer")
        if self._milestones != sorted(self._milestones):
            raise invalid(f"{op}: the milestones must ascend")
        epoch = as_last_epoch(op, last_epoch) + 1
        self._reset_lrs()  # making the schedulers has applied the first step of each
        self._restart(True)
        if epoch:
            self._jump_to(epoch)

    def _reset_lrs(self) -> None:
        self._set_lrs(group["initial_lr"] for group in self.optimizer.param_groups)

    def _jump_to(self, epoch: int) -> None:
        turn = bisect_right(self._milestones, epoch)
        if isinstance(self._schedulers[turn], Composite):
            raise invalid("SequentialLR: resume nested schedulers with load_state_dict")
        self._schedulers[turn].step(epoch - [0, *self._milestones][turn])
        self.last_epoch, self._last_lr = epoch, self._lrs()

    def step(self) -> None:  # type: ignore[override]
        """Goes on to the next epoch."""
        self.last_epoch += 1
        scheduler = self._schedulers[bisect_right(self._milestones, self.last_epoch)]
        if self.last_epoch and self.last_epoch not in self._milestones:
            scheduler.step()
        else:
            if self.last_epoch and isinstance(scheduler, Decay | Composite):
                self._reset_lrs()
            scheduler._restart(self._is_initial)
        self._last_lr = self._lrs()
