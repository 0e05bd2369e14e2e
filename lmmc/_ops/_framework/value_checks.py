"""Checks on values, which a graph cannot make while it is traced and so makes at each run."""

from __future__ import annotations

from lmmc._errors import error
from lmmc._ops._framework.entry import Entry
from lmmc._tensor.dispatch.watching import is_tracing
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._errors import Error


def check(holds: Tensor, status: int, message: str) -> None:
    if not holds:
        raise error(status, message)


def require(holds: Tensor, failure: Error) -> None:
    """Raises the failure unless the one bool is true."""
    if is_tracing():
        step = Entry(str(failure).partition(":")[0], "", __name__)
        step.bind(check)
        step.is_opaque = True
        step(holds, failure.status, str(failure))
    elif not holds:
        raise failure
