import os
import subprocess
import sys
import textwrap

import pytest

PRELUDE = '''
import os, sys
from pathlib import Path

import lmmc

def workers():
    """The /proc directories of the pool's threads."""
    found = []
    for task in Path("/proc/self/task").iterdir():
        try:
            found += [task] * ((task / "comm").read_text() == "lmmc-worker\\n")
        except OSError:  # it has just ended
            pass
    return found

def compute():
    assert (lmmc.ones(1 << 20) + 1).sum().item() == 1 << 21
'''


@pytest.fixture
def fresh_python():
    """Runs code in a new interpreter with only the given lmmc settings, and gives its output."""

    def run(code, **settings):
        unset = ("LMMC_ISA", "LMMC_NUM_THREADS", "OMP_NUM_THREADS")
        environment = {name: value for name, value in os.environ.items() if name not in unset}
        command = [sys.executable, "-c", PRELUDE + textwrap.dedent(code)]
        done = subprocess.run(
            command, env=environment | settings, capture_output=True, text=True, timeout=120
        )
        if done.returncode:
            raise ChildProcessError(f"exit status {done.returncode}\n{done.stderr}")
        return done.stdout.strip()

    return run
