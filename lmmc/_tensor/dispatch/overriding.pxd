from cpython.object cimport PyObject, PyTypeObject
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS


cdef PyTypeObject *tensor_class

cdef void set_default_override(PyTypeObject *cls) noexcept
# The first value of each type that overrides, in the order in which to ask them. None if none does.
cdef list overriders(values)
# Asks them in turn. If all decline, it raises a TypeError.
cdef object overridden(function, list found, tuple arguments, dict options)
# Whether the results of ops on this tensor have its class.
cdef bint spreads(tensor) noexcept
# Whether Tensor's subclasses are to be taken as plain tensors, in this thread.
cdef bint overrides_are_off() noexcept
cdef bint has_override(PyTypeObject *cls) noexcept


cdef inline bint is_ordinary(value) noexcept:
    return ((<PyObject *>value).ob_type == tensor_class or type(value) is int or value is None
            or type(value) is float or type(value) is slice)


cdef inline bint may_override(value) noexcept:
    """A quick test of one argument, which may be a list or a tuple. It runs no Python code."""
    cdef Py_ssize_t i
    if is_ordinary(value):
        return False
    if type(value) is tuple:
        for i in range(PySequence_Fast_GET_SIZE(value)):
            if not is_ordinary(<object>PySequence_Fast_ITEMS(value)[i]):
                return True
        return False
    return isinstance(value, (list, tuple)) or has_override((<PyObject *>value).ob_type)


cdef inline object more_derived(like, tensor):
    """Which of the two gives a result its class. `like` may be None."""
    is_better = like is None or isinstance(tensor, type(like)) or not spreads(like)
    return tensor if is_better and (like is None or spreads(tensor)) else like
