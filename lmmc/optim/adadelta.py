"""Adadelta, by Zeiler."""

from __future__ import annotations

from lmmc._tensor.tensor import Tensor
from lmmc.optim._elementwise import Elementwise, Slots, average_squares
from lmmc.optim.optimizer import Group, ParamsT

__all__ = ["Adadelta"]
__dir__ = __all__.copy


class Adadelta(Elementwise):
    """Scales the gradient by the recent size of the steps, over its own recent size."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        defaults = dict(
            lr=lr,
            rho=rho,
            eps=eps,
            weight_decay=weight_decay,
            foreach=foreach,
            capturable=capturable,
            maximize=maximize,
            differentiable=differentiable,
        )
        super().__init__(params, defaults)

    def _update(self, param: Tensor, grad: Tensor, slots: Slots, options: Group) -> None:
        slots.count_step()
        rho, eps = options["rho"], options["eps"]
        square, moved = average_squares(slots.get("square_avg"), grad, rho), slots.get("acc_delta")
        delta = (moved + eps).sqrt_() * (square + eps).rsqrt_()
        average_squares(moved, delta.mul_(grad), rho)
        param.add_(delta, alpha=-options["lr"])
