"""The object that stands for an op in `lmmc` and on `Tensor`, and does what all ops do alike."""
cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint64_t

from lmmc._core.types cimport LMMC_STATUS_WRONG_TYPE
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import error, wrong_type


cdef extern from "Python.h":
    enum:
        Py_TPFLAGS_HAVE_VECTORCALL, Py_TPFLAGS_IMMUTABLETYPE, Py_TPFLAGS_METHOD_DESCRIPTOR
    ctypedef struct CallSlots "PyTypeObject":
        Py_ssize_t tp_vectorcall_offset
        unsigned long tp_flags
        void *tp_call
    object PyMethod_New(object function, object instance)
    void PyVectorcall_Call()
    Py_ssize_t PyVectorcall_NARGS(size_t count_and_flags)
    PyObject *PyObject_Vectorcall(object function, PyObject *const *arguments,
                                  size_t count_and_flags, PyObject *keywords)
    object or_raise "(PyObject *)"(PyObject *result)  # takes over a new reference


cdef dict NUMPY_KEYWORDS = {"axis": "dim", "keepdims": "keepdim"}


@cython.final
@cython.auto_pickle(False)
cdef class Entry:
    cdef void *vectorcall
    cdef readonly str __name__
    cdef str source  # the module that defines it, which is imported at the first call
    cdef object target
    cdef uint64_t tensor_positions  # a bit for each parameter that must be a Tensor
    cdef dict keywords  # their names, with None; and NumPy's keywords, with ours
    cdef dict __dict__

    def __cinit__(self, name, module, source):
        self.vectorcall = <void *>call
        self.__name__, self.source = name, source
        self.__module__ = module or "lmmc"
        self.__qualname__ = name if module else f"Tensor.{name}"

    def bind(self, target):
        self.target = target.__wrapped__ if isinstance(target, Entry) else target

    cdef object loaded(self):
        if self.target is None:
            __import__(self.source)
        return self.target

    cdef int read_signature(self) except -1:
        code, annotations = self.loaded().__code__, self.target.__annotations__
        names = code.co_varnames[:code.co_argcount + code.co_kwonlyargcount]
        tensors = [name for name in names if annotations.get(name) == "Tensor"]
        self.tensor_positions = sum([1 << i for i, name in enumerate(names[:code.co_argcount])
                                     if name in tensors])
        self.keywords = dict.fromkeys(tensors) | {
            theirs: ours for theirs, ours in NUMPY_KEYWORDS.items()
            if ours in names and theirs not in names}
        return 0

    def __get__(self, instance, _owner):
        return self if instance is None else PyMethod_New(self, instance)

    @property
    def __wrapped__(self):
        return self.loaded()

    @property
    def __doc__(self):
        return self.loaded().__doc__

    def __reduce__(self):
        return self.__qualname__  # by name, as for any function

    def __repr__(self):
        return f"<function {self.__module__}.{self.__qualname__}>"


cdef object our_keywords(Entry entry, tuple keywords, PyObject *const *values):
    cdef Py_ssize_t i
    for i in range(len(keywords)):
        ours = entry.keywords.get(keywords[i], False)
        if ours is None and not isinstance(<object>values[i], Tensor):
            raise wrong_type(entry.__name__, f"a Tensor as {keywords[i]}", <object>values[i])
        if ours and ours not in keywords:
            keywords = keywords[:i] + (ours,) + keywords[i + 1:]
    return keywords


cdef object raise_as_ours(Entry entry):
    """A call that does not fit the signature raises Python's TypeError, from no deeper frame."""
    try:
        or_raise(NULL)
    except TypeError as failure:
        inner = failure.__traceback__.tb_next
        if type(failure) is not TypeError or (inner and inner.tb_next):
            raise
        cause = str(failure).removeprefix(f"{entry.target.__code__.co_name}() ")
        raise error(LMMC_STATUS_WRONG_TYPE, f"{entry.__name__}: {cause}") from None


cdef object call(Entry entry, PyObject *const *arguments, size_t count_and_flags,
                 PyObject *keywords):
    cdef Py_ssize_t i = 0, count = PyVectorcall_NARGS(count_and_flags)
    if entry.keywords is None:
        entry.read_signature()
    while i < count and entry.tensor_positions >> i:
        if entry.tensor_positions >> i & 1 and not isinstance(<object>arguments[i], Tensor):
            raise wrong_type(entry.__name__, "a Tensor", <object>arguments[i])
        i += 1
    if keywords != NULL and entry.keywords:
        renamed = our_keywords(entry, <tuple>keywords, arguments + count)
        keywords = <PyObject *>renamed
    cdef PyObject *result = PyObject_Vectorcall(entry.target, arguments, count_and_flags, keywords)
    if result == NULL:
        raise_as_ours(entry)
    return or_raise(result)


# Cython has no syntax for these. They let the interpreter call an entry as it would a function.
cdef Entry example = Entry("", "", "")
cdef CallSlots *slots = <CallSlots *>Entry
slots.tp_vectorcall_offset = <char *>&example.vectorcall - <char *><PyObject *>example
slots.tp_call = <void *>PyVectorcall_Call
slots.tp_flags |= (Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR
                   | Py_TPFLAGS_IMMUTABLETYPE)
