"""A softmax over many classes, which spends less on the rare ones."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import lmmc
from lmmc._arguments import typechecked
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.value_checks import require
from lmmc._tensor.tensor import Tensor
from lmmc.nn.modules._layer import (
    check_axes,
)
from lmmc.nn.modules.container import ModuleList, Sequential
from lmmc.nn.modules.linear import Linear
from lmmc.nn.modules.module import Module

if TYPE_CHECKING:
    from lmmc._typing import Device, DType


class ASMoutput(NamedTuple):
    """Each target's log-probability, and minus their mean."""

    output: Tensor
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(Module):
    """Classes go from frequent to rare. Past each cutoff is a cluster with a narrower layer."""

    @typechecked
    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.cutoffs = [*cutoffs, n_classes]
        if not cutoffs or any(low >= high for low, high in pairwise([0, *self.cutoffs])):
            raise invalid(f"{self._get_name()}: the cutoffs must ascend from 1 to n_classes - 1")
        if not 1 <= div_value < math.inf:
            raise invalid(f"{self._get_name()}: div_value must be at least 1, not {div_value}")
        self.in_features, self.n_classes = in_features, n_classes
        self.div_value, self.head_bias = div_value, head_bias
        self.shortlist_size, self.n_clusters = cutoffs[0], len(cutoffs)
        self.head_size = self.shortlist_size + self.n_clusters
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail, divisor = ModuleList(), 1.0
        for low, high in pairwise(self.cutoffs):
            divisor *= div_value
            sizes = pairwise((in_features, int(in_features // divisor), high - low))
            self.tail.append(Sequential(*(Linear(*pair, False, device, dtype) for pair in sizes)))

    def reset_parameters(self) -> None:
        for module in self.modules():
            if isinstance(module, Linear):
                module.reset_parameters()

    def forward(self, input_: Tensor, target_: Tensor) -> ASMoutput:
        """A cluster's layer sees only the rows whose targets are in it."""
        op = self._get_name()
        check_axes(self, input_, 1, 2)
        if target_.shape != input_.shape[:-1]:
            raise mismatch(f"{op}: it needs one target for each row, not {tuple(target_.shape)}")
        rows, targets = lmmc.atleast_2d(input_), target_.reshape(-1)
        is_class = (targets >= 0) & (targets < self.n_classes)
        require(is_class.all(), invalid(f"{op}: a target is not from 0 to {self.n_classes - 1}"))
        in_head, output = targets, rows.new_zeros(len(rows))
        for cluster, (low, high) in enumerate(pairwise(self.cutoffs)):
            is_inside = (targets >= low) & (targets < high)
            if len(chosen := is_inside.nonzero().flatten()):
                scores = self.tail[cluster](rows[chosen]).log_softmax(1)
                output[chosen] = scores.gather(1, targets[chosen, None] - low).squeeze(1)
                in_head = in_head.masked_fill(is_inside, self.shortlist_size + cluster)
        output = output + self.head(rows).log_softmax(1).gather(1, in_head[:, None]).squeeze(1)
        return ASMoutput(output.view(target_.shape), -output.mean())

    def log_prob(self, input: Tensor) -> Tensor:
        """The log-probability of every class."""
        shortlist, *clusters = (
            self.head(input)
            .log_softmax(-1)
            .split([self.shortlist_size] + [1] * self.n_clusters, -1)
        )
        rare = [
            layer(input).log_softmax(-1) + x for layer, x in zip(self.tail, clusters, strict=True)
        ]
        return lmmc.cat([shortlist, *rare], -1)

    def predict(self, input: Tensor) -> Tensor:
        """The likeliest class."""
        return self.log_prob(input).argmax(-1)
