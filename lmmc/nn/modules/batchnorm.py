"""Batch norms, which standardise each channel over a whole batch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import lmmc
from lmmc._arguments import typechecked
from lmmc._ops._framework.replays import to_update
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import (
    check_axes,
    listed,
    shown,
)
from lmmc.nn.modules.lazy import LazyModuleMixin
from lmmc.nn.modules.normalization import _Affine

if TYPE_CHECKING:
    from lmmc._typing import Device, DType


class _NormBase(_Affine):
    """With `momentum=None`, the running statistics are plain means of all the batches'."""

    _version = 2
    _ranks: ClassVar[tuple[int, ...]]
    running_mean: Any
    running_var: Any
    num_batches_tracked: Any

    @typechecked
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Device | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__((num_features,), affine, bias, device, dtype)
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        for name in "running_mean", "running_var", "num_batches_tracked":
            self.register_buffer(name, None)
        if track_running_stats:
            self.running_mean = lmmc.zeros(num_features, device=device, dtype=dtype)
            self.running_var = lmmc.ones(num_features, device=device, dtype=dtype)
            self.num_batches_tracked = lmmc.zeros((), device=device, dtype=lmmc.int64)

    def reset_running_stats(self) -> None:
        """Forgets the batches so far."""
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        super().reset_parameters()
        self.reset_running_stats()

    def _channel_axis(self, input: Tensor) -> int:
        return 1

    def _check_input_dim(self, input: Tensor) -> None:
        check_axes(self, input, *self._ranks)

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        *args: Any,
        **kwargs: Any,
    ) -> None:
        if local_metadata.get("version", 1) < 2 and self.num_batches_tracked is not None:
            count = self.num_batches_tracked  # which older state dicts lack
            count = lmmc.tensor(0, device="cpu") if count.is_meta else count
            state_dict.setdefault(prefix + "num_batches_tracked", count)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *args, **kwargs)

    def extra_repr(self) -> str:
        settings = shown(self, "eps", "momentum", "affine"), f"bias={self.bias is not None}"
        return listed(self.num_features, *settings, shown(self, "track_running_stats"))


class _BatchNorm(_NormBase):
    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        mean, var, count = self.running_mean, self.running_var, self.num_batches_tracked
        momentum, is_counted = self.momentum, self.training and count is not None
        if self.training and not self.track_running_stats:
            mean, var, is_counted = None, None, False
        if is_counted:
            count = to_update(count)
        if momentum is None:
            momentum = 1 / (int(count) + 1) if is_counted and not count.is_meta else 0.0
        uses_batch = self.training or mean is None
        output = F.batch_norm(
            input, mean, var, self.weight, self.bias, uses_batch, momentum, self.eps
        )
        if is_counted:
            count.add_(1)
        return output


class _LazyNormBase(LazyModuleMixin, _NormBase):
    @typechecked
    def __init__(
        self,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Device | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(0, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        self._forget_shapes()

    def initialize_parameters(self, input: Tensor) -> None:
        self._check_input_dim(input)
        self.num_features = input.shape[self._channel_axis(input)]
        names = "weight", "bias", "running_mean", "running_var"
        self._materialize(**dict.fromkeys(names, (self.num_features,)))


class BatchNorm1d(_BatchNorm):
    """The batch norm of vectors (N, C) or signals (N, C, L)."""

    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    """The batch norm of images (N, C, H, W)."""

    _ranks = (4,)


class BatchNorm3d(_BatchNorm):
    """The batch norm of volumes (N, C, D, H, W)."""

    _ranks = (5,)


class LazyBatchNorm1d(_LazyNormBase, BatchNorm1d):
    """A BatchNorm1d that takes `num_features` from its first input."""

    cls_to_become = BatchNorm1d


class LazyBatchNorm2d(_LazyNormBase, BatchNorm2d):
    """A BatchNorm2d that takes `num_features` from its first input."""

    cls_to_become = BatchNorm2d


class LazyBatchNorm3d(_LazyNormBase, BatchNorm3d):
    """A BatchNorm3d that takes `num_features` from its first input."""

    cls_to_become = BatchNorm3d
