"""The snapshots notice each kind of break, and tell it from an addition."""

import shutil

import pytest
from interface import PACKAGE, TESTS, c_door, cython_door, python_door, stored
from interface.snapshots import compare, load, record

import lmmc


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def names(lines):
    return {line.split()[0] for line in lines}


def c_changes(before, tmp_path, edits):
    headers = shutil.copytree(PACKAGE / "include", tmp_path / "include") / "lmmc"
    for header, old, new in edits:
        edit(headers / header, old, new)
    return compare(before, c_door.facts(headers.parent, PACKAGE / "liblmmc.so"))


def test_breaks_in_the_headers(current, tmp_path):
    edits = {
        "LMMC_FLOAT32": ("dtype.h", "LMMC_FLOAT32 = 12", "LMMC_FLOAT32 = 18"),
        "LMMC_OP_NEG": ("op_ids.h", "LMMC_OP_NEG = 2,", ""),
        "LMMC_MAX_OPERANDS": ("iter.h", "LMMC_MAX_OPERANDS 8", "LMMC_MAX_OPERANDS 9"),
        "LMMC_DIMS": ("dims.h", "#define LMMC_DIMS(", "#define LMMC_LIST("),
        "lmmc_tensor_t.ndim": ("tensor.h", "int32_t ndim;", "uint32_t ndim;"),
        "lmmc_complex_t.imag": ("element.h", "real, imag;", "imag, real;"),
        "lmmc_memory_stats_t": ("memory.h", "reserved[6]", "reserved[7]"),
        "lmmc_allocator_t.release": ("memory.h", "void *block, size_t size", "void *block"),
        "lmmc_real_t": ("float64.h", "typedef double", "typedef float"),
        "lmmc_tensor_fill": ("tensor.h", "tensor, double value", "tensor, float value"),
        "lmmc_iter_next": ("iter.h", "int lmmc_iter_next", "int64_t lmmc_iter_next"),
        "lmmc_get_isa": ("runtime.h", "LMMC_API const char *lmmc_get_isa(void);", ""),
        "lmmc_python_api_t.check": ("python.h", "    int (*check)", "int x; int (*check)"),
        "lmmc.capi._api": ("python.h", "capi._api", "capi._table"),
    }
    assert names(c_changes(current("c"), tmp_path, edits.values()).breaks) >= edits.keys()


def test_additions_to_the_headers(current, tmp_path):
    edits = {
        "LMMC_INT128": ("dtype.h", "= 17", "= 17, LMMC_INT128 = 99"),
        "lmmc_memory_stats_t.peak": ("memory.h", "reserved[6];", "peak; int64_t reserved[5];"),
        "lmmc_python_api_t.more": ("python.h", "} lmmc_python", "int more; } lmmc_python"),
    }
    renamed_parameter = "tensor.h", "tensor, double value", "tensor, double number"
    changes = c_changes(current("c"), tmp_path, [*edits.values(), renamed_parameter])
    assert changes.breaks == [] and names(changes.additions) == edits.keys()


def test_a_function_that_the_library_lost(current):
    other_library = lmmc.capi.__file__
    changes = compare(current("c"), c_door.facts(PACKAGE / "include", other_library))
    assert "lmmc_tensor_create" in names(changes.breaks)


@pytest.mark.parametrize("before", [{}, {"lmmc_new": "int (int) @LMMC_1"}], ids=["new", "changed"])
@pytest.mark.parametrize(
    ("version", "node", "mistakes"), [(3, 4, 1), (3, 3, 1), (4, 3, 1), (2, 2, 1), (4, 4, 0)]
)
def test_a_function_needs_the_next_symbol_version(before, version, node, mistakes):
    now = {"LMMC_ABI_VERSION": str(version), "lmmc_new": f"int (void) @LMMC_{node}"}
    changes = compare({"LMMC_ABI_VERSION": "3"} | before, now)
    assert len(changes.mistakes) == mistakes
    assert len(changes.breaks) == len(before) + (version < 3)


def test_breaks_in_the_pxd(current, tmp_path):
    (tmp_path / "lmmc/_core").mkdir(parents=True)
    shutil.copy(PACKAGE / "typed.pxd", tmp_path / "lmmc")
    door = shutil.copy(PACKAGE / "capi.pxd", tmp_path / "lmmc/capi.pxd")
    types = shutil.copy(
        PACKAGE / "_core/public_types.pxd", tmp_path / "lmmc/_core/public_types.pxd"
    )
    edit(door, "except -1 nogil", "except -1")
    edit(door, "lmmc_iter_t *iter) noexcept", "lmmc_iter_t *walk) noexcept")
    edit(types, "        LMMC_READONLY\n", "")
    edit(types, "int64_t group_size", "int group_size")
    changes = compare(current("cython"), cython_door.facts(tmp_path / "lmmc"))
    assert names(changes.breaks) == {
        "lmmc_check", "lmmc_iter_next", "lmmc_flag_t.LMMC_READONLY", "lmmc_quantized_t.group_size"
    }  # fmt: skip


