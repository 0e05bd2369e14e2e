# Written by tools/generate. Do not edit.
@cython.final
cdef class Int8(Owner):
    pass


@cython.final
cdef class ConstInt8(Owner):
    pass


@cython.final
cdef class Int16(Owner):
    pass


@cython.final
cdef class ConstInt16(Owner):
    pass


@cython.final
cdef class Int32(Owner):
    pass


@cython.final
cdef class ConstInt32(Owner):
    pass


@cython.final
cdef class Int64(Owner):
    pass


@cython.final
cdef class ConstInt64(Owner):
    pass


@cython.final
cdef class UInt8(Owner):
    pass


@cython.final
cdef class ConstUInt8(Owner):
    pass


@cython.final
cdef class UInt16(Owner):
    pass


@cython.final
cdef class ConstUInt16(Owner):
    pass


@cython.final
cdef class UInt32(Owner):
    pass


@cython.final
cdef class ConstUInt32(Owner):
    pass


@cython.final
cdef class UInt64(Owner):
    pass


@cython.final
cdef class ConstUInt64(Owner):
    pass


@cython.final
cdef class Float32(Owner):
    pass


@cython.final
cdef class ConstFloat32(Owner):
    pass


@cython.final
cdef class Float64(Owner):
    pass


@cython.final
cdef class ConstFloat64(Owner):
    pass


@cython.final
cdef class Complex64(Owner):
    pass


@cython.final
cdef class ConstComplex64(Owner):
    pass


@cython.final
cdef class Complex128(Owner):
    pass


@cython.final
cdef class ConstComplex128(Owner):
    pass


cdef lmmc_dtype_t dtype_of(_Element *_element) noexcept:
    if _Element is int8_t:
        return LMMC_INT8
    elif _Element is int16_t:
        return LMMC_INT16
    elif _Element is int32_t:
        return LMMC_INT32
    elif _Element is int64_t:
        return LMMC_INT64
    elif _Element is uint8_t:
        return LMMC_UINT8
    elif _Element is uint16_t:
        return LMMC_UINT16
    elif _Element is uint32_t:
        return LMMC_UINT32
    elif _Element is uint64_t:
        return LMMC_UINT64
    elif _Element is float:
        return LMMC_FLOAT32
    elif _Element is double:
        return LMMC_FLOAT64
    elif _Element is cython.floatcomplex:
        return LMMC_COMPLEX64
    elif _Element is cython.doublecomplex:
        return LMMC_COMPLEX128


# Each class's dtype, and whether it is written.
cdef dict TYPED = {
    Int8: (<int>LMMC_INT8, True),
    ConstInt8: (<int>LMMC_INT8, False),
    Int16: (<int>LMMC_INT16, True),
    ConstInt16: (<int>LMMC_INT16, False),
    Int32: (<int>LMMC_INT32, True),
    ConstInt32: (<int>LMMC_INT32, False),
    Int64: (<int>LMMC_INT64, True),
    ConstInt64: (<int>LMMC_INT64, False),
    UInt8: (<int>LMMC_UINT8, True),
    ConstUInt8: (<int>LMMC_UINT8, False),
    UInt16: (<int>LMMC_UINT16, True),
    ConstUInt16: (<int>LMMC_UINT16, False),
    UInt32: (<int>LMMC_UINT32, True),
    ConstUInt32: (<int>LMMC_UINT32, False),
    UInt64: (<int>LMMC_UINT64, True),
    ConstUInt64: (<int>LMMC_UINT64, False),
    Float32: (<int>LMMC_FLOAT32, True),
    ConstFloat32: (<int>LMMC_FLOAT32, False),
    Float64: (<int>LMMC_FLOAT64, True),
    ConstFloat64: (<int>LMMC_FLOAT64, False),
    Complex64: (<int>LMMC_COMPLEX64, True),
    ConstComplex64: (<int>LMMC_COMPLEX64, False),
    Complex128: (<int>LMMC_COMPLEX128, True),
    ConstComplex128: (<int>LMMC_COMPLEX128, False),
}
