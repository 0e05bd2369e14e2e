"""Convolution, as products with the unfolded windows; pooling; and resampling."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod
from struct import pack, unpack
from typing import Any

from lmmc._gpu.kernels.call import SCRATCH_ELEMENTS, Call, counter_along
from lmmc._gpu.kernels.matmul import multiply
from lmmc._gpu.launching import Walk, launch
from lmmc._tensor.dtypes import float32, float64
from lmmc._tensor.tensor import Tensor

Pair = tuple[int, ...]
WAYS = (
    "average padded adaptive nearest exact linear corners".split()
)  # as conv_options.pxd has them


def as_images(x: Tensor, channel_axis: int) -> Tensor:
    """With a batch, and with two spatial axes."""
    x = x if channel_axis else x.unsqueeze(0)
    return x if x.ndim == 4 else x.unsqueeze(2)


def geometry(images: Tensor, windows: Pair, taps: Pair, attributes: dict[str, Any]) -> list[Any]:
    """The arguments that the kernels of conv.cl end with."""
    planes = Walk([*images.shape[:2], 1, 1], images)
    slides = attributes["stride"], attributes["padding"], attributes["dilation"]
    return [planes, images.shape[2:], images.stride()[2:], windows, taps, *slides]


class Convolution:
    """The three tensors of a convolution, one of which is to be found from the others."""

    def __init__(
        self, call: Call, images: Tensor, filters: Tensor, results: Tensor, **attributes: Any
    ) -> None:
        self.dtype, self.attributes, groups = call.dtype, attributes, attributes["groups"]
        self.images, results = (as_images(x, attributes["channel_axis"]) for x in (images, results))
        self.windows, self.taps = results.shape[2:], as_images(filters, 1).shape[2:]
        self.filters = filters.reshape(groups, len(filters) // groups, -1)
        self.results = results.reshape(len(results), *self.filters.shape[:2], prod(self.windows))

    def batches(self) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Some of the images and of the results, with room for those images' windows."""
        groups, rows, depth = self.filters.shape
        area = self.results.size(-1)
        step = max(SCRATCH_ELEMENTS // (groups * depth * max(area, rows)), 1)
        for first in range(0, len(self.images), step):
            images, results = self.images[first : first + step], self.results[first : first + step]
            yield (
                images,
                results,
                images.new_empty(len(images), groups, depth, area, dtype=self.dtype),
            )

    def launch(self, name: str, threads: int, columns: Tensor, images: Tensor) -> None:
        layout = geometry(images, self.windows, self.taps, self.attributes)
        launch(name, threads, columns, images, *layout, T=self.dtype)


def conv(call: Call, x: Tensor, weight: Tensor, bias: Tensor | None, **attributes: Any) -> None:
    job = Convolution(call, x, weight, call.out, **attributes)
    for images, results, columns in job.batches():
        job.launch("unfold", columns.numel(), columns, images)
        sums = results if results.dtype is call.dtype else columns.new_empty(results.shape)
        multiply(job.filters, columns, sums, call.dtype)
        if bias is not None:
            sums += bias.to(call.dtype).reshape(*job.filters.shape[:2], 1)
        results.copy_(sums)


def conv_transpose(call: Call, output: Tensor, weight: Tensor, **attributes: Any) -> None:
    job = Convolution(call, call.out, weight, output, **attributes)
    for images, results, columns in job.batches():
        multiply(job.filters.mT, results, columns, call.dtype)
        job.launch("fold", images.numel(), columns, images)


def conv_weight(call: Call, x: Tensor, output: Tensor, **attributes: Any) -> None:
    job = Convolution(call, x, call.out, output, **attributes)
    total = x.new_zeros(job.filters.shape, dtype=float64)
    for images, results, columns in job.batches():
        job.launch("unfold", columns.numel(), columns, images)
        each = columns.new_empty(len(images), *total.shape)
        multiply(results, columns.mT, each, call.dtype)
        total += each.sum(0, dtype=float64)
    job.filters.copy_(total)


def max_pool(call: Call, x: Tensor, channel_axis: int, kernel: Pair, **attributes: Any) -> None:
    images, out = as_images(x, channel_axis), as_images(call.out, channel_axis)
    layout, locates = geometry(images, out.shape[2:], kernel, attributes), call.op == "argmax_pool"
    launch("max_pool", out.numel(), out, images, *layout, T=call.dtype, LOCATES=locates)


def scale_for(way: str, given: float, inputs: int, outputs: int, is_single: bool) -> float:
    """Inputs for each output, rounded as on the CPU."""
    if way == "corners":
        return (inputs - 1) / max(outputs - 1, 1)
    scale = inputs / outputs if not given or (way == "linear" and inputs == outputs) else given
    rounds = is_single and way != "linear" and max(inputs, outputs) <= 1 << 23
    return unpack("f", pack("f", scale))[0] if rounds else scale


def resample(call: Call, x: Tensor, channel_axis: int, method: int, **attributes: Any) -> None:
    """An axis at a time, in the order that leaves less between them."""
    if not x.numel():
        call.out.zero_()
        return
    way, is_adjoint = WAYS[method], call.op == "resample_transpose"
    axes = sorted(range(channel_axis + 1, x.ndim), key=lambda a: call.out.size(a) / x.size(a))
    divisor = attributes["divisor"]
    for axis in axes:
        side, shape = axis - x.ndim, list(x.shape)
        shape[axis] = call.out.size(axis)
        out = call.out if axis == axes[-1] else x.new_empty(shape, dtype=float64)
        sizes = (shape[axis], x.size(axis)) if is_adjoint else (x.size(axis), shape[axis])
        window = [attributes[name][side] for name in ("kernel", "stride", "padding")]
        if way not in ("average", "padded"):
            given = attributes["scale"][side]
            setting = scale_for(way, given, sizes[0], sizes[1], call.dtype is float32)
        elif divisor and out is not call.out:  # this axis borrows a power of two, to stay in range
            setting = 2.0 ** window[0].bit_length()
            divisor /= setting
        else:
            setting = divisor
        elements = Walk(shape, out, x.narrow(axis, 0, 1), counter_along(axis, x.ndim))
        arguments = out, x, elements, x.stride(axis), sizes, window, setting
        launch("resample", out.numel(), *arguments, T=call.dtype, WAY=way, ADJOINT=is_adjoint)
        x = out


RUNNERS: dict[str, Callable[..., None]] = {
    "conv": conv,
    "conv_transpose": conv_transpose,
    "conv_weight": conv_weight,
    "max_pool argmax_pool": max_pool,
    "resample resample_transpose": resample,
}
