"""The interface is as recorded. docs/compatibility.md says what to do when it is not."""

import pickle
import re
import tomllib
from pathlib import Path

import pytest
from interface import CHANGELOG, PACKAGE, PARTS, SNAPSHOTS
from interface.c_door import symbol_versions
from interface.python_door import is_borrowed, public_modules, public_names
from interface.snapshots import compare, load

import lmmc


@pytest.mark.parametrize("part", PARTS)
def test_nothing_is_broken_and_what_is_new_is_recorded(part, current):
    changes = compare(load(SNAPSHOTS / f"{part}.txt"), current(part))
    assert changes.breaks == [], "give each its upgrade step, and run tools/record-interface"
    assert changes.additions == [], "to promise these, run tools/record-interface"


def test_the_versions_agree(current):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    header = (PACKAGE / "include/lmmc/version.h").read_text()
    numbers = re.findall(r"#define LMMC_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", header)
    assert lmmc.__version__ == project["version"] == ".".join(numbers)
    assert re.search(r"^## (\S+)", CHANGELOG.read_text(), re.MULTILINE)[1] == lmmc.__version__
    assert lmmc.capi.abi_version() == int(current("c")["LMMC_ABI_VERSION"])


def test_every_other_symbol_is_private_to_this_release(current):
    versions = symbol_versions(PACKAGE / "liblmmc.so")
    others = {name: node for name, node in versions.items() if name not in current("c")}
    assert {name[: len("lmmc_private_")] for name in others} == {"lmmc_private_"}
    assert set(others.values()) == {f"LMMC_PRIVATE_{lmmc.__version__}"}


def test_cython_has_every_name_that_c_has(current):
    in_cython = {name.rpartition(".")[2] for name in current("cython")}
    missing = {name for name in current("c") if name.rpartition(".")[2] not in in_cython}
    only_for_c = ("lmmc_python_api_t.", "lmmc_import", "lmmc_loop_to_object", "lmmc.capi._api")
    assert [name for name in missing if not name.startswith(only_for_c)] == []


def test_public_functions_and_classes_go_by_public_paths():
    """Tracebacks, help and pickles show these paths, and a pickle needs its own for ever."""
    members = [getattr(module, name) for module in public_modules() for name in public_names(module)
               if not name.startswith("_")]  # fmt: skip
    members += [kind for kind in lmmc.Error.__subclasses__() if kind.__module__[:4] == "lmmc"]
    for member in (each for each in members if callable(each) and not is_borrowed(each)):
        assert re.fullmatch(r"lmmc(\.[a-z]\w+)*", member.__module__), member
        assert pickle.loads(pickle.dumps(member)) is member


def test_an_op_has_no_public_attributes():
    assert {name[:2] for name in dir(lmmc.add)} == {"__"}


def test_a_pickled_error_names_nothing_private():
    with pytest.raises(IndexError) as caught:
        lmmc.ones(2)[2]
    assert type(caught.value) is lmmc.errors.IndexError
    assert b"lmmc._" not in pickle.dumps(caught.value)
