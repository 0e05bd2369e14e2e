"""Every op fits a thread with a stack of 128 kB, and leaves a quarter of that to its caller."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
pytestmark = pytest.mark.unsanitized("frames are larger")


@pytest.mark.parametrize("part", ["samples", "large"])
def test_every_op_fits(part):
    settings = {"PYTHONPATH": str(HERE.parent), "LMMC_NUM_THREADS": "1"}
    command = [sys.executable, HERE / "stack_trials.py", part, "96"]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout.splitlines()[-1:], done.stderr)


def test_first_calls_import_and_run_threaded_lapack(fresh_python):
    code = """
    from concurrent.futures import ThreadPoolExecutor
    from threading import stack_size

    def error_of_inverse():
        a = lmmc.eye(200, dtype=lmmc.float64) * 200 + 1
        return (lmmc.linalg.inv(a) - (lmmc.eye(200, dtype=a.dtype) - 1 / 400) / 200).abs().max()

    stack_size(96 << 10)
    print(ThreadPoolExecutor().submit(error_of_inverse).result().item())
    """
    assert float(fresh_python(code, OPENBLAS_NUM_THREADS="2", LMMC_NUM_THREADS="2")) < 1e-15


def test_workers_do_not_take_a_tiny_default_stack(fresh_python):
    code = """
    import ctypes
    libc, attributes = ctypes.CDLL(None), (ctypes.c_long * 16)()
    libc.pthread_attr_init(attributes)
    libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(32 << 10))
    libc.pthread_setattr_default_np(attributes)
    x = lmmc.ones(2048, 2048)
    print(min((x + x.T).min().item() for _ in range(9)), len(workers()))
    """
    assert fresh_python(code, LMMC_NUM_THREADS="2") == "2.0 1"
