"""Tensors to and from files."""

from __future__ import annotations

from lmmc._errors import invalid, wrong_type
from lmmc._ops._framework.registry import function
from lmmc._ops.grad_modes import no_grad

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Device, File


def either(op: str, path: File | None, f: File | None) -> File:
    """`f` is PyTorch's name for `path`."""
    if path is not None and f is not None:
        raise invalid(f"{op}: path and f are the same argument; give one")
    if (file := f if path is None else path) is None:
        raise wrong_type(op, "a path or an open file", None)
    return file


@function.final
def save(
    obj: object,
    path: File | None = None,
    pickle_module: Any = None,
    pickle_protocol: int = 2,
    _use_new_zipfile_serialization: bool = True,
    *,
    metadata: Mapping[str, str] | None = None,
    format: str | None = None,
    f: File | None = None,
) -> None:
    """Writes tensors as npy, npz or safetensors, or any object as a PyTorch checkpoint.

    A checkpoint is always a zip archive, which PyTorch has read since 1.6.
    """
    from lmmc._ops.io.formats import writer

    with no_grad():
        writer.save(obj, either("save", path, f), metadata, format, pickle_module, pickle_protocol)


@function
def load(
    path: File | None = None,
    map_location: Device | Mapping[Any, Device] | Callable[[Any, str], Any] | None = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = True,
    mmap: bool | None = False,
    sparse: bool = True,
    encoding: str = "utf-8",
    errors: str = "strict",
    f: File | None = None,
) -> Any:
    """What a file or a checkpoint's folder holds. `mmap` maps it read-only.

    `weights_only=False` lets a PyTorch checkpoint hold any object, and so run any code.
    A .npz from scipy.sparse gives a sparse tensor, or with `sparse=False` the dict of its arrays.
    """
    from lmmc._ops.io.formats import options, reader

    is_wary = weights_only is None or bool(weights_only)
    chosen = options.Options(map_location, pickle_module, is_wary, bool(mmap), encoding, errors)
    return reader.load(either("load", path, f), chosen, sparse)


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
