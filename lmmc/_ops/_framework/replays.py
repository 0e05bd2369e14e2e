"""State that a forward pass updates, such as running statistics, when that pass is run twice.

The second run must read what the first one read, and must leave no mark. So it gets copies.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from lmmc._tensor.tensor import Tensor

Supplier = Callable[[Tensor], Tensor]
SUPPLIER: ContextVar[Supplier | None] = ContextVar("supplier", default=None)


def to_update(state: Tensor) -> Tensor:
    """The tensor that a layer should read and write, for this piece of its state."""
    supplier = SUPPLIER.get()
    return state if supplier is None else supplier(state)


@contextmanager
def supplying(supplier: Supplier) -> Iterator[None]:
    token = SUPPLIER.set(supplier)
    try:
        yield
    finally:
        SUPPLIER.reset(token)
