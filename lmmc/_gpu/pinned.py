"""Page-locked memory of the host."""

from __future__ import annotations

import weakref
from typing import Any

from lmmc import _ops
from lmmc._gpu.gpu import chosen_gpu, opened
from lmmc._ops.devices import PINNED
from lmmc._tensor.dtypes import uint8
from lmmc._tensor.tensor import Tensor


def pinned_copy(x: Tensor, device: Any) -> Tensor:
    """Without a device, it is pinned for a GPU that is in use, or else for the accelerator."""
    gpu = (
        next(iter(opened.values()))
        if device is None and opened
        else chosen_gpu("pin_memory", device)
    )
    memory = gpu.driver.allocate_pinned(max(x.nbytes, x.itemsize))
    raw = _ops.frombuffer(memory, dtype=uint8)
    PINNED.add(raw.data_ptr())
    weakref.finalize(memory, PINNED.discard, raw.data_ptr())
    strides = _ops.empty_like(x, device="meta").stride()
    return raw.view(x.dtype).as_strided(x.shape, strides).detach().copy_(x)
