"""The layers of `nn.functional` that are a few steps over other ops."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch, unsupported, wrong_type
from lmmc._ops._framework.checks import as_int, as_real, check_floating, check_inexact
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.precision import in_working_precision, working
from lmmc._ops._framework.registry import nn_and_top_function, nn_function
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


def straight_through(input: Tensor, value: Tensor) -> Tensor:
    """The value, with the gradient of the input."""
    if not input.requires_grad:
        return value
    result = input.clone()
    result.detach().copy_(value)
    return result


def as_indices(op: str, input: Tensor) -> Tensor:
    if input.is_floating_point() or input.is_complex() or input.dtype is dtypes.bool:
        raise unsupported(op, input.dtype)
    return input.long()


@nn_and_top_function
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input1 @ weight[i] @ input2 + bias[i]` for each output i, from vectors on the last axes."""
    sizes = input1.shape[-1:] + input2.shape[-1:]
    if input1.shape[:-1] != input2.shape[:-1] or len(sizes) != 2 or weight.shape[1:] != sizes:
        shapes = ", ".join(str((*x.shape,)) for x in (input1, input2, weight))
        raise mismatch(f"bilinear: expected the shapes (..., I), (..., J), (O, I, J), not {shapes}")
    dtype = _ops.promote_types(_ops.promote_types(input1.dtype, input2.dtype), weight.dtype)
    wide = working(dtype) if dtype.is_floating_point else dtype
    result = _ops.einsum("...i,oij,...j->...o", input1.to(wide), weight.to(wide), input2.to(wide))
    if bias is None:
        return result.to(dtype).contiguous()
    if not isinstance(bias, Tensor):
        raise wrong_type("bilinear", "a Tensor as bias", bias)
    result = result + bias.expand(len(weight))
    return result.to(_ops.promote_types(dtype, bias.dtype)).contiguous()


@nn_function
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """A new last axis that is 1 at each class. The default count reads the greatest one."""
    classes, tensor = as_int("one_hot", num_classes), as_indices("one_hot", tensor)
    if classes == -1:
        if tensor.numel() == 0:
            raise error(Status.EMPTY_INPUT, "one_hot: an empty tensor needs num_classes")
        classes = max(int(tensor.max()), 0) + 1
    if classes < 1:
        raise invalid(f"one_hot: num_classes must be positive or -1, not {classes}")
    zeros = tensor.new_zeros(*tensor.shape, classes)
    return zeros.scatter_(-1, tensor.unsqueeze(-1), 1)


@nn_function
def normalize(
    input: Tensor, p: float = 2.0, dim: Axes = 1, eps: float = 1e-12, out: Tensor | None = None
) -> Tensor:
    """The input divided by its norm along an axis, or by `eps` if that is greater."""
    check_inexact("normalize", input)
    result = directions(in_working_precision(input), p, dim, as_real("normalize", eps))
    return deliver("normalize", result.to(input.dtype), out)
