"""Convolutions, plain and transposed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from lmmc._arguments import typechecked
from lmmc._errors import invalid, mismatch
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import (
    check_axes,
    check_positive,
    fill_by_fan,
    listed,
    new_parameter,
    shown,
)
from lmmc.nn.modules.lazy import LazyModuleMixin
from lmmc.nn.modules.module import Module
from lmmc.nn.modules.utils import _ntuple

if TYPE_CHECKING:
    from lmmc._typing import Device, DType, Sizes


PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


class _ConvNd(Module):
    _rank: ClassVar[int]
    _convolve: ClassVar[Callable[..., Tensor]]

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes,
        padding: Sizes | str,
        dilation: Sizes,
        transposed: bool,
        output_padding: Sizes,
        groups: int,
        bias: bool,
        padding_mode: str,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        op, for_each_axis = self._get_name(), _ntuple(self._rank)
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size, self.stride = for_each_axis(kernel_size), for_each_axis(stride)
        self.padding: Any = padding if isinstance(padding, str) else for_each_axis(padding)
        self.dilation, self.output_padding = for_each_axis(dilation), for_each_axis(output_padding)
        self.transposed, self.padding_mode = transposed, padding_mode
        check_positive(self, groups=groups)
        if padding_mode not in PADDING_MODES[: 1 if transposed else None]:
            raise invalid(f"{op}: it has no padding mode {padding_mode!r}")
        if isinstance(padding, str) and padding not in ("same", "valid"):
            raise invalid(f"{op}: the padding must be sizes, 'same' or 'valid', not {padding!r}")
        if padding == "same" and set(self.stride) != {1}:
            raise invalid(f"{op}: the padding 'same' needs a stride of 1")
        self.weight = new_parameter(self._weight_shape(in_channels), device, dtype)
        self.register_parameter("bias", new_parameter((out_channels,), device, dtype, bias))
        self.reset_parameters()

    def _weight_shape(self, in_channels: int) -> tuple[int, ...]:
        if in_channels % self.groups or self.out_channels % self.groups:
            counts = f"{in_channels} and {self.out_channels} channels"
            raise invalid(f"{self._get_name()}: {counts} are not divisible by {self.groups} groups")
        whole, split = (in_channels, self.out_channels)[:: 1 if self.transposed else -1]
        return whole, split // self.groups, *self.kernel_size

    def reset_parameters(self) -> None:
        fill_by_fan(math.prod(self.weight.shape[1:]), self.weight, self.bias)

    def extra_repr(self) -> str:
        zeros, ones = (0,) * self._rank, (1,) * self._rank
        usual = {"padding": zeros, "dilation": ones, "output_padding": zeros, "groups": 1}
        return listed(
            self.in_channels,
            self.out_channels,
            shown(self, "kernel_size", "stride", **usual),
            "bias=False" * (self.bias is None),
            shown(self, padding_mode="zeros"),
        )


class _Conv(_ConvNd):
    @typechecked
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes | str = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        window = kernel_size, stride, padding, dilation
        super().__init__(
            in_channels, out_channels, *window, False, 0, groups, bias, padding_mode, device, dtype
        )

    @property
    def _reversed_padding_repeated_twice(self) -> list[int]:
        """The padding, as `pad` takes it."""
        if self.padding == "same":
            totals = [
                step * (size - 1)
                for step, size in zip(self.dilation, self.kernel_size, strict=True)
            ]
        else:
            totals = [0] * self._rank if self.padding == "valid" else [2 * n for n in self.padding]
        return [width for total in totals[::-1] for width in (total // 2, total - total // 2)]

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding = self.padding
        if self.padding_mode != "zeros":
            input = F.pad(input, self._reversed_padding_repeated_twice, self.padding_mode)
            padding = 0
        return self._convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    @typechecked
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes = 0,
        output_padding: Sizes = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Sizes = 1,
        padding_mode: str = "zeros",
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        window = kernel_size, stride, padding, dilation, True, output_padding
        super().__init__(
            in_channels, out_channels, *window, groups, bias, padding_mode, device, dtype
        )

    def _padding_to_reach(self, input: Tensor, output_size: Sequence[int]) -> list[int]:
        op, rank = self._get_name(), self._rank
        check_axes(self, input, rank + 1, rank + 2)
        if len(output_size) not in (rank, input.ndim):
            raise mismatch(f"{op}: output_size needs {rank} or {input.ndim} sizes")
        extras = []
        for axis in range(-rank, 0):
            stride, reach = self.stride[axis], self.dilation[axis] * (self.kernel_size[axis] - 1)
            least = (input.shape[axis] - 1) * stride - 2 * self.padding[axis] + reach + 1
            if not least <= output_size[axis] < least + stride:
                sizes = f"from {least} to {least + stride - 1}, not {output_size[axis]}"
                raise mismatch(f"{op}: the output's size on axis {axis} must be {sizes}")
            extras.append(output_size[axis] - least)
        return extras

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        """`output_size` chooses among the sizes that a stride leaves open."""
        extra: Sequence[int] = self.output_padding
        if output_size is not None:
            extra = self._padding_to_reach(input, output_size)
        window = self.stride, self.padding, extra, self.groups, self.dilation
        return self._convolve(input, self.weight, self.bias, *window)


class _LazyConvXdMixin(LazyModuleMixin, _ConvNd):
    def __init__(self, out_channels: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(0, out_channels, *args, **kwargs)
        self._forget_shapes()

    def initialize_parameters(self, input: Tensor, *args: Any, **kwargs: Any) -> None:
        check_axes(self, input, self._rank + 1, self._rank + 2)
        shape = self._weight_shape(input.shape[-self._rank - 1])
        self._materialize(weight=shape, bias=(self.out_channels,))
        rows, columns = self.weight.shape[:2]
        self.in_channels = rows if self.transposed else columns * self.groups


class Conv1d(_Conv):
    """Correlates signals (N, C, L) with learnt filters."""

    _rank, _convolve = 1, staticmethod(F.conv1d)


class Conv2d(_Conv):
    """Correlates images (N, C, H, W) with learnt filters."""

    _rank, _convolve = 2, staticmethod(F.conv2d)


class Conv3d(_Conv):
    """Correlates volumes (N, C, D, H, W) with learnt filters."""

    _rank, _convolve = 3, staticmethod(F.conv3d)


class ConvTranspose1d(_ConvTransposeNd):
    """The transpose of a Conv1d, whose stride enlarges its input."""

    _rank, _convolve = 1, staticmethod(F.conv_transpose1d)


class ConvTranspose2d(_ConvTransposeNd):
    """The transpose of a Conv2d, whose stride enlarges its input."""

    _rank, _convolve = 2, staticmethod(F.conv_transpose2d)


class ConvTranspose3d(_ConvTransposeNd):
    """The transpose of a Conv3d, whose stride enlarges its input."""

    _rank, _convolve = 3, staticmethod(F.conv_transpose3d)


class LazyConv1d(_LazyConvXdMixin, Conv1d):
    """A Conv1d that takes `in_channels` from its first input."""

    cls_to_become = Conv1d


class LazyConv2d(_LazyConvXdMixin, Conv2d):
    """A Conv2d that takes `in_channels` from its first input."""

    cls_to_become = Conv2d


class LazyConv3d(_LazyConvXdMixin, Conv3d):
    """A Conv3d that takes `in_channels` from its first input."""

    cls_to_become = Conv3d


class LazyConvTranspose1d(_LazyConvXdMixin, ConvTranspose1d):
    """A ConvTranspose1d that takes `in_channels` from its first input."""

    cls_to_become = ConvTranspose1d


class LazyConvTranspose2d(_LazyConvXdMixin, ConvTranspose2d):
    """A ConvTranspose2d that takes `in_channels` from its first input."""

    cls_to_become = ConvTranspose2d


class LazyConvTranspose3d(_LazyConvXdMixin, ConvTranspose3d):
    """A ConvTranspose3d that takes `in_channels` from its first input."""

    cls_to_become = ConvTranspose3d
