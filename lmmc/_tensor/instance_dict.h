/* A `__dict__` for a class whose instances seldom use one. Cython's own would be made and freed
 * with each instance, and cannot stand beside `__weakref__`. */
#ifndef LMMC_INSTANCE_DICT_H
#define LMMC_INSTANCE_DICT_H

#include <Python.h>

/* Python 3.11 has a quick way to call a method only if the dict exists, and later ones only if it
 * does not. */
#define STARTS_WITH_DICT (PY_VERSION_HEX < 0x030C0000)

/* Whether an instance's dict, or its lack of one, would do for a new instance. */
static inline int is_pristine(PyObject *dict) {
    if (!STARTS_WITH_DICT) return dict == NULL;
    return dict != NULL && PyDict_GET_SIZE(dict) == 0 && Py_REFCNT(dict) == 1;
}

/* The class must release and traverse the field at `offset` itself. */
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
