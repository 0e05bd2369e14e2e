"""Layers that merge and split axes."""

from __future__ import annotations

from collections.abc import Sequence

from lmmc._tensor.tensor import Tensor
from lmmc.nn.modules._layer import Layer, with_settings


@with_settings
class Flatten(Layer):
    """Merges a run of axes, by default all but the first."""

    start_dim: int = 1
    end_dim: int = -1

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_dim, self.end_dim)


@with_settings
class Unflatten(Layer):
    """Splits an axis into several."""

    dim: int
    unflattened_size: Sequence[int]

    def forward(self, input: Tensor) -> Tensor:
        return input.unflatten(self.dim, self.unflattened_size)
