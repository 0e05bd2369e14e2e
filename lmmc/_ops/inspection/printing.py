"""How tensors print."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import Error, invalid
from lmmc._ops._framework.checks import as_int
from lmmc._ops._framework.registry import function, method
from lmmc._tensor import dtypes
from lmmc._tensor.dispatch.watching import is_tracing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from lmmc._tensor.tensor import Tensor

PROFILES: dict[str, dict[str, Any]] = {
    "default": {"precision": 4, "threshold": 1000, "edgeitems": 3, "linewidth": 80},
    "short": {"precision": 2, "threshold": 1000, "edgeitems": 2, "linewidth": 80},
    "full": {"precision": 4, "threshold": float("inf"), "edgeitems": 3, "linewidth": 80},
}
OPTIONS: dict[str, Any] = PROFILES["default"] | {"sci_mode": None}
MOST_SUMMARISED = 2000  # elements, unless the options ask for more
PREFIX = "tensor("


def edges_of(tensor: Tensor) -> list[int]:
    """How many items to show at each end of each axis; 0 shows only the first."""
    edges = list(tensor.shape)
    if tensor.numel() > OPTIONS["threshold"]:
        edges = [OPTIONS["edgeitems"]] * tensor.ndim
        limit = max(MOST_SUMMARISED, (2 * OPTIONS["edgeitems"]) ** 2)
        # Many short axes would still print too much, so the outer ones give way.
        for axis in range(tensor.ndim):
            shown = 1
            for size, edge in zip(tensor.shape, edges, strict=True):
                shown *= min(size, 2 * edge or 1)
            if shown > limit:
                edges[axis] = 0
    return edges


def shown_items(tensor: Tensor, edges: list[int]) -> Any:
    """Nested lists of the numbers to print, with an ellipsis wherever some are left out."""
    if not edges:
        return tensor.item()
    size, edge = len(tensor), edges[0]
    indices: list[Any] = [*range(edge or 1), ..., *range(size - edge, size)]
    if size <= (2 * edge or 1):
        indices = list(range(size))
    return [i if i is ... else shown_items(tensor[i], edges[1:]) for i in indices]


def numbers_in(items: Any) -> Iterator[Any]:
    if isinstance(items, list):
        for item in items:
            yield from numbers_in(item)
    elif items is not ...:
        yield items


def real_formatter(values: list[float]) -> Callable[[float], str]:
    """One notation for all the values, so that their columns line up."""
    sizes = [abs(value) for value in values if value and value - value == 0]
    whole = all(size.is_integer() for size in sizes)
    scientific = OPTIONS["sci_mode"]
    if scientific is None and sizes:
        least, greatest = min(sizes), max(sizes)
        scientific = greatest > 1e8 or least < 1e-4 or (greatest > 1000 * least and not whole)
    spec = f".{OPTIONS['precision']}{'e' if scientific else 'f'}"
    if whole and not scientific:
        spec = "#.0f"
    return lambda value: format(value, spec)


def formatter(tensor: Tensor, values: list[Any]) -> Callable[[Any], str]:
    if tensor.is_complex():
        real = real_formatter([value.real for value in values])
        imag = real_formatter([value.imag for value in values])
        return lambda value: f"{real(value.real)}+{imag(value.imag)}j".replace("+-", "-")
    return real_formatter(values) if tensor.is_floating_point() else str


def lay_out(items: Any, ndim: int, indent: int, text: Callable[[Any], str], width: int) -> str:
    if items is ...:
        return "..." if ndim else " ..."
    if ndim == 0:
        return text(items).rjust(width)
    parts = [lay_out(item, ndim - 1, indent + 1, text, width) for item in items]
    if ndim == 1:
        per_line = max((OPTIONS["linewidth"] - indent) // (width + 2), 1)
        parts = [", ".join(parts[i : i + per_line]) for i in range(0, len(parts), per_line)]
    separator = "," + "\n" * max(ndim - 1, 1) + " " * (indent + 1)
    return f"[{separator.join(parts)}]"


def without_values(tensor: Tensor) -> str:
    return f"symbolic {PREFIX}shape={tuple(tensor.shape)}, dtype={tensor.dtype})"


@method
def __repr__(input: Tensor) -> str:
    """The values, summarised if there are many, and the dtype unless they imply it."""
    try:
        count = input.numel()
    except Error:
        return f"{PREFIX}<destroyed>)"
    if input.is_symbolic:
        return without_values(input)
    if input.is_meta:
        parts = ["...", f"size={tuple(input.shape)}"]
    elif count == 0:
        parts = ["[]"] if input.ndim == 1 else ["[]", f"size={tuple(input.shape)}"]
    else:
        try:
            items = shown_items(input.detach(), edges_of(input))
        except Error:
            if is_tracing():  # each run of the graph may find other values in it
                return without_values(input)
            raise
        values = list(numbers_in(items))
        text = formatter(input, values)
        width = max(len(text(value)) for value in values)
        parts = [lay_out(items, input.ndim, len(PREFIX), text, width)]
    if not input.is_cpu:
        parts.insert(1, f"device='{input.device}'")
    default = _ops.get_default_dtype()
    implied = (dtypes.bool, dtypes.int64, default, default.to_complex())
    if input.dtype not in (implied if count and not input.is_meta else (default,)):
        parts.append(f"dtype={input.dtype}")
    if input.requires_grad:
        parts.append("requires_grad=True" if input.is_leaf else f"grad_fn={input.grad_fn}")
    return f"{PREFIX}{', '.join(parts)})"


@method
def __format__(input: Tensor, spec: str) -> str:
    """A 0-d tensor formats as its number does."""
    is_number = input.ndim == 0 and not input.is_meta
    return format(input.item(), spec) if is_number else object.__format__(input, spec)


@function
def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Sets how tensors print. The other options override a "default", "short" or "full" profile."""
    if profile not in (None, *PROFILES):
        raise invalid(f"set_printoptions: no profile is named {profile!r}")
    chosen = PROFILES[profile] if profile else {}
    given = dict(precision=precision, threshold=threshold, edgeitems=edgeitems, linewidth=linewidth)
    for name, value in given.items():
        if value is not None:
            is_limit = name == "threshold" and isinstance(value, float)
            chosen = chosen | {name: value if is_limit else as_int("set_printoptions", value)}
            if not value >= 0:
                raise invalid(f"set_printoptions: {name} must be 0 or more, not {value}")
    OPTIONS.update(chosen, sci_mode=sci_mode)
