"""Data types, and the functions that ask about them."""

import builtins
import functools
from typing import Any

import lmmc
from lmmc import (
    Tensor,
    bool,
    complex64,
    complex128,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from lmmc._errors import invalid, wrong_type

__all__ = [
    "astype", "bool", "can_cast", "complex64", "complex128", "finfo", "float32", "float64", "iinfo",
    "int8", "int16", "int32", "int64", "isdtype", "result_type", "uint8", "uint16", "uint32",
    "uint64",
]  # fmt: skip

SIGNED, UNSIGNED = (int8, int16, int32, int64), (uint8, uint16, uint32, uint64)
NOT_IN_THE_STANDARD = (lmmc.float8_e4m3fn, lmmc.float8_e5m2, lmmc.float16, lmmc.bfloat16)
REAL, COMPLEX = (*NOT_IN_THE_STANDARD, float32, float64), (complex64, complex128)
KINDS: dict[str, tuple[lmmc.dtype, ...]] = {
    "bool": (bool,),
    "signed integer": SIGNED,
    "unsigned integer": UNSIGNED,
    "integral": SIGNED + UNSIGNED,
    "real floating": REAL,
    "complex floating": COMPLEX,
    "numeric": SIGNED + UNSIGNED + REAL + COMPLEX,
}
Kind = lmmc.dtype | str


def dtype_of(op: str, value: Tensor | lmmc.dtype) -> lmmc.dtype:
    if not isinstance(value, Tensor | lmmc.dtype):
        raise wrong_type(op, "a Tensor or an lmmc dtype", value)
    return value.dtype if isinstance(value, Tensor) else value


def astype(
    x: Tensor, dtype: lmmc.dtype, /, *, copy: builtins.bool = True, device: Any = None
) -> Tensor:
    return x.to(dtype=dtype, device=device, copy=copy)


def can_cast(from_: Tensor | lmmc.dtype, to: lmmc.dtype, /) -> builtins.bool:
    """Whether promotion leads there without leaving bool, the integers or the floating types."""
    source, to = dtype_of("can_cast", from_), dtype_of("can_cast", to)
    families = (KINDS["bool"], KINDS["integral"], REAL + COMPLEX)
    is_related = any(source in family and to in family for family in families)
    return is_related and lmmc.promote_types(source, to) is to


def finfo(type: Tensor | lmmc.dtype, /) -> Any:
    return Limits(lmmc.finfo(dtype_of("finfo", type)), dtype_of("finfo", type).to_real())


def iinfo(type: Tensor | lmmc.dtype, /) -> Any:
    return Limits(lmmc.iinfo(dtype_of("iinfo", type)), dtype_of("iinfo", type))


class Limits:
    """lmmc's own, whose `dtype` is a name as PyTorch's is, with the dtype itself instead."""

    def __init__(self, limits: Any, dtype: lmmc.dtype) -> None:
        self._limits, self.dtype = limits, dtype

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_limits"), name)

    def __repr__(self) -> str:
        return repr(self._limits)


def isdtype(dtype: lmmc.dtype, kind: Kind | tuple[Kind, ...]) -> builtins.bool:
    if not isinstance(dtype, lmmc.dtype):
        raise wrong_type("isdtype", "an lmmc dtype", dtype)
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if not isinstance(kind, str):
        return dtype is dtype_of("isdtype", kind)
    if kind not in KINDS:
        raise invalid(f"isdtype: {kind!r} is none of the kinds {', '.join(map(repr, KINDS))}")
    return dtype in KINDS[kind]


def result_type(*arrays_and_dtypes: Tensor | lmmc.dtype | complex) -> lmmc.dtype:
    numbers = [value for value in arrays_and_dtypes if isinstance(value, int | float | complex)]
    typed = [v for v in arrays_and_dtypes if not isinstance(v, int | float | complex)]
    if not typed:
        raise invalid("result_type: needs at least one array or dtype")
    common = functools.reduce(lmmc.promote_types, [dtype_of("result_type", v) for v in typed])
    for number in numbers:
        common = lmmc.result_type(lmmc.empty(0, dtype=common), number)
    return common
