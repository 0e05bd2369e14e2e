"""Each row of the sample table runs on "meta" as on the CPU, with its gradients.

An op that loses the device gives an error or the wrong one here. One that touches memory crashes.
"""

import inspect

import pytest

import lmmc

from op_samples.forms import arguments_of, forms_of, tensors_in
from op_samples.table import ROWS, Maker, mapped
from samples import moved

# The result, or its shape, is made from values. Some of these need them only in some forms.
NEED_VALUES = set(
    """allclose apply_ argwhere bincount equal is_nonzero item linspace logspace map_ map2_
    masked_select narrow nonzero repeat_interleave tensor_split tensordot tolist unique
    unique_consecutive where nn.functional.one_hot cpu to type""".split()
)


def on_meta(value):
    return moved(value, "meta") if isinstance(value, lmmc.Tensor) else value


def described(result):
    return [(x.shape, x.dtype, x.requires_grad) for x in tensors_in(result)]


def with_gradients(form, given):
    inputs = [x for x in tensors_in(given) if x.is_floating_point() or x.is_complex()]
    inputs = [x.requires_grad_() for x in inputs]
    outputs = [y for y in tensors_in(form(*given[0], **given[1])) if y.requires_grad]
    if not outputs:
        return []
    weights = [lmmc.ones_like(y) for y in outputs]
    return outputs, lmmc.autograd.grad(outputs, inputs, weights, allow_unused=True)


def compare(run, form, call, seed):
    given = mapped(on_meta, arguments_of(call, seed))
    if not tensors_in(given) or "device" in given[1]:
        if "device" not in inspect.signature(form).parameters or given[1].get("copy") is False:
            return
        given[1]["device"] = "meta"
    try:
        expected = run(form, arguments_of(call, seed))
    except (lmmc.Error, TypeError, AttributeError, UserWarning):
        return
    if given[1].get("driver") in ("gelsd", "gelss"):  # whose residuals come only with a full rank
        return
    result = run(form, given)
    assert described(result) == described(expected)
    assert all(x.device == lmmc.device("meta") for x in tensors_in(result))


@pytest.mark.parametrize("name", sorted({row.name for row in ROWS}))
def test_samples(name):
    for row in (row for row in ROWS if row.name == name):
        dtypes = [dtype for dtype in ("float32", "int64", "complex64") if dtype in row.dtypes]
        for turn, dtype in enumerate(dtypes or row.dtypes[:1]):
            for seed, call in enumerate(row.calls(Maker(dtype, 0, False)), turn):
                for form in forms_of(name):
                    try:
                        compare(lambda f, given: f(*given[0], **given[1]), form, call, seed)
                        compare(with_gradients, form, call, seed)
                    except Exception as failure:
                        if name in NEED_VALUES and "on meta has none" in str(failure):
                            continue
                        failure.add_note(f"{form} {dtype} {call}")
                        raise
