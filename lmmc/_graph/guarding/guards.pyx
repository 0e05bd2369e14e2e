"""The reads that a trace made of Python's state, repeated before each run to see if it has changed.

The values of a check are numbered: first the call's tensors and other objects, and then what each
guard finds. A guard reads from an earlier value. So guards hold the path to an object rather than
the object, and keep nothing alive. Only a constant, such as a class or a module's globals, is held
itself. It has no number.
"""
cimport cython
from cpython.dict cimport PyDict_GetItemWithError
from cpython.list cimport PyList_GET_ITEM, PyList_New, PyList_SET_ITEM
from cpython.object cimport Py_TYPE, PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_GET_SIZE

from lmmc._graph.graph cimport has_state, state_of
from lmmc._graph.pytree cimport is_compared_by_value, is_same_value, is_value, native_base
from lmmc._tensor.free_threading cimport FREE_THREADED, pause_other_threads, resume_other_threads
from lmmc._tensor.tensor cimport Tensor

from functools import partial
from weakref import ref


cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030D0000
    #define _PyType_LookupRef(kind, name) Py_XNewRef(_PyType_Lookup(kind, name))
    #endif
    """
    PyObject *_PyType_LookupRef(PyTypeObject *kind, name)
    object taken "(PyObject *)"(PyObject *reference)
    object PyObject_GenericGetDict(instance, void *context)
    void PyObject_GenericGetAttr()
    ctypedef struct AttributeSlots "PyTypeObject":
        void *tp_getattro
        Py_ssize_t tp_weaklistoffset
        object (*tp_descr_get)(descriptor, instance, kind)


cpdef enum Source:
    EARLIER  # the owner itself
    ITEM  # of a dict
    POSITION  # in a list or tuple
    NAMESPACE  # the owner's `__dict__`
    INHERITED  # a class's attribute, as it is stored
    FIELD  # what the key, a native descriptor, gives
    RESULT  # of calling the key, with the owner if there is one


cdef enum Test:
    SAME_VALUE, SAME_AS_EARLIER, SAME_TYPE, SAME_LENGTH, SAME_OBJECT, SAME_TENSOR


cdef object missing = object()
MISSING = missing


cpdef object inherited(kind, name):
    cdef PyObject *found = _PyType_LookupRef(<PyTypeObject *>kind, name)
    return missing if found == NULL else taken(found)


def has_ordinary_attributes(kind):
    return (<AttributeSlots *>kind).tp_getattro == <void *>PyObject_GenericGetAttr


def contents(container):
    """Its items, or its keys and then its values, whatever a subclass overrides."""
    if type(container) is list:
        return tuple(<list>container)
    if type(container) is dict:
        return (*container, *(<dict>container).values()) if container else ()
    base = native_base(type(container))
    items = tuple(base.__iter__(container))
    return (*items, *base.values(container)) if hasattr(base, "values") else items


def length(container):
    return native_base(type(container)).__len__(container)


cpdef object fetch(Source source, owner, key):
    cdef PyObject *found
    if source == EARLIER:
        return owner
    if source == ITEM:
        if FREE_THREADED:
            return dict.get(owner, key, missing)
        found = PyDict_GetItemWithError(owner, key)
        return missing if found == NULL else <object>found
    if source == INHERITED:
        return inherited(owner, key)
    if source == NAMESPACE:
        return PyObject_GenericGetDict(owner, NULL)
    try:
        if source == POSITION:
            return owner[key]
        if source == FIELD:
            return (<AttributeSlots *>Py_TYPE(key)).tp_descr_get(key, owner, type(owner))
        return key() if owner is missing else key(owner)
    except Exception:  # the function's own read will raise it
        return missing


@cython.final
@cython.auto_pickle(False)
cdef class Guard:
    cdef Source source
    cdef Py_ssize_t owner  # negative for a constant
    cdef object constant
    cdef object key
    cdef Test test
    cdef object expected  # a value, a type, or a tensor's state
    cdef Py_ssize_t number  # of an earlier value; or a length, or an address

    cdef inline bint accepts(self, value, list values) except -1:
        if self.test == SAME_VALUE:
            return value is self.expected or is_same_value(value, self.expected)
        if self.test == SAME_AS_EARLIER:
            return <PyObject *>value == PyList_GET_ITEM(values, self.number)
        if self.test == SAME_TENSOR:
            return (<Py_ssize_t><PyObject *>value == self.number and isinstance(value, Tensor)
                    and has_state(value, self.expected))
        if self.test == SAME_OBJECT:
            return <Py_ssize_t><PyObject *>value == self.number and type(value) is self.expected
        if self.test == SAME_LENGTH:
            return type(value) is self.expected and PyTuple_GET_SIZE(value) == self.number
        return type(value) is self.expected


def expire(weak_guards, _):
    cdef Guards guards = weak_guards()
    if guards is not None:
        _dropped_later = guards.dependent
        pause_other_threads()
        guards.has_expired, guards.dependent = True, None
        resume_other_threads()


@cython.final
@cython.auto_pickle(False)
cdef class Guards:
    def __cinit__(self, Py_ssize_t given):
        self.guards, self.pins, self.tensors, self.given = [], [], set(), given

    def __len__(self):
        return len(self.guards)

    def add(self, Source source, tuple owner not None, key, value, earlier):
        """Gives the value's number. `owner` is a number and an object.

        If the value is known already, `earlier` is its number, which is negative for a constant.
        """
        cdef Guard guard = Guard.__new__(Guard)
        guard.source, guard.owner, guard.key, guard.expected = source, owner[0], key, type(value)
        if guard.owner < 0:
            guard.constant = owner[1]
        if earlier is not None and earlier < 0:
            guard.test, guard.number = SAME_OBJECT, id(value)
            self.pins.append(value)
        elif earlier is not None:
            guard.test, guard.number = SAME_AS_EARLIER, earlier
        elif value is missing or is_value(value):
            guard.test, guard.expected = SAME_VALUE, value
        elif isinstance(value, tuple):
            guard.test, guard.number = SAME_LENGTH, PyTuple_GET_SIZE(value)
        elif is_compared_by_value(value):
            guard.test = SAME_TYPE
        else:
            guard.test, guard.number = SAME_OBJECT, id(value)
            self.pin(value)
            if isinstance(value, Tensor):
                guard.test, guard.expected = SAME_TENSOR, state_of(value)
                if source != EARLIER:
                    self.tensors.add(id(value))
        self.guards.append(guard)
        return self.given + len(self.guards) - 1

    cdef int pin(self, value) except -1:
        """Sees to it that no other object passes for this one by taking its address.

        A plain instance without weak references needs nothing: other guards read all of its state.
        """
        if (<AttributeSlots *>Py_TYPE(value)).tp_weaklistoffset:
            self.pins.append(ref(value, partial(expire, ref(self))))
        elif native_base(type(value)) is not object:
            self.pins.append(value)
        return 0

    @cython.boundscheck(False)
    @cython.wraparound(False)
    cdef bint hold(self, list tensors, list objects) except -1:
        cdef Py_ssize_t i, count = len(tensors)
        cdef Guard guard
        cdef list values = PyList_New(self.given + len(self.guards))
        for i in range(count):
            put(values, i, tensors[i])
            if self.tensors and id(tensors[i]) in self.tensors:
                return False
        for i in range(len(objects)):
            put(values, count + i, objects[i])
        for i in range(len(self.guards)):
            guard = <Guard>PyList_GET_ITEM(self.guards, i)
            value = fetch(guard.source, guard.constant if guard.owner < 0
                          else <object>PyList_GET_ITEM(values, guard.owner), guard.key)
            if not guard.accepts(value, values):
                return False
            put(values, self.given + i, value)
        return not self.has_expired


cdef inline void put(list values, Py_ssize_t number, value) noexcept:
    Py_INCREF(value)
    PyList_SET_ITEM(values, number, value)
