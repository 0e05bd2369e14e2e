"""Transposed convolution, and convolution over three axes.

A volume is a batch of slices along the axis that has the fewest taps. Each of those taps makes one
2-d convolution of all the slices that it reaches, and the results are added up.
"""

from __future__ import annotations

from lmmc._errors import invalid, mismatch, unsupported
from lmmc._ops._framework.checks import as_int
from lmmc._ops._framework.precision import working
from lmmc._ops._framework.registry import nn_and_top_function
from lmmc._ops.shape.padding import pad
from lmmc._ops.vision.operands import by_parts, common_dtype, per_axis, spatial_shape
from lmmc._tensor.attributes import contiguous_format
from lmmc._tensor.dispatch.attributes import primitive
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._typing import Sizes


class Slide:
    """How a filter moves along one axis, and how long the input and the result are there."""

    def __init__(self, inputs: int, taps: int, stride: int, padding: int, dilation: int) -> None:
        self.inputs = self.outputs = inputs
        self.taps, self.stride, self.padding, self.dilation = taps, stride, padding, dilation
        self.reach = (taps - 1) * dilation + 1

    def windows_over(self, places: int) -> int:
        return (places + 2 * self.padding - self.reach) // self.stride + 1

    def reached_by(self, tap: int, windows: int, places: int) -> tuple[slice, slice]:
        """The windows in which a tap is not on the padding, and the places that it is on."""
        offset = tap * self.dilation - self.padding
        first = max(-(offset // self.stride), 0)
        count = max(min((places - 1 - offset) // self.stride + 1, windows) - first, 0)
        start = first * self.stride + offset
        return slice(first, first + count), slice(start, start + count * self.stride, self.stride)


class Convolution:
    """The checked settings of one call."""

    def __init__(
        self,
        op: str,
        rank: int,
        input: Tensor,
        weight: Tensor,
        stride: Sizes,
        padding: Sizes,
        dilation: Sizes,
        groups: int,
    ) -> None:
        self.op, self.groups = op, as_int(op, groups)
        self.is_transposed, self.keeps_size = "transpose" in op, False
        if self.groups < 1:
            raise invalid(f"{op}: groups must be positive, not {groups}")
        if weight.ndim != rank + 2:
            raise mismatch(f"{op}: needs a weight of rank {rank + 2}, not {tuple(weight.shape)}")
        settings = (
            spatial_shape(op, input, rank),
            weight.shape[2:],
            per_axis(op, "stride", stride, rank),
            per_axis(op, "padding", padding, rank, 0),
            per_axis(op, "dilation", dilation, rank),
        )
        self.slides = [Slide(*each) for each in zip(*settings, strict=True)]
        self.channels, self.filters = weight.shape[1] * self.groups, weight.shape[0]
        if self.is_transposed:
            self.channels, self.filters = self.filters, self.channels

    def check(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> None:
        sizes = tuple([slide.outputs for slide in self.slides])
        if not weight.numel():
            fault = "the weight is empty"
        elif weight.shape[0] % self.groups:
            fault = "the groups do not divide the weight's first axis"
        elif input.shape[1 - weight.ndim] != self.channels:
            fault = f"the input must have {self.channels} channels"
        elif bias is not None and bias.shape != (self.filters,):
            fault = f"the bias must have shape ({self.filters},), not {tuple(bias.shape)}"
        elif min(sizes) < 1:
            fault = f"the result would have size {sizes}"
        else:
            return
        raise mismatch(
            f"{self.op}: cannot convolve shape {tuple(input.shape)} with weight "
            f"{tuple(weight.shape)} and groups={self.groups}: {fault}"
        )

    def of_planes(self, x: Tensor, weight: Tensor, slides: list[Slide]) -> Tensor:
        if self.is_transposed:  # an output padding of a stride or more makes windows with no input
            missing = [slide.windows_over(slide.outputs) - slide.inputs for slide in slides]
            if any(missing):
                x = pad(x, [margin for count in reversed(missing) for margin in (0, count)])
        rows, columns = slides if len(slides) == 2 else (Slide(1, 1, 1, 0, 1), *slides)
        return primitive(
            "conv_transpose" if self.is_transposed else "conv",
            x,
            weight,
            None,
            channel_axis=x.ndim - len(slides) - 1,
            stride=(rows.stride, columns.stride),
            padding=(rows.padding, columns.padding),
            dilation=(rows.dilation, columns.dilation),
            size=(rows.outputs, columns.outputs),
            groups=self.groups,
            same_padding=self.keeps_size,
        )

    def of_volumes(self, x: Tensor, weight: Tensor) -> Tensor:
        """In any layout."""
        if x.ndim == 4:
            return self.of_volumes(x.unsqueeze(0), weight).squeeze(0)
        axis = min(range(3), key=lambda axis: self.slides[axis].taps)
        slide, others = self.slides[axis], self.slides[:axis] + self.slides[axis + 1 :]
        slices = x.movedim(2 + axis, 0).contiguous()  # so that a run of them is a batch as it lies
        total = x.new_zeros(slide.outputs, len(x), self.filters, *[s.outputs for s in others])
        for tap in range(slide.taps):
            if self.is_transposed:
                sources, targets = slide.reached_by(tap, slide.inputs, slide.outputs)
            else:
                targets, sources = slide.reached_by(tap, slide.outputs, slide.inputs)
            part = total[targets]
            terms = self.of_planes(
                slices[sources].flatten(0, 1), weight.select(2 + axis, tap), others
            )
            part.add_(terms.view(part.shape))
        return total.movedim(0, 2 + axis)

    def of_reals(self, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        dtype, rank = common_dtype(x, weight, bias), len(self.slides)
        if self.is_transposed and not dtype.is_floating_point:
            raise unsupported(self.op, dtype)
        wide = working(dtype) if dtype.is_floating_point else dtype
        x, weight = x.to(wide), weight.to(wide)
        result = self.of_volumes(x, weight) if rank == 3 else self.of_planes(x, weight, self.slides)
        if bias is not None:
            result.add_(bias.to(wide).view(-1, *[1] * rank))
        if result.is_contiguous():
            return result.to(dtype)
        return result.to(dtype, copy=True, memory_format=contiguous_format)

    def __call__(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        self.check(input, weight, bias)
        if common_dtype(input, weight, bias).is_complex:
            return by_parts(self.of_reals, input, weight, bias)
        return self.of_reals(input, weight, bias)

    def pad_to_same_size(self) -> None:
        self.keeps_size = True
        for slide in self.slides:
            if slide.stride != 1 or slide.reach >= 2**32:
                raise invalid(
                    f"{self.op}: padding='same' needs a stride of 1, and must be less than 2**31"
                )
            slide.padding = (slide.reach - 1) // 2  # an odd element goes at the end

    def with_output_padding(self, output_padding: Sizes) -> Convolution:
        extras = per_axis(self.op, "output_padding", output_padding, len(self.slides), 0)
        for slide, extra in zip(self.slides, extras, strict=True):
            if extra >= max(slide.stride, slide.dilation):
                raise invalid(
                    f"{self.op}: output_padding must be less than the stride or the dilation, "
                    f"not {output_padding}"
                )
            spread = (slide.inputs - 1) * slide.stride + slide.reach
            slide.outputs = as_int(self.op, spread - 2 * slide.padding + extra)
        return self


@nn_and_top_function
def conv3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Correlates volumes (N, C, D, H, W) with filters (F, C / groups, KD, KH, KW)."""
    if isinstance(padding, str) and padding not in ("same", "valid"):
        raise invalid(f"conv3d: padding must be 'same', 'valid' or sizes, not {padding!r}")
    margins = 0 if isinstance(padding, str) else padding
    convolution = Convolution("conv3d", 3, input, weight, stride, margins, dilation, groups)
    if isinstance(padding, str) and padding == "same":
        convolution.pad_to_same_size()
    else:
        for slide in convolution.slides:
            slide.outputs = slide.windows_over(slide.inputs)
    return convolution(input, weight, bias)


@nn_and_top_function
def conv_transpose1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    """The adjoint of `conv1d`, for signals (N, C, L) and filters (C, F / groups, K)."""
    adjoint = Convolution("conv_transpose1d", 1, input, weight, stride, padding, dilation, groups)
    return adjoint.with_output_padding(output_padding)(input, weight, bias)


@nn_and_top_function
def conv_transpose2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    """The adjoint of `conv2d`, for images (N, C, H, W) and filters (C, F / groups, KH, KW)."""
    adjoint = Convolution("conv_transpose2d", 2, input, weight, stride, padding, dilation, groups)
    return adjoint.with_output_padding(output_padding)(input, weight, bias)


@nn_and_top_function
def conv_transpose3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    """The adjoint of `conv3d`, for volumes and filters (C, F / groups, KD, KH, KW)."""
    adjoint = Convolution("conv_transpose3d", 3, input, weight, stride, padding, dilation, groups)
    return adjoint.with_output_padding(output_padding)(input, weight, bias)
