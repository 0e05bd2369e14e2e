"""The elements under a mask, and their coordinates."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch
from lmmc._ops.checks import as_int
from lmmc._ops.outputs import deliver, deliver_all
from lmmc._ops.registry import function_and_method, method
from lmmc._tensor.attributes import contiguous_format
from lmmc._tensor.dtypes import bool as bool_dtype
from lmmc._tensor.tensor import Tensor


def with_mask(op: str, input: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
    """The two in their broadcast shape."""
    if mask.dtype is not bool_dtype:
        raise error(Status.UNSUPPORTED_DTYPE, f"{op}: the mask must be bool, not {mask.dtype}")
    if input.is_same_size(mask):
        return input, mask
    try:
        return _ops.broadcast_tensors(input, mask)
    except ValueError:
        shapes = f"{tuple(input.shape)} and {tuple(mask.shape)}"
        raise mismatch(f"{op}: shapes {shapes} do not broadcast") from None


@function_and_method
def masked_select(input: Tensor, mask: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A vector of the elements where the mask holds. The two broadcast."""
    input, mask = with_mask("masked_select", input, mask)
    return deliver("masked_select", input[mask], out)


def fill_in_order(op: str, target: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    if source.dtype is not target.dtype:
        dtypes = f"{target.dtype}, not {source.dtype}"
        raise error(Status.UNSUPPORTED_DTYPE, f"{op}: the source must be {dtypes}")
    count = mask.count_nonzero().item()
    if count > source.numel():
        raise mismatch(f"{op}: the mask has {count} true places, but the source {source.numel()}")
    target[mask] = source.reshape(-1)[:count]
    return target


@function_and_method
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """The input with the source's first elements, in order, wherever the mask holds."""
    input, mask = with_mask("masked_scatter", input, mask)
    result = input.clone(memory_format=contiguous_format)
    return fill_in_order("masked_scatter", result, mask, source)


@method
def masked_scatter_(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """`masked_scatter`, in place."""
    widened, mask = with_mask("masked_scatter_", input, mask)
    if widened is not input:
        shapes = f"{tuple(input.shape)} to {tuple(mask.shape)}"
        raise mismatch(f"masked_scatter_: the mask would widen shape {shapes}")
    return fill_in_order("masked_scatter_", input, mask, source)


@function_and_method
def nonzero_static(
    input: Tensor, *, size: int, fill_value: int = -1, out: Tensor | None = None
) -> Tensor:
    """What `nonzero` gives, cut or padded to `size` rows."""
    size, fill_value = as_int("nonzero_static", size), as_int("nonzero_static", fill_value)
    if size < 0:
        raise invalid(f"nonzero_static: the size {size} is negative")
    found = input.argwhere()[:size]
    result = _ops.cat((found, found.new_full((), fill_value).expand(size - len(found), input.ndim)))
    return result if out is None else deliver_all("nonzero_static", (result,), (out,))[0]
