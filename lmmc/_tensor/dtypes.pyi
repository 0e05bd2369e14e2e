# Written by tools/generate. Do not edit.
import builtins

class dtype:
    @property
    def itemsize(self) -> builtins.int:
        """Bytes per element."""
    @property
    def is_floating_point(self) -> builtins.bool:
        """Whether it is a real floating-point type."""
    @property
    def is_complex(self) -> builtins.bool:
        """Whether it is a complex type."""
    @property
    def is_signed(self) -> builtins.bool:
        """Whether it holds negative numbers."""
    def to_real(self) -> _dtype:
        """The type of a complex type's parts. Any other stays as it is."""
    def to_complex(self) -> _dtype:
        """The narrowest complex type that holds this floating-point or complex one."""

_dtype = dtype
BY_NAME: dict[str, dtype]
bool: dtype
int8: dtype
int16: dtype
int32: dtype
int64: dtype
uint8: dtype
uint16: dtype
uint32: dtype
uint64: dtype
float16: dtype
bfloat16: dtype
float32: dtype
float64: dtype
complex64: dtype
complex128: dtype
float8_e4m3fn: dtype
float8_e5m2: dtype
short: dtype
int: dtype
long: dtype
half: dtype
float: dtype
double: dtype
cfloat: dtype
cdouble: dtype
