"""Putting the results of a max pool back in their places."""

from __future__ import annotations

from math import prod

from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_ints
from lmmc._ops._framework.registry import nn_function
from lmmc._ops.vision.operands import per_axis, pool_window, spatial_shape
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._typing import Shape, Sizes


def max_unpool(
    rank: int,
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None,
    padding: Sizes,
    output_size: Shape | None,
) -> Tensor:
    op = f"max_unpool{rank}d"
    shape = spatial_shape(op, input, rank)
    if indices.shape != input.shape:
        raise mismatch(
            f"{op}: indices of shape {tuple(indices.shape)} do not fit {tuple(input.shape)}"
        )
    kernel, steps = pool_window(op, rank, kernel_size, stride)
    axes = zip(shape, kernel, steps, per_axis(op, "padding", padding, rank, 0), strict=True)
    sizes = usual = tuple([(n - 1) * step + taps - 2 * margin for n, taps, step, margin in axes])
    if output_size is not None:
        if not isinstance(output_size, (list, tuple)):
            raise wrong_type(op, "a list or tuple of ints as output_size", output_size)
        sizes = as_ints(op, output_size)[-rank:]
        if not rank <= len(output_size) <= rank + 2 or any(
            abs(given - size) >= step for given, size, step in zip(sizes, usual, steps, strict=True)
        ):
            raise invalid(f"{op}: output_size {output_size} is not within a stride of {usual}")
    if min(sizes) < 0:
        raise invalid(f"{op}: the result would have size {sizes}")
    planes = input.new_zeros(*input.shape[:-rank], prod(sizes))
    return planes.scatter_(-1, indices.flatten(-rank), input.flatten(-rank)).unflatten(-1, sizes)


@nn_function
def max_unpool1d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    output_size: Shape | None = None,
) -> Tensor:
    """Zeros, with the values of `max_pool1d` at its indices."""
    return max_unpool(1, input, indices, kernel_size, stride, padding, output_size)


@nn_function
def max_unpool2d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    output_size: Shape | None = None,
) -> Tensor:
    """Zeros, with the values of `max_pool2d` at its indices."""
    return max_unpool(2, input, indices, kernel_size, stride, padding, output_size)


@nn_function
def max_unpool3d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    output_size: Shape | None = None,
) -> Tensor:
    """Zeros, with the values of `max_pool3d` at its indices."""
    return max_unpool(3, input, indices, kernel_size, stride, padding, output_size)
