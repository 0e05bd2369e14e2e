"""The layers of `nn.functional` that are a few steps over other ops."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, unsupported
from lmmc._ops._framework.checks import as_int, as_real, check_floating, check_inexact
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.registry import nn_function
from lmmc._ops.reduce.norms import directions
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._typing import Axes


def limit_rows(weight: Tensor, index: Tensor, max_norm: float, order: float) -> None:
    """Shrinks the named rows that are longer than `max_norm`, in place and without a gradient."""
    check_floating("embedding", weight)
    table, places = weight.detach(), index.reshape(-1)
    rows = in_working_precision(table.index_select(0, places))
    norms = rows.norm(order, 1, True)
    shrunk = _ops.where(norms > max_norm, rows * (max_norm / (norms + 1e-7)), rows)
    table.index_copy_(0, places, shrunk.to(table.dtype))


@nn_function
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Zeroes each element with the chance `p`, and divides the others by 1 - p."""
    p = as_real("dropout", p)
    if not 0 <= p <= 1:
        raise invalid(f"dropout: the chance must be from 0 to 1, not {p}")
    if not training or p == 0:
        return input
    check_inexact("dropout", input)
    is_double = input.dtype in (dtypes.float64, dtypes.complex128)
    dtype = dtypes.float64 if is_double else dtypes.float32
    draws = _ops.rand(input.shape, dtype=dtype, device=input.device)
    scale, is_dropped = 1 / (1 - p) if p < 1 else 0, draws < p
    return (input.mul_(scale) if inplace else input * scale).masked_fill_(is_dropped, 0)


@nn_function
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """A new last axis that is 1 at each class. The default count reads the greatest one."""
    classes = as_int("one_hot", num_classes)
    if tensor.is_floating_point() or tensor.is_complex() or tensor.dtype is dtypes.bool:
        raise unsupported("one_hot", tensor.dtype)
    if classes == -1:
        if tensor.numel() == 0:
            raise error(Status.EMPTY_INPUT, "one_hot: an empty tensor needs num_classes")
        classes = max(int(tensor.max()), 0) + 1
    if classes < 1:
        raise invalid(f"one_hot: num_classes must be positive or -1, not {classes}")
    zeros = tensor.new_zeros(*tensor.shape, classes, dtype=dtypes.int64)
    return zeros.scatter_(-1, tensor.unsqueeze(-1), 1)


@nn_function
def normalize(
    input: Tensor, p: float = 2.0, dim: Axes = 1, eps: float = 1e-12, out: Tensor | None = None
) -> Tensor:
    """The input divided by its norm along an axis, or by `eps` if that is greater."""
    check_inexact("normalize", input)
    result = directions(in_working_precision(input), p, dim, as_real("normalize", eps))
    return deliver("normalize", result.to(input.dtype), out)
