"""Adam, by Kingma and Ba."""

from __future__ import annotations

import math
from collections.abc import Sequence

from lmmc._arguments import as_float, check_kind
from lmmc._errors import invalid
from lmmc._tensor.tensor import Tensor
from lmmc.optim._elementwise import Elementwise, Slots, average_squares, root_plus
from lmmc.optim.optimizer import Group, ParamsT

__all__ = ["Adam"]
__dir__ = __all__.copy


class Adam(Elementwise):
    """Steps by the gradient's running mean, over the root of its running mean square."""

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        betas: tuple[float | Tensor, float | Tensor] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        defaults = dict(
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            amsgrad=amsgrad,
            foreach=foreach,
            maximize=maximize,
            capturable=capturable,
            differentiable=differentiable,
            fused=fused,
            decoupled_weight_decay=decoupled_weight_decay,
        )
        super().__init__(params, defaults)
        op = type(self).__name__
        check_kind(op, "betas", betas, Sequence, "a pair")
        if any(as_float(op, "a beta", beta, 0) >= 1 for beta in betas) or len(betas) != 2:
            raise invalid(f"{op}: betas must be two numbers in [0, 1)")

    def _update(self, param: Tensor, grad: Tensor, slots: Slots, options: Group) -> None:
        step, (beta1, beta2) = slots.count_step(), map(float, options["betas"])
        mean = slots.get("exp_avg").lerp_(grad, 1 - beta1)
        square = average_squares(slots.get("exp_avg_sq"), grad, beta2)
        if options["amsgrad"]:
            square = slots.get("max_exp_avg_sq").clamp_(min=square)
        # The square's bias is corrected in the two scalars, which saves a pass.
        correction = math.sqrt(1 - beta2**step)
        rate = options["lr"] * correction / (1 - beta1**step)
        param.addcdiv_(mean, root_plus(square, options["eps"] * correction), value=-rate)
