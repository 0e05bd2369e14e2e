from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_ITEMS
from cpython.tuple cimport PyTuple_GET_SIZE
from libc.stdint cimport int64_t

from lmmc._core.types cimport LMMC_DEVICE_CPU, LMMC_MAX_RANK, lmmc_device_t, lmmc_dims, lmmc_dims_t


# Room for a parsed shape, index or list of axes.
ctypedef struct Ints:
    int64_t size
    int64_t data[LMMC_MAX_RANK]


cdef extern from "Python.h":
    long PyLong_AsLongAndOverflow(object number, int *overflow)
    # Cython's readers of ints up to 2^30, which need no call on any version of Python.
    bint is_compact "__Pyx_PyLong_IsCompact"(PyObject *number)
    int64_t compact_value "__Pyx_PyLong_CompactValue"(PyObject *number)

cdef int64_t parse_any_int(const char *op, value) except? -1
cdef bint is_list_of_ints(value) except -1
cdef int parse_any_ints(const char *op, value, Ints *out) except -1
cdef tuple to_tuple(const int64_t *values, int count)
cdef lmmc_device_t parse_device(value, lmmc_device_t default) except? LMMC_DEVICE_CPU
# A non-negative axis. A 0-d tensor has none.
cdef int axis_within(const char *op, int64_t axis, int ndim) except -1


cdef inline bint is_small_int(PyObject *value) noexcept:
    return type(<object>value) is int and is_compact(value)


cdef inline int64_t parse_int(const char *op, value) except? -1:
    if is_small_int(<PyObject *>value):
        return compact_value(<PyObject *>value)
    return parse_any_int(op, value)


cdef inline bint read_small_ints(PyObject *const *items, Py_ssize_t count, Ints *out) noexcept:
    """The usual case of a list of ints. It runs no Python code."""
    cdef Py_ssize_t i
    if count > LMMC_MAX_RANK:
        return False
    for i in range(count):
        if not is_small_int(items[i]):
            return False
        out.data[i] = compact_value(items[i])
    out.size = count
    return True


cdef inline bint read_small_int_or_tuple(value, Ints *out) noexcept:
    cdef PyObject *only = <PyObject *>value
    if type(value) is tuple:
        return read_small_ints(PySequence_Fast_ITEMS(value), PyTuple_GET_SIZE(value), out)
    return read_small_ints(&only, 1, out)


cdef inline int parse_ints(const char *op, value, Ints *out) except -1:
    """An int, or a sequence of them."""
    return 0 if read_small_int_or_tuple(value, out) else parse_any_ints(op, value, out)


cdef inline int parse_sizes(const char *op, first, tuple rest, Ints *out) except -1:
    """`f((3, 4))` or `f(3, 4)`."""
    return parse_ints(op, (first,) + rest if rest else first, out)


cdef inline lmmc_dims_t as_dims(const Ints *ints) noexcept:
    return lmmc_dims(ints.data, ints.size)
