"""The package files, and the projects in examples/ that build against an installed lmmc."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
from toolchain import CC, HEADERS, STRICT, run

import lmmc

EXAMPLES = Path(__file__).parents[2] / "examples"
READINGS = np.array([[1, 980], [2, 1010], [4, 1000], [9, 1030]])


@pytest.fixture(autouse=True)
def programs_from_pip(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


def ask(option):
    return run(sys.executable, "-m", "lmmc", option).strip()


def check_c_example(program):
    printed = np.loadtxt(run(program, env={}).splitlines())
    expected = (READINGS - READINGS.mean(0)) / READINGS.std(0)
    np.testing.assert_allclose(printed, expected, atol=1e-4)


@pytest.fixture(params=["installed", "moved"])
def locate(request, tmp_path):
    """Gives the directory that an option prints, or its like in a copy of the package."""
    package = HEADERS.parents[1]
    if request.param == "installed":
        return ask
    moved = tmp_path / "moved"
    for directory in ("cmake", "include", "pkgconfig"):
        shutil.copytree(package / directory, moved / directory)
    shutil.copy(package / "liblmmc.so", moved)
    return lambda option: str(moved / Path(ask(option)).relative_to(package))


def check_loads_the_library_beside(directory, program):
    (line,) = [line for line in run("ldd", program).splitlines() if "liblmmc" in line]
    assert Path(line.split()[2]).samefile(Path(directory).with_name("liblmmc.so"))


def test_the_c_example_builds_with_pkg_config(locate, tmp_path, monkeypatch):
    needs("pkg-config")
    directory, program = locate("--pkgconfigdir"), tmp_path / "standardise"
    monkeypatch.setenv("PKG_CONFIG_PATH", directory)
    assert run("pkg-config", "--modversion", "lmmc").strip() == lmmc.__version__
    flags = run("pkg-config", "--cflags", "--libs", "lmmc").split()
    own = os.environ.get("CFLAGS", "").split()
    run(*CC, "-std=c11", *STRICT, *own, EXAMPLES / "c/standardise.c", *flags, "-o", program)
    check_c_example(program)
    check_loads_the_library_beside(directory, program)


def test_the_c_example_builds_with_cmake(locate, tmp_path):
    needs("cmake")
    directory, build = locate("--cmakedir"), tmp_path / "build"
    run("cmake", "-S", EXAMPLES / "c", "-B", build, "-G", "Ninja", f"-Dlmmc_DIR={directory}")
    run("cmake", "--build", build)
    check_c_example(build / "standardise")
    check_loads_the_library_beside(directory, build / "standardise")


@pytest.mark.parametrize(
    ("wanted", "is_found"),
    [
        ("", True),
        ("0.0.1", True),
        ("99", False),
        (f"{lmmc.__version__} EXACT", True),
        ("0.0.1 EXACT", False),
        (f"0...{lmmc.__version__}", True),
        (f"0...<{lmmc.__version__}", False),
        ("0...0.0.1", False),
    ],
)
def test_cmake_finds_the_versions_that_this_one_serves(wanted, is_found, tmp_path):
    needs("cmake")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.19)\nproject(user NONE)\n"
        + f"find_package(lmmc {wanted} CONFIG REQUIRED)\n" * 2
    )
    search = f"-DCMAKE_PREFIX_PATH={HEADERS.parents[2]}"  # as scikit-build-core sets it
    command = ["cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja", search]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode == 0) == is_found, done.stderr
    assert is_found or f"version: {lmmc.__version__}" in done.stderr


def test_the_version_is_printed():
    assert ask("--version") == lmmc.__version__


def test_the_cython_example_installs_and_passes_its_tests(tmp_path, monkeypatch):
    project = shutil.copytree(EXAMPLES / "downstream", tmp_path / "project")
    monkeypatch.setenv("CFLAGS", "-O0 -g0")
    offline = ["--no-build-isolation", "--no-index", "--no-deps"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path / "site", project)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    assert "5 passed" in run(sys.executable, "-m", "pytest", cwd=project)
