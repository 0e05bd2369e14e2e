"""RMSprop, by Hinton, and its centered form, by Graves."""

from __future__ import annotations

from lmmc._tensor.tensor import Tensor
from lmmc.optim._elementwise import Elementwise, Slots, average_squares, root_plus
from lmmc.optim.optimizer import Group, ParamsT

__all__ = ["RMSprop"]
__dir__ = __all__.copy


class RMSprop(Elementwise):
    """Steps by the gradient over the root of its running mean square, or of its variance."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        defaults = dict(
            lr=lr,
            alpha=alpha,
            eps=eps,
            weight_decay=weight_decay,
            momentum=momentum,
            centered=centered,
            capturable=capturable,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
        )
        super().__init__(params, defaults)

    def _update(self, param: Tensor, grad: Tensor, slots: Slots, options: Group) -> None:
        slots.count_step()
        square = average_squares(slots.get("square_avg"), grad, options["alpha"])
        if options["centered"]:
            mean = slots.get("grad_avg").lerp_(grad, 1 - options["alpha"])
            # For a steady gradient, rounding can take the difference below zero.
            square = square.addcmul(mean, mean, value=-1).clamp_(min=0)
        root = root_plus(square, options["eps"])
        if options["momentum"]:
            velocity = slots.get("momentum_buffer").mul_(options["momentum"]).addcdiv_(grad, root)
            param.add_(velocity, alpha=-options["lr"])
        else:
            param.addcdiv_(grad, root, value=-options["lr"])
