"""The step that is common to optimizers which update each element from its own gradient."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from lmmc import _ops
from lmmc._arguments import as_float, check_flags
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.precision import in_working_precision, working
from lmmc._ops.grad_modes import enable_grad, set_grad_enabled
from lmmc._tensor.dtypes import float64
from lmmc._tensor.tensor import Tensor
from lmmc.optim.optimizer import Group, Optimizer, ParamsT, State

NUMBERS = {"lr", "eps", "weight_decay", "momentum", "dampening", "alpha", "rho", "lr_decay"}
NUMBERS |= {"initial_accumulator_value"}
SLOTS = {"momentum_buffer", "exp_avg", "exp_avg_sq", "max_exp_avg_sq", "square_avg", "grad_avg"}
SLOTS |= {"sum", "acc_delta"}


def as_reals(tensor: Tensor) -> Tensor:
    """The two parts of a complex number are optimized as two parameters."""
    return _ops.view_as_real(tensor) if tensor.is_complex() else tensor


def plain(option: Any) -> Any:
    """The number in a tensor, and the numbers in a pair."""
    if isinstance(option, tuple):
        return tuple(map(plain, option))
    if not isinstance(option, Tensor):
        return option
    if option.requires_grad and _ops.is_grad_enabled():
        raise invalid("step: an option such as lr cannot have a gradient")
    return option.item()


def new_counter(count: float = 0) -> Tensor:
    """In float32 it would stop at 2**24."""
    return _ops.tensor(count, dtype=float64, device="cpu")


def root_plus(squares: Tensor, eps: float) -> Tensor:
    root = squares.sqrt()
    return root + eps if root.requires_grad else root.add_(eps)


def average_squares(average: Tensor, values: Tensor, decay: float) -> Tensor:
    return average.mul_(decay).addcmul_(values, values, value=1 - decay)


class Slots:
    """One parameter's state, as an update sees it: real, and made on first use.

    That of a half type is float32, since there a squared gradient underflows and a slow decay is
    rounded away.
    """

    def __init__(self, param: Tensor, state: State) -> None:
        self.param, self.state = param, state

    def __contains__(self, name: str) -> bool:
        return self.state.get(name) is not None

    def get(self, name: str, initial: float = 0) -> Tensor:
        if name not in self:
            self.state[name] = _ops.empty_like(self.param, dtype=working(self.param.dtype))
            as_reals(self.state[name]).fill_(initial)
        elif _ops.is_grad_enabled():  # an earlier step may have saved it
            self.state[name] = self.state[name].clone()
        return as_reals(self.state[name])

    def count_step(self) -> float:
        if not isinstance(counter := self.state.get("step", 0), Tensor):
            counter = self.state["step"] = new_counter(counter)
        return float(counter.add_(1))


class Elementwise(Optimizer):
    """A subclass gives the rule, as `_update`. `foreach`, `fused` and `capturable` are hints."""

    def __init__(self, params: ParamsT, defaults: dict[str, Any]) -> None:
        op = type(self).__name__
        for name, value in defaults.items():
            if name in NUMBERS:
                as_float(op, name, value, 0, 1 if name == "rho" else math.inf)
            elif name != "betas":
                check_flags(op, **{name: value})
        super().__init__(params, defaults)

    def _has_state(self, options: Group) -> bool:
        return True

    def _update(self, param: Tensor, grad: Tensor, slots: Slots, options: Group) -> None:
        raise NotImplementedError

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Updates each parameter that has a gradient, after calling `closure` for the loss."""
        with enable_grad():
            loss = None if closure is None else closure()
        with set_grad_enabled(bool(self.defaults["differentiable"])):
            for group in self.param_groups:
                options = {name: plain(value) for name, value in group.items()}
                for param in group["params"]:
                    if (grad := param.grad) is not None:
                        self._step_one(param, grad, options)
        return loss

    def _step_one(self, param: Tensor, grad: Tensor, options: Group) -> None:
        has_state = self._has_state(options)
        slots = Slots(param, self.state[param] if has_state else {})
        param, grad = as_reals(param), as_reals(in_working_precision(grad) if has_state else grad)
        if options["maximize"]:
            grad = -grad
        if (decay := options["weight_decay"]) and options.get("decoupled_weight_decay"):
            param.mul_(1 - options["lr"] * decay)
        elif decay:
            grad = grad.add(param, alpha=decay)
        self._update(param, grad, slots, options)

    def _adopt_tensor(self, param: Tensor, value: Tensor, name: object) -> Tensor:
        if name == "step":
            return new_counter(float(value))
        if name not in SLOTS:  # a subclass has added it
            return super()._adopt_tensor(param, value, name)
        if value.shape != param.shape:
            raise mismatch(
                f"load_state_dict: {name} of shape {tuple(value.shape)} does not fit a parameter "
                f"of shape {tuple(param.shape)}"
            )
        return value.to(param.device, working(param.dtype), copy=True)
