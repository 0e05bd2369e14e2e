/* A user's C extension module. */
#include <lmmc/python.h>

static PyObject *gram(PyObject *module, PyObject *object) {
    lmmc_tensor_t x, transposed, product;
    lmmc_status_t status;
    (void)module;
    if (lmmc_from_object(object, &x) < 0) return NULL;
    Py_BEGIN_ALLOW_THREADS
    status = lmmc_tensor_transpose(&x, 0, 1, &transposed);
    if (status == LMMC_STATUS_OK) status = lmmc_matmul(&transposed, &x, &product);
    Py_END_ALLOW_THREADS
    PyObject *result = lmmc_check(status) < 0 ? NULL : lmmc_to_object(&product);
    lmmc_tensor_destroy(&x);
    return result;
}

static PyObject *thread_count(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return lmmc_import() < 0 ? NULL : PyLong_FromLong(lmmc_get_num_threads());
}

static PyMethodDef methods[] = {{"gram", gram, METH_O, NULL},
                                {"thread_count", thread_count, METH_NOARGS, NULL},
                                {NULL, NULL, 0, NULL}};

static PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "c_user", .m_methods = methods, .m_slots = slots};

/* Without lmmc_import(), so that the first call has to do it. */
PyMODINIT_FUNC PyInit_c_user(void) { return PyModuleDef_Init(&definition); }
