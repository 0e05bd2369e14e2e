"""Parsing the arguments that many functions share."""
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.object cimport Py_TYPE
from cpython.sequence cimport PySequence_Check
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.stdint cimport int64_t
from libc.string cimport strncmp

from lmmc._core.types cimport *

from lmmc._errors import error, invalid, wrong_type
from lmmc._tensor.attributes import length_of
from lmmc._tensor.device import number_of


cdef inline bint is_bool(value) noexcept:
    """Python's, or NumPy's, which has `__index__` before NumPy 2.3."""
    return type(value) is bool or strncmp(Py_TYPE(value).tp_name, b"numpy.bool", 10) == 0


cdef object builtin_int(const char *op, value):
    """As in PyTorch, an integer tensor of one element will do, whatever its rank.

    A bool will not, since it is most likely a flag in the wrong place.
    """
    if not PyIndex_Check(value) or is_bool(value):
        raise wrong_type(op.decode(), "an int", value)
    if not (PySequence_Check(value) and hasattr(value, "reshape")):
        return PyNumber_Index(value)
    try:
        if set(value.shape) <= {1}:
            return PyNumber_Index(value.reshape(()))
    except TypeError:
        pass
    raise error(LMMC_STATUS_WRONG_TYPE, f"{op.decode()}: expected an int, not {value.dtype} "
                                        f"of shape {tuple(value.shape)}")


cdef int64_t parse_any_int(const char *op, value) except? -1:
    cdef int overflow
    cdef int64_t result = PyLong_AsLongAndOverflow(builtin_int(op, value), &overflow)
    if overflow:
        raise error(LMMC_STATUS_OUT_OF_RANGE, f"{op.decode()}: an int does not fit in 64 bits")
    return result


cdef bint is_list_of_ints(value) except -1:
    """Tensors and arrays claim to be both ints and sequences; their rank decides."""
    if isinstance(value, (str, bytes)) or not PySequence_Check(value):
        return False
    return getattr(value, "ndim", 1) != 0


cdef int parse_any_ints(const char *op, value, Ints *out) except -1:
    cdef Py_ssize_t i
    if not is_list_of_ints(value):
        out.size, out.data[0] = 1, parse_int(op, value)
        return 0
    out.size = len(value) if isinstance(value, (list, tuple)) else length_of(op.decode(), value)
    if out.size > LMMC_MAX_RANK:
        raise invalid(f"{op.decode()}: rank {out.size} is above the limit of {LMMC_MAX_RANK}")
    for i in range(out.size):
        out.data[i] = parse_int(op, value[i])
    return 0


cdef tuple to_tuple(const int64_t *values, int count):
    cdef int i
    cdef tuple result = PyTuple_New(count)
    for i in range(count):
        item = <object>values[i]
        Py_INCREF(item)
        PyTuple_SET_ITEM(result, i, item)
    return result


cdef lmmc_device_t parse_device(value, lmmc_device_t default) except? LMMC_DEVICE_CPU:
    return default if value is None else <lmmc_device_t><int>number_of(value)


cdef int axis_within(const char *op, int64_t axis, int ndim) except -1:
    if not -ndim <= axis < ndim:
        raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    f"{op.decode()}: axis {axis} is out of range for rank {ndim}")
    return axis + ndim if axis < 0 else axis
