"""examples/demo.py, on good files and bad ones."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

DEMO = Path(__file__).parents[2] / "examples/demo.py"


def demo(tmp_path, content):
    path = tmp_path / "data.npy"
    if content is not None:
        path.write_bytes(content)
    return subprocess.run([sys.executable, DEMO, path], capture_output=True, text=True, timeout=300)


def saved(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def with_header(text):
    return b"\x93NUMPY\x01\x00" + len(text).to_bytes(2, "little") + text


GOOD = {
    "one outlier": (np.array([0] * 99 + [1], bool), "1 scores lie beyond"),
    "an image": (np.arange(60, dtype=np.uint8).reshape(4, 5, 3), "read as 20 x 3"),
    "big-endian columns": (np.array([[1, 5], [3, 9]], ">f4", order="F"), "-1.0000 1.0000 -1.0000"),
    "a constant column": (np.full((3, 1), 0.1), "  0.0000 0.0000 0.0000"),
    "missing values": (np.array([[1, np.nan, np.inf], [2, 0, 0]]), "2 of the columns hold NaN"),
}

BAD = {
    "no file": None,
    "empty": b"",
    "text": b"1,2,3\n" * 10,
    "truncated": saved(np.ones(100))[:-9],
    "an unclosed header": with_header(b"{'descr': ('<f8', "),
    "a huge shape": with_header(b"{'descr':'<f8','fortran_order':False,'shape':(%d,)}" % 10**30),
    "objects": saved(np.array([{}, {}])),
    "complex": saved(np.ones(3, complex)),
    "one number": saved(np.float32(1)),
    "rank 17": saved(np.ones((2,) + (1,) * 16)),
}


def test_built_in_data():
    output = subprocess.check_output([sys.executable, DEMO], text=True, timeout=300)
    assert "own memory: True" in output and "Same results as NumPy: True" in output


@pytest.mark.parametrize("name", GOOD)
def test_a_good_file(name, tmp_path):
    array, words = GOOD[name]
    done = demo(tmp_path, saved(array))
    assert (done.returncode, done.stderr) == (0, "")
    assert words in done.stdout
    assert "own memory: True" in done.stdout and "Same results as NumPy: True" in done.stdout


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_one_line_that_names_it(name, tmp_path):
    done = demo(tmp_path, BAD[name])
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.count("\n") == 1 and "data.npy" in done.stderr
