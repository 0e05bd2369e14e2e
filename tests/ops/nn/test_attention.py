"""scaled_dot_product_attention, against its formula in float64."""

import numpy as np
import pytest

import lmmc
from lmmc.nn.functional import scaled_dot_product_attention as attention

from samples import bytes_of, refused, rounded, sample, tensor_of, threads, values_of

# In units of the largest value.
TOLERANCES = {"float16": 2**-11, "bfloat16": 2**-8, "float32": 2**-21, "float64": 2**-49}
# Queries, keys, depth and width. They reach both kernels, their tails, and several blocks.
SIZES = [
    (1, 1, 1, 1), (1, 301, 64, 64), (3, 97, 37, 253), (2, 5, 0, 3), (9, 7, 3, 5), (40, 200, 19, 13),
    (35, 9, 0, 2), (70, 96, 64, 64), (290, 310, 8, 7),
]  # fmt: skip


def formula(query, key, value, mask=None, is_causal=False):
    query, key, value = (x.astype("float64") for x in (query, key, value))
    scores = query @ key.swapaxes(-1, -2) / max(query.shape[-1], 1) ** 0.5
    if mask is not None:
        scores = scores + (np.where(mask, 0, -np.inf) if mask.dtype == bool else mask)
    if is_causal:
        scores = np.where(np.tri(*scores.shape[-2:], dtype=bool), scores, -np.inf)
    weights = np.exp(scores - scores.max(-1, keepdims=True, initial=-1e300))
    return weights @ value / np.maximum(weights.sum(-1, keepdims=True), 1)


def operands(rng, sizes, dtype, batches=((2,), (2,), (2,))):
    queries, keys, depth, width = sizes
    shapes = (queries, depth), (keys, depth), (keys, width)
    return [sample(rng, b + shape, dtype) for b, shape in zip(batches, shapes, strict=True)]


def assert_close(result, expected, dtype):
    assert result.dtype is getattr(lmmc, dtype)
    assert result.shape == expected.shape
    np.testing.assert_allclose(values_of(result), expected, 0, 4 * TOLERANCES[dtype])


@pytest.mark.parametrize("dtype", TOLERANCES)
def test_sizes_and_layouts(dtype, isa):
    rng = np.random.default_rng(0)
    for sizes in SIZES:
        for is_causal in (False, True):
            arrays = operands(rng, sizes, dtype)
            expected = formula(*arrays, is_causal=is_causal)
            plain = attention(*(tensor_of(x, dtype) for x in arrays), is_causal=is_causal)
            assert_close(plain, expected, dtype)
            strided = attention(*(tensor_of(x, dtype, rng) for x in arrays), is_causal=is_causal)
            assert bytes_of(strided) == bytes_of(plain)


@pytest.mark.parametrize("queries", [1, 3, 70])
@pytest.mark.parametrize("mask_dtype", ["bool", "float32", "bfloat16"])
def test_masks(queries, mask_dtype, isa):
    rng = np.random.default_rng(1)
    arrays = operands(rng, (queries, 400, 8, 8), "float32")
    rows, keys = np.arange(queries)[:, None], np.arange(400)
    patterns = [
        rng.random((2, queries, 400)) < 0.5,
        keys < 130,
        keys > 300,
        (keys == 191) | (keys == 288),
        abs(keys - 5 * rows) < 20,
        (rows % 16 == 15) & (keys >= 0),
        rows % 2 == 1,
        np.array(False),
    ]
    for seen in patterns:
        additive = np.where(seen, sample(rng, seen.shape, "bfloat16"), -np.inf)
        mask = seen if mask_dtype == "bool" else additive
        for is_causal, layouts in [(False, None), (True, None), (False, rng)]:
            tensors = [*map(lmmc.tensor, arrays), tensor_of(mask, mask_dtype, layouts)]
            expected = formula(*arrays, mask, is_causal)
            assert_close(attention(*tensors, is_causal=is_causal), expected, "float32")


