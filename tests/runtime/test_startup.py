"""What `import lmmc` chooses and loads."""

import re
from pathlib import Path

import pytest

import lmmc
from lmmc._ops.runtime import switch_isa

SHOW_ISA = "compute()\nprint(lmmc.get_isa())"


def test_the_default_isa_is_the_best_that_the_cpu_has(fresh_python):
    features = set(re.findall(r"\w+", Path("/proc/cpuinfo").read_text()))
    best = "avx2" if {"avx2", "fma", "f16c"} <= features else "baseline"
    if {"avx512f", "avx512bw", "avx512dq", "avx512vl"} <= features:
        best = "avx512"
    assert fresh_python(SHOW_ISA) == fresh_python(SHOW_ISA, LMMC_ISA="") == best


def test_lmmc_isa_forces_one(fresh_python, isa):
    assert fresh_python(SHOW_ISA, LMMC_ISA=isa) == isa


def test_an_isa_that_cannot_run_stops_the_import(fresh_python):
    with pytest.raises(ChildProcessError, match="LMMC_ISA is 'mmx', but this CPU runs only: base"):
        fresh_python("", LMMC_ISA="mmx")


def test_a_refused_switch_keeps_the_isa(isa):
    with pytest.raises(lmmc.Error):
        switch_isa("mmx")
    assert lmmc.get_isa() == isa


def test_numpy_is_imported_only_when_needed(fresh_python):
    code = """
        from lmmc import capi

        x = lmmc.tensor([[1, 2], [3, 4]]).float()
        repr(x @ x.T + 1), x[0].tolist(), list(x.flat), memoryview(x), x == 1, compute()
        print("numpy" in sys.modules)
        x.numpy()
        print("numpy" in sys.modules)
    """
    assert fresh_python(code).split() == ["False", "True"]


def test_the_cache_can_be_emptied(no_leaks):
    lmmc.ones(1 << 20)
    assert lmmc.memory_stats()["cached_bytes"] >= 4 << 20
    lmmc.empty_cache()
    assert lmmc.memory_stats()["cached_bytes"] == 0


@pytest.mark.unsanitized("the sanitizer's malloc holds freed memory back")
def test_emptying_the_cache_gives_its_memory_to_the_system(fresh_python):
    code = """
        def resident_megabytes():
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            return pages * os.sysconf("SC_PAGESIZE") >> 20

        lmmc.ones(30 << 20, dtype=lmmc.uint8)
        lmmc.empty_cache()  # from now on, malloc takes blocks up to that size from its heap
        before, pins = resident_megabytes(), []
        for megabytes in range(1, 20):
            lmmc.ones(megabytes << 20, dtype=lmmc.uint8)
            pins.append(bytes(200_000))  # so that the heap cannot just shrink from its end
        lmmc.empty_cache()
        print(resident_megabytes() - before)
    """
    assert int(fresh_python(code)) < 50  # of 190
