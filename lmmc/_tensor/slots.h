/* Every patch that lmmc makes to CPython's type slots, for which Cython has no syntax. Check them
 * with each new version of either. */
#ifndef LMMC_SLOTS_H
#define LMMC_SLOTS_H

#include <Python.h>

/* Each gives the function that it replaces. */
static inline destructor replace_dealloc(PyTypeObject *cls, destructor function) {
    destructor former = cls->tp_dealloc;
    cls->tp_dealloc = function;
    return former;
}

static inline traverseproc replace_traverse(PyTypeObject *cls, traverseproc function) {
    traverseproc former = cls->tp_traverse;
    cls->tp_traverse = function;
    return former;
}

static inline void replace_free(PyTypeObject *cls, freefunc function) { cls->tp_free = function; }

/* An instance of `cls`, by its base's constructor. Looking `__new__` up could run Python code. */
static inline PyObject *new_instance(PyTypeObject *base, PyTypeObject *cls, PyObject *nothing) {
    return base->tp_new(cls, nothing, NULL);
}

/* Lets the interpreter call an instance as it would a function, through the field at `offset`. */
static inline void add_vectorcall(PyTypeObject *cls, Py_ssize_t offset) {
    cls->tp_vectorcall_offset = offset;
    cls->tp_call = PyVectorcall_Call;
    cls->tp_flags |=
        Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR | Py_TPFLAGS_IMMUTABLETYPE;
}

/* Makes a new tuple an instance of a subclass that adds no field, for far less than a copy. */
static inline void retype_tuple(PyObject *tuple, PyTypeObject *cls) {
    Py_SET_TYPE(tuple, (PyTypeObject *)Py_NewRef(cls));
}

/* Python 3.11 has a quick way to call a method only if the dict exists, and later ones only if it
 * does not. */
#define STARTS_WITH_DICT (PY_VERSION_HEX < 0x030C0000)

/* Whether an instance's dict, or its lack of one, would do for a new instance. */
static inline int is_pristine(PyObject *dict) {
    if (!STARTS_WITH_DICT) return dict == NULL;
    return dict != NULL && PyDict_GET_SIZE(dict) == 0 && Py_REFCNT(dict) == 1;
}

/* A `__dict__` for a class whose instances seldom use one. Cython's own would be made and freed
 * with each instance, and cannot stand beside `__weakref__`. The class must release and traverse
 * the field at `offset` itself. */
static inline int add_instance_dict(PyTypeObject *cls, Py_ssize_t offset) {
    static PyGetSetDef definition = {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict};
    PyObject *descriptor = PyDescr_NewGetSet(cls, &definition);
    if (descriptor == NULL) return -1;
    int status = PyDict_SetItemString(cls->tp_dict, "__dict__", descriptor);
    Py_DECREF(descriptor);
    cls->tp_dictoffset = offset;
    PyType_Modified(cls);
    return status;
}

#endif
