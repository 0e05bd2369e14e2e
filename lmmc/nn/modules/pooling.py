"""Pools, which reduce each window of signals, images or volumes to one value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from lmmc._errors import invalid
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import (
    Layer,
    listed,
    shown,
    with_settings,
)
from lmmc.nn.modules.utils import _ntuple

if TYPE_CHECKING:
    from lmmc._typing import Sizes


class _Pool(Layer):
    """Its settings are the arguments of its function, by name."""

    _pool: ClassVar[Callable[..., Any]]

    def forward(self, input: Tensor) -> Any:
        return self._pool(input, **{name: getattr(self, name) for name in self._settings})


@with_settings
class _WindowPool(_Pool):
    kernel_size: Sizes
    stride: Sizes | None = None
    padding: Sizes = 0

    def __post_init__(self) -> None:
        self.stride = self.kernel_size if self.stride is None else self.stride

    def extra_repr(self) -> str:
        return shown(self, "kernel_size", "stride", "padding")


@with_settings
class _MaxPoolNd(_WindowPool):
    dilation: Sizes = 1
    return_indices: bool = False
    ceil_mode: bool = False

    def extra_repr(self) -> str:
        return listed(super().extra_repr(), shown(self, "dilation", "ceil_mode"))


@with_settings
class _AvgPoolNd(_WindowPool):
    ceil_mode: bool = False
    count_include_pad: bool = True


class _MaxUnpoolNd(_WindowPool):
    _rank: ClassVar[int]

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self._settings:
            setattr(self, name, _ntuple(self._rank)(getattr(self, name)))

    def forward(self, input: Tensor, indices: Tensor, output_size: Sizes | None = None) -> Any:  # type: ignore[override]
        return self._pool(input, indices, self.kernel_size, self.stride, self.padding, output_size)


@with_settings
class _LPPoolNd(_Pool):
    norm_type: float
    kernel_size: Sizes
    stride: Sizes | None = None
    ceil_mode: bool = False


@with_settings
class _AdaptiveAvgPoolNd(_Pool):
    output_size: int | Sequence[int | None]


@with_settings
class _AdaptiveMaxPoolNd(_Pool):
    output_size: int | Sequence[int | None]
    return_indices: bool = False

    def extra_repr(self) -> str:
        return shown(self, "output_size")


@with_settings
class _FractionalMaxPoolNd(_Pool):
    kernel_size: Sizes
    output_size: Sizes | None = None
    output_ratio: float | Sequence[float] | None = None
    return_indices: bool = False
    _random_samples: Tensor | None = None

    def __post_init__(self) -> None:
        if (self.output_size is None) == (self.output_ratio is None):
            raise invalid(f"{self._get_name()}: give either output_size or output_ratio")

    def extra_repr(self) -> str:
        return ""


class MaxPool1d(_MaxPoolNd):
    """The greatest value in each window of signals."""

    _pool = staticmethod(F.max_pool1d)


class MaxPool2d(_MaxPoolNd):
    """The greatest value in each window of images."""

    _pool = staticmethod(F.max_pool2d)


class MaxPool3d(_MaxPoolNd):
    """The greatest value in each window of volumes."""

    _pool = staticmethod(F.max_pool3d)


class MaxUnpool1d(_MaxUnpoolNd):
    """Puts pooled signals back at their indices, among zeros."""

    _rank, _pool = 1, staticmethod(F.max_unpool1d)


class MaxUnpool2d(_MaxUnpoolNd):
    """Puts pooled images back at their indices, among zeros."""

    _rank, _pool = 2, staticmethod(F.max_unpool2d)


class MaxUnpool3d(_MaxUnpoolNd):
    """Puts pooled volumes back at their indices, among zeros."""

    _rank, _pool = 3, staticmethod(F.max_unpool3d)


class AvgPool1d(_AvgPoolNd):
    """The mean of each window of signals."""

    _pool = staticmethod(F.avg_pool1d)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.kernel_size, self.stride, self.padding = map(
            _ntuple(1), (self.kernel_size, self.stride, self.padding)
        )


@with_settings
class AvgPool2d(_AvgPoolNd):
    """The mean of each window of images."""

    divisor_override: int | None = None

    _pool = staticmethod(F.avg_pool2d)


@with_settings
class AvgPool3d(_AvgPoolNd):
    """The mean of each window of volumes."""

    divisor_override: int | None = None

    _pool = staticmethod(F.avg_pool3d)


class LPPool1d(_LPPoolNd):
    """The p-norm of each window of signals."""

    _pool = staticmethod(F.lp_pool1d)


class LPPool2d(_LPPoolNd):
    """The p-norm of each window of images."""

    _pool = staticmethod(F.lp_pool2d)


class LPPool3d(_LPPoolNd):
    """The p-norm of each window of volumes."""

    _pool = staticmethod(F.lp_pool3d)


class AdaptiveAvgPool1d(_AdaptiveAvgPoolNd):
    """The means of signals over a grid of a given size."""

    _pool = staticmethod(F.adaptive_avg_pool1d)


class AdaptiveAvgPool2d(_AdaptiveAvgPoolNd):
    """The means of images over a grid of a given size."""

    _pool = staticmethod(F.adaptive_avg_pool2d)


class AdaptiveAvgPool3d(_AdaptiveAvgPoolNd):
    """The means of volumes over a grid of a given size."""

    _pool = staticmethod(F.adaptive_avg_pool3d)


class AdaptiveMaxPool1d(_AdaptiveMaxPoolNd):
    """The greatest values of signals over a grid of a given size."""

    _pool = staticmethod(F.adaptive_max_pool1d)


class AdaptiveMaxPool2d(_AdaptiveMaxPoolNd):
    """The greatest values of images over a grid of a given size."""

    _pool = staticmethod(F.adaptive_max_pool2d)


class AdaptiveMaxPool3d(_AdaptiveMaxPoolNd):
    """The greatest values of volumes over a grid of a given size."""

    _pool = staticmethod(F.adaptive_max_pool3d)


class FractionalMaxPool2d(_FractionalMaxPoolNd):
    """The greatest values of images in windows at random steps."""

    _pool = staticmethod(F.fractional_max_pool2d)


class FractionalMaxPool3d(_FractionalMaxPoolNd):
    """The greatest values of volumes in windows at random steps."""

    _pool = staticmethod(F.fractional_max_pool3d)
