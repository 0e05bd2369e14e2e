from cpython.object cimport PyObject, PyTypeObject, traverseproc

ctypedef void (*deallocator)(PyObject *memory) noexcept


cdef extern from "_tensor/slots.h":
    enum:
        STARTS_WITH_DICT
    deallocator replace_dealloc(PyTypeObject *cls, deallocator function)
    traverseproc replace_traverse(PyTypeObject *cls, traverseproc function)
    void replace_free(PyTypeObject *cls, void (*function)(void *memory) noexcept)
    object new_instance(PyTypeObject *base, PyTypeObject *cls, tuple nothing)
    void add_vectorcall(PyTypeObject *cls, Py_ssize_t offset)
    void retype_tuple(object items, PyTypeObject *cls)
    bint is_pristine(PyObject *attributes)
    int add_instance_dict(PyTypeObject *cls, Py_ssize_t offset) except -1
