"""Wherever an op runs Python, another thread may get in and change an operand. It must not crash.

A profiler stands in for that thread, so that every such moment can be tried.
"""

import contextlib
import itertools
import random
import sys
import warnings

import pytest

import lmmc
from lmmc import capi

from op_samples.forms import arguments_of, forms_of
from op_samples.table import ROWS, Maker, mapped

CHANGES = [
    capi.tensor_destroy,
    lambda x: setattr(x, "data", x.new_ones(())),
    lambda x: setattr(x, "data", x.new_ones([1] * x.ndim)),
    lambda x: setattr(x, "data", x.new_ones([size + 3 for size in x.shape])),
    lambda x: setattr(x, "data", lmmc.ones_like(x, dtype=lmmc.int8)),
]


def eagerly(form, arguments, options):
    return form(*arguments, **options)


def with_gradients(form, arguments, options):
    result = form(*arguments, **options)
    result = result[0] if isinstance(result, tuple) else result
    result.backward(lmmc.ones_like(result))


def compiled(form, arguments, options):
    return lmmc.compile(lambda: form(*arguments, **options))()


def count_moments(run, form, call, moment=None, change=None):
    """Runs the op, and at the given one of its moments changes an operand."""
    arguments, tensors, moments = arguments_of(call, 0), [], itertools.count()
    mapped(lambda value: isinstance(value, lmmc.Tensor) and tensors.append(value), arguments)
    for tensor in tensors:
        if run is with_gradients and tensor.is_floating_point():
            tensor.requires_grad_()

    def intrude(*_event):
        if next(moments) == moment and tensors:
            with contextlib.suppress(lmmc.Error):
                change(tensors[moment % len(tensors)])

    # Python code that finds another shape than it did a moment ago may fail in any way.
    with contextlib.suppress(Exception):
        sys.setprofile(intrude)
        try:
            run(form, *arguments)
        finally:
            sys.setprofile(None)
    return next(moments)


@pytest.mark.parametrize("run", [eagerly, with_gradients, compiled])
def test_every_op_survives(run, request, no_leaks):
    rng, tried = random.Random(0), 0
    trials = max(int(request.config.getoption("--race-seconds") * 10), 1)
    rows = ROWS[::8] if run is compiled and trials == 1 else ROWS
    with warnings.catch_warnings(action="ignore"):
        for row in rows:
            dtype = "float32" if "float32" in row.dtypes else row.dtypes[0]
            call = next(iter(row.calls(Maker(dtype, 0, False))), None)
            for form in itertools.islice(forms_of(row.name), trials if call else 0):
                moments = count_moments(run, form, call)
                for moment in rng.sample(range(moments), min(trials, moments)):
                    tried += count_moments(run, form, call, moment, rng.choice(CHANGES)) > moment
    assert tried > len(rows) // 2


def test_pivots_that_change_once_they_are_checked():
    LD, pivots = lmmc.linalg.ldl_factor(2 * lmmc.eye(3))

    def spoil(frame, *_event):
        if frame.f_code.co_name == "solve_each":
            pivots.fill_(1 << 30)

    sys.setprofile(spoil)
    try:
        solution = lmmc.linalg.ldl_solve(LD, pivots, lmmc.ones(3, 1))
    finally:
        sys.setprofile(None)
    assert pivots[0] == 1 << 30 and solution.tolist() == [[0.5]] * 3


def test_an_op_that_is_being_recorded_refuses_a_changed_operand():
    captured = lmmc.ones(100)

    def shrink(frame, *_event):
        if frame.f_code.co_name == "__init__":  # of the buffer that stands for `captured`
            captured.set_(lmmc.ones(1))

    with lmmc.Graph() as graph, pytest.raises(lmmc.Error, match="add: an operand was given"):
        x = graph.input((100,))
        sys.setprofile(shrink)
        try:
            x + captured
        finally:
            sys.setprofile(None)
