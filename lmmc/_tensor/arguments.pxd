from libc.stdint cimport int64_t

from lmmc._core.types cimport LMMC_MAX_RANK, lmmc_dims_t, lmmc_dims


# Room for a parsed shape, index or list of axes.
ctypedef struct Ints:
    int64_t size
    int64_t data[LMMC_MAX_RANK]


cdef extern from "Python.h":
    long PyLong_AsLongAndOverflow(object number, int *overflow)

cdef int64_t parse_any_int(const char *op, value) except? -1
cdef int parse_ints(const char *op, value, Ints *out) except -1
cdef int parse_sizes(const char *op, tuple arguments, keyword, Ints *out) except -1
cdef tuple to_tuple(const int64_t *values, int count)
cdef int check_device(value) except -1
cdef bint keeps_order(memory_format, bint default) except -1


cdef inline int64_t parse_int(const char *op, value) except? -1:
    cdef int overflow = 1
    cdef int64_t result = PyLong_AsLongAndOverflow(value, &overflow) if type(value) is int else 0
    return parse_any_int(op, value) if overflow else result


cdef inline lmmc_dims_t as_dims(const Ints *ints) noexcept:
    return lmmc_dims(ints.data, ints.size)
