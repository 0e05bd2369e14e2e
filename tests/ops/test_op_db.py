"""Replays the sample inputs that PyTorch's wheel carries, for every op that has a row."""

import itertools
import warnings

import pytest

import lmmc

from op_samples.table import ROWS
from public_names import aliases_of
from samples import name_of

pytestmark = pytest.mark.peers
DTYPES = ["float32", "float64", "bfloat16", "complex64", "int64", "uint8", "bool"]
NOT_ARGUMENTS_IN_LMMC = {"requires_grad", "layout", "pin_memory"}
REVERSED = {"einsum", "nn.functional.embedding", "nn.functional.embedding_bag"}  # in their samples


@pytest.fixture(scope="module")
def op_db():
    with warnings.catch_warnings(action="ignore"):
        from torch.testing._internal.common_methods_invocations import op_db
    by_name = {}
    for info in op_db:
        by_name.setdefault(info.name, []).append(info)
    return by_name


def in_lmmc(torch, value):
    """A tensor keeps its strides, and its place in a copy of its whole storage."""
    if isinstance(value, torch.Tensor):
        value = value.resolve_conj().resolve_neg()
        memory = torch.empty(0, dtype=value.dtype).set_(value.untyped_storage())
        copy = lmmc.from_dlpack(memory).clone()
        return copy.as_strided(value.shape, value.stride(), value.storage_offset())
    if isinstance(value, torch.dtype | torch.memory_format):
        return getattr(lmmc, name_of(value))
    if isinstance(value, torch.nn.PairwiseDistance):
        return lambda a, b: lmmc.pairwise_distance(a, b, value.norm, value.eps, value.keepdim)
    if isinstance(value, torch.Size):
        return tuple(value)
    return str(value) if isinstance(value, torch.device) else value


def is_beyond_lmmc(torch, value):
    """Sparse layouts, complex32, other devices and ranks above 16."""
    if isinstance(value, torch.Tensor):
        return value.layout != torch.strided or value.ndim > 16 or value.dtype is torch.complex32
    return value is torch.complex32 or (isinstance(value, str) and value in ("cuda", "meta"))


def samples_of(torch, info, dtype):
    with warnings.catch_warnings(action="ignore"), pytest.MonkeyPatch.context() as patch:
        # PyTorch reseeds for each sample, and formats a stack trace for each kind of GPU it lacks.
        patch.setattr(torch, "manual_seed", torch.default_generator.manual_seed)
        patch.setattr("inspect.stack", list)  # in which it looks for a test of its own, slowly
        torch.manual_seed(0)
        return list(info.sample_inputs("cpu", dtype))


def replay(torch, referee, rows, forms, sample):
    options = {k: v for k, v in sample.kwargs.items() if k not in NOT_ARGUMENTS_IN_LMMC}
    if "fractional" in rows[0].name:  # both libraries get the same random numbers
        shape = (1, *sample.input.shape)[-int(rows[0].name[-2]) - 2 :]
        options["_random_samples"] = torch.rand(*shape[:2], len(shape) - 2).to(sample.input.dtype)
    call = ((sample.input, *sample.args), options)
    if rows[0].name in REVERSED:
        call = (call[0][::-1], options)
    if any(is_beyond_lmmc(torch, leaf) for leaf in referee.leaves(call, object)):
        return 0
    if referee.is_excused(rows[0].name, *call):
        return 0
    is_tensor = isinstance(sample.input, torch.Tensor)
    # The first form that takes these arguments, which are written for one of them.
    for label, form in forms:
        if is_tensor or not label.startswith("Tensor."):
            given = referee.mapped(lambda v: v.clone() if isinstance(v, torch.Tensor) else v, call)
            their_call = given if label.endswith("_") else call
            ours, theirs = referee.judge(
                form,
                referee.mapped(lambda value: in_lmmc(torch, value), their_call),
                lambda their_call=their_call: their_call,
                max(row.slack for row in rows),
                next((row.canonical for row in rows if row.canonical), None),
            )
            if not referee.is_refusal(theirs):
                return 1
    return 0


@pytest.mark.parametrize("name", sorted({row.name for row in ROWS}))
def test_op_db(torch, op_db, name):
    import referee

    infos = [info for key in [name, *sorted(aliases_of(name))] for info in op_db.get(key, [])]
    if not infos:
        pytest.skip("PyTorch has no samples for it")
    rows, forms = [row for row in ROWS if row.name == name], list(referee.forms_of(name))
    answered = 0
    for info, dtype in itertools.product(infos, [getattr(torch, dtype) for dtype in DTYPES]):
        if info.supports_dtype(dtype, "cpu"):
            for sample in samples_of(torch, info, dtype):
                try:
                    answered += replay(torch, referee, rows, forms, sample)
                except Exception as failure:
                    failure.add_note(f"{info.full_name} {dtype} {sample.summary()}")
                    raise
    assert answered
