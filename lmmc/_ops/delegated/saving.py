"""Tensors to and from files."""

from __future__ import annotations

from lmmc._ops.grad_modes import no_grad
from lmmc._ops.registry import function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from lmmc._ops.quantized import QuantizedTensor
    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import FilePath


@function.transparent
def save(
    obj: Tensor | QuantizedTensor | Mapping[str, Tensor | QuantizedTensor],
    path: FilePath,
    *,
    metadata: Mapping[str, str] | None = None,
) -> None:
    """Writes a tensor, or a dict of them, as .npy, .npz or .safetensors. It is all or nothing."""
    from lmmc._ops import formats

    with no_grad():
        formats.save(obj, path, metadata)


@function.transparent
def load(path: FilePath, *, mmap: bool = False) -> Any:
    """The tensor, or dict of tensors, in a file. With `mmap` they are read-only maps of it."""
    from lmmc._ops import formats

    return formats.load(path, mmap)


@function.transparent
def load_metadata(path: FilePath) -> dict[str, str]:
    """A .safetensors file's metadata. The other formats have none."""
    from lmmc._ops import formats

    return formats.load_metadata(path)
