cimport cython

from lmmc._core.ops.call cimport Call
from lmmc._core.ops.fusion cimport Fusion
from lmmc._core.types cimport lmmc_tensor_t


@cython.final
cdef class Chain:
    cdef tuple settings
    cdef list numbers
    cdef int count  # of its operands

    cdef int run(self, const lmmc_tensor_t **operands) except -1


cdef Chain chain_of(const Fusion *fusion)
cdef int run_elementwise(const Call *call, const lmmc_tensor_t *out) except -1
