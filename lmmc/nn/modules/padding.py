"""Padding of the last axes, by one width or by two for each axis, last axis first."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import (
    Layer,
    shown,
    with_settings,
)
from lmmc.nn.modules.utils import _ntuple

if TYPE_CHECKING:
    from lmmc._typing import Sizes


@with_settings
class _PadNd(Layer):
    _rank: ClassVar[int]
    _mode: ClassVar[str] = "constant"
    padding: Sizes

    def __post_init__(self) -> None:
        self.padding = _ntuple(2 * self._rank)(self.padding)

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, _ntuple(2 * self._rank)(self.padding), self._mode)

    def extra_repr(self) -> str:
        return str(self.padding)


@with_settings
class _ConstantPadNd(_PadNd):
    value: float

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, _ntuple(2 * self._rank)(self.padding), value=self.value)

    def extra_repr(self) -> str:
        return shown(self, "padding", "value")


class ZeroPad1d(_PadNd):
    """Pads signals with zeros."""

    _rank = 1


class ZeroPad2d(_PadNd):
    """Pads images with zeros."""

    _rank = 2


class ZeroPad3d(_PadNd):
    """Pads volumes with zeros."""

    _rank = 3


class ConstantPad1d(_ConstantPadNd):
    """Pads signals with a value."""

    _rank = 1


class ConstantPad2d(_ConstantPadNd):
    """Pads images with a value."""

    _rank = 2


class ConstantPad3d(_ConstantPadNd):
    """Pads volumes with a value."""

    _rank = 3


class ReflectionPad1d(_PadNd):
    """Pads signals with their mirror images."""

    _rank, _mode = 1, "reflect"


class ReflectionPad2d(_PadNd):
    """Pads images with their mirror images."""

    _rank, _mode = 2, "reflect"


class ReflectionPad3d(_PadNd):
    """Pads volumes with their mirror images."""

    _rank, _mode = 3, "reflect"


class ReplicationPad1d(_PadNd):
    """Pads signals with their edges."""

    _rank, _mode = 1, "replicate"


class ReplicationPad2d(_PadNd):
    """Pads images with their edges."""

    _rank, _mode = 2, "replicate"


class ReplicationPad3d(_PadNd):
    """Pads volumes with their edges."""

    _rank, _mode = 3, "replicate"


class CircularPad1d(_PadNd):
    """Pads signals with their other ends."""

    _rank, _mode = 1, "circular"


class CircularPad2d(_PadNd):
    """Pads images with their other ends."""

    _rank, _mode = 2, "circular"


class CircularPad3d(_PadNd):
    """Pads volumes with their other ends."""

    _rank, _mode = 3, "circular"
