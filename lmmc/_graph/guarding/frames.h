/* What the interpreter keeps to itself about a running frame. Check it with each new CPython. */
#ifndef LMMC_FRAMES_H
#define LMMC_FRAMES_H

#include <Python.h>

#define Py_BUILD_CORE
#undef _PyGC_FINALIZED /* 3.11 and 3.12 define it in both kinds of header */
#include <internal/pycore_frame.h>
#if PY_VERSION_HEX >= 0x030E0000
#include <internal/pycore_interpframe.h>
#define BORROWED(slot) (PyStackRef_IsNull(slot) ? NULL : PyStackRef_AsPyObjectBorrow(slot))
#else
#define BORROWED(slot) (slot)
#endif
#undef Py_BUILD_CORE

/* The variables come first, and then the value stack. An empty slot gives null. */
static inline PyObject *frame_slot(PyObject *frame, int slot) {
    return BORROWED(((PyFrameObject *)frame)->f_frame->localsplus[slot]);
}

static inline PyObject *frame_function(PyObject *frame) {
#if PY_VERSION_HEX >= 0x030C0000
    return BORROWED(((PyFrameObject *)frame)->f_frame->f_funcobj);
#else
    return (PyObject *)((PyFrameObject *)frame)->f_frame->f_func;
#endif
}

#endif
