"""How a sparse tensor prints: as its parts."""

from __future__ import annotations

from lmmc._tensor.attributes import sparse_coo
from lmmc.sparse._tensor import BY_ROWS, SparseTensor, implements

INDENT = "\n" + " " * len("tensor(")


@implements("__repr__")
def text(input: SparseTensor) -> str:
    if input._layout is sparse_coo:
        parts = {"indices": input._indices()}
    else:
        names = "crow col" if input._layout in BY_ROWS else "ccol row"
        pairs = zip(names.split(), input._positions, strict=True)
        parts = {f"{name}_indices": each for name, each in pairs}
    lines = [
        f"{name}={part!r}".replace("\n ", INDENT + " " * len(f"{name}= "))
        for name, part in (parts | {"values": input._values()}).items()
    ]
    facts = f"size={tuple(input.shape)}, nnz={input._nnz()}, layout={input._layout}"
    if input.requires_grad:
        facts += ", requires_grad=True" if input.is_leaf else f", grad_fn={input.grad_fn}"
    return f"tensor({f',{INDENT}'.join([*lines, facts])})"


@implements("__format__")
def formatted(input: SparseTensor, spec: str) -> str:
    return object.__format__(input, spec)
