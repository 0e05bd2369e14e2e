cimport cython
from libc.stdint cimport int64_t


@cython.final
cdef class Pool:
    cdef object driver
    cdef str name
    cdef dict cached  # by size, lists of what the driver gave
    cdef list draining  # the same, each with its size, while other streams may still use them
    cdef readonly int64_t allocated, reserved
    cdef public int64_t most_allocated, most_reserved

    cdef Block take(self, int64_t size, bint zeroed)
    cdef object reuse(self, int64_t size)
    cdef object grow(self, int64_t size)
    cdef void give_back(self, object memory, int64_t size, bint is_shared) noexcept


# A lease of device memory, which ends with its last reference.
@cython.final
@cython.no_gc
cdef class Block:
    cdef readonly object buffer
    cdef int64_t address, origin, size
    cdef Pool pool  # None for another library's memory
    cdef object memory  # what the driver gave, or what keeps that library's memory alive
    cdef public bint is_shared  # with another stream
    cdef public bint is_exposed  # to another library's writes
    cdef public object checksums  # that wait for that
