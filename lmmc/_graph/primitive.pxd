from lmmc._core.ops.call cimport MAX_INPUTS, Call
from lmmc._core.tensor.dtypes cimport Scalar
from lmmc._core.types cimport lmmc_dtype_t


cdef class Primitive:
    cdef Call call  # its inputs are not set
    cdef Scalar values[MAX_INPUTS]  # of the bare numbers
    cdef lmmc_dtype_t value_dtypes[MAX_INPUTS]
    cdef tuple key


cdef Primitive primitive_of(const Call *call)
