"""Checks the gradient of every row of the table in tests/op_samples.

A row runs in 64 bits twice. First it is row-major and all its tensors require grad, and some calls
are differentiated twice. Then it lies in any layout, only some tensors require grad, and unless the
row is `finite` they hold ties and zeros. Some calls also run in narrower dtypes.
"""

import zlib

import numpy as np
import pytest

import lmmc

from op_samples.table import COMPLEX, FLOATS, ROWS, Maker, Values

pytestmark = pytest.mark.peers
SHARE_OF_CALLS = 1 / 3  # that get the second order, or a narrow dtype


@pytest.fixture(scope="module")
def judge(referee):
    import gradient_referee

    return gradient_referee


def wide_dtypes(row):
    """A row of integers may still make inexact tensors, such as weights."""
    kinds = {"float64": FLOATS, "complex128": COMPLEX}
    return [wide for wide in kinds if set(kinds[wide]) & set(row.dtypes)] or row.dtypes[:1]


def trials_of(row, seed):
    """Each call, with its dtype and its kind of trial."""
    trials = [(dtype, kind) for dtype in wide_dtypes(row) for kind in ("plain", "rough")]
    trials += [(dtype, "narrow") for dtype in ("float32", "bfloat16") if dtype in row.dtypes]
    for dtype, kind in trials:
        for call in row.calls(Maker(dtype, seed, False, kind == "rough" and not row.finite)):
            yield dtype, kind, call


def check_call(judge, rng, row, form, in_place, is_main_form, kind, call):
    count = len(judge.inexact_values(call))
    if not count or "out" in call.options or not judge.is_answered(form, call):
        return
    skips = judge.skips_of(row.name, call)
    varies = np.ones(count, bool)
    if kind == "rough" and "refused" not in skips:
        varies = (rng.random(count) < 0.5) | (np.arange(count) == rng.integers(count))
    layouts = rng if kind == "rough" else None
    case = judge.case_of(form, call, row.canonical, layouts, varies, in_place)
    if "all" in skips:
        return
    if "first" in skips and varies[0]:
        judge.assert_refused(case)
        varies = np.arange(count) > 0
        case = judge.case_of(form, call, row.canonical, layouts, varies, in_place)
    if "refused" in skips:
        judge.assert_refused(case)
    elif kind == "narrow":
        if "narrow" not in skips:
            judge.judge_narrow(rng, case, row.slack)
    elif kind == "rough":
        judge.judge(rng, case, skips | {"slopes"}, row.slack)
    else:
        weights = judge.judge(rng, case, skips, row.slack)
        if weights and is_main_form and "second" not in skips and rng.random() < SHARE_OF_CALLS:
            judge.judge(rng, case.differentiated(weights), skips, row.slack, is_first_order=False)


@pytest.mark.parametrize("name", sorted({row.name for row in ROWS}))
def test_gradients(referee, judge, name):
    seed = zlib.crc32(name.encode())
    rng = np.random.default_rng(seed)
    # Where PyTorch lacks the op, finite differences alone judge it.
    forms = dict(referee.forms_of(name)) or dict(referee.forms_of(name, [lmmc]))
    for row in (row for row in ROWS if row.name == name):
        for dtype, kind, call in trials_of(row, seed):
            if kind == "narrow" and rng.random() > SHARE_OF_CALLS:
                continue
            takes_tensor = call.arguments and isinstance(call.arguments[0], Values)
            for position, (label, form) in enumerate(forms.items()):
                in_place = label.endswith("_")
                # A method is mostly its function again, so once is enough.
                is_wanted = position == 0 or kind == "plain" or (in_place and kind == "rough")
                if is_wanted and (takes_tensor or not label.startswith("Tensor.")):
                    with referee.noting(label, dtype, kind, call):
                        check_call(judge, rng, row, form, in_place, position == 0, kind, call)
