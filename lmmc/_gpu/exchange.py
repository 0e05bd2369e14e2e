"""Sharing CUDA memory with other libraries, and keeping their streams in step with ours."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lmmc import _errors
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid
from lmmc._gpu.checksums import expose
from lmmc._gpu.gpu import Gpu, driver_class, gpu_at, gpu_of, opened
from lmmc._gpu.storage import block_of, borrowed
from lmmc._tensor import dtypes
from lmmc._tensor.device import device, number_of
from lmmc._tensor.tensor import Tensor

OUR_STREAM = 1  # as both protocols number the default stream

CODES = "|b1 |i1 <i2 <i4 <i8 |u1 <u2 <u4 <u8 <f2 <f4 <f8 <c8 <c16".split()
NAMES = """bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64
    complex128""".split()
DTYPES = {code: dtypes.BY_NAME[name] for code, name in zip(CODES, NAMES, strict=True)}
TYPESTRS = {dtype: code for code, dtype in DTYPES.items()}


class Loan:
    """Keeps another library's memory alive, until the work that is queued is done with it."""

    def __init__(self, gpu: Gpu, owner: object) -> None:
        self.gpu, self.owner, self.opened = gpu, owner, opened

    def __del__(self) -> None:
        if self.gpu in self.opened.values():  # it is not, in a forked child
            self.gpu.driver.synchronize()


def opened_for_dlpack(index: int) -> Gpu:
    try:
        return gpu_at(number_of(device("cuda", index)))
    except Error as cause:
        raise error(cause.status, f"from_dlpack: {cause}", _errors.BufferError) from None


def on_loan(
    gpu: Gpu,
    address: int,
    dtype: dtypes.dtype,
    shape: Sequence[int],
    strides: Sequence[int] | None,
    is_read_only: bool,
    owner: object,
) -> Tensor:
    loan = Loan(gpu, owner)
    return borrowed(number_of(gpu.place), address, dtype, shape, strides, is_read_only, loan)


def hand_over(tensor: Tensor, stream: int | None) -> None:
    """For a reader on this stream. -1 is one that does its own waiting."""
    driver: Any = gpu_of(tensor).driver
    expose(tensor)
    if stream not in (None, OUR_STREAM):
        block_of(tensor).is_shared = True
        if stream != -1:
            driver.order(OUR_STREAM, stream)


def interface_of(tensor: Tensor) -> dict[str, Any]:
    if tensor.dtype not in TYPESTRS:
        message = f"__cuda_array_interface__: it has no name for {tensor.dtype}; use DLPack"
        raise error(Status.UNSUPPORTED_DTYPE, message, NoInterface)
    hand_over(tensor, -1)
    strides = tuple(stride * tensor.itemsize for stride in tensor.stride())
    return {
        "version": 3,
        "shape": tuple(tensor.shape),
        "typestr": TYPESTRS[tensor.dtype],
        "data": (tensor.data_ptr() if tensor.numel() else 0, tensor.readonly),
        "strides": None if tensor.is_contiguous() else strides,
        "stream": OUR_STREAM,
    }


class NoInterface(_errors.DTypeError, AttributeError):
    """So that a reader which asks for the interface first goes on to DLPack."""


def from_interface(source: Any) -> Tensor:
    op, interface = "__cuda_array_interface__", source.__cuda_array_interface__
    try:
        (address, is_read_only), shape = interface["data"], interface["shape"]
        dtype, strides = DTYPES.get(interface["typestr"]), interface.get("strides")
    except (KeyError, TypeError, ValueError) as cause:
        raise invalid(f"{op}: it is malformed: {cause!r}") from None
    if dtype is None:
        raise error(Status.UNSUPPORTED_DTYPE, f"{op}: no dtype matches {interface['typestr']!r}")
    if interface.get("mask") is not None:
        raise invalid(f"{op}: an array with a mask cannot be shared")
    if strides is not None:
        if len(strides) != len(shape) or any(stride % dtype.itemsize for stride in strides):
            raise invalid(f"{op}: strides {strides} do not step by whole elements of {shape}")
        strides = [stride // dtype.itemsize for stride in strides]
    cuda: Any = driver_class("cuda")
    gpu = gpu_at(number_of(cuda.index_holding(address) if address else "cuda"))
    if (stream := interface.get("stream")) not in (None, OUR_STREAM):
        cuda.order(gpu.driver, stream, OUR_STREAM)
    return on_loan(gpu, address, dtype, shape, strides, is_read_only, source)
