"""Changing a tensor's class in place, which Python refuses because Tensor has its own `tp_free`."""
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_DECREF, Py_INCREF

from lmmc._tensor.free_threading cimport pause_other_threads, resume_other_threads
from lmmc._tensor.tensor cimport Tensor


cdef extern from "Python.h":
    void Py_SET_TYPE(PyObject *instance, PyTypeObject *cls)


def retype(Tensor tensor not None, cls: type[Tensor]) -> None:
    """Both classes must have Tensor's own layout: those below it have empty `__slots__`."""
    Py_INCREF(cls)
    pause_other_threads()
    cdef PyObject *former = <PyObject *>(<PyObject *>tensor).ob_type
    Py_SET_TYPE(<PyObject *>tensor, <PyTypeObject *>cls)
    tensor.changes += 1
    resume_other_threads()
    Py_DECREF(<object>former)
