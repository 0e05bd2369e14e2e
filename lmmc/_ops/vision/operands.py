"""The checks and conversions that the ops over spatial axes share."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_ints
from lmmc._ops._framework.registry import FUNCTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from lmmc._tensor.dtypes import dtype
    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Sizes

    Ints = tuple[int, ...]

# `nn.functional`, which is a level above this one and so cannot be imported.
LAYERS: Mapping[str, Callable[..., Any]] = FUNCTIONS["lmmc.nn.functional"]


def per_axis(op: str, name: str, value: Sizes, rank: int, least: int = 1) -> Ints:
    """A setting for each spatial axis, from one int or one for each."""
    ints = as_ints(op, value)
    if len(ints) not in (1, rank):
        raise invalid(f"{op}: {name} must be one int, or one for each spatial axis, not {value}")
    if not least <= min(ints) <= max(ints) < 2**31:
        raise invalid(f"{op}: {name} must be from {least} to 2**31 - 1, not {value}")
    return ints * (rank // len(ints))


def pool_window(op: str, rank: int, kernel_size: Sizes, stride: Sizes | None) -> tuple[Ints, Ints]:
    """The kernel and the stride, which is the kernel unless it is given."""
    kernel = per_axis(op, "kernel_size", kernel_size, rank)
    if stride is None or (isinstance(stride, (list, tuple)) and not stride):
        return kernel, kernel
    return kernel, per_axis(op, "stride", stride, rank)


def spatial_shape(op: str, input: Tensor, rank: int) -> Ints:
    """The sizes after (N, C), of which N may be absent. Nothing but the batch may be empty."""
    shape = tuple(input.shape)
    if len(shape) - rank not in (1, 2):
        raise mismatch(
            f"{op}: needs an input of rank {rank + 1}, or {rank + 2} with a batch, "
            f"not shape {shape}"
        )
    if 0 in shape[-rank - 1 :]:
        raise mismatch(f"{op}: shape {shape} has no channels, or an empty spatial axis")
    return shape[-rank:]


def common_dtype(input: Tensor, *others: Tensor | None) -> dtype:
    result = input.dtype
    for tensor in others:
        result = result if tensor is None else _ops.promote_types(result, tensor.dtype)
    return result


def by_parts(
    convolve: Callable[[Tensor, Tensor, Tensor | None], Tensor],
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
) -> Tensor:
    """A complex convolution, from four real ones."""
    dtype = common_dtype(input, weight, bias)
    x, w = input.to(dtype), weight.to(dtype)
    b = (None, None) if bias is None else (bias.to(dtype).real, bias.to(dtype).imag)
    return _ops.complex(
        convolve(x.real, w.real, b[0]) - convolve(x.imag, w.imag, None),
        convolve(x.real, w.imag, b[1]) + convolve(x.imag, w.real, None),
    )
