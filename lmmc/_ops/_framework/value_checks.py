"""Checks on values, where there may be none to read: in a trace, or on the device "meta"."""

from __future__ import annotations

from lmmc._errors import invalid
from lmmc._tensor.dispatch.watching import current_tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._errors import Error
    from lmmc._tensor.tensor import Tensor


def has_values(tensor: Tensor) -> bool:
    return not tensor.is_meta and current_tracer() is None


def require(holds: Tensor, failure: Error) -> None:
    """Raises the failure unless the one bool is true. A graph checks it at each run."""
    if (tracer := current_tracer()) is not None:
        tracer.require(holds, failure)
    elif not (holds.is_meta or holds):
        raise failure


def is_usual(holds: Tensor) -> bool:
    """Reads the bool by which a gradient rule chooses its quick form over its careful one.

    A backward graph has only the quick form. If it finds the bool false, backward runs eagerly.
    """
    if has_values(holds):
        return bool(holds)
    require(holds, invalid("backward: the values need care"))
    return True
