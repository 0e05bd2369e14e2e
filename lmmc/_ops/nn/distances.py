"""The distances of `nn.functional`."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import mismatch, unsupported
from lmmc._ops._framework.checks import as_real
from lmmc._ops._framework.extreme_values import difference_as
from lmmc._ops._framework.precision import floating, working
from lmmc._ops._framework.registry import nn_and_top_function
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor


@nn_and_top_function
def pairwise_distance(
    x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-06, keepdim: bool = False
) -> Tensor:
    """The norm of order `p` of `x1 - x2 + eps`, along the last axis."""
    op, dtype = "pairwise_distance", _ops.promote_types(x1.dtype, x2.dtype)
    if dtype is dtypes.bool:
        raise unsupported(op, dtype)
    differences = difference_as(x1.to(dtype), x2.to(dtype), working(dtype)) + as_real(op, eps)
    distances = differences.norm(as_real(op, p), -1, keepdim)
    return distances if dtype.is_complex else distances.to(floating(dtype))


@nn_and_top_function
def pdist(input: Tensor, p: float = 2) -> Tensor:
    """The distance of order `p` from each row of a matrix to each later one, as a vector."""
    if input.ndim != 2:
        raise mismatch(f"pdist: expected a matrix, not the shape {(*input.shape,)}")
    rows, columns = _ops.triu_indices(len(input), len(input), 1, device=input.device)
    return _ops.cdist(input, input, p)[rows, columns]
