# Written by tools/generate. Do not edit.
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


@cython.final
cdef class Int8(Owner):
    cdef inline int8_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <int8_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstInt8(Owner):
    cdef inline const int8_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const int8_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class Int16(Owner):
    cdef inline int16_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <int16_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstInt16(Owner):
    cdef inline const int16_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const int16_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class Int32(Owner):
    cdef inline int32_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <int32_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstInt32(Owner):
    cdef inline const int32_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const int32_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class Int64(Owner):
    cdef inline int64_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <int64_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstInt64(Owner):
    cdef inline const int64_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const int64_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class UInt8(Owner):
    cdef inline uint8_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <uint8_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstUInt8(Owner):
    cdef inline const uint8_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const uint8_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class UInt16(Owner):
    cdef inline uint16_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <uint16_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstUInt16(Owner):
    cdef inline const uint16_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const uint16_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class UInt32(Owner):
    cdef inline uint32_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <uint32_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstUInt32(Owner):
    cdef inline const uint32_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const uint32_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class UInt64(Owner):
    cdef inline uint64_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <uint64_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstUInt64(Owner):
    cdef inline const uint64_t *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const uint64_t *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class Float32(Owner):
    cdef inline float *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <float *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstFloat32(Owner):
    cdef inline const float *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const float *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class Float64(Owner):
    cdef inline double *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <double *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstFloat64(Owner):
    cdef inline const double *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const double *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class Complex64(Owner):
    cdef inline float complex *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <float complex *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstComplex64(Owner):
    cdef inline const float complex *row(
            self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const float complex *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class Complex128(Owner):
    cdef inline double complex *row(self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <double complex *>self.tensor.data + _offset(&self.tensor, i, j, k)


@cython.final
cdef class ConstComplex128(Owner):
    cdef inline const double complex *row(
            self, int64_t i=0, int64_t j=0, int64_t k=0) noexcept nogil:
        return <const double complex *>self.tensor.data + _offset(&self.tensor, i, j, k)


ctypedef fused _Element:
    int8_t
    int16_t
    int32_t
    int64_t
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    float
    double
    float complex
    double complex

cdef object loop(lmmc_status_t (*function)(_Element **, const int64_t *) noexcept nogil)
