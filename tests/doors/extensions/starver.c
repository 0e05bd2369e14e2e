/* Lets Python make one of lmmc's allocations fail, and run a graph as a C caller does. */
#include <lmmc/python.h>

#include "failing.h"

static PyObject *start(PyObject *module, PyObject *requests) {
    (void)module;
    fail_after(PyLong_AsLong(requests));
    Py_RETURN_NONE;
}

static PyObject *stop(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return PyBool_FromLong(stop_failing());
}

enum { MOST = 8 };

/* Takes a graph and its Tensors. It gives it wrapped memory, a view of which must be copied. */
static PyObject *run_graph(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    lmmc_graph_t *graph;
    lmmc_tensor_t owners[MOST], wrapped[MOST], outputs[MOST], blank[MOST];
    const lmmc_tensor_t *inputs[MOST];
    (void)module;
    if (lmmc_graph_from_object(arguments[0], &graph) < 0) return NULL;
    int64_t input_count = count - 1, output_count = lmmc_graph_output_count(graph);
    for (int i = 0; i < input_count; i++) {
        lmmc_tensor_t *owner = &owners[i];
        if (lmmc_from_object(arguments[1 + i], owner) < 0) abort();
        lmmc_tensor_wrap(owner->dtype, lmmc_tensor_shape(owner), owner->strides, owner->data, 0,
                         &wrapped[i]);
        inputs[i] = &wrapped[i];
    }
    memcpy(outputs, memset(blank, 0x5a, sizeof blank), sizeof blank);
    lmmc_status_t status;
    Py_BEGIN_ALLOW_THREADS
    status = lmmc_graph_run(graph, inputs, input_count, outputs, output_count);
    Py_END_ALLOW_THREADS
    for (int i = 0; i < input_count; i++) lmmc_tensor_destroy(&owners[i]);
    lmmc_graph_release(graph);
    if (status != LMMC_STATUS_OK && memcmp(outputs, blank, sizeof blank) != 0)
        return PyErr_Format(PyExc_AssertionError, "a failed run wrote to its outputs");
    if (lmmc_check(status) < 0) return NULL;
    PyObject *results = PyTuple_New(output_count);
    for (int i = 0; i < output_count; i++) PyTuple_SetItem(results, i, lmmc_to_object(&outputs[i]));
    return results;
}

static PyMethodDef methods[] = {{"fail_after", start, METH_O, NULL},
                                {"stop_failing", stop, METH_NOARGS, NULL},
                                {"run_graph", (void *)run_graph, METH_FASTCALL, NULL},
                                {NULL, NULL, 0, NULL}};

static PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "starver", .m_methods = methods, .m_slots = slots};

PyMODINIT_FUNC PyInit_starver(void) { return PyModuleDef_Init(&definition); }
