"""How tensors print."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import Error, invalid
from lmmc._ops._framework.checks import as_int
from lmmc._ops._framework.registry import function, method
from lmmc._ops.inspection.formatting import values_text
from lmmc._tensor import dtypes
from lmmc._tensor.dispatch.watching import is_tracing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.tensor import Tensor

PROFILES: dict[str, dict[str, Any]] = {
    "default": {"precision": 4, "threshold": 1000, "edgeitems": 3, "linewidth": 80},
    "short": {"precision": 2, "threshold": 1000, "edgeitems": 2, "linewidth": 80},
    "full": {"precision": 4, "threshold": float("inf"), "edgeitems": 3, "linewidth": 80},
}
OPTIONS: dict[str, Any] = PROFILES["default"] | {"sci_mode": None}
PREFIX = "tensor("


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
            parts = [values_text(input.detach(), **OPTIONS)]
        except Error:
            if is_tracing():  # each run of the graph may find other values in it
                return without_values(input)
            raise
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
