"""Layers that turn windows into columns, and back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import Layer, with_settings

if TYPE_CHECKING:
    from lmmc._typing import Sizes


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
