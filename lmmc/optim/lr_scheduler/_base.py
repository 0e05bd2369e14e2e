"""The base of schedulers, and those that follow a function of the user's."""

from __future__ import annotations

import types
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from lmmc._arguments import as_count, as_float, check_callable, check_kind, undefined
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_int
from lmmc._tensor.tensor import Tensor
from lmmc.optim.optimizer import Group, Optimizer


def groups_of(op: str, optimizer: Optimizer) -> list[Group]:
    check_kind(op, "optimizer", optimizer, Optimizer, "an Optimizer")
    return optimizer.param_groups


def per_group(op: str, name: str, value: Any, optimizer: Optimizer) -> list[Any]:
    count = len(groups_of(op, optimizer))
    if not isinstance(value, list | tuple):
        return [value] * count
    if len(value) != count:
        raise mismatch(f"{op}: {name} has {len(value)} values, for {count} parameter groups")
    return list(value)


def floats_per_group(op: str, name: str, value: Any, optimizer: Optimizer) -> list[float]:
    return [as_float(op, name, item) for item in per_group(op, name, value, optimizer)]


def as_epoch(op: str, name: str, value: float, least: float = 0) -> float:
    """Programs compute these, as in `0.1 * epochs`, so a float is as good as an int."""
    number = as_float(op, name, value, least, 2**63)
    return int(number) if number.is_integer() else number


def as_last_epoch(op: str, value: int) -> int:
    return as_count(op, "last_epoch", as_int(op, value), -1)


def attributes_of(function: object) -> dict[str, Any] | None:
    """What a checkpoint keeps of a callable object. A function has no state to keep."""
    is_function = isinstance(function, types.FunctionType | types.MethodType)
    return None if is_function or not hasattr(function, "__dict__") else dict(vars(function))


def scheduled_options(group: Group) -> Group:
    momentum = {name: group[name] for name in ("momentum", "betas") if name in group}
    return momentum | {"lr": float(group["lr"])}


class LRScheduler:
    """The base of schedulers. A subclass defines `get_lr`, for the epoch `last_epoch`."""

    _is_initial = False  # whether the step is the one that the constructor takes
    _step_count = 0

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        op = type(self).__name__
        groups = groups_of(op, optimizer)
        self.optimizer = optimizer
        self.last_epoch: Any = as_last_epoch(op, last_epoch)
        for group in groups:
            if last_epoch == -1:
                group.setdefault("initial_lr", float(group["lr"]))
            elif "initial_lr" not in group:
                raise invalid(f"{op}: to resume at last_epoch, each group needs its initial_lr")
        self.base_lrs = [float(group["initial_lr"]) for group in groups]
        if optimizer._as_loaded == []:
            optimizer._as_loaded = list(map(scheduled_options, groups))
        self._is_initial = True
        self.step()
        self._is_initial = False

    def get_lr(self) -> list[float]:
        """Computes each group's next learning rate. `get_last_lr` tells the present ones."""
        raise undefined(self, "get_lr")

    def get_last_lr(self) -> list[float]:
        """Each group's learning rate, as this scheduler last set it."""
        return self._last_lr

    def step(self, epoch: float | None = None) -> None:
        """Goes on to the next epoch, or to the given one. Call it after the optimizer's step."""
        self._step_count += 1
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self._set_lrs(self.get_lr() if epoch is None else self._get_closed_form_lr())

    def _get_closed_form_lr(self) -> list[float]:
        """The rates at `last_epoch`, whatever they were before."""
        return self.get_lr()

    def _restart(self, is_initial: bool) -> None:
        self.last_epoch, self._is_initial = -1, is_initial
        self.step()
        self._is_initial = False

    def _lrs(self) -> list[float]:
        return [float(group["lr"]) for group in self.optimizer.param_groups]

    def _set_lrs(self, lrs: Iterable[float]) -> None:
        """A group that was added later, and so has no rate here, keeps its own."""
        for group, lr in zip(self.optimizer.param_groups, lrs, strict=False):
            if isinstance(group["lr"], Tensor):
                group["lr"].detach().fill_(lr)
            else:
                group["lr"] = lr
        self._last_lr = self._lrs()

    def state_dict(self) -> dict[str, Any]:
        """Every attribute but the optimizer."""
        return {name: value for name, value in vars(self).items() if name != "optimizer"}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Takes what `state_dict` gave. The rates themselves are in the optimizer's state.

        If that was loaded before this scheduler was made, the constructor's step is undone.
        """
        if loaded := self.optimizer._as_loaded:
            self._set_lrs(options["lr"] for options in loaded)
            for group, options in zip(self.optimizer.param_groups, loaded, strict=False):
                group |= options | {"lr": group["lr"]}
            self.optimizer._as_loaded = []
        vars(self).update(state_dict)


class ByFunction(LRScheduler):
    def __init__(
        self,
        optimizer: Optimizer,
        lr_lambda: Callable[[int], float] | Sequence[Callable[[int], float]],
        last_epoch: int = -1,
    ) -> None:
        self.lr_lambdas = per_group(type(self).__name__, "lr_lambda", lr_lambda, optimizer)
        for function in self.lr_lambdas:
            check_callable(type(self).__name__, lr_lambda=function)
        super().__init__(optimizer, last_epoch)

    def _scaled(self, lrs: list[float]) -> list[float]:
        return [
            lr * as_float(type(self).__name__, "lr_lambda's result", function(self.last_epoch))
            for lr, function in zip(lrs, self.lr_lambdas, strict=False)
        ]

    def state_dict(self) -> dict[str, Any]:
        """It leaves out the functions, but keeps the attributes of callable objects."""
        return super().state_dict() | {"lr_lambdas": list(map(attributes_of, self.lr_lambdas))}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Takes what `state_dict` gave, and keeps its own functions."""
        for function, attributes in zip(self.lr_lambdas, state_dict["lr_lambdas"], strict=True):
            if attributes:
                vars(function).update(attributes)
        super().load_state_dict(state_dict | {"lr_lambdas": self.lr_lambdas})


class LambdaLR(ByFunction):
    """The initial rate, times a function of the epoch."""

    def get_lr(self) -> list[float]:
        return self._scaled(self.base_lrs)


class MultiplicativeLR(ByFunction):
    """The previous rate, times a function of the epoch."""

    def get_lr(self) -> list[float]:
        return self._lrs() if self._is_initial else self._scaled(self._lrs())
