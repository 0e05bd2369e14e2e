"""Instance norms, which standardise each channel of each sample."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lmmc._arguments import typechecked
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules.batchnorm import _LazyNormBase, _NormBase

if TYPE_CHECKING:
    from lmmc._typing import Device, DType


class _InstanceNorm(_NormBase):
    @typechecked
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Device | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )

    def _channel_axis(self, input: Tensor) -> int:
        return input.ndim - self._ranks[0]

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        is_batched = self._channel_axis(input) == 1
        output = F.instance_norm(
            input if is_batched else input[None],
            self.running_mean,
            self.running_var,
            self.weight,
            self.bias,
            self.training or not self.track_running_stats,
            self.momentum or 0.0,
            self.eps,
        )
        return output if is_batched else output[0]


class InstanceNorm1d(_InstanceNorm):
    """The instance norm of signals (N, C, L). N may be absent."""

    _ranks = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    """The instance norm of images (N, C, H, W). N may be absent."""

    _ranks = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    """The instance norm of volumes (N, C, D, H, W). N may be absent."""

    _ranks = (4, 5)


class LazyInstanceNorm1d(_LazyNormBase, InstanceNorm1d):
    """An InstanceNorm1d that takes `num_features` from its first input."""

    cls_to_become = InstanceNorm1d


class LazyInstanceNorm2d(_LazyNormBase, InstanceNorm2d):
    """An InstanceNorm2d that takes `num_features` from its first input."""

    cls_to_become = InstanceNorm2d


class LazyInstanceNorm3d(_LazyNormBase, InstanceNorm3d):
    """An InstanceNorm3d that takes `num_features` from its first input."""

    cls_to_become = InstanceNorm3d