def test_breaks_and_additions_in_python(current, monkeypatch):
    before = current("python")
    rebased = type("OverflowError", (OverflowError,), {"__module__": "lmmc.errors"})
    monkeypatch.delattr(lmmc.linalg, "inv")
    monkeypatch.setattr(lmmc.linalg, "__all__", sorted({*lmmc.linalg.__all__} - {"inv"}))
    monkeypatch.delattr(lmmc.Size, "__radd__")
    monkeypatch.setattr(lmmc, "double", lmmc.float32)
    monkeypatch.setattr(lmmc.testing, "assert_close", lambda expected, actual: None)
    monkeypatch.setattr(lmmc.Generator, "manual_seed", lambda self, value: self)
    monkeypatch.setattr(lmmc.return_types.max, "_fields", ("indices", "values"))
    monkeypatch.setattr(lmmc.errors, "OverflowError", rebased)
    monkeypatch.setattr(lmmc.capi.Status.OVERLAP, "_value_", 11)
    monkeypatch.setattr(lmmc, "helper", lambda: None, raising=False)
    monkeypatch.setattr(lmmc.Size, "numel", lambda self, *, exact=True: 0)
    changes = compare(before, python_door.facts())
    assert names(changes.additions) == {"lmmc.helper", "lmmc.Size.numel"}
    assert names(changes.breaks) == {
        "lmmc.linalg.inv", "lmmc.Size.__radd__", "lmmc.double", "lmmc.testing.assert_close",
        "lmmc.Generator.manual_seed", "lmmc.return_types.max", "lmmc.errors.OverflowError",
        "lmmc.capi.Status.OVERLAP",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("old", "new", "is_break"),
    [
        ("a, b", "b, a", True),
        ("a, b=1", "a", True),
        ("a, b=1", "a, b=2", True),
        ("a, b=1", "a, b", True),
        ("a, b=1", "a, *, b=1", True),
        ("a, b=1", "a, /, b=1", True),
        ("a, b=1", "a, c=0, b=1", True),
        ("a", "a, b", True),
        ("a", "a, *, b", True),
        ("a, *, b=1", "a, *, c=1", True),
        ("*sizes", "first=None, *sizes", True),
        ("a, *more", "a", True),
        ("a, **options", "a", True),
        ("a", "a, b=None", False),
        ("a, b", "a, b=0", False),
        ("a, /", "a", False),
        ("a, *, b=1", "a, b=1", False),
        ("a, *, b=1", "a, *, c=2, b=1", False),
        ("*sizes", "*sizes, out=None", False),
    ],
)
def test_a_signature_may_only_accept_more(old, new, is_break):
    changes = compare({"f": f"def({old})"}, {"f": f"def({new})"})
    assert (len(changes.breaks), len(changes.additions)) == (is_break, not is_break)


def test_a_golden_file_that_was_changed_or_removed(current, tmp_path):
    for golden in TESTS.glob("*/golden"):
        shutil.copytree(golden, tmp_path / golden.relative_to(TESTS))
    (tmp_path / "storage/golden/lone.npz").unlink()
    lmmc.save(lmmc.ones(1), tmp_path / "storage/golden/lone.npy")
    changes = compare(current("stored"), stored.facts(tmp_path))
    assert names(changes.breaks) == {"storage/golden/lone.npz", "storage/golden/lone.npy"}


def test_additions_are_recorded_but_nothing_is_beside_a_break(tmp_path):
    first = {"f": "def(a='x: y')", "E derives from ValueError": ""}
    grown = first | {"g": "def()"}
    assert record(tmp_path, {"one": first, "two": first}, "") is None
    assert record(tmp_path, {"one": first, "two": grown}, "") is None
    assert "g is gone" in record(tmp_path, {"one": grown, "two": first}, "")
    assert (load(tmp_path / "one.txt"), load(tmp_path / "two.txt")) == (first, grown)


@pytest.mark.parametrize(
    ("newest", "is_recorded"),
    [
        ("### Upgrading\n- Replace `lmmc.Old(x)` by `lmmc.New(x)`.", True),
        ("### Upgrading\n- Replace `lmmc.Old.method`.", False),
        ("### Upgrading\n- Replace `lmmc.Older`, which is in `lmmc`.", False),
        ("### Upgrading\n- Nothing.\n### Fixed\n- `lmmc.Old` is gone.", False),
        ("## 0.2.0\n### Upgrading\n- Replace `lmmc.Old`.", False),
    ],
)
def test_a_break_is_recorded_only_with_its_upgrade_step(tmp_path, newest, is_recorded):
    before, after = {"lmmc.Old": "class", "lmmc.Old.method": "def()"}, {"lmmc.New": "class"}
    record(tmp_path, {"python": before}, "")
    refusal = record(tmp_path, {"python": after}, f"# Changelog\n## 0.3.0\n{newest}\n")
    assert (refusal is None) == is_recorded
    assert load(tmp_path / "python.txt") == (after if is_recorded else before)


def test_no_upgrade_step_excuses_the_loss_of_a_stored_format(tmp_path):
    record(tmp_path, {"stored": {"lone.npy": "hash"}}, "")
    changelog = "# Changelog\n## 0.3.0\n### Upgrading\n- Save `lone.npy` again.\n"
    assert "must load for ever" in record(tmp_path, {"stored": {}}, changelog)
