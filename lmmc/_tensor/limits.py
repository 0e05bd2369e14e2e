"""`finfo` and `iinfo`: the range and precision of a dtype."""

from __future__ import annotations

from lmmc._errors import unsupported, wrong_type
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import EllipsisType

    from lmmc._typing import DType

FRACTION_BITS = {
    dtypes.float8_e5m2: 2, dtypes.float8_e4m3fn: 3, dtypes.bfloat16: 7, dtypes.float16: 10,
    dtypes.float32: 23, dtypes.float64: 52,
}  # fmt: skip
FOR_PYTHON_TYPE: dict[object, dtypes.dtype] = {
    int: dtypes.int64,
    float: dtypes.float64,
    complex: dtypes.complex128,
}


class Limits:
    bits: int
    dtype: str

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Limits) and self.dtype == other.dtype

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"

    def _describe(self, dtype: dtypes.dtype) -> None:
        self.bits, self.dtype = 8 * dtype.itemsize, str(dtype).removeprefix("lmmc.")


def as_dtype(op: str, given: object) -> dtypes.dtype:
    dtype = FOR_PYTHON_TYPE.get(given) if isinstance(given, type) else given
    if not isinstance(dtype, dtypes.dtype):
        raise wrong_type(op, "a dtype", given)
    return dtype


class finfo(Limits):
    """The limits of a floating-point dtype, or of the parts of a complex one; or the default's."""

    __module__ = "lmmc"

    def __init__(self, type: DType | EllipsisType = ...) -> None:
        dtype = Tensor().dtype if type is ... else as_dtype("finfo", type).to_real()
        if not dtype.is_floating_point:
            raise unsupported("finfo", dtype)
        self._describe(dtype)
        fraction_bits = FRACTION_BITS[dtype]
        highest_exponent = 2 ** (self.bits - fraction_bits - 2) - 1
        self.eps: float = 2.0**-fraction_bits
        self.max: float = (2 - self.eps) * 2.0**highest_exponent
        if dtype is dtypes.float8_e4m3fn:  # with no infinities, its last exponent holds numbers
            self.max = (2 - 2 * self.eps) * 2.0 ** (highest_exponent + 1)
        self.min = -self.max
        self.tiny: float = 2.0 ** (1 - highest_exponent)
        self.smallest_normal = self.tiny
        whole_digits = len(str(2**fraction_bits)) - 1
        self.resolution = float(f"1e-{whole_digits}")


class iinfo(Limits):
    """The limits of an integer dtype."""

    __module__ = "lmmc"

    def __init__(self, type: DType) -> None:
        dtype = as_dtype("iinfo", type)
        if dtype.is_floating_point or dtype.is_complex or dtype is dtypes.bool:
            raise unsupported("iinfo", dtype)
        self._describe(dtype)
        self.max: int = 2 ** (self.bits - dtype.is_signed) - 1
        self.min = -self.max - 1 if dtype.is_signed else 0
