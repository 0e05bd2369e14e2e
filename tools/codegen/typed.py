"""The declarations of `lmmc.typed`, which has two owners for each C type."""

from collections.abc import Iterator

# A compiled module imports each form of `loop` by its place here, so only append.
C_TYPES = {
    **{f"int{bits}": f"int{bits}_t" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"uint{bits}_t" for bits in (8, 16, 32, 64)},
    "float32": "float",
    "float64": "double",
    "complex64": "float complex",
    "complex128": "double complex",
}
HEAD = """\
# Owners of tensors, and loops for lmmc.Kernel. docs/cython.md describes them.
cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t

from lmmc.capi cimport *


cdef class Owner:
    cdef lmmc_tensor_t tensor
    cdef bint _writes


cdef inline int64_t _offset(
        const lmmc_tensor_t *tensor, int64_t i, int64_t j, int64_t k) noexcept nogil:
    return i * tensor.strides[0] + j * tensor.strides[1] + k * tensor.strides[2]
"""
OWNER = """
@cython.final
cdef class {name}(Owner):
    cdef inline {type} *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <{type} *>self.tensor.data + _offset(&self.tensor, i, j, k)
"""


def owners() -> Iterator[tuple[str, str, str]]:
    """Each class's name, its dtype, and the type of its elements."""
    for dtype, c_type in C_TYPES.items():
        name = dtype.title().replace("Uint", "UInt")
        yield name, dtype, c_type
        yield f"Const{name}", dtype, f"const {c_type}"


def declarations() -> Iterator[str]:
    yield HEAD
    yield from (OWNER.format(name=name, type=c_type) for name, _, c_type in owners())
    yield "\nctypedef fused _Element:"
    yield from (f"    {c_type}" for c_type in C_TYPES.values())
    function = "lmmc_status_t (*function)(_Element **, const int64_t *) noexcept nogil"
    yield f"\ncdef object loop({function})"


def definitions() -> Iterator[str]:
    yield from (
        f"@cython.final\ncdef class {name}(Owner):\n    pass\n\n" for name, _, _ in owners()
    )
    yield "cdef lmmc_dtype_t dtype_of(_Element *_element) noexcept:"
    for dtype, c_type in C_TYPES.items():
        spelling = f"cython.{c_type.replace(' ', '')}" if " " in c_type else c_type
        yield f"    {'if' if dtype == 'int8' else 'elif'} _Element is {spelling}:"
        yield f"        return LMMC_{dtype.upper()}"
    yield "\n\n# Each class's dtype, and whether it is written.\ncdef dict TYPED = {"
    for name, dtype, c_type in owners():
        yield f"    {name}: (<int>LMMC_{dtype.upper()}, {not c_type.startswith('const')}),"
    yield "}"
