"""How many threads lmmc chooses."""

import ctypes
import os
import shlex
import subprocess
from pathlib import Path

import pytest

import lmmc

SHOW = "print(lmmc.get_num_threads())"
ON_ONE_CPU = "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
NO_LIMIT = 256


@pytest.fixture(scope="module")
def cgroup_cpu_limit(tmp_path_factory):
    """liblmmc.so does not export it, so its source is built alone."""
    source = Path(__file__).parents[2] / "lmmc/_runtime/system.c"
    library = tmp_path_factory.mktemp("system") / "system.so"
    compiler = shlex.split(os.environ.get("CC", "cc"))
    subprocess.run([*compiler, "-shared", "-fPIC", "-pthread", source, "-o", library], check=True)
    return ctypes.CDLL(str(library)).cgroup_cpu_limit


def test_the_default_is_the_affinity_within_the_quota(fresh_python, cgroup_cpu_limit):
    quota = cgroup_cpu_limit(b"/proc/self/cgroup", b"/sys/fs/cgroup")
    default = str(min(quota, len(os.sched_getaffinity(0))))
    assert fresh_python(SHOW) == default
    assert fresh_python(ON_ONE_CPU + SHOW) == "1"
    for ignored in ("", "0", "-2", "many"):
        assert fresh_python(SHOW, LMMC_NUM_THREADS=ignored, OMP_NUM_THREADS=ignored) == default


def test_omp_num_threads_only_lowers_it(fresh_python):
    assert fresh_python(SHOW, OMP_NUM_THREADS="1") == "1"
    assert fresh_python(SHOW, OMP_NUM_THREADS="1,4") == "1"
    assert fresh_python(ON_ONE_CPU + SHOW, OMP_NUM_THREADS="8") == "1"


def test_lmmc_num_threads_overrides_the_rest(fresh_python):
    assert fresh_python(ON_ONE_CPU + SHOW, LMMC_NUM_THREADS="5", OMP_NUM_THREADS="1") == "5"
    assert fresh_python("compute()\n" + SHOW, LMMC_NUM_THREADS="9" * 30) == "256"


def test_set_num_threads_has_the_last_word(fresh_python):
    assert fresh_python("lmmc.set_num_threads(3)\n" + SHOW, LMMC_NUM_THREADS="5") == "3"


@pytest.mark.parametrize("count", [0, -1, 257, 2**32 + 1, 2**70, 1.0, "2", None])
def test_a_bad_count_changes_nothing(count):
    before = lmmc.get_num_threads()
    with pytest.raises(lmmc.Error, match="set_num_threads"):
        lmmc.set_num_threads(count)
    assert lmmc.get_num_threads() == before


def version_1(directory, quota):
    return {f"{directory}/cpu.cfs_quota_us": quota, f"{directory}/cpu.cfs_period_us": "100000"}


TREES = {
    "no cgroups": (None, {}, NO_LIMIT),
    "no files": ("0::/a", {}, NO_LIMIT),
    "unlimited": ("0::/", {"cpu.max": "max 100000"}, NO_LIMIT),
    "at the root": ("0::/", {"cpu.max": "400000 100000"}, 4),
    "rounded up": ("0::/a", {"a/cpu.max": "150000 100000"}, 2),
    "under one CPU": ("0::/a", {"a/cpu.max": "1000 100000"}, 1),
    "a stricter parent": ("0::/a/b", {"a/cpu.max": "3000 1000", "a/b/cpu.max": "8000 1000"}, 3),
    "a stricter child": ("0::/a/b", {"a/cpu.max": "8000 1000", "a/b/cpu.max": "3000 1000"}, 3),
    "not a sibling": ("0::/a", {"b/cpu.max": "1000 1000"}, NO_LIMIT),
    "a colon in the path": ("0::/a:b", {"a:b/cpu.max": "3000 1000"}, 3),
    "version 1": ("5:memory:/a\n4:cpu,cpuacct:/a", version_1("cpu,cpuacct/a", "200000"), 2),
    "version 1, unlimited": ("4:cpu:/a", version_1("cpu/a", "-1"), NO_LIMIT),
    "version 1, in a container": ("4:cpu:/docker/1f\n0::/", version_1("cpu", "300000"), 3),
    "nonsense": ("\nx\n0:\n0::/", {"cpu.max": "5 0"}, NO_LIMIT),
    "a huge quota": ("0::/", {"cpu.max": "17592186044415 1000"}, NO_LIMIT),
}


@pytest.mark.parametrize("name", TREES)
def test_cgroup_quota(name, cgroup_cpu_limit, tmp_path):
    membership, files, expected = TREES[name]
    if membership is not None:
        files = {**files, "membership": membership}
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text + "\n")
    assert cgroup_cpu_limit(bytes(tmp_path / "membership"), bytes(tmp_path)) == expected
