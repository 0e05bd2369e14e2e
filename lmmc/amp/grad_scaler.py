"""Scaling a loss, so that its gradients do not underflow in float16."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from math import inf
from typing import Any
from warnings import warn

import lmmc
from lmmc._errors import invalid, wrong_type
from lmmc._ops._framework.checks import as_int, as_real
from lmmc._ops.grad_modes import as_flag
from lmmc._tensor.tensor import Tensor

__all__ = ["GradScaler"]

SCALES = (2.0**-126, 2.0**127)  # float32 holds these, and their reciprocals


def within(name: str, value: Any, low: float, high: float) -> float:
    number = float(as_real("GradScaler", value))
    if not low < number < high:
        raise invalid(f"GradScaler: {name} must be above {low} and below {high}, not {number}")
    return number


class GradScaler:
    """Multiplies a loss by a scale, and divides its gradients by that before an optimizer's step.

    A step whose gradients are not finite is skipped, and the scale shrinks by `backoff_factor`.
    After `growth_interval` good steps in a row, it grows by `growth_factor`.
    """

    def __init__(
        self,
        device: str = "cuda",
        init_scale: float = 65536.0,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        self._enabled = as_flag("GradScaler", enabled)
        if enabled and lmmc.device(device).type == "cuda" and not lmmc.cuda.is_available():
            warn("GradScaler: there is no CUDA device, so scaling is off", stacklevel=2)
            self._enabled = False
        self._scale, self._good_steps = within("init_scale", init_scale, 0, inf), 0
        self.set_growth_factor(growth_factor)
        self.set_backoff_factor(backoff_factor)
        self.set_growth_interval(growth_interval)
        # Since the last update, by optimizer: whether its gradients were finite, on each device.
        self._checks: dict[int, list[Tensor]] = {}
        self._stepped: set[int] = set()

    def scale(self, outputs: Any) -> Any:
        """A tensor times the scale, or the same for each of several."""
        if not self._enabled:
            return outputs
        if isinstance(outputs, Tensor):
            is_half = outputs.dtype is lmmc.float16  # which cannot hold even the first scale
            return (outputs.float() if is_half else outputs) * self._scale
        if not isinstance(outputs, Iterable) or isinstance(outputs, str):
            raise wrong_type("scale", "a Tensor, or several", outputs)
        scaled = map(self.scale, outputs)
        return type(outputs)(scaled) if isinstance(outputs, list | tuple) else scaled

    def unscale_(self, optimizer: Any) -> None:
        """Divides the optimizer's gradients by the scale now, as before clipping them."""
        if not self._enabled:
            return
        if not hasattr(optimizer, "param_groups"):
            raise wrong_type("unscale_", "an optimizer", optimizer)
        if id(optimizer) in self._checks:
            raise invalid("unscale_: these gradients were unscaled already since the last update()")
        groups = optimizer.param_groups
        gradients = [p.grad for group in groups for p in group["params"] if p.grad is not None]
        if any(gradient.dtype is lmmc.float16 for gradient in gradients):
            raise invalid("unscale_: float16 gradients would underflow; keep parameters in float32")
        are_finite = defaultdict(list)
        with lmmc.no_grad():
            for gradient in gradients:
                are_finite[gradient.device].append(gradient.div_(self._scale).isfinite().all())
        self._checks[id(optimizer)] = [lmmc.stack(each).all() for each in are_finite.values()]

    def step(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        """`optimizer.step` on the unscaled gradients, unless one is not finite."""
        if not hasattr(optimizer, "step"):
            raise wrong_type("step", "an optimizer", optimizer)
        if not self._enabled:
            return optimizer.step(*args, **kwargs)
        if kwargs.get("closure") is not None or any(map(callable, args)):
            raise invalid("step: a closure would compute gradients that are not unscaled")
        if id(optimizer) in self._stepped:
            raise invalid("step: this optimizer has stepped already since the last update()")
        if id(optimizer) not in self._checks:
            self.unscale_(optimizer)
        self._stepped.add(id(optimizer))
        return optimizer.step(*args, **kwargs) if all(self._checks[id(optimizer)]) else None

    def update(self, new_scale: float | Tensor | None = None) -> None:
        """Ends an iteration: adjusts the scale by what the steps found, or sets it."""
        if not self._enabled:
            return
        if new_scale is not None:
            number = new_scale.item() if isinstance(new_scale, Tensor) else new_scale
            self._scale = within("new_scale", number, 0, inf)
        elif not self._checks:
            raise invalid("update: there has been no step() since the last update()")
        elif all(map(all, self._checks.values())):
            self._good_steps += 1
            if self._good_steps >= self._growth_interval:
                self._rescale(self._growth_factor)
        else:
            self._rescale(self._backoff_factor)
        self._checks, self._stepped = {}, set()

    def _rescale(self, factor: float) -> None:
        self._good_steps = 0
        if SCALES[0] <= self._scale * factor <= SCALES[1]:
            self._scale *= factor

    def is_enabled(self) -> bool:
        """Whether it scales at all."""
        return self._enabled

    def get_scale(self) -> float:
        """The present scale, which is 1 if scaling is off."""
        return self._scale if self._enabled else 1.0

    def get_growth_factor(self) -> float:
        """What the scale grows by."""
        return self._growth_factor

    def set_growth_factor(self, new_factor: float) -> None:
        """Sets that, to more than 1."""
        self._growth_factor = within("growth_factor", new_factor, 1, inf)

    def get_backoff_factor(self) -> float:
        """What the scale shrinks by."""
        return self._backoff_factor

    def set_backoff_factor(self, new_factor: float) -> None:
        """Sets that, to between 0 and 1."""
        self._backoff_factor = within("backoff_factor", new_factor, 0, 1)

    def get_growth_interval(self) -> int:
        """How many good steps in a row make the scale grow."""
        return self._growth_interval

    def set_growth_interval(self, new_interval: int) -> None:
        """Sets that number."""
        interval = as_int("GradScaler", new_interval)
        self._growth_interval = int(within("growth_interval", interval, 0, inf))

    def state_dict(self) -> dict[str, Any]:
        """Its state, under PyTorch's keys. That is empty if scaling is off."""
        state = {
            "scale": self._scale,
            "growth_factor": self._growth_factor,
            "backoff_factor": self._backoff_factor,
            "growth_interval": self._growth_interval,
            "_growth_tracker": self._good_steps,
        }
        return state if self._enabled else {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Takes up a state that `state_dict` gave, unless scaling is off."""
        if not self._enabled:
            return
        if not isinstance(state_dict, dict) or not state_dict.keys() >= self.state_dict().keys():
            raise invalid("load_state_dict: this is not the state of a GradScaler that was enabled")
        self._scale = within("scale", state_dict["scale"], 0, inf)
        self.set_growth_factor(state_dict["growth_factor"])
        self.set_backoff_factor(state_dict["backoff_factor"])
        self.set_growth_interval(state_dict["growth_interval"])
        self._good_steps = as_int("load_state_dict", state_dict["_growth_tracker"])
