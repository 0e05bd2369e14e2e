/* For C extension modules: tensors to and from Python objects, without a copy.
 *
 * Call lmmc_import() once in each source file that uses these, with the GIL held, as they all
 * need. They return -1 or NULL with an exception set. Link as for a plain C program. */
#ifndef LMMC_PYTHON_H
#define LMMC_PYTHON_H

#include <Python.h>

#include "lmmc.h"

/* Later releases only append to this. */
typedef struct lmmc_python_api_t {
    int (*from_object)(PyObject *object, lmmc_tensor_t *out);
    PyObject *(*to_object)(lmmc_tensor_t *tensor);
    int (*check)(lmmc_status_t status);
} lmmc_python_api_t;

static inline const lmmc_python_api_t **lmmc_private_python_api(void) {
    static const lmmc_python_api_t *api;
    return &api;
}

static inline int lmmc_import(void) {
    PyObject *module = PyImport_ImportModule("lmmc.capi");
    if (module == NULL) return -1;
    Py_DECREF(module);
    *lmmc_private_python_api() = (const lmmc_python_api_t *)PyCapsule_Import("lmmc.capi._api", 0);
    return *lmmc_private_python_api() == NULL ? -1 : 0;
}

/* An owning descriptor over a Tensor, or over any buffer or DLPack exporter. */
static inline int lmmc_from_object(PyObject *object, lmmc_tensor_t *out) {
    return (*lmmc_private_python_api())->from_object(object, out);
}

/* A new Tensor. It moves an owner, leaving it destroyed, retains a view, and copies wrapped
 * memory. */
static inline PyObject *lmmc_to_object(lmmc_tensor_t *tensor) {
    return (*lmmc_private_python_api())->to_object(tensor);
}

/* Raises the exception that matches a status other than LMMC_STATUS_OK. */
static inline int lmmc_check(lmmc_status_t status) {
    return (*lmmc_private_python_api())->check(status);
}

#endif
