"""Layers that move elements between channels and pixels."""

from __future__ import annotations

from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import Layer, with_settings


@with_settings
class PixelShuffle(Layer):
    """Trades channels for height and width."""

    upscale_factor: int

    def forward(self, input: Tensor) -> Tensor:
        return F.pixel_shuffle(input, self.upscale_factor)


@with_settings
class PixelUnshuffle(Layer):
    """Trades height and width for channels."""

    downscale_factor: int

    def forward(self, input: Tensor) -> Tensor:
        return F.pixel_unshuffle(input, self.downscale_factor)
