"""The dtypes and the schemes of affine quantization."""

import enum

from lmmc._tensor import dtypes


class Constant(enum.Enum):
    def __init__(self, *value: object) -> None:
        self.__module__ = "lmmc"

    def __repr__(self) -> str:
        return f"lmmc.{self.name}"

    __str__ = __repr__

    def __reduce_ex__(self, protocol: object) -> str:  # type: ignore[override]
        return self.name  # as a global of lmmc


class qdtype(Constant):
    """The dtype of an affine-quantized tensor. No dense tensor has one."""

    qint8 = dtypes.int8  # that of the codes
    quint8 = dtypes.uint8
    qint32 = dtypes.int32

    @property
    def itemsize(self) -> int:
        """Bytes per element."""
        return self.value.itemsize

    @property
    def is_floating_point(self) -> bool:
        """False, since the codes are integers."""
        return False

    is_complex = is_floating_point


class qscheme(Constant):
    """Whether a tensor has one scale and zero point, or a pair for each index along an axis."""

    __module__ = "lmmc"
    per_tensor_affine = 0
    per_channel_affine = 1
    per_channel_affine_float_qparams = 4  # its zero points need not be whole


qint8, quint8, qint32 = qdtype
per_tensor_affine, per_channel_affine, per_channel_affine_float_qparams = qscheme
