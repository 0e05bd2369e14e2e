"""The methods that the Array API standard adds to Tensor."""

from __future__ import annotations

import importlib

from lmmc._errors import invalid
from lmmc._ops._framework.registry import method

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Device

REVISIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


@method
def __array_namespace__(input: Tensor, /, *, api_version: str | None = None) -> Any:
    """The module `lmmc.array_api`, which also serves code written for earlier revisions."""
    if api_version not in (None, *REVISIONS):
        raise invalid(f"__array_namespace__: revision {api_version!r} is not one of {REVISIONS}")
    return importlib.import_module("lmmc.array_api")


@method
def to_device(input: Tensor, device: Device, /, *, stream: None = None) -> Tensor:
    """The tensor itself, as the CPU is the only device."""
    if stream is not None:
        raise invalid("to_device: the CPU has no streams")
    return input.to(device=device)
