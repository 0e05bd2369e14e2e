"""Giving a tensor names, and arranging its axes by them."""

from __future__ import annotations

from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.registry import method
from lmmc._ops.named import axes
from lmmc._ops.named.tensor import set_names, unnamed, with_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._ops.named.axes import Names
    from lmmc._tensor.tensor import Tensor


def renamed(op: str, former: Names, names: tuple[Any, ...], changes: dict[str, Any]) -> Names:
    if names and changes:
        raise invalid(f"{op}: give the names by position or by keyword, not both")
    if changes:
        for name in changes:
            axes.axis_named(op, name, former)
        return axes.valid(op, [name and changes.get(name, name) for name in former])
    if len(names) == 1 and names[0] is None:
        return (None,) * len(former)
    return axes.expanded(op, names, former)


def aligned(op: str, input: Tensor, order: Names, sources: list[int | None]) -> Tensor:
    """`sources` has each new axis's place in the input, or None for one of size 1."""
    if any(axis not in sources for axis in range(input.ndim)):
        raise mismatch(f"{op}: each axis of {input.names} needs a name that is in {order}")
    view = unnamed(input).permute([axis for axis in sources if axis is not None])
    return with_names(view[tuple(None if axis is None else slice(None) for axis in sources)], order)


def places(order: Names, names: Names) -> list[int | None]:
    return [names.index(name) if name and name in names else None for name in order]


@method
def has_names(input: Tensor) -> bool:
    """Whether any axis has a name."""
    return any(input.names)


# The tensor is `self` in these two, so that `input` can be the name of an axis.
@method
def rename(self: Tensor, *names: Any, **rename_map: str | None) -> Tensor:
    """A view with other names: all in order, or some as `old="new"`. `rename(None)` drops all."""
    return with_names(self, renamed("rename", self.names, names, rename_map))


@method
def rename_(self: Tensor, *names: Any, **rename_map: str | None) -> Tensor:
    """`rename`, in place."""
    return set_names("rename_", self, renamed("rename_", self.names, names, rename_map))


@method
def refine_names(input: Tensor, *names: Any) -> Tensor:
    """A view whose unnamed axes take these names. The others' must match; `...` skips some."""
    refined = axes.expanded("refine_names", names, input.names)
    for former, name in zip(input.names, refined, strict=True):
        if former and former != name:
            raise mismatch(
                f"refine_names: {former!r} meets {name!r}, in {input.names} and {refined}"
            )
    return with_names(input, refined)


@method
def align_to(input: Tensor, *names: Any) -> Tensor:
    """A view with its axes in this order. A new name has size 1, and `...` stands for the rest."""
    ends = axes.around_ellipsis("align_to", names)
    before, after = ends or (axes.valid("align_to", names), ())
    if None in before + after:
        raise invalid("align_to: None names no axis; `...` stands for the unnamed ones")
    rest = [axis for axis, name in enumerate(input.names) if ends and name not in before + after]
    order = axes.distinct("align_to", (*before, *(input.names[axis] for axis in rest), *after))
    sources = [*places(before, input.names), *rest, *places(after, input.names)]
    return aligned("align_to", input, order, sources)


@method
def align_as(input: Tensor, other: Tensor) -> Tensor:
    """A view with its axes in the order of the other's names, so that the two broadcast."""
    return aligned("align_as", input, other.names, places(other.names, input.names))
