"""Each row of the sample table gives the same bits compiled, as a graph unless it needs values."""

import re

import pytest
from comparing import assert_same_bits

import lmmc

from op_samples.forms import arguments_of, forms_of
from op_samples.table import ROWS, Maker

# The result, or its shape, is made from values. Some of these need them only in some forms.
NEED_VALUES = set(
    """allclose apply_ argwhere asarray bincount equal is_nonzero item linspace
    linalg.lstsq logspace map_ map2_ masked_select narrow nonzero repeat_interleave tensor_split
    tensordot tolist unique unique_consecutive where nn.functional.one_hot""".split()
)
# These change an input's shape, in their `_` forms, or depend on where it lies in its storage.
NEED_THE_INPUT = set(
    """as_strided as_strided_scatter resize_ resize_as_ set_ squeeze swapaxes t transpose
    unsqueeze""".split()
)
UNSET = {"empty_like", "empty_strided", "new_empty", "empty", "new_empty_strided"}
REFUSAL = re.compile(
    "is symbolic|mask's values|on the data|anywhere in its storage|changed in place|bytearray"
)


def check_call(name, form, call, seed):
    theirs, ours = arguments_of(call, seed), arguments_of(call, seed)
    compiled = lmmc.compile(lambda arguments, options: form(*arguments, **options))
    try:
        expected = form(*theirs[0], **theirs[1])
    except (lmmc.Error, TypeError, AttributeError):
        return
    try:
        compiled.graph(*ours)
    except lmmc.Error as refusal:
        if name not in NEED_VALUES | NEED_THE_INPUT or not REFUSAL.search(str(refusal)):
            raise
    result = compiled(*ours)
    if name in UNSET:
        result, expected = result.zero_(), expected.zero_()
    assert_same_bits(result, expected)
    assert_same_bits(ours, theirs)


@pytest.mark.parametrize("name", sorted({row.name for row in ROWS}))
def test_samples(name):
    for row in (row for row in ROWS if row.name == name):
        dtypes = [dtype for dtype in ("float32", "bfloat16", "int64") if dtype in row.dtypes]
        for turn, dtype in enumerate(dtypes or row.dtypes[:1]):
            for seed, call in enumerate(row.calls(Maker(dtype, 0, False)), turn):
                for form in forms_of(name) if turn == 0 or seed % 3 == 0 else ():
                    try:
                        check_call(name, form, call, seed)
                    except Exception as failure:
                        failure.add_note(f"{form} {dtype} {call}")
                        raise
