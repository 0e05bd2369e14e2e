"""All of a model's parameters as one vector."""

from __future__ import annotations

from collections.abc import Iterable

import lmmc
from lmmc._arguments import typechecked
from lmmc._errors import mismatch
from lmmc._tensor.tensor import Tensor
from lmmc.nn.utils.clip_grad import listed


@typechecked
def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    """The elements of all the parameters, in order."""
    return lmmc.cat([x.reshape(-1) for x in listed("parameters_to_vector", parameters)])


@typechecked
def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    """Copies a vector's elements into the parameters, in order."""
    targets = listed("vector_to_parameters", parameters)
    sizes = [x.numel() for x in targets]
    if vec.shape != (sum(sizes),):
        raise mismatch(f"vector_to_parameters: {tuple(vec.shape)} is not ({sum(sizes)},)")
    with lmmc.no_grad():
        for target, part in zip(targets, vec.split(sizes), strict=True):
            target.copy_(part.reshape(target.shape))
