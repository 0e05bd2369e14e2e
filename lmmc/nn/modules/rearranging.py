"""Layers that move elements about."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import (
    Layer,
    with_settings,
)

if TYPE_CHECKING:
    from lmmc._typing import Sizes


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


@with_settings
class Unfold(Layer):
    """The windows of images, each as a column."""

    kernel_size: Sizes
    dilation: Sizes = 1
    padding: Sizes = 0
    stride: Sizes = 1

    def forward(self, input: Tensor) -> Tensor:
        return F.unfold(input, self.kernel_size, self.dilation, self.padding, self.stride)


@with_settings
class Fold(Layer):
    """Adds columns up into images, each at its window."""

    output_size: Sizes
    kernel_size: Sizes
    dilation: Sizes = 1
    padding: Sizes = 0
    stride: Sizes = 1

    def forward(self, input: Tensor) -> Tensor:
        return F.fold(
            input, self.output_size, self.kernel_size, self.dilation, self.padding, self.stride
        )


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


@with_settings
class ChannelShuffle(Layer):
    """Interleaves groups of channels."""

    groups: int

    def forward(self, input: Tensor) -> Tensor:
        return F.channel_shuffle(input, self.groups)
