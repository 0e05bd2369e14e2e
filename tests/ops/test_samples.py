"""Runs the table in tests/op_samples against PyTorch."""

import zlib

import numpy as np
import pytest

import lmmc

from op_samples.table import FLOATS, ROWS, Maker, Values
from public_names import aliases_of
from samples import bytes_of

pytestmark = pytest.mark.peers
USUAL_DTYPES = ("float32", "int64", "complex64")  # for what does not depend on the dtype


def calls_of(row, seed):
    """Each call with its dtype, and whether to scatter its tensors in memory."""
    for dtype in row.dtypes:
        for is_rough in (False, True):
            make = Maker(dtype, seed, is_rough and dtype in FLOATS and not row.finite)
            for call in row.calls(make):
                yield dtype, is_rough, call


def assert_same_layout(torch, ours, our_input, theirs, their_input):
    """Of results from a row-major input: views where PyTorch gives views, and so for row-major."""
    if isinstance(theirs, tuple | list):
        for our_item, their_item in zip(ours, theirs, strict=True):
            assert_same_layout(torch, our_item, our_input, their_item, their_input)
    elif isinstance(theirs, torch.Tensor) and theirs.numel() and not theirs.is_conj():
        is_view = theirs.untyped_storage().data_ptr() == their_input.untyped_storage().data_ptr()
        assert (ours is our_input or ours.base is our_input) == is_view, "view or copy"
        assert ours.is_contiguous() or not theirs.is_contiguous(), "row-major"


def check_out(torch, referee, form, our_call, their_call, ours, theirs):
    def placeholders(library, results):
        if isinstance(results, library.Tensor):
            return library.empty(0, dtype=results.dtype)
        return tuple(placeholders(library, result) for result in results)

    results = theirs if isinstance(theirs, tuple) else [theirs]
    if "out" in our_call[1] or not all(isinstance(result, torch.Tensor) for result in results):
        return
    arguments, options = their_call
    options = options | {"out": placeholders(torch, theirs)}
    if not referee.is_refusal(referee.attempt(form, torch, arguments, options)):
        out = placeholders(lmmc, ours)
        returned = form(lmmc, *our_call[0], **our_call[1], out=out)
        assert returned is out or all(a is b for a, b in zip(returned, out, strict=True))
        referee.assert_same_values(out, ours)


def check_call(torch, referee, row, label, form, dtype, rng, call):
    """Gives whether both libraries had an answer."""

    def their_call():
        return referee.mapped(referee.in_torch, (call.arguments, call.options))

    if referee.is_excused(row.name, *their_call()):
        return False
    our_call = referee.mapped(lambda v: referee.in_lmmc(v, rng), (call.arguments, call.options))
    made = []
    inputs = referee.leaves(our_call, lmmc.Tensor)
    before = list(map(bytes_of, inputs))
    ours, theirs = referee.judge(
        form, our_call, lambda: made.append(their_call()) or made[-1], row.slack, row.canonical
    )
    is_written = label.endswith("_") and not referee.is_refusal(ours)
    if "out" not in call.options:
        assert list(map(bytes_of, inputs))[is_written:] == before[is_written:], "an input changed"
    if referee.is_refusal(ours) or referee.is_refusal(theirs):
        return False
    if is_written:
        assert ours is inputs[0]
    elif rng is None and dtype in USUAL_DTYPES:
        if inputs:
            their_input = referee.leaves(made[0], torch.Tensor)[0]
            assert_same_layout(torch, ours, inputs[0], theirs, their_input)
        if not label.startswith("Tensor."):
            check_out(torch, referee, form, our_call, their_call(), ours, theirs)
    return True


@pytest.mark.parametrize("name", sorted({row.name for row in ROWS}))
def test_samples(torch, referee, name):
    seed = zlib.crc32(name.encode())
    layouts = np.random.default_rng(seed)
    own_forms = dict(referee.forms_of(name))
    alias_forms = {k: form for alias in aliases_of(name) for k, form in referee.forms_of(alias)}
    rows, answered = [row for row in ROWS if row.name == name], set()
    if not own_forms and any(row.has_reference for row in rows):
        pytest.skip("PyTorch lacks it")
    for row in rows:
        for dtype, is_rough, call in calls_of(row, seed):
            with_aliases = dtype in USUAL_DTYPES and not is_rough
            for label, form in (own_forms | alias_forms if with_aliases else own_forms).items():
                takes_tensor = call.arguments and isinstance(call.arguments[0], Values)
                if takes_tensor or not label.startswith("Tensor."):
                    with referee.noting(label, dtype, "in any layout" * is_rough, call):
                        rng = layouts if is_rough else None
                        if check_call(torch, referee, row, label, form, dtype, rng, call):
                            answered.add(label)
    assert own_forms, "one of the libraries lacks it"
    assert set(own_forms) <= answered, "some forms have only samples that are refused"
