"""A weight as lengths times directions, by a hook. `parametrizations` has the newer form."""

from __future__ import annotations

from typing import Any

import lmmc
from lmmc._arguments import typechecked
from lmmc._ops._framework.checks import as_axis
from lmmc._tensor.tensor import Tensor
from lmmc.nn.modules.module import Module
from lmmc.nn.parameter import Parameter
from lmmc.nn.utils._weights import WeightHook, weight_of


def lengths_of(weight: Tensor, dim: int | None) -> Tensor:
    """Of the slices along an axis. As in PyTorch, both None and -1 mean the whole tensor."""
    if dim is None or dim == -1:
        return lmmc.linalg.vector_norm(weight)
    kept = as_axis("weight_norm", dim, weight.ndim)
    others = [axis for axis in range(weight.ndim) if axis != kept]
    return lmmc.linalg.vector_norm(weight, dim=others, keepdim=True) if others else weight.abs()


def with_lengths(directions: Tensor, lengths: Tensor, dim: int | None) -> Tensor:
    """A slice of zeros, such as an embedding's padding row, stays zero."""
    present = lengths_of(directions, dim)
    return directions * (lengths / present.masked_fill(present == 0, 1))


class WeightNorm(WeightHook):
    suffixes = ("g", "v")

    def __init__(self, name: str, dim: int | None) -> None:
        super().__init__(name)
        self.dim = dim

    def compute(self, module: Module, is_training: bool) -> Tensor:
        lengths, directions = self.parts(module)
        return with_lengths(directions, lengths, self.dim)


@typechecked
def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Any:
    """Learns the weight as `weight_g`, the lengths of its slices along `dim`, and `weight_v`."""
    weight = weight_of("weight_norm", module, name)
    parts = [Parameter(x, weight.requires_grad) for x in (lengths_of(weight, dim), weight)]
    hook = WeightNorm(name, dim)
    hook.attach("weight_norm", module, *parts)
    hook(module, ())
    return module


@typechecked
def remove_weight_norm(module: Module, name: str = "weight") -> Any:
    """Makes the weight an ordinary parameter again, with its present value."""
    WeightNorm.remove("remove_weight_norm", module, name)
    return module
