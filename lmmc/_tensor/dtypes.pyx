"""The dtype objects: one per element type."""
cimport cython

from lmmc._core.tensor.dtypes cimport (
    DTYPE_COUNT, KIND_COMPLEX, KIND_FLOAT, is_signed, kind_of, name_of, real_dtype, size_of,
)
from lmmc._core.types cimport *

import builtins
from sys import intern

from lmmc._errors import unsupported, wrong_type


@cython.final
@cython.binding(False)
cdef class dtype:
    """An element type, such as `lmmc.float32`."""

    def __cinit__(self, code: int, key: object) -> None:
        if key is not BY_CODE:
            raise wrong_type("dtype", "no new ones: use lmmc.float32 and its kin", code)
        self.code = code

    @property
    def itemsize(self) -> int:
        """Bytes per element."""
        return size_of(self.code)

    @property
    def is_floating_point(self) -> bool:
        """Whether it is a real floating-point type."""
        return kind_of(self.code) == KIND_FLOAT

    @property
    def is_complex(self) -> bool:
        """Whether it is a complex type."""
        return kind_of(self.code) == KIND_COMPLEX

    @property
    def is_signed(self) -> bool:
        """Whether it holds negative numbers."""
        return is_signed(self.code)

    def to_real(self) -> dtype:
        """The type of a complex type's parts. Any other stays as it is."""
        return dtype_object(real_dtype(self.code))

    def to_complex(self) -> dtype:
        """The narrowest complex type that holds this floating-point or complex one."""
        if kind_of(self.code) < KIND_FLOAT:
            raise unsupported("to_complex", self)
        return dtype_object(LMMC_COMPLEX128 if real_dtype(self.code) == LMMC_FLOAT64
                            else LMMC_COMPLEX64)

    def __repr__(self) -> str:
        return "lmmc." + name_of(self.code).decode()

    def __reduce__(self) -> str:
        return name_of(self.code).decode()


dtype.__module__ = "lmmc"

cdef list BY_CODE = [None]
BY_CODE.extend([dtype(code, BY_CODE) for code in range(1, DTYPE_COUNT)])

cdef dict FOR_PYTHON_TYPE = {
    builtins.bool: LMMC_BOOL,
    builtins.int: LMMC_INT64,
    builtins.float: LMMC_FLOAT64,
    builtins.complex: LMMC_COMPLEX128,
}

ALIASES = {"short": "int16", "int": "int32", "long": "int64", "half": "float16",
           "float": "float32", "double": "float64", "cfloat": "complex64", "cdouble": "complex128"}
# A module finds an interned name without comparing its letters.
BY_NAME = {intern(instance.__reduce__()): instance for instance in BY_CODE[1:]}
globals().update(BY_NAME, **{alias: BY_NAME[name] for alias, name in ALIASES.items()})
__all__ = ["dtype", *BY_NAME, *ALIASES]


cdef dtype dtype_object(lmmc_dtype_t code):
    return BY_CODE[<int>code]


cdef lmmc_dtype_t parse_dtype(value, lmmc_dtype_t default) except <lmmc_dtype_t>-1:
    if value is None:
        return default
    if type(value) is dtype:
        return (<dtype>value).code
    if isinstance(value, type) and value in FOR_PYTHON_TYPE:
        return FOR_PYTHON_TYPE[value]
    raise wrong_type("dtype", "an lmmc dtype such as lmmc.float32", value)
