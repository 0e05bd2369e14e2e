"""The layer that reorders channels."""

from __future__ import annotations

from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import Layer, with_settings


@with_settings
class ChannelShuffle(Layer):
    """Interleaves groups of channels."""

    groups: int

    def forward(self, input: Tensor) -> Tensor:
        return F.channel_shuffle(input, self.groups)
