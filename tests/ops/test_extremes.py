"""Runs every op of the sample table, and its gradient, on extreme inputs.

Each regime gets a few of an op's calls, and all of them with --exhaustive.
"""

import zlib

import numpy as np
import pytest

import lmmc

from op_samples.table import EXTREME_DIFFERENCES, ROWS, Maker, Values, attr

pytestmark = pytest.mark.peers
CALLS = 2  # for each regime and dtype


@pytest.fixture(scope="module")
def judge(referee):
    import extremes_referee

    return extremes_referee


def calls_of(referee, judge, row, form, dtype, seed):
    """Those that lmmc answers, with finite elements to move and no other precision."""
    for call in row.calls(Maker(dtype, seed, False)) if dtype in row.dtypes else ():
        whole = call.arguments, call.options
        tensors = referee.leaves(whole, Values)
        floats = {x.dtype for x in tensors if x.array.dtype.kind in "fc"}
        names = {x.name for x in referee.leaves(whole, attr)}
        if (
            any(x.dtype == dtype and x.array.size for x in tensors)
            and all(np.isfinite(x.array).all() for x in tensors)
            and floats <= judge.WIDE.keys()
            and not any(isinstance(getattr(lmmc, name), lmmc.dtype) for name in names)
            and "out" not in call.options
            and judge.gradient_referee.is_answered(form, call)
        ):
            yield call


def excuses_for(name, regime):
    listed = EXTREME_DIFFERENCES.get(name, ())
    return [when for regimes, when in listed if regime in regimes or regimes == ["all"]]


@pytest.mark.parametrize("name", sorted({row.name for row in ROWS}))
def test_extremes(referee, judge, name, request):
    seed = zlib.crc32(name.encode())
    forms = dict(referee.forms_of(name)) or dict(referee.forms_of(name, [lmmc]))
    form, reports = next(iter(forms.values())), {}
    for dtype in ("float32", "complex64", "int64"):
        rows = [row for row in ROWS if row.name == name]
        calls = [(r, c) for r in rows for c in calls_of(referee, judge, r, form, dtype, seed)]
        count = len(calls) if request.config.getoption("--exhaustive") else CALLS
        for number, (label, regime) in enumerate(judge.REGIMES.items()):
            excuses = excuses_for(name, label)
            if dtype not in regime.dtypes or None in excuses:
                continue
            for index in np.random.default_rng([seed, number]).permutation(len(calls))[:count]:
                rng, (row, call) = np.random.default_rng([seed, number, index]), calls[index]
                inputs, faults = judge.judge(rng, row, form, call, dtype, regime)
                for fault in (f for f in faults if not any(when(f) for when in excuses)):
                    title = f"{label} {dtype} {fault.kind}"
                    reports.setdefault(title, f"## {title}: {fault.text:.200}\n{inputs!s:.900}")
    if reports:
        pytest.fail("\n".join(reports.values()), pytrace=False)
