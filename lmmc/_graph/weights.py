"""The memory that graphs hold, as the tensors of a file."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from lmmc import _ops
from lmmc._graph.arena import ALIGNMENT
from lmmc._graph.steps import View
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

WORDS = {1: dtypes.int8, 2: dtypes.int16, 4: dtypes.int32, 8: dtypes.int64}


class Stretch(NamedTuple):
    """The addresses from a view's lowest element to past its highest."""

    begin: int
    end: int
    address: int  # of its first element
    view: View

    @property
    def contents(self) -> Tensor:
        whole = self.view.buffer.tensor
        assert whole is not None
        return whole[self.begin - whole.data_ptr() : self.end - whole.data_ptr()]


def stretch_of(view: View) -> Stretch:
    assert view.buffer.tensor is not None
    address, size = view.buffer.tensor.data_ptr() + view.offset, view.dtype.itemsize
    if view.numel == 0:
        return Stretch(address, address, address, view)
    reaches = [(n - 1) * stride * size for n, stride in zip(view.shape, view.strides, strict=True)]
    begin = address + sum(reach for reach in reaches if reach < 0)
    return Stretch(begin, begin + sum(map(abs, reaches)) + size, address, view)


def clusters(views: Iterable[View]) -> list[list[Stretch]]:
    """Views that overlap stay together, so a write through one shows in the others."""
    found: list[list[Stretch]] = []
    end = 0
    for stretch in sorted(map(stretch_of, views), key=lambda stretch: stretch[:2]):
        if stretch.begin >= end:
            found.append([])
        found[-1].append(stretch)
        end = max(end, stretch.end)
    return found


def contents_of(cluster: list[Stretch], begin: int) -> Tensor:
    """Padded, so that the next is aligned. Bytes that no view shows are not ours to publish."""
    size = -((begin - max(stretch.end for stretch in cluster)) // ALIGNMENT) * ALIGNMENT
    for stretch in cluster:
        if stretch.end - stretch.begin == size and stretch.view.is_dense:
            return stretch.contents
    contents, mask = _ops.zeros(2, size, dtype=dtypes.uint8, device="cpu")
    for stretch in cluster:
        start, view = stretch.begin - begin, stretch.view
        contents[start : stretch.end - begin] = stretch.contents
        word = view.dtype.to_real().itemsize
        parts = view.dtype.itemsize // word
        strides = [abs(stride) * parts for stride in view.strides]
        for part in range(parts if view.numel else 0):
            mask[start:].view(WORDS[word])[part:].as_strided(view.shape, strides).fill_(-1)
    return contents.bitwise_and_(mask)


def pack(views: Iterable[View]) -> tuple[dict[str, Tensor], dict[View, tuple[str, int]]]:
    """Vectors of bytes by name, and each view's name and offset. Equal constants share one."""
    views = list(dict.fromkeys(views))
    order = {view: position for position, view in enumerate(views)}
    tensors: dict[str, Tensor] = {}
    homes: dict[View, tuple[str, int]] = {}
    constants: dict[bytes, str] = {}
    # By first use, so that the file does not depend on addresses.
    for cluster in sorted(clusters(views), key=lambda c: min(order[s.view] for s in c)):
        word = max(stretch.view.dtype.to_real().itemsize for stretch in cluster)
        begin = cluster[0].begin // word * word
        name, contents = f"weights.{len(tensors)}", contents_of(cluster, begin)
        if all(stretch.view.buffer.kind == "constant" for stretch in cluster):
            name = constants.setdefault(sha256(contents).digest(), name)  # type: ignore[arg-type]
        tensors.setdefault(name, contents)
        homes |= {stretch.view: (name, stretch.address - begin) for stretch in cluster}
    return tensors, homes
