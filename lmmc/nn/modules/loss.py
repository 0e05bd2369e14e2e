"""Losses. Each holds the settings of its function in `nn.functional`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY
from typing import TYPE_CHECKING, Any, ClassVar

from lmmc._arguments import typechecked
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import (
    Layer,
    listed,
    shown,
    with_settings,
)
from lmmc.nn.modules.linear import Linear

if TYPE_CHECKING:
    from lmmc._typing import Device, DType


class _Loss(Layer):
    """A subclass's settings are the arguments of its function, by name."""

    _function: ClassVar[Callable[..., Tensor]]
    reduction: str

    def __init__(
        self, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean"
    ) -> None:
        super().__init__()
        self.size_average, self.reduce, self.reduction = size_average, reduce, reduction
        self.__post_init__()

    def __post_init__(self) -> None:
        """The two older flags give way to the reduction that they mean."""
        averages, reduces = vars(self).pop("size_average", None), vars(self).pop("reduce", None)
        if averages is not None or reduces is not None:
            self.reduction = "none" if reduces is False else "sum" if averages is False else "mean"

    def _loss(self, *tensors: Any) -> Tensor:
        names = [name for name in self._settings if name not in ("size_average", "reduce")]
        return self._function(*tensors, **{name: getattr(self, name) for name in names})

    def extra_repr(self) -> str:
        return ""


class _TargetLoss(_Loss):
    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return self._loss(input, target)


