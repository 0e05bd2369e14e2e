"""Norms that keep no running statistics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lmmc._arguments import typechecked
from lmmc._errors import invalid
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn import init
from lmmc.nn.modules._layer import (
    Layer,
    check_positive,
    listed,
    new_parameter,
    shown,
    with_settings,
)
from lmmc.nn.modules.module import Module
from lmmc.nn.modules.utils import _single

if TYPE_CHECKING:
    from lmmc._typing import Device, DType, Sizes


class _Affine(Module):
    """May scale and shift its result, by a weight and a bias that start as ones and zeros."""

    def __init__(
        self,
        shape: Sequence[int],
        affine: bool,
        bias: bool,
        device: Device | None,
        dtype: DType | None,
    ) -> None:
        super().__init__()
        self.register_parameter("weight", new_parameter(shape, device, dtype, affine))
        self.register_parameter("bias", new_parameter(shape, device, dtype, affine and bias))
        _Affine.reset_parameters(self)

    def reset_parameters(self) -> None:
        for parameter, value in (self.weight, 1), (self.bias, 0):
            if parameter is not None:
                init.constant_(parameter, value)


class LayerNorm(_Affine):
    """Standardises over the last axes."""

    @typechecked
    def __init__(
        self,
        normalized_shape: Sizes,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        shape = _single(normalized_shape)
        super().__init__(shape, elementwise_affine, bias, device, dtype)
        self.normalized_shape, self.eps, self.elementwise_affine = shape, eps, elementwise_affine

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        settings = shown(self, "eps", "elementwise_affine")
        return listed(self.normalized_shape, settings, f"bias={self.bias is not None}")


class RMSNorm(_Affine):
    """Divides by the root mean square over the last axes."""

    @typechecked
    def __init__(
        self,
        normalized_shape: Sizes,
        eps: float | None = None,
        elementwise_affine: bool = True,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        shape = _single(normalized_shape)
        super().__init__(shape, elementwise_affine, False, device, dtype)
        self.normalized_shape, self.eps, self.elementwise_affine = shape, eps, elementwise_affine

    def forward(self, x: Tensor) -> Tensor:
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)

    def extra_repr(self) -> str:
        return listed(self.normalized_shape, shown(self, "eps", "elementwise_affine"))


class GroupNorm(_Affine):
    """Standardises each group of each sample's channels."""

    @typechecked
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-5,
        affine: bool = True,
        device: Device | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__((num_channels,), affine, bias, device, dtype)
        check_positive(self, num_groups=num_groups)
        if num_channels % num_groups:
            raise invalid(f"GroupNorm: {num_channels} channels do not make {num_groups} groups")
        self.num_groups, self.num_channels = num_groups, num_channels
        self.eps, self.affine = eps, affine

    def forward(self, input: Tensor) -> Tensor:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        settings = shown(self, "eps", "affine"), f"bias={self.bias is not None}"
        return listed(self.num_groups, self.num_channels, *settings)


@with_settings
class LocalResponseNorm(Layer):
    """Divides by a power of the mean square of neighbouring channels."""

    size: int
    alpha: float = 1e-4
    beta: float = 0.75
    k: float = 1.0

    def forward(self, input: Tensor) -> Tensor:
        return F.local_response_norm(input, self.size, self.alpha, self.beta, self.k)

    def extra_repr(self) -> str:
        return listed(self.size, shown(self, "alpha", "beta", "k"))
