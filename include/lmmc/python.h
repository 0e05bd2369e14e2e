/* For C extension modules: tensors to and from Python objects, without a copy.
 *
 * These need the GIL, and on failure return -1 or NULL with an exception set. Link as for a plain
 * C program. */
#ifndef LMMC_PYTHON_H
#define LMMC_PYTHON_H

#include <Python.h>

#include "lmmc.h"

#ifdef __cplusplus /* what follows is C */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"
#endif

LMMC_BEGIN_DECLS

/* How the functions below reach lmmc. Later releases only append to it. */
typedef struct lmmc_python_api_t {
    size_t size; /* of the struct in the lmmc that is running */
    int (*from_object)(PyObject *object, lmmc_tensor_t *out);
    PyObject *(*to_object)(lmmc_tensor_t *tensor);
    int (*check)(lmmc_status_t status);
    int (*graph_from_object)(PyObject *object, lmmc_graph_t **out);
    int (*quantized_from_object)(PyObject *object, lmmc_quantized_t *out);
} lmmc_python_api_t;

static inline const lmmc_python_api_t *lmmc_private_python_api(void) {
    static const lmmc_python_api_t *known; /* atomic, since CPython may be free-threaded */
    const lmmc_python_api_t *api = __atomic_load_n(&known, __ATOMIC_ACQUIRE);
    PyObject *capi;
    if (api != NULL) return api;
    capi = PyImport_ImportModule("lmmc.capi");
    if (capi == NULL) return NULL;
    Py_DecRef(capi);
    api = (const lmmc_python_api_t *)PyCapsule_Import("lmmc.capi._api", 0);
    if (api != NULL && api->size < sizeof *api) {
        PyErr_SetString(PyExc_ImportError, "this module was built for a later release of lmmc");
        return NULL;
    }
    __atomic_store_n(&known, api, __ATOMIC_RELEASE);
    return api;
}

/* Imports lmmc now, which the functions below otherwise do on first use. */
static inline int lmmc_import(void) { return lmmc_private_python_api() ? 0 : -1; }

/* An owning descriptor over a Tensor that needs no gradient, or any buffer or DLPack exporter. */
static inline int lmmc_from_object(PyObject *object, lmmc_tensor_t *out) {
    const lmmc_python_api_t *api = lmmc_private_python_api();
    return api ? api->from_object(object, out) : -1;
}

/* The parts of a QuantizedTensor, which lmmc_quantized_destroy gives up. */
static inline int lmmc_quantized_from_object(PyObject *object, lmmc_quantized_t *out) {
    const lmmc_python_api_t *api = lmmc_private_python_api();
    return api ? api->quantized_from_object(object, out) : -1;
}

/* A new Tensor. It moves an owner, leaving it destroyed, retains a view, and copies wrapped
 * memory. After a failure the descriptor is as it was. */
static inline PyObject *lmmc_to_object(lmmc_tensor_t *tensor) {
    const lmmc_python_api_t *api = lmmc_private_python_api();
    return api ? api->to_object(tensor) : NULL;
}

/* A count on a compiled lmmc.Graph, or on the graph of a compiled function that has just one. Give
 * it up with lmmc_graph_release. */
static inline int lmmc_graph_from_object(PyObject *object, lmmc_graph_t **out) {
    const lmmc_python_api_t *api = lmmc_private_python_api();
    return api ? api->graph_from_object(object, out) : -1;
}

/* What lmmc.Kernel takes for a loop. */
static inline PyObject *lmmc_loop_to_object(lmmc_dtype_t dtype, lmmc_loop_t loop) {
    PyObject *capsule = PyCapsule_New((void *)(uintptr_t)loop, "lmmc.loop", NULL);
    if (capsule != NULL) PyCapsule_SetContext(capsule, (void *)(uintptr_t)dtype);
    return capsule;
}

/* Raises the exception that matches a status other than LMMC_STATUS_OK. */
static inline int lmmc_check(lmmc_status_t status) {
    const lmmc_python_api_t *api = lmmc_private_python_api();
    return api ? api->check(status) : -1;
}

LMMC_END_DECLS

#ifdef __cplusplus
#pragma GCC diagnostic pop
#endif

#endif