class _WeightedLoss(_TargetLoss):
    def __init__(
        self,
        weight: Tensor | None = None,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        super().__init__(size_average, reduce, reduction)
        self.register_buffer("weight", weight)


@with_settings
class L1Loss(_TargetLoss):
    """The magnitudes of the differences."""

    _function = staticmethod(F.l1_loss)
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"


@with_settings
class MSELoss(_TargetLoss):
    """The squares of the differences."""

    _function = staticmethod(F.mse_loss)
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"


@with_settings
class SmoothL1Loss(_TargetLoss):
    """Squares within `beta`, and magnitudes beyond it."""

    _function = staticmethod(F.smooth_l1_loss)
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"
    beta: float = 1.0


@with_settings
class HuberLoss(_TargetLoss):
    """The smooth L1 loss, times `delta`."""

    _function = staticmethod(F.huber_loss)
    reduction: str = "mean"
    delta: float = 1.0


@with_settings
class NLLLoss(_WeightedLoss):
    """Minus the log-probability of each target's class."""

    _function = staticmethod(F.nll_loss)
    weight: Tensor | None = None
    size_average: bool | None = None
    ignore_index: int = -100
    reduce: bool | None = None
    reduction: str = "mean"


@with_settings
class CrossEntropyLoss(_WeightedLoss):
    """The loss of logits, against class indices or class probabilities."""

    _function = staticmethod(F.cross_entropy)
    weight: Tensor | None = None
    size_average: bool | None = None
    ignore_index: int = -100
    reduce: bool | None = None
    reduction: str = "mean"
    label_smoothing: float = 0.0


@with_settings
class BCELoss(_WeightedLoss):
    """The loss of each input as the chance of its target."""

    _function = staticmethod(F.binary_cross_entropy)
    weight: Tensor | None = None
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"


@with_settings
class BCEWithLogitsLoss(_TargetLoss):
    """The loss of each input's sigmoid as the chance of its target."""

    _function = staticmethod(F.binary_cross_entropy_with_logits)
    weight: Tensor | None = None
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"
    pos_weight: Tensor | None = None


@with_settings
class KLDivLoss(_TargetLoss):
    """The divergence of log-probabilities from the target's distribution."""

    _function = staticmethod(F.kl_div)
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"
    log_target: bool = False


@with_settings
class PoissonNLLLoss(_Loss):
    """Minus the log-likelihood of Poisson counts."""

    _function = staticmethod(F.poisson_nll_loss)
    log_input: bool = True
    full: bool = False
    size_average: bool | None = None
    eps: float = 1e-8
    reduce: bool | None = None
    reduction: str = "mean"

    def forward(self, log_input: Tensor, target: Tensor) -> Tensor:
        return self._loss(log_input, target)


@with_settings
class GaussianNLLLoss(_Loss):
    """Minus the log-likelihood of normal targets."""

    _function = staticmethod(F.gaussian_nll_loss)
    _: KW_ONLY
    full: bool = False
    eps: float = 1e-6
    reduction: str = "mean"

    def forward(self, input: Tensor, target: Tensor, var: Tensor | float) -> Tensor:
        return self._loss(input, target, var)


@with_settings
class CTCLoss(_Loss):
    """Minus the log-probability of each target sequence, over all its alignments."""

    _function = staticmethod(F.ctc_loss)
    blank: int = 0
    reduction: str = "mean"
    zero_infinity: bool = False

    def forward(
        self, log_probs: Tensor, targets: Tensor, input_lengths: Any, target_lengths: Any
    ) -> Tensor:
        return self._loss(log_probs, targets, input_lengths, target_lengths)


@with_settings
class SoftMarginLoss(_TargetLoss):
    """The logistic loss, for targets of 1 and -1."""

    _function = staticmethod(F.soft_margin_loss)
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"


@with_settings
class HingeEmbeddingLoss(_TargetLoss):
    """The input for a target of 1, and its shortfall from the margin for -1."""

    _function = staticmethod(F.hinge_embedding_loss)
    margin: float = 1.0
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"


@with_settings
class MultiMarginLoss(_TargetLoss):
    """The hinge loss of one class against each other one."""

    _function = staticmethod(F.multi_margin_loss)
    p: int = 1
    margin: float = 1.0
    weight: Tensor | None = None
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"


@with_settings
class MultiLabelMarginLoss(_TargetLoss):
    """The hinge loss of each target class against each other one."""

    _function = staticmethod(F.multilabel_margin_loss)
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"


@with_settings
class MultiLabelSoftMarginLoss(_WeightedLoss):
    """The logistic loss of each class, averaged over the classes."""

    _function = staticmethod(F.multilabel_soft_margin_loss)
    weight: Tensor | None = None
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"


@with_settings
class MarginRankingLoss(_Loss):
    """The hinge loss on which of two inputs is the greater."""

    _function = staticmethod(F.margin_ranking_loss)
    margin: float = 0.0
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"

    def forward(self, input1: Tensor, input2: Tensor, target: Tensor) -> Tensor:
        return self._loss(input1, input2, target)


@with_settings
class CosineEmbeddingLoss(_Loss):
    """Draws vectors together for a target of 1, and apart for -1."""

    _function = staticmethod(F.cosine_embedding_loss)
    margin: float = 0.0
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"

    def forward(self, input1: Tensor, input2: Tensor, target: Tensor) -> Tensor:
        return self._loss(input1, input2, target)


@with_settings
class TripletMarginLoss(_Loss):
    """The hinge loss on the positive being nearer to the anchor than the negative is."""

    _function = staticmethod(F.triplet_margin_loss)
    margin: float = 1.0
    p: float = 2.0
    eps: float = 1e-6
    swap: bool = False
    size_average: bool | None = None
    reduce: bool | None = None
    reduction: str = "mean"

    def forward(self, anchor: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
        return self._loss(anchor, positive, negative)


@with_settings
class TripletMarginWithDistanceLoss(_Loss):
    """The triplet loss, with a distance of your own."""

    _function = staticmethod(F.triplet_margin_with_distance_loss)
    _: KW_ONLY
    distance_function: Callable[..., Tensor] | None = None
    margin: float = 1.0
    swap: bool = False
    reduction: str = "mean"

    def forward(self, anchor: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
        return self._loss(anchor, positive, negative)


class LinearCrossEntropyLoss(_WeightedLoss):
    """The cross entropy of a Linear's logits. `options` only hints at how to save memory."""

    @typechecked
    def __init__(
        self,
        in_features: int,
        num_classes: int,
        *,
        out_features: Sequence[int] = (),
        bias: bool = False,
        device: Device | None = None,
        dtype: DType | None = None,
        reduction: str = "mean",
        weight: Tensor | None = None,
        ignore_index: int | None = None,
        label_smoothing: float = 0.0,
        options: Any = None,
    ) -> None:
        super().__init__(weight, reduction=reduction)
        self.num_classes, self.out_features, self.options = (
            num_classes,
            tuple(out_features),
            options,
        )
        self.ignore_index, self.label_smoothing = ignore_index, label_smoothing
        self.linear = Linear(
            in_features, num_classes * math.prod(out_features), bias, device, dtype
        )

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return F.cross_entropy(
            self.linear(input).unflatten(-1, (self.num_classes, *self.out_features)),
            target,
            self.weight,
            ignore_index=-100 if self.ignore_index is None else self.ignore_index,
            reduction=self.reduction,
            label_smoothing=self.label_smoothing,
        )

    def extra_repr(self) -> str:
        return listed(
            shown(self.linear, "in_features"),
            shown(self, "num_classes", "out_features"),
            f"bias={self.linear.bias is not None}",
            shown(self, "reduction", "ignore_index", "label_smoothing", "options"),
        )
