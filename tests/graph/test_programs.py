"""A compiled graph is data, which holds no address."""

import subprocess
import sys

import pytest

import lmmc

from samples import refused

SCRIPT = """
import sys, lmmc
from lmmc.nn import functional as F

litter = [lmmc.empty(size) for size in range(int(sys.argv[1]))]
weight, kernel = lmmc.randn(8, 8), lmmc.randn(2, 2, 3)

def function(x, places, q):
    y = F.gelu(x @ weight + 0.5) * x.softmax(-1)
    y[places] = F.conv1d(y[places], kernel, padding=1)
    return lmmc.cat((y, x)).sort().values.quantile(q), lmmc.fft.rfft(y), (y * y).sum(0)

graph = lmmc.compile(function).graph(lmmc.ones(4, 8), lmmc.tensor([0, 2]), lmmc.tensor([0.5]))
print(graph._runner.program.hex())
"""


def test_a_program_has_the_same_bytes_in_any_process():
    first, second = (
        subprocess.run([sys.executable, "-c", SCRIPT, litter], capture_output=True, check=True)
        for litter in ("0", "1000")
    )
    assert len(first.stdout) > 1000 and first.stdout == second.stdout


def test_a_check_of_values_calls_no_python():
    function = lmmc.compile(lambda x, q: x.quantile(q))
    x, calls = lmmc.arange(5.0), []
    graph = function.graph(x, lmmc.tensor([0.5]))
    assert "check" in str(graph)
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_name))
    try:
        result = graph(x, lmmc.tensor([0.25]))
    finally:
        sys.setprofile(None)
    assert result.tolist() == [1] and calls == []
    with refused(ValueError, "from 0 to 1"):
        graph(x, lmmc.tensor([1.5]))


@pytest.mark.parametrize(
    "function", [lambda x: x.sort(), lambda x: x.topk(2), lambda x: x.max(0), lambda x: x.median(0)]
)
def test_values_and_indices_come_from_one_step(function):
    listing = str(lmmc.compile(function).graph(lmmc.ones(4, 5)))
    assert listing.count(" = ") == 1
