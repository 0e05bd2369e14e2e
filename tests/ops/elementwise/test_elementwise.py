"""Every row of the elementwise table, over dtypes, shapes and layouts."""

import itertools

import numpy as np
import pytest
from codegen.op_table import OPS, nn, transcendental

import lmmc

from op_samples.exact import ROWS, TESTED_APART
from samples import (
    ALL_DTYPES,
    TORCH_DTYPES,
    assert_holds,
    broadcastable_shape,
    bytes_of,
    kind,
    name_of,
    promoted,
    random_array,
    random_shape,
    refused,
    sample,
    special_values,
    tensor_of,
    values_of,
)

every_row = pytest.mark.parametrize("row", ROWS, ids=str)
binary_rows = pytest.mark.parametrize("row", [row for row in ROWS if row.arity == 2], ids=str)
EITHER_ZERO = ("minimum", "maximum", "fmin", "fmax", "clamp")  # of 0.0 and -0.0


def test_every_op_has_a_row():
    listed = {op.name for op in OPS if op.family == "elementwise"}
    approximate = {op.name for op in transcendental.ROWS}  # their tests measure their errors
    activations = {op.name for op in nn.ROWS} & listed  # in test_activations.py
    assert listed == {row.name for row in ROWS} | TESTED_APART | approximate | activations


@every_row
def test_dtypes_shapes_and_layouts(row, isa):
    rng = np.random.default_rng(0)
    for dtype in row.dtypes:
        for shape in [(131,), (3, 37), random_shape(rng), random_shape(rng)]:
            shapes = [broadcastable_shape(rng, shape) for _ in range(row.arity)]
            operands = row.operands(rng, shapes, [dtype] * row.arity)
            row.check(row(*(tensor_of(x, dtype, rng) for x in operands)), operands, dtype)


@every_row
def test_other_dtypes_are_refused(row):
    for dtype in set(ALL_DTYPES) - set(row.dtypes):
        if dtype == "bool" and row.keywords.keys() & {"alpha", "value"}:
            continue  # the factor takes part in promotion
        with refused(TypeError, f"not defined for {dtype}"):
            row(*[lmmc.ones(2, dtype=getattr(lmmc, dtype))] * row.arity)


@every_row
def test_in_place_and_out(row):
    rng = np.random.default_rng(1)
    for dtype in row.dtypes:
        shape, result_dtype = (*random_shape(rng, 2), 35), row.result_dtype(dtype)
        shapes = [shape, *(broadcastable_shape(rng, shape) for _ in range(row.arity - 1))]
        operands = row.operands(rng, shapes, [dtype] * row.arity)
        tensors = [tensor_of(x, dtype, rng) for x in operands]
        out = tensor_of(np.zeros(shape), result_dtype, rng)
        assert row(*tensors, out=out) is out
        row.check(out, operands, dtype)

        wide = tensor_of(np.zeros(shape), "complex128", rng)
        assert_holds(row(*tensors, out=wide), values_of(out), "complex128")

        if not hasattr(lmmc.Tensor, f"{row.public_name}_"):
            continue
        if "bifc".index(kind(result_dtype)) > "bifc".index(kind(dtype)):
            with refused(TypeError, "cannot be stored"):
                row.in_place(*tensors)
            assert_holds(tensors[0], operands[0], dtype)
        else:
            assert row.in_place(*tensors) is tensors[0]
            assert_holds(tensors[0], values_of(out), dtype)


@binary_rows
def test_mixed_dtypes(row):
    rng = np.random.default_rng(2)
    for dtypes in itertools.permutations(ALL_DTYPES, 2):
        common = promoted(*dtypes)
        if common not in row.dtypes:
            continue
        # Large integers would take a complex power's rounding past any fixed tolerance.
        if row.name == "pow" and kind(common) == "c" and "i" in map(kind, dtypes):
            continue
        operands = row.operands(rng, [(2, 33), broadcastable_shape(rng, (2, 33))], dtypes)
        tensors = [tensor_of(*pair, rng) for pair in zip(operands, dtypes, strict=True)]
        row.check(row(*tensors), operands, common)


@every_row
def test_special_values(row, isa):
    for dtype in row.dtypes:
        if kind(dtype) == "c":
            continue
        grids = np.meshgrid(*[special_values(dtype)] * row.arity)
        valid = np.ones(grids[0].shape, bool)
        if kind(dtype) == "i" and row.name in ("floor_divide", "trunc_divide", "remainder", "fmod"):
            valid = grids[1] != 0
        elif kind(dtype) == "i" and row.name == "pow":
            valid = grids[1] >= 0
        elif row.name in ("gelu", "gelu_tanh", "silu"):
            valid = grids[0] != -np.inf  # the formula gives NaN there, and lmmc the limit
        operands = [grid[valid] for grid in grids]
        result = row(*(tensor_of(x, dtype) for x in operands))
        row.check(result, operands, dtype)
        if kind(name_of(result.dtype)) == "f" and row.name not in EITHER_ZERO:
            expected = row.expected(operands, dtype)
            zero = expected == 0
            assert (np.signbit(values_of(result)) == np.signbit(expected))[zero].all()