@pytest.mark.parametrize("queries", [1, 2, 40])
@pytest.mark.parametrize("heads", [(2, 2), (1, 1), (4, 2), (8, 1)])
def test_grouped_heads_and_broadcast_batches(queries, heads):
    rng = np.random.default_rng(2)
    batches = (3, 1, 8), (2, heads[0]), heads[1:]
    query, *shared = operands(rng, (queries, 100, 5, 6), "float32", batches)
    repeated = [x.repeat(8 // x.shape[-3], -3) for x in shared]
    mask = rng.random((8, 1, 100)) < 0.5
    for is_causal in (False, True):
        tensors = map(lmmc.tensor, (query, *shared, mask))
        result = attention(*tensors, is_causal=is_causal, enable_gqa=True)
        assert_close(result, formula(query, *repeated, mask, is_causal), "float32")


@pytest.mark.parametrize("queries", [1, 40])
def test_extreme_scores(queries, isa):
    query, value = lmmc.ones(queries, 1), lmmc.arange(300.0).unsqueeze(1)
    assert (attention(query, value * 1e30, value) == 299).all()
    assert (attention(query, value * -1e30, value + 1) == 1).all()
    lowest = lmmc.full((300,), lmmc.finfo(lmmc.float32).min)
    assert (attention(query, value * 0, value, lowest) == 149.5).all()
    for place in (0, 150, 299):
        key = value.index_fill(0, lmmc.tensor([place]), np.nan)
        assert attention(query, key, value).isnan().all()
    query[0] = np.nan
    assert attention(query, value, value).isnan().sum() == 1


def test_half_types_round_once():
    arrays = operands(np.random.default_rng(3), (20, 200, 16, 16), "bfloat16")
    wide = attention(*map(lmmc.tensor, arrays)).numpy()
    narrow = attention(*(tensor_of(x, "bfloat16") for x in arrays))
    np.testing.assert_array_equal(values_of(narrow), rounded(wide, "bfloat16"))


@pytest.mark.parametrize("queries", [2, 333])
def test_same_bits_on_any_number_of_threads(queries):
    rng = np.random.default_rng(4)
    tensors = [lmmc.tensor(x) for x in operands(rng, (queries, 500, 24, 24), "float32")]
    mask = lmmc.tensor(rng.random((queries, 500)) < 0.9)
    results = set()
    for count in (1, 2, 7):
        with threads(count):
            results.add(bytes_of(attention(*tensors, mask, is_causal=queries > 2)))
    assert len(results) == 1


def test_dropout_drops_weights_and_scales_the_others():
    lmmc.manual_seed(0)
    query, key, value = lmmc.zeros(4, 50, 1), lmmc.zeros(2, 50, 1), lmmc.eye(50).expand(2, 50, 50)
    weights = attention(query, key, value, None, 0.25, True, enable_gqa=True)
    kept = (weights * lmmc.arange(1, 51).unsqueeze(1) * 0.75).round(decimals=4)
    assert kept.unique().tolist() == [0, 1]
    assert kept.triu(1).sum() == 0
    assert 0.72 < kept.sum() / (4 * 50 * 51 / 2) < 0.78
    with refused(ValueError, "chance"):
        attention(key, key, value, dropout_p=2)
    with refused(ValueError, "do not broadcast"):
        attention(query, key, value, dropout_p=0.5)


def test_expanded_operands_too_large_to_use_are_refused():
    one = lmmc.ones(1, 1)
    with refused(MemoryError):
        attention(one.expand(1, 2**50), one.expand(1, 2**50), one)
    with refused(ValueError, "too many"):
        attention(one, one.expand(2**60, 1), one.expand(2**60, 1))


@pytest.mark.parametrize("queries", [1, 3, 70])
@pytest.mark.parametrize("hiding", ["bool", "float", "causal"])
@pytest.mark.parametrize("junk", [np.nan, np.inf])
@pytest.mark.parametrize("chance", [0, 0.3])
def test_hidden_keys_and_values_are_as_if_absent(isa, queries, hiding, junk, chance):
    rng = np.random.default_rng(0)
    arrays = operands(rng, (queries, 110, 5, 7), "float32")
    visible = rng.random(110) < 0.7
    options = {
        "bool": {"attn_mask": lmmc.tensor(visible)},
        "float": {"attn_mask": lmmc.tensor(np.where(visible, 0, -np.inf))},
        "causal": {"is_causal": True},
    }[hiding]
    # A causal mask hides these from all but the last query, which is then not used.
    hidden = np.arange(110) >= max(queries - 1, 1) if hiding == "causal" else ~visible

    def outcome():
        lmmc.manual_seed(0)
        inputs = [lmmc.tensor(each, requires_grad=True) for each in arrays]
        result = attention(*inputs, dropout_p=chance, **options)[:, : max(queries - 1, 1)]
        if chance and hiding == "causal" and queries > 1:  # the unused query's NaN is not hidden
            return [result.detach()]
        return [result.detach(), *lmmc.autograd.grad(result.sum(), inputs)]

    expected = outcome()
    arrays[2][:, hidden] = junk
    arrays[1][0, hidden] = junk
    for ours, theirs in zip(outcome(), expected, strict=True):
        np.testing.assert_allclose(ours.numpy(), theirs.numpy(), 1e-5, 1e-5, equal_nan=False)


@pytest.mark.parametrize("queries", [2, 70])
@pytest.mark.parametrize("chance", [0, 1e-9])
def test_a_visible_infinity_or_nan_shows(queries, chance):
    value = lmmc.ones(queries, 4)
    value[1, :3] = lmmc.tensor([np.inf, -np.inf, np.nan])
    key = lmmc.zeros(queries, 2)
    result = attention(key, key, value, dropout_p=chance, is_causal=True).numpy()
    np.testing.assert_allclose(result[[0, -1]], [[1] * 4, [np.inf, -np.inf, np.nan, 1]], 1e-6)


@pytest.mark.parametrize("queries", [2, 70])
@pytest.mark.parametrize("chance", [0, 1e-9])
@pytest.mark.parametrize(("dtype", "unit"), [("float32", 2.0**120), ("float64", 2.0**1016)])
def test_scores_and_sums_beyond_the_range(isa, queries, chance, dtype, unit):
    ramp = np.linspace(1, 2, 1000, dtype=dtype)[:, None]
    signs = np.resize(np.array([1, -1], dtype), (queries, 1))
    query, key = lmmc.tensor(signs * unit), lmmc.tensor(ramp * unit)
    value = key.clone().requires_grad_()
    means = attention(query * 0, key, value, dropout_p=chance).detach().numpy()
    np.testing.assert_allclose(means, 1.5 * unit, 1e-6)
    picked = attention(query, key, value, dropout_p=chance)
    np.testing.assert_allclose(picked.detach().numpy(), np.where(signs > 0, 2, 1) * unit, 1e-6)
    picked.sum().backward()
    np.testing.assert_allclose(value.grad.numpy()[[0, 1, -1], 0], [queries / 2, 0, queries / 2])
