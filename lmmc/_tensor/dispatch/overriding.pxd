from cpython.object cimport PyObject, PyTypeObject


cdef extern from "Python.h":
    """
    #define is_list_or_tuple(value) (PyList_Check(value) || PyTuple_Check(value))
    """
    ctypedef struct PyTupleObject:
        PyObject **ob_item
    Py_ssize_t Py_SIZE(PyObject *value)
    bint is_list_or_tuple(PyObject *value)


cdef PyTypeObject *tensor_class

cdef void set_default_override(PyTypeObject *cls) noexcept
# The first value of each type that overrides, in the order in which to ask them. None if none does.
cdef list overriders(values)
# Asks them in turn. If all decline, the first gives NotImplemented and the second raises TypeError.
cdef object first_answer(function, list found, tuple arguments, dict options)
cdef object overridden(function, list found, tuple arguments, dict options)
# Whether the results of ops on this tensor have its class.
cdef bint spreads(tensor) noexcept
# Whether Tensor's subclasses are to be taken as plain tensors, in this thread.
cdef bint overrides_are_off() noexcept
cdef bint has_override(PyTypeObject *cls) noexcept


cdef inline bint is_ordinary(PyObject *value) noexcept:
    cdef PyTypeObject *cls = value.ob_type
    return (cls == tensor_class or cls == <PyTypeObject *>int or cls == <PyTypeObject *>slice
            or cls == <PyTypeObject *>float or value == <PyObject *>None)


cdef inline bint are_ordinary(PyObject *const *values, Py_ssize_t count) noexcept:
    while count and is_ordinary(values[count - 1]):
        count -= 1
    return count == 0


cdef inline bint may_override(PyObject *value) noexcept:
    """A quick test of one argument, which may be a list or a tuple. It runs no Python code."""
    if is_ordinary(value):
        return False
    if value.ob_type == <PyTypeObject *>tuple:
        return not are_ordinary((<PyTupleObject *>value).ob_item, Py_SIZE(value))
    return is_list_or_tuple(value) or has_override(value.ob_type)


cdef inline object more_derived(like, tensor):
    """Which of the two gives a result its class. `like` may be None."""
    is_better = like is None or isinstance(tensor, type(like)) or not spreads(like)
    return tensor if is_better and (like is None or spreads(tensor)) else like
