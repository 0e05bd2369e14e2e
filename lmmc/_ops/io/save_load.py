"""Tensors to and from files."""

from __future__ import annotations

from lmmc._errors import invalid
from lmmc._ops._framework.registry import function
from lmmc._ops.grad_modes import no_grad

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from lmmc._ops.quantized.tensor import QuantizedTensor
    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Array, File


@function.final
def save(
    obj: Tensor | QuantizedTensor | Mapping[str, Tensor | QuantizedTensor | Array],
    path: File,
    *,
    metadata: Mapping[str, str] | None = None,
    format: str | None = None,
) -> None:
    """Writes a tensor, or a dict of them, to a path or an open file: npy, npz or safetensors."""
    from lmmc._ops.io.formats import writer

    with no_grad():
        writer.save(obj, path, metadata, format)


@function
def load(path: File, *, mmap: bool = False, sparse: bool = True) -> Any:
    """The tensor, or dict of them, in a file or a checkpoint's folder. `mmap` maps it read-only.

    A .npz from scipy.sparse gives a sparse tensor, or with `sparse=False` the dict of its arrays.
    """
    from lmmc._ops.io.formats import reader

    return reader.load(path, mmap, sparse)


@function
def load_metadata(path: File) -> dict[str, str]:
    """The metadata of a .safetensors file or a sharded checkpoint. The other formats have none."""
    from lmmc._ops.io.formats import reader

    return reader.load_metadata(path)


@function.final
def rebuild_composite(kind: str, facts: dict[str, Any], parts: dict[str, Tensor]) -> Any:
    """What a pickle calls for a tensor that is made of dense parts, such as a sparse one."""
    from lmmc._ops.io.formats.composites import KINDS, rebuilt

    if not (isinstance(kind, str) and kind in KINDS and isinstance(parts, dict)):
        raise invalid(f"rebuild_composite: needs one of {', '.join(KINDS)}, and a dict of parts")
    return rebuilt(kind, facts, parts.get)
