"""Adagrad, by Duchi, Hazan and Singer."""

from __future__ import annotations

from lmmc._tensor.tensor import Tensor
from lmmc.optim._elementwise import Elementwise, Slots, new_counter, root_plus
from lmmc.optim.optimizer import Group, ParamsT

__all__ = ["Adagrad"]
__dir__ = __all__.copy


class Adagrad(Elementwise):
    """Steps by the gradient over the root of the sum of all its squares so far."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        defaults = dict(
            lr=lr,
            lr_decay=lr_decay,
            weight_decay=weight_decay,
            initial_accumulator_value=initial_accumulator_value,
            eps=eps,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            fused=fused,
        )
        super().__init__(params, defaults)

    def add_param_group(self, param_group: Group) -> None:
        """Also makes the group's state, so that `share_memory` can come before the first step."""
        super().add_param_group(param_group)
        for param in param_group["params"]:
            self.state[param]["step"] = new_counter()
            Slots(param, self.state[param]).get("sum", param_group["initial_accumulator_value"])

    def share_memory(self) -> None:
        """Moves the state into memory that processes share."""
        for state in self.state.values():
            state["step"].share_memory_()
            state["sum"].share_memory_()

    def _update(self, param: Tensor, grad: Tensor, slots: Slots, options: Group) -> None:
        rate = options["lr"] / (1 + (slots.count_step() - 1) * options["lr_decay"])
        total = slots.get("sum", options["initial_accumulator_value"]).addcmul_(grad, grad)
        param.addcdiv_(grad, root_plus(total, options["eps"]), value=-rate)
