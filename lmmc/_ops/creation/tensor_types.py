"""`LongTensor` and its kin: the classes by which older programs name a dtype and a device."""

from __future__ import annotations

from typing import Any

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, wrong_type
from lmmc._tensor import dtypes
from lmmc._tensor.device import device as Device
from lmmc._tensor.tensor import Tensor


class TensorType(type):
    """Calling such a class makes a plain Tensor, which counts as an instance of it."""

    dtype: dtypes.dtype
    is_cuda = False

    @property
    def _name(cls) -> str:
        """What `Tensor.type` gives."""
        return f"torch.{'cuda.' * cls.is_cuda}{cls.__name__}"

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and instance.type() == cls._name

    def __call__(cls, *args: Any, device: Any = None) -> Tensor:
        kind = "cuda" if cls.is_cuda else "cpu"
        if device is not None and Device(device).type != kind:
            raise invalid(f"{cls.__name__}: its tensors are on {kind}, not {device}; use tensor()")
        if len(args) == 1 and isinstance(args[0], Tensor) and not isinstance(args[0], cls):
            message = f"{cls.__name__}: expected a {cls._name}, not a {args[0].type()}; use to()"
            raise error(Status.WRONG_TYPE, message)
        return _ops.empty(0, dtype=cls.dtype, device=kind if device is None else device).new(*args)


def on_cuda(cls: TensorType) -> TensorType:
    members = {"dtype": cls.dtype, "is_cuda": True, "__module__": "lmmc.cuda"}
    return TensorType(cls.__name__, (), members | {"__doc__": f"`lmmc.{cls.__name__}`, on CUDA."})


def set_default_tensor_type(t: TensorType | str, /) -> None:
    """Sets the default dtype and this thread's default device, from a type or its name."""
    if not isinstance(t, TensorType | str):
        raise wrong_type("set_default_tensor_type", "a type such as FloatTensor", t)
    example = _ops.empty(0, device="cpu").type(t)
    _ops.set_default_dtype(example.dtype)
    _ops.set_default_device(example.device)


set_default_tensor_type.__module__ = "lmmc"


class BFloat16Tensor(metaclass=TensorType):
    """The bfloat16 tensors on the CPU. It takes sizes or data, as `Tensor` does."""

    __module__, dtype = "lmmc", dtypes.bfloat16


class BoolTensor(metaclass=TensorType):
    """The bool tensors on the CPU. It takes sizes or data, as `Tensor` does."""

    __module__, dtype = "lmmc", dtypes.bool


class ByteTensor(metaclass=TensorType):
    """The uint8 tensors on the CPU. It takes sizes or data, as `Tensor` does."""

    __module__, dtype = "lmmc", dtypes.uint8


class CharTensor(metaclass=TensorType):
    """The int8 tensors on the CPU. It takes sizes or data, as `Tensor` does."""

    __module__, dtype = "lmmc", dtypes.int8


class DoubleTensor(metaclass=TensorType):
    """The float64 tensors on the CPU. It takes sizes or data, as `Tensor` does."""

    __module__, dtype = "lmmc", dtypes.float64


class FloatTensor(metaclass=TensorType):
    """The float32 tensors on the CPU. It takes sizes or data, as `Tensor` does."""

    __module__, dtype = "lmmc", dtypes.float32


class HalfTensor(metaclass=TensorType):
    """The float16 tensors on the CPU. It takes sizes or data, as `Tensor` does."""

    __module__, dtype = "lmmc", dtypes.float16


class IntTensor(metaclass=TensorType):
    """The int32 tensors on the CPU. It takes sizes or data, as `Tensor` does."""

    __module__, dtype = "lmmc", dtypes.int32


class LongTensor(metaclass=TensorType):
    """The int64 tensors on the CPU. It takes sizes or data, as `Tensor` does."""

    __module__, dtype = "lmmc", dtypes.int64


class ShortTensor(metaclass=TensorType):
    """The int16 tensors on the CPU. It takes sizes or data, as `Tensor` does."""

    __module__, dtype = "lmmc", dtypes.int16
