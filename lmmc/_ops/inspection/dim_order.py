"""How a tensor's axes nest in memory."""

from __future__ import annotations

from lmmc._errors import invalid, wrong_type
from lmmc._ops._framework.registry import method
from lmmc._tensor.attributes import channels_last, channels_last_3d, memory_format
from lmmc._tensor.tensor import Tensor


def check_unambiguous(input: Tensor, formats: bool | list[memory_format]) -> None:
    if not isinstance(formats, bool | list):
        raise wrong_type("dim_order", "a bool or a list of memory formats", formats)
    matches = 0 if isinstance(formats, bool) else sum(map(input.is_contiguous, set(formats)))
    strides = input.stride()
    is_unique = 1 not in input.shape and len(set(map(abs, strides))) == len(strides)
    if matches > 1 or not (matches or is_unique):
        layout = f"shape {tuple(input.shape)} with strides {strides}"
        raise invalid(f"dim_order: {layout} fits several orders")


@method
def dim_order(
    input: Tensor, *, ambiguity_check: bool | list[memory_format] = False
) -> tuple[int, ...]:
    """The axes as they nest in memory, outermost first. It can refuse where several orders fit."""
    if ambiguity_check is not False:
        check_unambiguous(input, ambiguity_check)
    shape, strides = input.shape, input.stride()
    order = list(range(len(shape)))
    has_channels_last = input.is_contiguous(channels_last if len(shape) == 4 else channels_last_3d)
    if input.is_contiguous() != has_channels_last:
        return (0, *order[2:], 1) if has_channels_last else tuple(order)
    # A repeated axis has no place in memory, so it keeps its own.
    moving = [axis for axis in order if strides[axis]]
    nested = sorted(moving, key=lambda axis: (abs(strides[axis]), shape[axis]), reverse=True)
    for place, axis in zip(moving, nested, strict=True):
        order[place] = axis
    return tuple(order)
