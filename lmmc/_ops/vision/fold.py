"""Between images and the columns that hold their windows."""

from __future__ import annotations

from math import prod

from lmmc import _ops
from lmmc._errors import mismatch
from lmmc._ops._framework.registry import nn_function
from lmmc._ops.shape.padding import pad
from lmmc._ops.vision.operands import per_axis, spatial_shape
from lmmc._tensor.attributes import contiguous_format
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._ops.vision.operands import Ints
    from lmmc._typing import Sizes


class Windows:
    """Those of an image of one size."""

    def __init__(
        self,
        op: str,
        size: Ints,
        kernel_size: Sizes,
        dilation: Sizes,
        padding: Sizes,
        stride: Sizes,
    ) -> None:
        self.kernel = per_axis(op, "kernel_size", kernel_size, 2)
        self.dilation = per_axis(op, "dilation", dilation, 2)
        self.padding = per_axis(op, "padding", padding, 2, 0)
        self.stride = per_axis(op, "stride", stride, 2)
        self.padded = [size[i] + 2 * self.padding[i] for i in range(2)]
        self.reach = [(self.kernel[i] - 1) * self.dilation[i] + 1 for i in range(2)]
        self.counts = [(self.padded[i] - self.reach[i]) // self.stride[i] + 1 for i in range(2)]
        if min(self.counts) < 1:
            raise mismatch(
                f"{op}: the window {self.kernel} at dilation {self.dilation} is larger than "
                f"size {size} with padding {self.padding}"
            )

    def of(self, padded: Tensor) -> Tensor:
        """A view whose last axes are the two of the taps, and then the two of the windows."""
        for reach, step in zip(self.reach, self.stride, strict=True):
            padded = padded.unfold(-2, reach, step)
        return padded[..., :: self.dilation[0], :: self.dilation[1]].movedim((-2, -1), (-4, -3))


@nn_function
def unfold(
    input: Tensor, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> Tensor:
    """The L windows of images (N, C, H, W), as columns (N, C * KH * KW, L)."""
    size = spatial_shape("unfold", input, 2)
    windows = Windows("unfold", size, kernel_size, dilation, padding, stride)
    rows, columns = windows.padding
    padded = pad(input, (columns, columns, rows, rows)) if rows or columns else input
    return windows.of(padded).clone(memory_format=contiguous_format).flatten(-5, -3).flatten(-2)


@nn_function
def fold(
    input: Tensor,
    output_size: Sizes,
    kernel_size: Sizes,
    dilation: Sizes = 1,
    padding: Sizes = 0,
    stride: Sizes = 1,
) -> Tensor:
    """The adjoint of `unfold`: images in which each element is the sum of its copies."""
    size = per_axis("fold", "output_size", output_size, 2)
    windows = Windows("fold", size, kernel_size, dilation, padding, stride)
    taps, count = prod(windows.kernel), prod(windows.counts)
    if spatial_shape("fold", input, 1) != (count,) or input.shape[-2] % taps:
        raise mismatch(
            f"fold: needs columns of shape (N, C * {taps}, {count}), not {tuple(input.shape)}"
        )
    places = _ops.arange(prod(windows.padded), device=input.device)
    terms = input.unflatten(-2, (input.shape[-2] // taps, taps)).flatten(-2)
    sums = input.new_zeros(*terms.shape[:-1], len(places))
    sums.index_add_(-1, windows.of(places.view(windows.padded)).flatten(), terms)
    images = sums.unflatten(-1, windows.padded)
    rows, columns = windows.padding
    return images.narrow(-2, rows, size[0]).narrow(-1, columns, size[1]).contiguous()
