"""No argument, however bad, crashes or hangs anything public. See sweep.py to repeat a failure."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from capped import IS_SANITIZED, SANITIZER_CAP

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("kind", "sample"), [("bad_calls", 60), ("meddling", 14), ("bare_objects", 300)]
)
def test_each_trial_succeeds_or_raises(kind, sample, request, tmp_path):
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(HERE), str(HERE.parent), *sys.path]),
        "LMMC_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    if IS_SANITIZED:
        environment["ASAN_OPTIONS"] += f":{SANITIZER_CAP}"
    options = [] if request.config.getoption("--exhaustive") else ["--most", str(sample)]
    command = [sys.executable, HERE / "sweep.py", kind, *options]
    run = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert (run.stdout.splitlines(), run.returncode) == ([], 0), run.stderr[-4000:]
