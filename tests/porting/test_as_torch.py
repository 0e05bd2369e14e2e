"""`python -m lmmc.as_torch`."""

import os
import subprocess
import sys
import textwrap

import pytest


@pytest.fixture
def run(tmp_path):
    def run(code, *arguments):
        (tmp_path / "script.py").write_text(textwrap.dedent(code))
        return subprocess.run(
            [sys.executable, "-m", "lmmc.as_torch", tmp_path / "script.py", *arguments],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            capture_output=True,
            text=True,
        )

    return run


def test_a_script_and_its_libraries_get_lmmcs_own_modules(run, tmp_path):
    (tmp_path / "library.py").write_text("from torch.autograd.function import Function")
    code = """
        import importlib.util, sys
        assert importlib.util.find_spec("torch") and not importlib.util.find_spec("torch.absent")
        import library, lmmc, torch, torch.nn.functional as F
        from torch.linalg import det

        assert torch is lmmc and F is lmmc.nn.functional and det is lmmc.linalg.det
        assert library.Function is lmmc.autograd.Function
        assert F.__spec__.name == F.__name__ == "lmmc.nn.functional"
        print(__name__, *sys.argv[1:])
        sys.exit(3)
    """
    result = run(code, "--help", "-m")
    assert (result.stdout, result.stderr, result.returncode) == ("__main__ --help -m\n", "", 3)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import torch.absent.deeper", "torch means lmmc here, and there is no lmmc.absent"),
        ("import torch; torch.absent", "module 'lmmc' has no attribute 'absent'"),
        ("from torch.fft import absent", "cannot import name 'absent' from 'lmmc.fft'"),
    ],
)
def test_what_lmmc_lacks_says_so(run, code, message):
    assert message in run(code).stderr.splitlines()[-1]


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_children_and_grandchildren_get_lmmc_too(run, method):
    code = """
        import multiprocessing, sys, torch

        def descend(method, depth):
            print(torch.__name__, flush=True)
            if depth:
                context = multiprocessing.get_context(method)
                child = context.Process(target=descend, args=(method, depth - 1))
                child.start()
                child.join()

        if __name__ == "__main__":
            descend(sys.argv[1], 2)
    """
    assert run(code, method).stdout.split() == ["lmmc"] * 3


def test_it_is_refused_once_pytorch_is_imported(monkeypatch):
    from lmmc import as_torch

    monkeypatch.setitem(sys.modules, "torch", pytest)
    with pytest.raises(ValueError, match="imported already"):
        as_torch.install()
