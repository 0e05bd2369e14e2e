"""Code that was built against another release's headers runs, or is refused before it can fail."""

import shutil
import subprocess
import sys
import sysconfig

import pytest
from interface import PACKAGE
from toolchain import CC, flags, run

SHARED = ["-shared", "-fPIC", f"-I{sysconfig.get_path('include')}"]
MODULE = """
#include <lmmc/python.h>

static PyObject *call(PyObject *module, PyObject *object) {
    lmmc_tensor_t tensor;
    lmmc_graph_t *graph;
    if (lmmc_graph_from_object(object, &graph) == 0 || !PyErr_ExceptionMatches(PyExc_TypeError))
        return NULL;
    PyErr_Print();
    return lmmc_from_object(object, &tensor) < 0 ? NULL : lmmc_to_object(&tensor);
}

static PyMethodDef methods[] = {{"call", call, METH_O, NULL}, {0}};
static PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "user", .m_methods = methods, .m_slots = slots};
PyMODINIT_FUNC PyInit_user(void) { return PyModuleDef_Init(&definition); }
"""


def outcome(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, **options)
    return done.stdout, done.stderr


def stand_in_library(directory, node, function):
    """What another release's liblmmc.so might be, as far as the linker looks."""
    (directory / "library.c").write_text(f"int {function}(void) {{ return 0; }}")
    (directory / "exports.map").write_text(f"{node} {{ global: {function}; }};")
    options = "-Wl,-soname,liblmmc.so,--version-script=exports.map"
    run(*CC, *SHARED, "library.c", options, "-o", "liblmmc.so", cwd=directory)


def test_a_program_that_needs_a_later_function_does_not_start(tmp_path):
    stand_in_library(tmp_path, "LMMC_999", "lmmc_later")
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\nint lmmc_later(void);\nint main(void) { puts("started"); '
        "fflush(stdout); return lmmc_later(); }"
    )
    run(*CC, "main.c", "-L.", "-llmmc", f"-Wl,-rpath,{PACKAGE}", cwd=tmp_path)
    printed, complaint = outcome(tmp_path / "a.out")
    assert printed == "" and "LMMC_999' not found" in complaint


def test_lmmc_refuses_another_releases_library_that_was_loaded_first(tmp_path):
    stand_in_library(tmp_path, "LMMC_1 {}; LMMC_PRIVATE_0.0.1", "lmmc_private_fail")
    code = "import ctypes; ctypes.CDLL('./liblmmc.so'); import lmmc"
    complaint = outcome(sys.executable, "-c", code, cwd=tmp_path)[1]
    assert "ImportError" in complaint and "version `LMMC_PRIVATE_" in complaint


@pytest.mark.parametrize("is_later", [False, True])
def test_a_c_extension_with_a_shorter_or_a_longer_table(is_later, tmp_path):
    header = shutil.copytree(PACKAGE / "include/lmmc", tmp_path / "lmmc_headers/lmmc") / "python.h"
    text = header.read_text()
    if is_later:
        text = text.replace("} lmmc_python_api_t;", "void (*later)(void); } lmmc_python_api_t;")
    else:
        text = text.replace("api->quantized_from_object(object, out)", "0")
        text = text.replace("int (*quantized_from_object)", "// ")
    header.write_text(text)
    (tmp_path / "user.c").write_text(MODULE)
    run(*CC, *SHARED, "-Ilmmc_headers", "user.c", *flags("--libs"), "-o", "user.so", cwd=tmp_path)
    code = "import user; print(user.call(b'a').tolist())"
    printed, complaint = outcome(sys.executable, "-c", code, cwd=tmp_path)
    if is_later:
        assert "ImportError: this module was built for a later release of lmmc" in complaint
    else:
        assert printed == "[97]\n" and "graph_from_object: expected a Graph" in complaint


def test_a_cython_module_needs_only_the_functions_that_it_uses(tmp_path):
    """Taking a function from lmmc's table makes it look like an earlier release's."""
    (tmp_path / "user.pyx").write_text(
        "from lmmc.capi cimport *\n"
        "cdef lmmc_flag_t flag = LMMC_READONLY\n"
        "print(lmmc_dtype_size(LMMC_INT16), flag, LMMC_ABI_VERSION > 0)\n"
    )
    run(sys.executable, "-m", "cython", "-3", "user.pyx", cwd=tmp_path)
    run(*CC, *SHARED, *flags("--cflags"), "user.c", "-o", "user.so", cwd=tmp_path)
    code = "from lmmc import capi; del capi.__pyx_capi__[{!r}]; import user".format
    assert run(sys.executable, "-c", code("lmmc_dtype_name"), cwd=tmp_path) == "2 2 True\n"
    complaint = outcome(sys.executable, "-c", code("lmmc_dtype_size"), cwd=tmp_path)[1]
    assert "ImportError: lmmc.capi does not export expected C function lmmc_dtype_size" in complaint
