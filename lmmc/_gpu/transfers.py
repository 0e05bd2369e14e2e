"""Copies between devices."""

from __future__ import annotations

from lmmc._gpu.gpu import gpu_of
from lmmc._gpu.storage import bytes_of, place_of
from lmmc._tensor.tensor import Tensor


def transfer(source: Tensor, out: Tensor) -> None:
    """Drivers copy only dense bytes, so either side may first have to rearrange them."""
    order = out.dim_order()
    target = out.permute(order)
    if source.shape != out.shape or not target.is_contiguous():
        out.copy_(source.to(out.device))
        return
    dense = source.permute(order).to(out.dtype).contiguous()
    if target.is_cpu:
        gpu_of(dense).download(dense, bytes_of(target))
    else:
        dense = dense.cpu()
        gpu_of(target).driver.upload(*place_of(target), bytes_of(dense))
