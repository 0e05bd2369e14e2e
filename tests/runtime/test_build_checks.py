"""The build refuses what would otherwise fail in silence."""

import importlib
import subprocess
from pathlib import Path

import pytest
from Cython.Compiler.Main import compile_single
from Cython.Compiler.Options import CompilationOptions

ROOT = Path(__file__).parents[2]


@pytest.fixture
def native_build(monkeypatch):
    pytest.importorskip("ninja")
    monkeypatch.syspath_prepend(ROOT / "tools")
    return importlib.import_module("native_build")


@pytest.fixture
def translation(native_build):
    return importlib.import_module("translation")


@pytest.fixture
def check(tmp_path, translation):
    (tmp_path / "ordinary.pxd").write_text("cdef int helper() noexcept nogil\n")
    (tmp_path / "variable.pxd").write_text("cdef int shared\n")
    (tmp_path / "linked.pxd").write_text("cdef extern nogil:\n    int helper() noexcept\n")

    def run(code):
        source = tmp_path / "module.pyx"
        source.write_text(code)
        result = compile_single(str(source), CompilationOptions(language_level=3), None)
        assert result.num_errors == 0
        translation.check_needs_no_initialisation(source, Path(result.c_file))

    return run


def returning(expression):
    return f"\ncdef int answer() noexcept nogil:\n    cdef int x = {expression}\n    return x\n"


def test_constants_zeroed_globals_and_linked_functions_pass(check):
    code = "from linked cimport helper\ncdef enum:\n    LIMIT = 4\ncdef int count  # starts = 0\n"
    check(code + returning("helper() + LIMIT + count"))


@pytest.mark.parametrize(
    "code", ["cdef int g = 42", "cdef int g\ng = 42", "cdef int g[2]\ng[:] = [1, 2]"]
)
def test_an_initialised_global_is_refused(check, code):
    with pytest.raises(SystemExit, match="cannot initialise a global"):
        check(code + returning("0"))


@pytest.mark.parametrize(
    "code",
    [
        "from ordinary cimport helper" + returning("helper()"),
        "from variable cimport shared" + returning("shared"),
    ],
    ids=["function", "variable"],
)
def test_an_ordinary_cimport_is_refused(check, code):
    with pytest.raises(SystemExit, match="only through `cdef extern`"):
        check(code)


@pytest.mark.parametrize("kilobytes, is_refused", [(32, False), (64, True)])
def test_a_large_frame_is_refused(native_build, kilobytes, is_refused):
    code = f"void use(char *); void run(void) {{ char buffer[{kilobytes} << 10]; use(buffer); }}"
    command = f"{native_build.CC} {native_build.COMMON} -x c -c - -o /dev/null"
    done = subprocess.run(command, shell=True, input=code, capture_output=True, text=True)
    assert (done.returncode != 0) == ("frame" in done.stderr) == is_refused


@pytest.mark.parametrize("release", ["Py_DECREF(x);", "Py_XDECREF(x);"])
def test_the_patch_of_cythons_output_applies_or_stops_the_build(translation, tmp_path, release):
    (output := tmp_path / "module.c").write_text(
        "int __Pyx_ListComp_AppendAndDecref(PyObject* list, PyObject* x) {\n"
        f"    int result = PyList_Append(list, x);\n    {release}\n"
    )
    if release == "Py_DECREF(x);":
        translation.mend_double_release(output)
        assert "if (result == 0) Py_DECREF(x);" in output.read_text()
    else:
        with pytest.raises(SystemExit, match="output has changed"):
            translation.mend_double_release(output)