@every_row
def test_results_do_not_depend_on_position(row, isa):
    rng = np.random.default_rng(3)
    for dtype in row.dtypes:
        if kind(dtype) in "bi":
            continue
        operands = row.operands(rng, [(150,)] * row.arity, [dtype] * row.arity)
        tensors = [tensor_of(x, dtype) for x in operands]
        whole = row(*tensors)
        parts = [slice(1, None), slice(None, None, -1), slice(2, None, 3), slice(5, 12)]
        for part in [*parts, *(slice(i, i + 1) for i in range(0, 150, 5))]:
            expected, found = values_of(whole[part]), values_of(row(*(x[part] for x in tensors)))
            np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_where(dtype, isa):
    rng = np.random.default_rng(4)
    for other in ALL_DTYPES:
        shape, common = (*random_shape(rng, 2), 67), promoted(dtype, other)
        mask = sample(rng, broadcastable_shape(rng, shape), "bool")
        a, b = sample(rng, shape, dtype), sample(rng, broadcastable_shape(rng, shape), other)
        if common == "bfloat16" and kind(a.dtype.name) != kind(b.dtype.name):
            a, b = (x if x.dtype == "float32" else x.astype(bool) for x in (a, b))
        condition, x, y = tensor_of(mask, "bool", rng), tensor_of(a, dtype), tensor_of(b, other)
        with np.errstate(over="ignore"):
            held = "float32" if common == "bfloat16" else common
            expected = np.where(mask, a.astype(held), b.astype(held))
        assert_holds(lmmc.where(condition, x, y), expected, common)
        assert_holds(x.where(condition, y), expected, common)
        if common == dtype:
            assert_holds(x.where_(condition, y), expected, common)


def test_where_needs_a_bool_condition():
    with refused(TypeError, "must be bool"):
        lmmc.where(lmmc.ones(2), 1, 2)


def test_any_nonzero_byte_is_true(isa):
    raw = np.resize(np.array([0, 1, 2, 128, 255], "uint8"), 99)
    a, b = lmmc.from_numpy(raw).view(lmmc.bool), lmmc.from_numpy(raw[::-1].copy()).view(lmmc.bool)
    for row in ROWS:
        if "b" in row.kinds and row.result != "float" and row.name != "conj":
            expected = row.expected([raw != 0, raw[::-1] != 0][: row.arity], "bool")
            assert bytes_of(row(*[a, b][: row.arity])) == expected.tobytes()
    assert a.sum().item() == np.count_nonzero(raw)
    assert a.argmax().item() == 1


def test_promote_types():
    for a, b in itertools.product(ALL_DTYPES, repeat=2):
        assert name_of(lmmc.promote_types(getattr(lmmc, a), getattr(lmmc, b))) == promoted(a, b)


@every_row
def test_result_dtypes_match_pytorch(row, torch):
    homes = [home for home in (torch, torch.nn.functional) if hasattr(home, row.public_name)]
    if not homes:
        pytest.skip("PyTorch lacks it")
    for dtypes in itertools.product(TORCH_DTYPES, repeat=min(row.arity, 2)):
        dtypes += dtypes[-1:] * (row.arity - len(dtypes))
        if row.result == "complex" and "float16" in dtypes:
            continue  # lmmc has no complex32
        try:
            expected = row(
                *(torch.ones(2, dtype=getattr(torch, d)) for d in dtypes), library=homes[0]
            )
        except (RuntimeError, TypeError):
            continue
        if expected.dtype is torch.bool and "b" not in row.kinds:
            continue
        result = row(*(lmmc.ones(2, dtype=getattr(lmmc, d)) for d in dtypes))
        assert name_of(result.dtype) == name_of(expected.dtype), dtypes


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "int64", "complex64", "complex128"])
def test_a_shared_value_gives_the_bits_of_a_repeated_one(dtype, isa):
    rng = np.random.default_rng(7)
    matrix, column = random_array(rng, (3, 301), dtype), random_array(rng, (3, 1), dtype)
    for name, shared in itertools.product(["add", "subtract", "multiply"], [column, column[0, 0]]):
        for step in (1, -1):
            pair = (matrix, np.asarray(shared))[::step]
            found = getattr(lmmc, name)(*map(lmmc.tensor, pair)).numpy()
            repeated = (lmmc.tensor(x.copy()) for x in np.broadcast_arrays(*pair))
            np.testing.assert_array_equal(found, getattr(lmmc, name)(*repeated).numpy())
            np.testing.assert_allclose(found, getattr(np, name)(*pair), rtol=1e-6)
