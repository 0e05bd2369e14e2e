"""Stochastic gradient descent."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid
from lmmc._tensor.tensor import Tensor
from lmmc.optim._elementwise import Elementwise, Slots
from lmmc.optim.optimizer import Group, ParamsT

__all__ = ["SGD"]
__dir__ = __all__.copy


class SGD(Elementwise):
    """Steps against the gradient, or against its running sum if there is `momentum`."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float | Tensor = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        defaults = dict(
            lr=lr,
            momentum=momentum,
            dampening=dampening,
            weight_decay=weight_decay,
            nesterov=nesterov,
            maximize=maximize,
            foreach=foreach,
            differentiable=differentiable,
            fused=fused,
        )
        super().__init__(params, defaults)
        if nesterov and (dampening or not momentum):
            raise invalid("SGD: nesterov needs a momentum, and no dampening")

    def _has_state(self, options: Group) -> bool:
        return bool(options["momentum"])

    def _update(self, param: Tensor, grad: Tensor, slots: Slots, options: Group) -> None:
        if momentum := options["momentum"]:
            is_first = "momentum_buffer" not in slots
            velocity = slots.get("momentum_buffer")
            if is_first or not options["dampening"]:
                _ops.add(grad, velocity, alpha=momentum, out=velocity)
            else:
                velocity.mul_(momentum).add_(grad, alpha=1 - options["dampening"])
            grad = grad.add(velocity, alpha=momentum) if options["nesterov"] else velocity
        param.add_(grad, alpha=-options["lr"])
