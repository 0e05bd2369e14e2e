"""Tuples of names, one for each axis: how they are checked, searched and combined."""

from __future__ import annotations

from lmmc._errors import invalid, mismatch, missing_axis, wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

Names = tuple[str | None, ...]


def is_ellipsis(name: object) -> bool:
    return name is ... or (isinstance(name, str) and name == "...")


def valid(op: str, names: object) -> Names:
    if not isinstance(names, tuple | list):
        raise wrong_type(op, "a tuple or list of names", names)
    for name in names:
        if not isinstance(name, str | None):
            raise wrong_type(op, "a str or None as a name", name)
        if name is not None and (not name.isidentifier() or name.startswith("_")):
            raise invalid(f"{op}: a name is an identifier with no leading underscore, not {name!r}")
    return distinct(op, tuple(name and str.__str__(name) for name in names))


def distinct(op: str, names: Names) -> Names:
    given = [name for name in names if name]
    if len(set(given)) < len(given):
        raise invalid(f"{op}: two axes would have one name, in {names}")
    return names


def axis_named(op: str, name: str, names: Names) -> int:
    if name not in names:
        raise missing_axis(f"{op}: no axis is named {name!r}, in {names}")
    return names.index(name)


def around_ellipsis(op: str, names: Sequence[Any]) -> tuple[Names, Names] | None:
    """The names before and after the `...`, if there is one."""
    places = [place for place, name in enumerate(names) if is_ellipsis(name)]
    if len(places) > 1:
        raise invalid(f"{op}: the names can have only one ellipsis")
    if not places:
        return None
    return valid(op, names[: places[0]]), valid(op, names[places[0] + 1 :])


def expanded(op: str, names: Sequence[Any], former: Names) -> Names:
    """With the former names in place of any `...`."""
    if ends := around_ellipsis(op, names):
        before, after = ends
        names = (*before, *former[len(before) : max(len(former) - len(after), 0)], *after)
    return fitting(op, names, len(former))


def fitting(op: str, names: object, ndim: int) -> Names:
    checked = valid(op, names)
    if len(checked) != ndim:
        raise mismatch(f"{op}: a tensor of {ndim} axes needs as many names, not {checked}")
    return checked


def padded(names: Names, ndim: int) -> Names:
    """Broadcasting adds axes in front."""
    return (None,) * (ndim - len(names)) + names


def unified(op: str, operands: Iterable[Names]) -> Names:
    """Axes pair up from the last, and a pair matches if its names are equal or one is None."""
    result: Names = ()
    for names in operands:
        ndim = max(len(result), len(names))
        pairs = list(zip(padded(result, ndim), padded(names, ndim), strict=True))
        for ours, theirs in pairs:
            if ours and theirs and ours != theirs:
                raise mismatch(f"{op}: {ours!r} meets {theirs!r}, in {result} and {names}")
            if theirs and not ours and theirs in result:
                raise mismatch(
                    f"{op}: {theirs!r} is at two places in {result} and {names}; use align_as"
                )
        result = tuple(ours or theirs for ours, theirs in pairs)
    return result
