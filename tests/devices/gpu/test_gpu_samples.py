"""Each row of the sample table gives on a GPU what it gives on the CPU, and so do its gradients.

The CPU's answers are held to PyTorch's in tests/ops.
"""

import inspect
import warnings
from contextlib import ExitStack

import numpy as np
import pytest

import lmmc

from op_samples.forms import arguments_of, forms_of, tensors_in
from op_samples.table import FLOATS, ROWS, Maker, mapped
from samples import EPSILON, moved, name_of, values_of

pytestmark = pytest.mark.sampled
TYPICAL_MAGNITUDE = 8  # of samples, which sets the error where they cancel
TELL_THE_DEVICE = {"is_cpu", "is_cuda", "get_device", "type"}


def outcome_of(run, given, device=None):
    """The result, or the class of the error."""
    try:
        with warnings.catch_warnings(action="ignore"), ExitStack() as afterwards:
            if device is not None:
                afterwards.callback(lmmc.accelerator.synchronize, device)
            return run(given)
    except lmmc.Error as refusal:
        return type(refusal)
    except (TypeError, AttributeError):
        assert device is None
        return TypeError


def assert_agrees(ours, theirs, slack):
    if isinstance(theirs, lmmc.Tensor):
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        assert ours.requires_grad == theirs.requires_grad
        step = EPSILON.get(name_of(theirs.dtype), 0)
        tolerance = step * slack * (2 if step > 1e-4 else 32)
        ours, theirs = values_of(ours.detach()), values_of(theirs.detach())
        if tolerance == 0:
            np.testing.assert_array_equal(ours, theirs)
            return
        with np.errstate(all="ignore"):
            np.testing.assert_allclose(ours, theirs, tolerance, tolerance * TYPICAL_MAGNITUDE)
    elif isinstance(theirs, list | tuple):
        for our_item, their_item in zip(ours, theirs, strict=True):
            assert_agrees(our_item, their_item, slack)
    elif isinstance(theirs, float | complex):
        np.testing.assert_array_equal(ours, theirs)
    else:
        assert ours == theirs


def with_gradients(form, given):
    inputs = [x for x in tensors_in(given) if x.is_floating_point() or x.is_complex()]
    inputs = [x.requires_grad_() for x in inputs]
    outputs = [y for y in tensors_in(form(*given[0], **given[1])) if y.requires_grad]
    weights = [lmmc.arange(y.numel()).cos().view(y.shape).to(y) for y in outputs]
    return lmmc.autograd.grad(outputs, inputs, weights, allow_unused=True) if outputs else ()


def compare(gpu, row, form, call, seed, differentiates):
    def run(given):
        lmmc.manual_seed(seed)
        if differentiates:
            return with_gradients(form, given)
        result = form(*given[0], **given[1])
        if row.canonical and row.canonical.__name__ == "shape_only":
            return result.shape
        return result, tensors_in(given)

    theirs = arguments_of(call, seed)
    ours = mapped(lambda x: moved(x, gpu) if isinstance(x, lmmc.Tensor) else x, theirs)
    if not tensors_in(ours) or "device" in ours[1] or row.name in ("linspace", "logspace"):
        if "device" not in inspect.signature(form).parameters or ours[1].get("copy") is False:
            return
        ours[1]["device"] = gpu
    if (expected := outcome_of(run, theirs)) is TypeError:
        return
    result = outcome_of(run, ours, gpu)
    if "empty" in row.name:
        result, expected = (mapped(lambda x: getattr(x, "shape", x), y) for y in (result, expected))
    is_coarse = any(x is lmmc.float16 for x in (*theirs[0], *theirs[1].values()))
    assert_agrees(
        result, expected, row.slack * (1 if not differentiates else 256 if is_coarse else 8)
    )
    if row.name not in ("cpu", "to"):
        assert all(x.device == gpu for x in tensors_in(result))


CASES = sorted({(row.name, dtype) for row in ROWS for dtype in row.dtypes})


@pytest.mark.parametrize(("name", "dtype"), [c for c in CASES if c[0] not in TELL_THE_DEVICE])
def test_samples(gpu, name, dtype):
    for row in (row for row in ROWS if row.name == name and dtype in row.dtypes):
        for is_rough in (False, True):
            make = Maker(dtype, 0, is_rough and dtype in FLOATS and not row.finite)
            for seed, call in enumerate(row.calls(make)):
                for form in forms_of(name):
                    try:
                        compare(gpu, row, form, call, 2 * seed + is_rough, False)
                        if dtype in ("float32", "complex128") and not is_rough:
                            compare(gpu, row, form, call, 2 * seed, True)
                    except Exception as failure:
                        failure.add_note(f"{form} {call}")
                        raise
