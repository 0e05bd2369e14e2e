"""What autograd/_checksums.pyx does for the host's memory, for a GPU's. Only comparing waits."""

from __future__ import annotations

from weakref import WeakSet

from lmmc import _ops
from lmmc._gpu.kernels.reduce import reduced
from lmmc._gpu.storage import block_of
from lmmc._tensor.dtypes import BY_NAME, uint64
from lmmc._tensor.tensor import Tensor


def checksum_of(x: Tensor) -> Tensor:
    x = _ops.view_as_real(x) if x.is_complex() else x
    bits, total = x.view(BY_NAME[f"uint{8 * x.itemsize}"]), x.new_empty((), dtype=uint64)
    return reduced(bits, tuple(range(x.ndim)), uint64, "checksum", out=total)


class Checksum:
    """Of a saved tensor. It is taken before another library, or `.data`, can first write there."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor, block = tensor, block_of(tensor)
        self.value = checksum_of(tensor) if block.is_exposed else None
        if self.value is None:
            block.checksums = block.checksums or WeakSet()
            block.checksums.add(self)

    def has_changed(self) -> bool:
        return self.value is not None and not self.value.equal(checksum_of(self.tensor))


def take_checksums(tensor: Tensor) -> None:
    block = block_of(tensor)
    waiting, block.checksums = block.checksums, None
    for checksum in list(waiting or ()):
        checksum.value = checksum_of(checksum.tensor)


def expose(tensor: Tensor) -> None:
    block_of(tensor).is_exposed = True
    take_checksums(tensor)
