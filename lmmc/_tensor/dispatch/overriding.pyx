"""Finds the arguments whose types override ops, through PyTorch's `__torch_function__`.

A subclass of Tensor that inherits the method is no overrider: the engine gives results its class.
"""
from lmmc._tensor.thread_slot cimport pthread_key_t, read_slot, write_slot

from lmmc._errors import wrong_type


cdef extern from "Python.h":
    PyObject *look_up "_PyType_Lookup"(PyTypeObject *cls, str name)  # borrowed, and never raises

cdef extern from *:
    """
    THREAD_SLOT(off_slot, NULL)
    """
    pthread_key_t off_slot


cdef PyObject *default_override


cdef void set_default_override(PyTypeObject *cls) noexcept:
    global default_override, tensor_class
    tensor_class, default_override = cls, look_up(cls, "__torch_function__")


cdef bint overrides_are_off() noexcept:
    return read_slot(off_slot) != NULL


def turn_overrides_off(bint off):
    """For Tensor's subclasses, in this thread. It gives whether they were off."""
    former = overrides_are_off()
    write_slot(off_slot, <void *><size_t>off)
    return former


cdef bint has_override(PyTypeObject *cls) noexcept:
    cdef PyObject *method = look_up(cls, "__torch_function__")
    return method != NULL and method != default_override and method != <PyObject *>None


cdef bint spreads(tensor) noexcept:
    cdef PyObject *method = look_up((<PyObject *>tensor).ob_type, "__torch_function__")
    return method == default_override or (method != <PyObject *>None and not overrides_are_off())


cdef list with_overrider(list found, value):
    """A subclass comes before its bases. PyTorch's own tensors would hand the call back to us."""
    cdef Py_ssize_t place = 0
    kind = type(value)
    if is_ordinary(<PyObject *>value) or not has_override(<PyTypeObject *>kind):
        return found
    if isinstance(value, <type>tensor_class):
        if overrides_are_off():
            return found
    elif any([base.__module__ == "torch._C" for base in kind.__mro__]):
        return found
    found = found or []
    if not any([type(other) is kind for other in found]):
        while place < len(found) and not isinstance(value, type(found[place])):
            place += 1
        found.insert(place, value)
    return found


cdef list overriders(values):
    cdef list found = None
    for value in values:
        found = with_overrider(found, value)
        if isinstance(value, (list, tuple)):
            for item in value:
                found = with_overrider(found, item)
    return found


def find_overriders(values):
    if not isinstance(values, (list, tuple)):
        raise wrong_type("overrides", "a tuple or list of arguments", values)
    return overriders(values) or []


cdef object first_answer(function, list found, tuple arguments, dict options):
    types = tuple([type(value) for value in found])
    for value in found:
        result = value.__torch_function__(function, types, arguments, options)
        if result is not NotImplemented:
            return result
    return NotImplemented


cdef object overridden(function, list found, tuple arguments, dict options):
    if (result := first_answer(function, found, arguments, options)) is not NotImplemented:
        return result
    raise wrong_type(function.__name__,
                     "a Tensor, or a type whose __torch_function__ takes this op", found[0])


def ask_overriders(function, list found not None, tuple arguments not None, dict options not None):
    return overridden(function, found, arguments, options)
