"""Resizing by interpolation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lmmc._arguments import typechecked
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import (
    Layer,
    shown,
    with_settings,
)

if TYPE_CHECKING:
    from lmmc._typing import Sizes


@with_settings
class Upsample(Layer):
    """Resizes the axes after (N, C), to a size or by a factor."""

    size: Sizes | None = None
    scale_factor: float | Sequence[float] | None = None
    mode: str = "nearest"
    align_corners: bool | None = None
    recompute_scale_factor: bool | None = None

    def __post_init__(self) -> None:
        if isinstance(self.scale_factor, int):
            self.scale_factor = float(self.scale_factor)

    def forward(self, input: Tensor) -> Tensor:
        return F.interpolate(input, **{name: getattr(self, name) for name in self._settings})

    def extra_repr(self) -> str:
        given = "size" if self.scale_factor is None else "scale_factor"
        return f"{shown(self, given)}, mode={self.mode!r}"


class UpsamplingNearest2d(Upsample):
    """Resizes images by their nearest pixels."""

    @typechecked
    def __init__(
        self, size: Sizes | None = None, scale_factor: float | Sequence[float] | None = None
    ) -> None:
        super().__init__(size, scale_factor, "nearest")


class UpsamplingBilinear2d(Upsample):
    """Resizes images bilinearly, with their corners aligned."""

    @typechecked
    def __init__(
        self, size: Sizes | None = None, scale_factor: float | Sequence[float] | None = None
    ) -> None:
        super().__init__(size, scale_factor, "bilinear", align_corners=True)
